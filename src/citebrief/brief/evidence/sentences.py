"""A document's blocks as the sentences that a brief may quote."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from citebrief.brief.evidence.antecedents import needs_antecedent
from citebrief.brief.evidence.speech import fluent, refers_back, subject_words
from citebrief.brief.results import Citation, cite
from citebrief.documents import Block, Document
from citebrief.read.structure import BULLET
from citebrief.text import terms
from citebrief.text.context import context_of
from citebrief.text.detection import language_of_sentence
from citebrief.text.sentences import Span, sentences_between
from citebrief.text.words import find_words

LONGEST_SENTENCE = 100  # words
LONGEST_BLOCK = 20_000  # characters that are split into sentences at once
_IDEOGRAPH = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_CLAUSE = re.compile(r"\S(?:.{80,300}?[;；](?!\S)|.{0,240}(?<=\S)(?!\S)|\S{0,120})", re.DOTALL)
_PLAIN_QUOTES = str.maketrans("“”", '""')
_TERM = re.compile(r"(?:\S+ ){0,7}\S+: ")
_REFERENCE_MARK = re.compile(
    r" ?\[(?:\d+(?:[,–-] ?\d+)*|citation needed)\](?=[\s.,;\[]|$)(?<![\w\]]\[\d\])(?: (?=[.,;]))?"
)


def word_count(text: str) -> int:
    """Words between spaces. In scripts that have no spaces, two characters count as one."""
    return len(text.split()) + (0 if text.isascii() else len(_IDEOGRAPH.findall(text)) // 2)


@dataclass(frozen=True, eq=False)
class SourceSentence:
    """A sentence, or a whole row, heading or listing."""

    source: SourceText
    number: int  # of its block
    position: int  # in its block
    start: int
    end: int
    indexed_as: str  # the language of its passage, by whose rules its words were stemmed

    @property
    def document(self) -> Document:
        return self.source.document

    @property
    def block(self) -> Block:
        return self.source.blocks[self.number]

    @cached_property
    def text(self) -> str:
        """On one line, unless it is code, and without marks that would pass for the brief's own."""
        text = self.document.text[self.start : self.end]
        if self.block.kind == "turn" and self.indexed_as == "en":
            return fluent(text) or text
        return text if self.block.kind == "code" else " ".join(_REFERENCE_MARK.sub("", text).split()) or text

    @cached_property
    def attributed(self) -> str:
        """With the name that says who "I" and "we" are."""
        author = self.block.author
        return f"{author}: {self.text}" if author and self.block.kind != "code" else self.text

    @cached_property
    def language(self) -> str:
        others = [code for code in self.source.languages if code != self.indexed_as]
        words = [word.text for word in find_words(self.text)] if others else []
        return language_of_sentence(words, self.indexed_as, others) if others else self.indexed_as

    @cached_property
    def terms(self) -> list[str]:
        return terms([self.attributed], self.indexed_as)[0]

    @cached_property
    def subject_words(self) -> set[str]:
        return subject_words(self.text)

    @cached_property
    def context(self) -> str:
        return ". ".join(context_of(self.document, self.block._replace(author=None)))

    @cached_property
    def quoted_share(self) -> float:
        """How much of it stands between quotation marks. A mark after a digit means inches."""
        parts = self.text.translate(_PLAIN_QUOTES).split('"')
        return 0 if parts[0][-1:].isdigit() else sum(map(len, parts[1::2])) / len(self.text)

    @property
    def is_prose(self) -> bool:
        return self.block.kind not in ("heading", "code", "row")

    @cached_property
    def antecedent(self) -> SourceSentence | None:
        """The sentence before, if this one cannot be understood without it."""
        before = self.previous if self.is_prose and self.language == "en" and needs_antecedent(self.text) else None
        return before if before and before.is_prose else None

    @property
    def replies_to(self) -> Sequence[SourceSentence]:
        """The end of the turn before, for a remark such as "I object to that"."""
        is_reply = self.block.kind == "turn" and self.position < 2 and refers_back(self.text)
        return self.siblings(self.number - 1)[-2:] if is_reply else ()

    @property
    def defined_term(self) -> SourceSentence | None:
        """The opening of its item, if that names what the item is about: "port (integer): The TCP port ..."."""
        first = self.siblings(self.number)[0]
        return first if self.position and self.block.kind == "item" and _TERM.match(first.text) else None

    @property
    def previous(self) -> SourceSentence | None:
        if self.position:
            return self.siblings(self.number)[self.position - 1]
        return next(reversed(self.siblings(self.number - 1)), None)

    @property
    def following(self) -> SourceSentence | None:
        return next(iter(self.siblings(self.number)[self.position + 1 :] or self.siblings(self.number + 1)), None)

    def siblings(self, number: int) -> Sequence[SourceSentence]:
        """The sentences of any block of the same document."""
        return self.source.sentences(number, self.indexed_as)


class SourceText:
    """A document, split into sentences as far as a question reaches it. `languages` are those of the collection."""

    def __init__(self, document: Document, languages: Sequence[str] = ()) -> None:
        self.document, self.languages = document, languages
        self.blocks = [part for block in document.blocks for part in _in_parts(document.text, block)]
        self._sentences: dict[int, list[SourceSentence]] = {}

    def sentences(self, number: int, language: str) -> Sequence[SourceSentence]:
        if not 0 <= number < len(self.blocks):
            return ()
        if number not in self._sentences:
            spans = enumerate(self._spans(self.blocks[number], language))
            self._sentences[number] = [SourceSentence(self, number, n, *span, language) for n, span in spans]
        return self._sentences[number]

    def between(self, start: int, end: int, language: str) -> list[SourceSentence]:
        """Those that overlap a stretch of the text."""
        first, last = (bisect_right(self.blocks, offset, key=lambda block: block.start) for offset in (start, end - 1))
        found = (sentence for number in range(max(first - 1, 0), last) for sentence in self.sentences(number, language))
        return [sentence for sentence in found if sentence.start < end and sentence.end > start]

    def cite(self, start: int, end: int) -> Citation:
        return cite(self.document, start, end)

    def speaker_label(self, block: Block) -> Span | None:
        """The name that opens a turn, with any time before it."""
        if block.kind != "turn" or not block.author:
            return None
        found = self.document.text.find(f"{block.author}:", block.start, block.start + len(block.author) + 16)
        return (block.start, found + len(block.author)) if found >= 0 else None

    def _spans(self, block: Block, language: str) -> Iterator[Span]:
        text, start = self.document.text, block.start
        if block.kind in ("heading", "code") or (block.kind == "row" and block.end - start < 10 * LONGEST_SENTENCE):
            yield start, block.end
            return
        if label := self.speaker_label(block):
            start = label[1] + 1
        elif block.kind == "item" and (bullet := BULLET.match(text, start, block.end)):
            start = bullet.end()
        for first, last in sentences_between(text, start, block.end, language):
            if word_count(text[first:last]) > LONGEST_SENTENCE:  # text with no full stops, such as automatic captions
                yield from (piece.span() for piece in _CLAUSE.finditer(text, first, last))
            elif any(map(str.isalnum, text[first:last])):
                yield first, last


def _in_parts(text: str, block: Block) -> Iterator[Block]:
    while block.end - block.start > LONGEST_BLOCK:
        limit = block.start + LONGEST_BLOCK
        cut = next(
            (at + 1 for mark in ("\n", ". ", "。", " ") if (at := text.rfind(mark, limit - 2000, limit)) > 0), limit
        )
        yield block._replace(end=cut)
        block = block._replace(start=cut)
    yield block
