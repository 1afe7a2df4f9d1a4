"""What a search returns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Passage:
    """About 100 words of a document: `document.text[start:end]`."""

    doc_id: str
    start: int
    end: int
    score: float
    language: str


@dataclass(frozen=True)
class Hit:
    """A document, shown by its best match. `snippet` is `document.text[start:end]`."""

    doc_id: str
    score: float
    page: int | None
    snippet: str
    matches: tuple[tuple[int, int], ...]  # spans of the snippet
    start: int
    end: int
    title: str
    date: str | None
    place: str | None  # as a reader looks it up: "p. xiv", "slide 3"
    language: str


@dataclass(frozen=True)
class RelatedWord:
    word: str
    score: float
