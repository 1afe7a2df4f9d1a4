"""Files of JSON lines, with errors that name the file and the line."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from citebrief.errors import CitebriefError
from citebrief.read.lists import numbered_lines, read_text

Kinds = Mapping[str, type | tuple[type, ...]]


def read_records(path: Path, fields: Kinds) -> dict[str, dict[str, Any]]:
    """The JSON object on each line, by its id. Each must have `fields`."""
    records: dict[str, dict[str, Any]] = {}
    for number, line in numbered_lines(read_text(path)):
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
