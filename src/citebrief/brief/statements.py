"""The sentences in and around a passage, each as it would stand in a brief."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from citebrief.brief import content, speech
from citebrief.brief.coherence import OWNERLESS, capitalised, leans, without_connective
from citebrief.brief.results import Citation, cite
from citebrief.documents import Document
from citebrief.text.detection import language_of_sentence
from citebrief.text.sentences import LIST_ITEM, Span, blocks, split_sentences
from citebrief.text.words import find_words

FOOTNOTE_MARK = re.compile(
    r"(?<=[.,;:!?\"”])(?: ?\[(?:\d+(?:[,–-] ?\d+)*|citation needed)\])+|(?<=[a-z]{3}\.)\d{1,2}(?:[,–-]\d{1,2})*$"
)
EXAMPLES = re.compile(r"\b(?:includes?|including|such as):?$")
ANNOUNCES = ("?", "？", ":", " the following.", " as follows.", " below.")
LONGEST_SENTENCE = 100  # words
LONGEST_LIST = 70
LONGEST_ITEM = 24
LONGEST_HEADING = 120  # characters
HEADING_REACH = 3000


@dataclass(frozen=True, eq=False)
class Statement:
    document: Document
    start: int
    end: int
    body: str  # the source's words, without line breaks, bullets, footnote marks or stumbles
    language: str
    indexed_as: str  # the language of its passage, by whose rules its words were stemmed
    heading: str  # the nearest one above
    label: Span | None  # the speaker's name
    previous: "Statement | None"  # the sentence just before, if it is content too
    opens_block: bool
    is_prose: bool  # not a heading or a fragment

    @property
    def key(self) -> tuple[str, int]:
        return self.document.id, self.start

    @property
    def speaker(self) -> str:
        return self.document.text[slice(*self.label)] if self.label else ""

    @cached_property
    def standalone(self) -> str:
        return without_connective(self.body) if self.language == "en" else self.body

    @cached_property
    def leans(self) -> bool:
        is_ownerless = self.previous is not None and bool(OWNERLESS.match(self.standalone))
        return self.language == "en" and (is_ownerless or leans(self.standalone))

    def attributed(self, text: str) -> str:
        return f"{self.speaker}: {text}" if self.label else text

    def citations(self) -> list[Citation]:
        if self.label is None:
            return [cite(self.document, self.start, self.end)]
        if not self.document.text[self.label[1] : self.start].strip(": \t"):
            return [cite(self.document, self.label[0], self.end)]
        return [cite(self.document, *self.label), cite(self.document, self.start, self.end)]


def statements_in(
    document: Document, start: int, end: int, language: str, others: Sequence[str] = ()
) -> list[Statement]:
    """The whole sentences between two offsets, with the furniture left out. Some may be in one of the `others`."""
    text = document.text
    spoken = speech.is_transcript(text)
    found: list[Statement] = []
    heading, heading_end = "", 0
    previous = None
    for first, last, opens_block in units(text, start, end, language, spoken):
        label = speech.speaker_label(text, first) if spoken else None
        if label and first <= label[1]:
            first = last - len(text[label[1] + 1 : last].lstrip()) if last > label[1] else last
        body = tidy(text, first, last, spoken)
        if not re.search(r"\w", body):
            continue
        if content.is_furniture(body):
            previous = None
            continue
        is_heading = opens_block and not spoken and heads(text, first, last, body)
        if is_heading:
            heading, heading_end, previous = body[:LONGEST_HEADING], last, None
        under = heading if not is_heading and first - heading_end < HEADING_REACH else ""
        is_prose = not is_heading and not content.is_code(body) and not body.rstrip("\"'”’").endswith(ANNOUNCES)
        is_prose &= not (spoken and speech.trails_off(body))
        own = language_of_sentence([word.text for word in find_words(body)], language, others) if others else language
        found.append(
            Statement(document, first, last, body, own, language, under, label, previous, opens_block, is_prose)
        )
        previous = None if is_heading else found[-1]
    return found


def heads(text: str, start: int, end: int, body: str) -> bool:
    """Whether a line is a heading, or the title that opens the document."""
    if text[end : end + 1] not in ("\n", "\r", ""):
        return False
    is_first_line = start == 0 and end < len(text) and len(body) < LONGEST_HEADING
    return content.is_heading(body) or (is_first_line and not content.is_complete(body) and not re.search(r"\d", body))


def units(text: str, start: int, end: int, language: str, spoken: bool) -> Iterator[tuple[int, int, bool]]:
    """Spans of sentences, and whether each opens a block. A short list is one sentence with its introduction."""
    region = text[start:end]
    spans = [(start + first, start + last) for first, last in blocks(region)]
    n = 0
    while n < len(spans):
        first, last = spans[n]
        n += 1
        if content.is_reference(text[first:last]):
            continue
        sentences = [(first + a, first + b) for a, b in split_sentences(text[first:last], language)]
        if sentences and not spoken and (items := list_items(text, sentences[-1], spans[n : n + LONGEST_LIST])):
            sentences[-1] = sentences[-1][0], spans[n + items - 1][1]
            n += items
        for a, b in sentences:
            is_cut = (a == start > 0 and text[a - 1] != "\n") or (b == end < len(text) and text[b] not in "\r\n")
            if not is_cut or content.word_count(text[a:b]) > LONGEST_SENTENCE:
                yield from ((x, y, x == first) for x, y in clauses(text, a, b))


def list_items(text: str, introduction: Span, following: list[Span]) -> int:
    """How many of the following blocks are short items that complete the introduction.

    A list of examples may be cut short. Any other is taken whole or not at all.
    """
    opening = text[slice(*introduction)]
    if not opening.endswith((":", " include", " including", " such as")):
        return 0
    words = content.word_count(opening)
    forms = []
    for count, (first, last) in enumerate(following):
        item = text[first:last]
        indent = first - text.rfind("\n", max(0, first - 20), first) - 1
        forms.append(((indent, bool(LIST_ITEM.match(item))), content.is_complete(item)))
        is_marked_alike = forms[-1][0] == forms[0][0] != (0, False)
        gaps = [text.count("\n", following[n - 1][1], following[n][0]) for n in (1, count) if count]
        # The list ends where the items change their form, or where the gap between them widens.
        if (forms[-1] != forms[0] and not is_marked_alike) or (gaps and gaps[1] > gaps[0]):
            return count
        words += (length := content.word_count(item))
        is_plain = not item.endswith((":", "?")) and not content.is_code(item) and not re.search(r"[a-z]\. [A-Z]", item)
        if not is_plain or length > LONGEST_ITEM or words > LONGEST_LIST:
            return count if EXAMPLES.search(opening) and count > 1 else 0
    return len(following)


def clauses(text: str, start: int, end: int) -> Iterator[Span]:
    """Text with no full stops, such as automatic captions, is cut into pieces that can be quoted."""
    if content.word_count(text[start:end]) <= LONGEST_SENTENCE:
        yield start, end
        return
    for piece in re.compile(r"\S(?:.{80,300}?[;；](?!\S)|.{0,240}(?<=\S)(?!\S)|\S{0,120})", re.DOTALL).finditer(
        text, start, end
    ):
        yield piece.span()


def tidy(text: str, start: int, end: int, spoken: bool) -> str:
    source = text[start:end]
    pieces = [source[bullet.end() if (bullet := LIST_ITEM.match(source, a, b)) else a : b] for a, b in blocks(source)]
    body, *items = [FOOTNOTE_MARK.sub("", " ".join(piece.split())) for piece in pieces] or [""]
    if spoken:
        return capitalised(speech.fluent(" ".join([body, *items])))
    if items:
        nearby = text[max(0, start - HEADING_REACH) : end + HEADING_REACH]
        body = listed(body, [lowered(item.rstrip(".,;"), nearby) for item in items])
    if re.fullmatch(r"\([A-Z][^()]*[.!?\"”]\)|\([A-Z][^()]*\)\.?", body):
        body = body.rstrip(".")[1:-1]
    return balanced(re.sub(r" (?=[,)](?: |$)|\.$)|(?<=\() ", "", body))


def listed(introduction: str, items: list[str]) -> str:
    """A list as one sentence. Only a list of examples is sure to mean "and"."""
    is_joined = any(re.search(r"^(?:and|or) | (?:and|or)$", item) for item in items)
    if len(items) == 1 or is_joined or not EXAMPLES.search(introduction):
        return f"{introduction} {'; '.join(items)}."
    comma = "; " if any("," in item for item in items) else ", "
    return f"{introduction.rstrip(':')} {comma.join(items[:-1])}{comma if len(items) > 2 else ' '}and {items[-1]}."


def lowered(item: str, nearby: str) -> str:
    """An item loses a capital that marks only the start of its line."""
    word = re.match(r"(?:A|[A-Z][a-z]+)\b(?! [A-Z]|['’])", item)
    if word and (
        re.search(rf"\b{word[0].lower()}\b", nearby) or re.search(r"(?:ing|ness|tion|ed|ity|ment|ous|al)$", word[0])
    ):
        return item[0].lower() + item[1:]
    return item


def balanced(text: str) -> str:
    """A sentence from the middle of a quotation gets the mark that it lacks."""
    if text.count('"') % 2:
        opens = re.search(r'(?:^|[ (])"(?=\S)[^"]*$', text)
        return f'{text}"' if opens else f'"{text}'
    if (text.count("“") + text.count("”")) % 2:
        return f"{text}”" if text.count("“") > text.count("”") else f"“{text}"
    return text
