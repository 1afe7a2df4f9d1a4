"""A brief for reports and programs."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from citebrief.brief.results import Brief, Citation, Sentence
from citebrief.documents import heading_path
from citebrief.strings import printable, printable_lines

STEP_NUMBER = re.compile(r"\d{1,3}[.)] ")
MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|~&$]|^[#+=-]|(?<=\d)[.)](?= )|(?<=:)/(?=/)|(?<=www)\.|@")


class Numbering:
    """Numbers the sources as sentences arrive. One number stands for one section of one page of one document."""

    def __init__(self) -> None:
        self.sources: dict[tuple[str, str, int | None, tuple[str, ...]], list[Citation]] = {}

    def marks(self, sentence: Sentence) -> list[int]:
        """The sentence's numbers, from 1."""
        numbers = set()
        for citation in sentence.citations:
            key = citation.doc_id, citation.place, citation.page, citation.headings
            cited = self.sources.setdefault(key, [])
            if citation not in cited:
                cited.append(citation)
            numbers.add(list(self.sources).index(key) + 1)
        return sorted(numbers)

    def entries(self) -> list[tuple[int, list[Citation]]]:
        """Each number so far, with the spans that it stands for."""
        return list(enumerate(self.sources.values(), 1))


def source_name(citation: Citation) -> str:
    """Such as `papers/guidelines.pdf, p. 14, Treatment > Inhalers (Asthma care, 2024-03-01)`."""
    details = ", ".join(filter(None, [citation.title, citation.date]))
    return ", ".join(filter(None, [citation.doc_id, place_name(citation)])) + (f" ({details})" if details else "")


def place_name(citation: Citation) -> str:
    return ", ".join(filter(None, [citation.place, heading_path(citation.headings, citation.title, citation.place)]))


def language_mark(sentence: Sentence) -> str:
    return "" if sentence.language == "en" else f"({sentence.language}) "


def as_dict(brief: Brief) -> dict[str, Any]:
    """With a count of the skipped files, whose list may be long."""
    fields = asdict(replace(brief, skipped=()))
    del fields["skipped"]
    return {"answered": brief.answered, "text": brief.text, **fields, "skipped_files": brief.skipped_files}


def as_markdown(brief: Brief, quotes: bool = False) -> str:
    numbering = Numbering()
    blocks = [_laid_out(brief.sentences, numbering), *(f"*{escaped(note)}*" for note in brief.notes)]
    sources = numbering.entries() or [(n, [citation]) for n, citation in enumerate(brief.nearest, 1)]
    if sources:
        blocks.append("**Sources**" if brief.answered else "**Nearest passages**")
    for number, citations in sources:
        blocks.append(f"{number}. {escaped(source_name(citations[0]))}")
        if quotes or not brief.answered:
            blocks += [f"    > {escaped(citation.quote)}" for citation in citations]
    if brief.skipped_files:
        blocks.append(f"*Files that could not be read, wholly or in part: {brief.skipped_files:,}.*")
    return "\n\n".join(filter(None, blocks)) + "\n"


def _laid_out(sentences: Sequence[Sentence], numbering: Numbering) -> str:
    text = ""
    for before, sentence in zip([None, *sentences], sentences, strict=False):
        marks = "".join(f"\\[{n}\\]" for n in numbering.marks(sentence))
        if sentence.kind == "code":
            fence = "`" * max([2, *map(len, re.findall("`+", sentence.text))]) + "`"
            own = "\n".join([fence, *printable_lines(sentence.text), fence, marks])
            own = textwrap.indent(own, "    " * sentence.level)
        else:
            marker, words = item_marker(sentence)
            own = f"{'    ' * max(0, sentence.level - 1)}{marker}{language_mark(sentence)}{escaped(words)} {marks}"
        text += gap_between(before, sentence) + own
    return text


def gap_between(before: Sentence | None, sentence: Sentence) -> str:
    """Prose runs on, items and rows have a line each, and a change of kind opens a paragraph."""
    if before is None:
        return ""
    return {"prose": " ", "code": "\n\n"}.get(sentence.kind, "\n") if before.kind == sentence.kind else "\n\n"


def item_marker(sentence: Sentence) -> tuple[str, str]:
    """What opens its line, which for a step is its own number, and the rest of its text."""
    if sentence.kind not in ("item", "row"):
        return "", sentence.text
    number = STEP_NUMBER.match(sentence.text) if sentence.kind == "item" else None
    return (number[0], sentence.text[number.end() :]) if number else ("- ", sentence.text)


def escaped(text: str) -> str:
    """One line that Markdown shows as it is, with no link, image or markup."""
    return MARKDOWN_SYNTAX.sub(r"\\\g<0>", printable(" ".join(text.split())))
