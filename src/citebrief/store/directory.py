"""The directory of an index: whose it is, who may write to it, and how files get there whole."""

import contextlib
import hashlib
import os
import re
import sys
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from citebrief.errors import CitebriefError
from citebrief.machine import cache_directory
from citebrief.progress import Progress, silent

MARKER, LOCK, MANIFEST, JOURNAL = "citebrief-index", "lock", "manifest.json", "journal.json"
THEMES, CELLS = "themes.jsonl", "cells.jsonl"
_DATA_FILE = re.compile(r"[0-9a-f]{16}\.(segment|vectors|partial)")
_DESKTOP_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def _indexes() -> Path:
    return Path(os.environ.get("CITEBRIEF_INDEXES") or cache_directory() / "indexes")


def default_directory(roots: Sequence[str | Path]) -> Path:
    """Where the index of these files and folders lives, unless the user says otherwise."""
    real = sorted({os.path.normcase(os.path.realpath(root)) for root in roots})
    name = re.sub(r"[^\w-]+", "-", Path(real[0]).name, flags=re.ASCII)[:40].strip("-") or "index"
    return _indexes() / f"{name}-{hashlib.sha256(ascii(real).encode()).hexdigest()[:12]}"


def cached_indexes() -> list[Path]:
    """Every index in the default place."""
    return sorted(marker.parent for marker in _indexes().glob(f"*/{MARKER}"))


def is_cached(directory: Path) -> bool:
    return os.path.realpath(directory.parent) == os.path.realpath(_indexes())


def damaged(path: Path) -> CitebriefError:
    return CitebriefError(
        f"The index in {path.parent} is damaged ({path.name}). Your documents are untouched: "
        f'run `citebrief forget --index "{path.parent}"` and index them again.'
    )


def is_index(directory: Path) -> bool:
    return (directory / MARKER).is_file()


def require_index(directory: Path) -> None:
    if not is_index(directory):
        raise CitebriefError(f"There is no index in {directory}. Make one with `citebrief index PATH`.")


def claim(directory: Path) -> None:
    """Make the directory ours and private, unless it holds something else."""
    if directory.exists() and not directory.is_dir():
        raise CitebriefError(f"{directory} is a file. Name a new or empty directory for the index.")
    directory.mkdir(0o700, parents=True, exist_ok=True)
    names = {entry.name for entry in directory.iterdir()} - _DESKTOP_LITTER
    if names and not is_index(directory):
        raise CitebriefError(f"{directory} holds other files. Name a new or empty directory for the index.")
    directory.chmod(0o700)
    (directory / MARKER).touch(0o600)


@contextlib.contextmanager
def writer_lock(directory: Path, progress: Progress = silent) -> Iterator[None]:
    """Wait for any other writer. The system frees the lock of one that dies."""
    import filelock

    lock = filelock.FileLock(directory / LOCK, mode=0o600)
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.25, poll_interval=0.02)
        except filelock.Timeout:
            progress("Waiting for another process to finish with the index", 0, 0)
    try:
        yield
    finally:
        lock.release()


def new_name(kind: str) -> str:
    """Names are never used twice, so a reader cannot take one version of a file for another."""
    return f"{os.urandom(8).hex()}.{kind}"


def write_private(path: Path, parts: Iterable[bytes | memoryview]) -> None:
    """Write a new file through to the disk, for its owner alone."""
    try:
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
            if sys.platform == "darwin":  # where fsync leaves the data in the drive's own cache
                import fcntl

                with contextlib.suppress(OSError):  # not on every file system
                    fcntl.fcntl(file, fcntl.F_FULLFSYNC)
    except BaseException:
        with contextlib.suppress(OSError):
            path.unlink()
        raise


def replace_file(path: Path, content: bytes) -> None:
    """After a crash the file is the old one or the new one, and whatever was written before it is there."""
    partial = path.with_name(new_name("partial"))
    write_private(partial, [content])
    _sync_directory(path.parent)
    for patience in reversed(range(50)):
        try:
            partial.replace(path)
            break
        except PermissionError:  # on Windows, while a reader has the old one open
            if not patience:
                raise
            time.sleep(0.02)
    _sync_directory(path.parent)


def _sync_directory(directory: Path) -> None:
    with contextlib.suppress(OSError):  # Windows and some network file systems cannot
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def stray_files(directory: Path, live: Collection[str]) -> list[Path]:
    """Our files that the manifest does not name."""
    ours = [path for path in directory.iterdir() if _DATA_FILE.fullmatch(path.name) or path.name == JOURNAL]
    return [path for path in ours if path.name not in live]


def sweep(directory: Path, live: Collection[str]) -> None:
    for path in stray_files(directory, live):
        with contextlib.suppress(PermissionError):  # Windows keeps a file that a reader maps; the next sync takes it
            path.unlink()


def size_on_disk(directory: Path) -> int:
    size = 0
    for path in [directory / MANIFEST, directory / THEMES, directory / CELLS, *stray_files(directory, ())]:
        with contextlib.suppress(FileNotFoundError):
            size += path.stat().st_size
    return size


def forget(directory: Path, progress: Progress = silent) -> int:
    """Remove an index, even a damaged one, and nothing else. Returns the bytes freed."""
    require_index(directory)
    with writer_lock(directory, progress):
        size = size_on_disk(directory)
        for name in (MANIFEST, THEMES, CELLS):
            (directory / name).unlink(missing_ok=True)
        sweep(directory, ())
        if stray_files(directory, ()):
            raise CitebriefError(
                f"Some of the text in {directory} could not be removed. "
                "Close any program that has the index open, such as `citebrief serve`, and forget it again."
            )
        (directory / MARKER).unlink(missing_ok=True)
    with contextlib.suppress(OSError):  # a writer was waiting, or someone keeps files of their own there
        (directory / LOCK).unlink(missing_ok=True)
        directory.rmdir()
    return size
