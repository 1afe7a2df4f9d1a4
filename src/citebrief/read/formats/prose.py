"""A word processor's file as a document, with headings found by their type where no style marks them."""

import re
from collections.abc import Iterable, Sequence
from itertools import dropwhile, takewhile

from citebrief.documents import Skipped
from citebrief.read import structure
from citebrief.read.clean import squeeze
from citebrief.read.draft import LONGEST_HEADING, Piece, document
from citebrief.read.formats.flow import Flow, FlowTable, Paragraph, is_bold, is_fixed_width
from citebrief.read.formats.runs import text_of
from citebrief.read.formats.typeset import CLAUSE_WORDS, margin_notes, pieces
from citebrief.read.model import Found

_SECTION_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,3})*(?=[.)]? )")
_CLAUSE_NUMBER = re.compile(r"\d+(?:\.\d+)*\.? |[IVX]+\. |\w+ (?:\d+|[IVX]+)\b")
_NUMBERED = re.compile(r"\d{1,2}\.[\d.]* ")
_HEADING_WORDS = 14


def read(doc_id: str, body: Flow, margins: Flow, title: str, date: str, has_hidden_text: bool) -> Found:
    """The document. What its headers and footers say stands first, so that it falls under no heading."""
    found = _with_headings(body)
    kept = margin_notes(margins)
    if found and found[0].kind == "heading" and not _NUMBERED.match(found[0].text):
        title = title or found[0].text[:LONGEST_HEADING]
    yield document(doc_id, kept + found, title, {"date": date, "header": " ".join(note.text for note in kept)})
    if has_hidden_text:
        yield Skipped(doc_id, "hidden text is left out", lost=False)


def _with_headings(body: Flow) -> list[Piece]:
    """Where no style marks a heading, bold lines do. Where none is bold either, they are guessed from the words."""
    paragraphs = [part for part in body if isinstance(part, Paragraph) and part.role != "contents"]
    is_marked = any(paragraph.heading for paragraph in paragraphs)
    if not is_marked:
        body = [line for part in body for line in _with_bold_headings(part)]
        is_marked = sum(isinstance(part, Paragraph) and part.heading > 0 for part in body) > 1
    found = pieces(body, code_by_font=not _is_typewritten(paragraphs))
    titles = set() if is_marked else set(_clause_titles(found))
    offered = [piece._replace(kind="paragraph") if n in titles else piece for n, piece in enumerate(found)]
    guessed = structure.recognise(offered, headings=not is_marked)
    found = [found[n] if n in titles and piece.kind != "heading" else piece for n, piece in enumerate(guessed)]
    # The title ranks with the outermost headings, so that a citation does not repeat it before each.
    top = min((piece.level for piece in found if piece.kind == "heading" and piece.level), default=1)
    return [piece._replace(level=top) if piece.kind == "heading" and not piece.level else piece for piece in found]


def _with_bold_headings(part: Paragraph | FlowTable | Piece) -> Flow:
    """A short bold line is a heading, also where a line break is all that parts it from its text."""
    if not isinstance(part, Paragraph) or part.role or (part.depth and not part.label):
        return [part]
    runs = list(dropwhile(lambda run: not run.text.strip(), part.runs))
    first = list(takewhile(lambda run: run.text != "\n", runs))
    if not is_bold([Paragraph(first)]):
        return [part]
    line = squeeze(f"{part.label} {text_of(first)}")
    number = _SECTION_NUMBER.match(line)
    is_sentence = line[-1] in ".!,;" and not (number and line.count(" ") < CLAUSE_WORDS // 2)
    is_labelled_value = ": " in line and not _CLAUSE_NUMBER.match(line)
    if is_sentence or is_labelled_value or line.count(" ") >= _HEADING_WORDS:
        return [part]
    level = number[0].count(".") + 1 if number else part.depth or structure.UNNUMBERED_LEVEL
    return [Paragraph(first, level, label=part.label), Paragraph(runs[len(first) :], notes=part.notes)]


def _clause_titles(found: Sequence[Piece]) -> Iterable[int]:
    """The numbered items that may be titles: each has text under it, and does not follow another of its list."""
    for n, piece in enumerate(found[:-1]):
        if piece.kind == "item" and _CLAUSE_NUMBER.match(piece.text):
            before, after = (found[m].kind == "item" and found[m].level <= piece.level for m in (max(n - 1, 0), n + 1))
            if not after and not (n and before and found[n - 1].level == piece.level):
                yield n


def _is_typewritten(paragraphs: Sequence[Paragraph]) -> bool:
    """A document that is all in a fixed-width font is no listing."""
    sizes = [(sum(len(run.text) for run in part.runs), is_fixed_width(part)) for part in paragraphs]
    return sum(size for size, is_fixed in sizes if is_fixed) > 0.9 * sum(size for size, _ in sizes)
