"""Documents, and the places in them that a citation can name."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Place:
    """A stretch of a document that runs from `start` to the next place."""

    start: int
    label: str  # as a reader looks it up: "p. xiv", "slide 3", "sheet Answers, row 4", "12:31"
    page: int | None = None  # position of the page or slide in the file, from 1


@dataclass(frozen=True)
class Document:
    """Text to search and cite. `metadata["date"]`, where known, is an ISO 8601 date."""

    id: str
    text: str
    title: str = ""
    metadata: Mapping[str, str] = field(default_factory=dict)
    places: tuple[Place, ...] = ()

    def place_at(self, offset: int) -> Place | None:
        """The place that holds the character at `offset`."""
        before = bisect_right(self.places, offset, key=lambda place: place.start)
        return self.places[before - 1] if before else None


@dataclass(frozen=True)
class Skipped:
    """A file, or a part of one, whose content is not in the index."""

    path: str
    reason: str


def count_files(skipped: Iterable[Skipped]) -> int:
    """A file counts once, however many of its parts were skipped."""
    return len({entry.path for entry in skipped})
