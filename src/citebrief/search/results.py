"""What a search returns."""

from collections.abc import Mapping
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
    headings: tuple[str, ...] = ()  # those above the snippet, the outermost first


@dataclass(frozen=True)
class Concept:
    """A word of a question, and the stems that stand for it in some language."""

    word: str
    weight: float  # IDF among passages; 0 if no language knows the word
    stems: Mapping[str, float]  # strengths: 1 for itself, a tie or a look-alike, and less for a learned neighbour


@dataclass(frozen=True)
class RelatedWord:
    word: str
    score: float


def undated_note(count: int) -> str:
    """What to tell the user of `Index.undated`, or "" if there is nothing."""
    left_out = "1 document that has" if count == 1 else f"{count:,} documents that have"
    return f"The date filter left out {left_out} no date." if count else ""
