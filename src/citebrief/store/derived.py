"""What themes and tables share: they are kept beside an index, and must not outlive the documents that they drew on."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from citebrief.progress import Progress, silent
from citebrief.store.directory import writer_lock
from citebrief.store.manifest import read_manifest
from citebrief.store.snapshot import Snapshot
from citebrief.text.ragged import Array

FORMAT = 1


def marks_of(snapshot: Snapshot) -> Array:
    """A number for each document, that changes with its id or its text."""
    marks: Array = snapshot.joined("id_keys", np.uint64) ^ snapshot.joined("digests", np.uint64)
    return marks


def written_marks(snapshot: Snapshot) -> list[str]:
    return [f"{mark:x}" for mark in marks_of(snapshot).tolist()]


def header_of(snapshot: Snapshot) -> bytes:
    """The first line of such a file."""
    return json.dumps({"format": FORMAT, "segments": snapshot.manifest.segments}).encode()


def is_pruned(path: Path, snapshot: Snapshot) -> bool:
    """Whether the file was last written for these very documents, or is not there."""
    try:
        with path.open("rb") as file:
            return file.readline().strip() == header_of(snapshot)
    except FileNotFoundError:
        return True


@contextlib.contextmanager
def while_current(directory: Path, snapshot: Snapshot, progress: Progress = silent) -> Iterator[bool]:
    """Holds the lock. A snapshot that was replaced or forgotten must write nothing: it may hold deleted files."""
    if read_manifest(directory) != snapshot.manifest:
        yield False
        return
    with writer_lock(directory, progress):
        yield read_manifest(directory) == snapshot.manifest
