"""What a brief is made of."""

from dataclasses import dataclass
from typing import Literal

from citebrief.documents import Document, Skipped, count_files

SentenceKind = Literal["prose", "item", "code", "row"]


@dataclass(frozen=True)
class Citation:
    """An exact span of a document: `quote == document.text[start:end]`."""

    doc_id: str
    page: int | None
    start: int
    end: int
    quote: str
    place: str = ""  # the printed page label, slide, sheet and row, or timestamp
    title: str = ""
    date: str = ""
    headings: tuple[str, ...] = ()  # those above it, the outermost first
    author: str | None = None  # the sender of the message, or the speaker of the turn


def cite(document: Document, start: int, end: int) -> Citation:
    place = document.place_at(start)
    page, label = (place.page, place.label) if place else (None, "")
    date = str(document.metadata.get("date", ""))
    block = document.block_at(end - 1)
    headings, author = (block.headings, block.author) if block else ((), None)
    return Citation(
        document.id, page, start, end, document.text[start:end], label, document.title, date, headings, author
    )


@dataclass(frozen=True)
class Sentence:
    text: str
    citations: tuple[Citation, ...]
    language: str
    rewritten: bool = False  # by the writer; otherwise the source's own words
    kind: SentenceKind = "prose"  # code keeps its line breaks
    level: int = 0  # of an item, or of code inside one: how many lists it is inside


@dataclass(frozen=True)
class Brief:
    sentences: tuple[Sentence, ...]
    notes: tuple[str, ...] = ()
    nearest: tuple[Citation, ...] = ()  # on a refusal, the passages that came closest
    documents_searched: int = 0
    skipped: tuple[Skipped, ...] = ()  # what could not be read, and so was not searched

    @property
    def answered(self) -> bool:
        return bool(self.sentences)

    @property
    def skipped_files(self) -> int:
        return count_files(self.skipped)

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)
