"""The files that a user gives beside the documents: questions, queries, ties, labels and test sets."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from citebrief.errors import CitebriefError
from citebrief.read import limits
from citebrief.read.clean import decode
from citebrief.read.model import UnreadableError

HEADER_WITHIN = 10  # lines: a spreadsheet may have a title above its table


@contextmanager
def naming(action: str, path: Path) -> Iterator[None]:
    """Whatever fails in the block becomes an error that names the file."""
    try:
        yield
    except (OSError, EOFError, zlib.error, UnreadableError) as error:
        raise CitebriefError(f"Cannot {action} {path}: {getattr(error, 'strerror', None) or error}.") from error


def read_text(path: Path, largest: int = limits.FILE_BYTES) -> str:
    """With "\\n" for line ends. A name that ends in `.gz` is unpacked."""
    with naming("read", path), gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        data = bytearray()
        while len(data) <= largest and (piece := file.read(limits.MEGABYTE)):
            data += piece
        if len(data) > largest:
            raise UnreadableError(f"it holds more than {limits.megabytes(largest)}")
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise UnreadableError("it is an Office file or an archive. Save it as CSV or text, or unpack it")
        text = decode(bytes(data)) if data else ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def numbered_lines(text: str) -> list[tuple[int, str]]:
    """Those that are not blank."""
    return [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
