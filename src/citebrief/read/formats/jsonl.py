"""JSON Lines: an object a line. Nested fields get dotted names."""

import json
from collections.abc import Iterator

from citebrief.documents import Skipped
from citebrief.read.clean import decode, in_short, one_line
from citebrief.read.model import Content, Found
from citebrief.read.tables import records


def read(content: Content) -> Found:
    """A document for each line."""
    rows: dict[int, dict[str, str]] = {}
    invalid = []
    set_apart: set[str] = set()
    # Numbers keep their spelling, so that an id such as 1.10 stays what it was.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)
    for number, line in enumerate(decode(content.data).replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if line := line.strip(" \t\ufeff\x1a\0"):
            try:
                record = decoder.decode(line)
                rows[number] = dict(_fields(record, ""))
                if isinstance(record, dict) and "text" in record and isinstance(record.get("metadata"), dict):
                    set_apart.update(name for name, _ in _fields(record["metadata"], "") if name not in record)
            except ValueError, RecursionError:
                invalid.append(number)
    names = list(dict.fromkeys(name for row in rows.values() for name in row))
    yield from records.documents(
        content, records.RecordTable(names, rows, unit="line", metadata_only=frozenset(set_apart))
    )
    if invalid:
        yield Skipped(content.id, f"{in_short(invalid, 'line')}: not valid JSON, which must be one whole object a line")


def _fields(value: object, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            key = key if key.isidentifier() and key.isascii() else one_line(key)
            yield from _fields(inner, f"{name}.{key}" if name and name != "metadata" else key)
    elif isinstance(value, list):
        gathered: dict[str, list[str]] = {}
        for item in value:
            for key, text in _fields(item, name):
                gathered.setdefault(key, []).append(text)
        for key, texts in gathered.items():
            yield key, ("\n\n" if any(text.count(" ", 0, 200) > 3 for text in texts) else ", ").join(texts)
    elif value is not None and (text := (value if isinstance(value, str) else json.dumps(value)).strip()):
        yield name or "text", text
