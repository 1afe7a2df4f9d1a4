"""What goes into a reader, and what comes out."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from citebrief.documents import Document, Skipped
from citebrief.errors import CitebriefError
from citebrief.read.patterns import PathRule

Found = Iterator[Document | Skipped]
CUT_SHORT = "cut short, so its end may be missing"
LOCKED = "locked with a password: save a copy without one"
CREDENTIALS = "a file of credentials"
ALLOW_HINT = " (--allow brings it in)"


def withheld(path: str, what: str) -> Skipped:
    """Something that is left out unless the user allows it."""
    return Skipped(path, what + ALLOW_HINT, lost=False)


class UnreadableError(CitebriefError):
    """Why a reader gives up on a file, in words for the user."""


@dataclass(frozen=True)
class SourceFile:
    """A file on disk. `id` is always printable UTF-8; `path` is whatever the file system calls it."""

    id: str
    path: str
    size: int
    mtime_ns: int
    ctime_ns: int
    allowed: bool = False  # the user wants it read even if it holds secrets
    as_drawn: bool = False  # a PDF gives its lines in the order that it draws them, with no layout worked out


@dataclass(frozen=True)
class Listing:
    """What lies under a root. `unreadable` has the id prefixes, ending in "/", of folders that could not be listed."""

    files: list[SourceFile] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)
    not_included: list[str] = field(default_factory=list)  # ids of the files that no pattern to include matches
    applied: set[PathRule] = field(default_factory=set)  # the exclusions that kept something out


@dataclass(frozen=True)
class Columns:
    """The roles of a table's columns. A role that is not named is found from the names and the values."""

    id: str | None = None
    text: tuple[str, ...] = ()
    date: str | None = None


@dataclass(frozen=True)
class Reading:
    """What one file gave. With `retry`, the cause of a skip may pass although the file does not change."""

    file: SourceFile
    documents: list[Document]
    skipped: list[Skipped]
    retry: bool = False


@dataclass(frozen=True)
class Content:
    """The bytes of a file or an attachment, `depth` messages deep."""

    id: str
    suffix: str
    data: bytes
    columns: Columns = Columns()
    depth: int = 0
    as_drawn: bool = False
