"""Documents, their blocks, and the places in them that a citation can name."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

# A note is a footnote, a comment or a page's header. A quote is an earlier message that a mail repeats.
BlockKind = Literal["paragraph", "heading", "item", "code", "row", "note", "turn", "quote"]
SHOWN_HEADINGS = 3


@dataclass(frozen=True)
class Place:
    """A stretch of a document that runs from `start` to the next place."""

    start: int
    label: str  # as a reader looks it up: "p. xiv", "slide 3", "sheet Answers, row 4", "12:31"
    page: int | None = None  # position of the page or slide in the file, from 1


class Block(NamedTuple):
    """One unit of a document's structure: `document.text[start:end]`."""

    kind: BlockKind
    start: int
    end: int
    headings: tuple[str, ...] = ()  # those above it, the outermost first
    author: str | None = None  # the sender of the message, or the speaker of the turn
    level: int = 0  # a heading's depth, or how many lists any other block is inside
    columns: tuple[str, ...] = ()  # of a row: the names that stand before its values


@dataclass(frozen=True)
class Document:
    """Text to search and cite. `metadata["date"]`, where known, is an ISO 8601 date.

    An index infers the blocks of a document that is given without any.
    """

    id: str
    text: str
    title: str = ""
    metadata: Mapping[str, str] = field(default_factory=dict)
    places: tuple[Place, ...] = ()
    blocks: tuple[Block, ...] = field(default=(), compare=False, repr=False)

    def place_at(self, offset: int) -> Place | None:
        """The place that holds the character at `offset`."""
        before = bisect_right(self.places, offset, key=lambda place: place.start)
        return self.places[before - 1] if before else None

    def block_at(self, offset: int) -> Block | None:
        """The last block that starts at or before `offset`."""
        before = bisect_right(self.blocks, offset, key=lambda block: block.start)
        return self.blocks[before - 1] if before else None


@dataclass(frozen=True)
class Skipped:
    """A file, or a part of one, whose content is not in the index."""

    path: str
    reason: str
    lost: bool = True  # False where nothing failed: it is blank, hidden by its author, or private
    part_of: str = field(default="", compare=False, repr=False)  # the file, where `path` lies inside one


def heading_path(headings: Sequence[str], title: str, place: str | None) -> str:
    """A section, as "Modifying Tables > Renaming a Column". The title and the place are shown by themselves."""
    own = [
        name for name in headings if name != title and f"sheet {name}," not in (place or "") and f"“{name}”" != place
    ]
    return " > ".join(own[-SHOWN_HEADINGS:])


def count_files(skipped: Iterable[Skipped]) -> int:
    """Those that could not be read, wholly or in part. A file counts once, however many of its parts were lost."""
    return len({entry.part_of or entry.path for entry in skipped if entry.lost})
