"""Read files on the workers of a cluster, each of which guards its parsers as one computer does."""

import os
import weakref
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from citebrief.errors import CitebriefError
from citebrief.read.model import Columns, Reading, SourceFile
from citebrief.read.readers import FOUND_COLUMNS, reader_signature
from citebrief.read.workers.process_pool import Pool, needs_worker, read_here
from citebrief.workers import DaskCluster, current_cluster

GROUP_FILES = 100  # of those that are read in less time than it takes to schedule a task
GROUPS_AHEAD = 8  # so that one long file does not leave the other workers idle


def read_files(files: Sequence[SourceFile], columns: Columns = FOUND_COLUMNS) -> Iterator[Reading]:
    """Read files in order, on the current cluster or else on this computer."""
    cluster = current_cluster()
    return _read_on(cluster, files, columns) if cluster else read_here(files, columns)


def _read_on(cluster: DaskCluster, files: Sequence[SourceFile], columns: Columns) -> Iterator[Reading]:
    groups = cluster.map(partial(_RemoteReader, columns, reader_signature()), _groups(files), GROUPS_AHEAD)
    for file, reading in zip(files, (reading for group in groups for reading in group), strict=True):
        if reading:
            yield reading
        elif _is_as_listed(file):
            raise CitebriefError(
                f"A worker cannot open {file.path}, or finds another file there. "
                "Every worker must see the documents at the same path as this computer."
            )
        else:  # changed or gone since it was listed, or closed to us too
            yield from read_here([file], columns)


def _groups(files: Sequence[SourceFile]) -> Iterator[list[SourceFile]]:
    group: list[SourceFile] = []
    for file in files:
        group.append(file)
        if needs_worker(file) or len(group) == GROUP_FILES:
            yield group
            group = []
    if group:
        yield group


def _is_as_listed(file: SourceFile) -> bool:
    try:
        with Path(file.path).open("rb") as opened:
            status = os.fstat(opened.fileno())
    except OSError:
        return False
    # Two mounts of one share may round times differently.
    return status.st_size == file.size and abs(status.st_mtime_ns - file.mtime_ns) <= 2 * 10**9


class _RemoteReader:
    def __init__(self, columns: Columns, signature: str) -> None:
        if signature != reader_signature():
            raise CitebriefError("A worker reads files differently. Install the 'ocr' extra everywhere, or nowhere.")
        self._pool = Pool(columns)
        weakref.finalize(self, self._pool.close)

    def __call__(self, files: list[SourceFile]) -> list[Reading | None]:
        return [self._pool.start(file)() if _is_as_listed(file) else None for file in files]
