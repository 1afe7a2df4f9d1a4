"""The theme numbers that a user last saw, kept with the index so that `--cluster 3` means that theme.

A document is known only by a hash of its id and text, which goes when it does. The file is two lines of JSON: a
header, and the divisions. The division named "" is the collection's; the one named "3" is of theme 3.
"""

import contextlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

import numpy as np

from citebrief.errors import CitebriefError
from citebrief.store.directory import THEMES, replace_file, writer_lock
from citebrief.store.snapshot import Snapshot
from citebrief.text.ragged import Array

FORMAT = 1


class Division(TypedDict):
    filtered: bool  # if so, nothing says whether a new document belongs in it
    themes: dict[str, int]  # of each document


def remember(directory: Path, snapshot: Snapshot, name: str, themes: Sequence[Sequence[str]], filtered: bool) -> None:
    """Themes are lists of ids. Divisions of the themes that these replace are forgotten."""
    marks = _marks(snapshot)
    numbered = {marks[row]: number for number, ids in enumerate(themes, 1) for row in snapshot.find(ids).tolist()}
    division = Division(filtered=filtered, themes=numbered)
    with writer_lock(directory):
        divisions = _read(directory)
        if divisions.get(name) != division:
            kept = {other: old for other, old in divisions.items() if name and not other.startswith(f"{name}.")}
            _write(directory, snapshot, kept | {name: division})


def recall(directory: Path, snapshot: Snapshot, name: str) -> tuple[Array, bool] | None:
    """The theme of each document or 0, and whether a filter chose the documents."""
    division = _read(directory).get(name)
    if not division or not division["themes"]:
        return None
    return np.array([division["themes"].get(mark, 0) for mark in _marks(snapshot)], int), division["filtered"]


def prune(directory: Path, snapshot: Snapshot) -> None:
    """Forget the documents that are gone. It costs one line's reading if the index has not changed."""
    try:
        with (directory / THEMES).open("rb") as file:
            if file.readline().strip() == _header(snapshot):
                return
    except FileNotFoundError:
        return
    with writer_lock(directory):
        alive, divisions = set(_marks(snapshot)), _read(directory)
        for division in divisions.values():
            division["themes"] = {mark: number for mark, number in division["themes"].items() if mark in alive}
        _write(directory, snapshot, divisions)


def marks_of(snapshot: Snapshot) -> Array:
    """A number for each document, that changes with its id or its text."""
    marks: Array = snapshot.joined("id_keys", np.uint64) ^ snapshot.joined("digests", np.uint64)
    return marks


def _marks(snapshot: Snapshot) -> list[str]:
    return [f"{mark:x}" for mark in marks_of(snapshot).tolist()]


def _header(snapshot: Snapshot) -> bytes:
    return json.dumps({"format": FORMAT, "segments": snapshot.manifest.segments}).encode()


def _read(directory: Path) -> dict[str, Division]:
    """Nothing, if the file is missing or damaged: themes can be found again."""
    with contextlib.suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        header, divisions = map(json.loads, (directory / THEMES).read_bytes().splitlines())
        if header["format"] > FORMAT:
            raise CitebriefError(f"A newer citebrief wrote {directory / THEMES}. Upgrade, or delete that file.")
        return {name: Division(filtered=old["filtered"], themes=old["themes"]) for name, old in divisions.items()}
    return {}


def _write(directory: Path, snapshot: Snapshot, divisions: dict[str, Division]) -> None:
    replace_file(directory / THEMES, b"\n".join([_header(snapshot), json.dumps(divisions).encode()]))
