"""A document as the units that are compared: its sentences, headings, rows and lines of code."""

import unicodedata
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import regex

from citebrief.across.comparison.labels import label_lengths
from citebrief.documents import Block, Document
from citebrief.read.pdf.contents import LEADER
from citebrief.read.structure import BULLETS, with_blocks
from citebrief.read.tables.model import row_cells
from citebrief.text.sentences import Span, split_sentences

_LETTERS = r"[[\p{L}\p{M}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]"
# A number with its separators; a word, which a hyphen may carry over a line's end; a raised number; any other sign.
_WORD = regex.compile(rf"(?V1)\d+(?:[.,]\d+)*|{_LETTERS}+(?:(?:[-\u00ad]\s*|['’]){_LETTERS}+)*|[⁰¹²³⁴-⁹]+|{LEADER}|\S")
_HYPHEN = regex.compile(r"(?<=.)[-\u00ad]\s*")
_NOTE_MARK = regex.compile(r"(?<=\p{L}{3}|\p{P}|\d{4})[⁰¹²³⁴-⁹]+")
_LINE = regex.compile(r"\S(?:[^\n]*\S)?")
_PLAIN_SIGNS = str.maketrans("‘’“”„–—−‐‑", '\'\'"""-----')
_CELL_SIGNS = frozenset(";:")  # which a reader puts between cells

Words = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Unit:
    document: Document
    block: Block
    start: int
    end: int
    words: Words  # with the signs between them, each in its plain form
    labels: frozenset[int]  # the positions of those that only number it, or mark a footnote
    key: Words  # the others: units with equal keys say the same
    section: tuple[Words, ...]  # the keys of the headings above it

    @cached_property
    def values(self) -> list[tuple[str, str]]:
        """A row's values with the names of their columns. Any other unit is one value."""
        text = self.document.text[self.start : self.end]
        return [(name, text[start:end]) for name, start, end in row_cells(text, self.block.columns)]

    def spans(self) -> list[Span]:
        """Where each word stands in the document."""
        return [found.span() for found in _WORD.finditer(self.document.text, self.start, self.end)]


def units_of(documents: Sequence[Document]) -> list[Unit]:
    return [unit for document in documents for unit in _units(with_blocks(document))]


def words_of(text: str) -> Words:
    return tuple(map(_plain, _WORD.findall(text)))


def plain_row(units: Sequence[Unit], number: int) -> Words:
    """A table as a page shows it, for a version in which it was not recognised: the names once, then the values."""
    return value_words(" ; ".join([*new_columns(units, number), *(text for _, text in units[number].values)]))


def new_columns(units: Sequence[Unit], number: int) -> tuple[str, ...]:
    """The names of a table's columns, at its first row."""
    columns = units[number].block.columns
    return () if number and units[number - 1].block.columns == columns else columns


def value_words(text: str) -> Words:
    return tuple(word for word in words_of(text) if word not in _CELL_SIGNS)


def _units(document: Document) -> Iterator[Unit]:
    texts = [(block.kind, document.text[block.start : block.end]) for block in document.blocks]
    lengths = label_lengths(texts)
    notes = {_digits(text[:length]) for (kind, text), length in zip(texts, lengths, strict=True) if kind == "note"}
    headings: list[Words] = []
    for block, (_, text), length in zip(document.blocks, texts, lengths, strict=True):
        del headings[len(block.headings) :]
        section = tuple(headings)
        for start, end in _pieces(block, text, length):
            words = words_of(text[start:end])
            labels = _labels(text[start:end], words, length - start, notes)
            key = tuple(word for n, word in enumerate(words) if n not in labels) if labels else words
            if block.kind == "heading":
                headings.append(key)
            yield Unit(document, block, block.start + start, block.start + end, words, labels, key, section)


def _pieces(block: Block, text: str, label: int) -> list[Span]:
    if block.kind == "code":
        return [line.span() for line in _LINE.finditer(text)]
    if block.kind in ("heading", "row") or not (sentences := split_sentences(text[label:].replace("\n", " "))):
        return [(0, len(text))]
    return [(label + start if n else 0, label + end) for n, (start, end) in enumerate(sentences)]


def _labels(text: str, words: Words, length: int, notes: Container[str]) -> frozenset[int]:
    positions = set(range(len(words_of(text[:length])))) if length > 0 else set()
    if not any(word[0].isalnum() for word in words[len(positions) :]):
        positions.clear()  # it labels nothing, so it is text
    if not text.isascii():
        positions.update(n for n, word in enumerate(words) if word in BULLETS)
        marks = (mark for mark in _NOTE_MARK.finditer(text) if _digits(mark[0]) in notes)
        positions.update(len(words_of(text[: mark.start()])) for mark in marks)
    return frozenset(positions)


def _digits(label: str) -> str:
    return "".join(filter(str.isdecimal, unicodedata.normalize("NFKC", label)))


@lru_cache(maxsize=1 << 16)
def _plain(word: str) -> str:
    """Without a word's hyphens, since those at the end of a line may be the word's own or the typesetter's."""
    if regex.fullmatch(LEADER, word):
        return ":"  # as a PDF is read
    return unicodedata.normalize("NFC", _HYPHEN.sub("", word)).translate(_PLAIN_SIGNS)
