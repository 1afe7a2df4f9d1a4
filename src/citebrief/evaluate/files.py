"""Reading and writing the files of an experiment, with errors that name the file and the line."""

import gzip
import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from citebrief.errors import CitebriefError
from citebrief.read.clean import decode
from citebrief.read.model import UnreadableError

Kinds = Mapping[str, type | tuple[type, ...]]


@contextmanager
def naming(action: str, path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error, UnreadableError) as error:
        raise CitebriefError(f"Cannot {action} {path}: {getattr(error, 'strerror', None) or error}.") from error


def read_text(path: Path) -> str:
    with naming("read", path):
        data = path.read_bytes()
        data = gzip.decompress(data) if path.suffix == ".gz" else data
        text = decode(data) if data else ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_records(path: Path, fields: Kinds) -> dict[str, dict[str, Any]]:
    """The JSON object on each line, by its id. Each must have `fields`."""
    records: dict[str, dict[str, Any]] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except ValueError as error:
            raise CitebriefError(f"{path}, line {number}: expected one JSON object on each line.") from error
        for name, kind in {"id": (str, int), **fields}.items():
            if not isinstance(record, dict) or not isinstance(record.get(name), kind):
                raise CitebriefError(f"{path}, line {number}: the field {name!r} is missing or of the wrong type.")
        if records.setdefault(str(record["id"]), record) is not record:
            raise CitebriefError(f"{path}, line {number}: the id {record['id']!r} is used twice.")
    return records
