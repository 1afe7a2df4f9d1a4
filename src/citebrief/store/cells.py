"""The cells of tables, kept with an index so that a second run does only the documents that changed.

The file is lines of JSON: a header, and then an entry for each row that was finished. An entry names the documents that
it drew on by their marks, and goes when any of them does.
"""

import contextlib
import json
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from citebrief.store.derived import header_of, is_pruned, while_current, written_marks
from citebrief.store.directory import CELLS, replace_file
from citebrief.store.snapshot import Snapshot

MOST_ROWS = 100_000  # beyond it, the oldest go at the next change


def recall_cells(directory: Path) -> dict[str, Any]:
    return {key: cell for entry in _entries(directory) for key, cell in entry["cells"].items()}


def keep_cells(directory: Path, snapshot: Snapshot, marks: Collection[str], cells: Mapping[str, Any]) -> None:
    """An index that cannot be written keeps nothing."""
    with contextlib.suppress(OSError), while_current(directory, snapshot) as is_current:
        if is_current:
            if not (directory / CELLS).exists():
                replace_file(directory / CELLS, header_of(snapshot))
            with (directory / CELLS).open("a", encoding="ascii") as file:
                file.write("\n" + json.dumps({"marks": list(marks), "cells": cells}))


def prune_cells(directory: Path, snapshot: Snapshot) -> None:
    if not is_pruned(directory / CELLS, snapshot):
        with while_current(directory, snapshot) as is_current:
            if is_current:
                alive = set(written_marks(snapshot))
                kept = [json.dumps(entry).encode() for entry in _entries(directory) if alive.issuperset(entry["marks"])]
                replace_file(directory / CELLS, b"\n".join([header_of(snapshot), *kept[-MOST_ROWS:]]))


def _entries(directory: Path) -> Iterator[dict[str, Any]]:
    """Without a line that an interruption cut short."""
    with contextlib.suppress(FileNotFoundError), (directory / CELLS).open("rb") as file:
        for line in file:
            with contextlib.suppress(ValueError, TypeError):
                if "cells" in (entry := json.loads(line)):
                    yield entry
