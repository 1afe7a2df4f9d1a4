"""Bringing a stored index up to date, one writer at a time."""

import contextlib
import gc
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from citebrief.errors import CitebriefError
from citebrief.progress import Progress, silent
from citebrief.read.patterns import FileSelection
from citebrief.store.cells import prune_cells
from citebrief.store.directory import (
    MARKER,
    claim,
    is_index,
    stray_files,
    sweep,
    writer_lock,
)
from citebrief.store.exclusions import neighbours, own_rules
from citebrief.store.manifest import Manifest, Settings, read_manifest
from citebrief.store.plan import SyncPlan
from citebrief.store.report import Changes
from citebrief.store.settings import IndexOptions, updated
from citebrief.store.snapshot import Snapshot, load, open_snapshot
from citebrief.store.sources import Sources, Survey, locator, split_sources, survey
from citebrief.store.themes import prune
from citebrief.store.writer import IndexWriter


def sync(
    directory: Path,
    sources: Sources | None,
    options: IndexOptions,
    ties: Iterable[Mapping[str, str]] | None = None,
    progress: Progress = silent,
) -> tuple[Snapshot, Changes]:
    """Paths add to the remembered ones. Documents replace those given before, and so does an empty list."""
    paths, documents = split_sources(() if sources is None else sources)
    keeps_given = sources is None or (bool(paths) and not documents)
    new_ties = None if ties is None else list(ties)

    def plan() -> SyncPlan:
        last = load(directory) if is_index(directory) else None
        settings = updated((last.manifest if last else Manifest()).settings, paths, options, new_ties)
        return SyncPlan(last, survey(settings, documents, directory), keeps_given)

    current = plan()  # before anything is created or locked: most commands find nothing to do
    if current.last and current.is_idle() and not stray_files(directory, current.last.manifest.files):
        return current.last, Changes()
    with _writing(directory):
        claim(directory)
        with writer_lock(directory, progress):
            (directory / MARKER).touch(0o600)  # the holder of the lock may have been `forget`
            if read_manifest(directory) != (current.last and current.last.manifest):
                current = plan()
            with _sparing_old_objects():
                changes = IndexWriter(directory, current, progress).commit()
            del current  # with its memory maps: Windows removes no file that is mapped
            snapshot = open_snapshot(directory)
            sweep(directory, snapshot.manifest.files)
    if options.exclude:
        _spread_exclusions(directory, snapshot.manifest.settings, progress)
    return snapshot, changes


def withdraw(
    directory: Path,
    unwanted: Callable[[str], object],
    resettle: Callable[[Settings], Settings] = lambda settings: settings,
    progress: Progress = silent,
) -> bool:
    """Take out the files whose `path_key` is unwanted, with no look at any source. Says if anything changed."""
    with _writing(directory), writer_lock(directory, progress):
        last = open_snapshot(directory)
        old, key_of = last.manifest, locator(last.manifest.settings)
        unlisted = [entry for entry in old.unlisted if not unwanted(key_of(entry.path))]
        found = Survey(resettle(old.settings), unlisted=unlisted)
        found.not_included, found.unmatched, found.inherited = old.not_included, old.unmatched, old.inherited
        stored = SyncPlan(last, found, keeps_given=True).stored
        found.stamps = {source: stamp for source, stamp in stored.items() if not unwanted(key_of(source))}
        plan = SyncPlan(last, found, keeps_given=True)
        if plan.stored == plan.wanted and old == found.noted_in(old) and not stray_files(directory, old.files):
            return False
        IndexWriter(directory, plan, progress).commit()
        del last, plan
        snapshot = open_snapshot(directory)
        sweep(directory, snapshot.manifest.files)
    prune(directory, snapshot)
    prune_cells(directory, snapshot)
    return True


def _spread_exclusions(directory: Path, settings: Settings, progress: Progress) -> None:
    """Excluded text leaves the other indexes of the same files now, since they may never be used again."""
    for other, theirs in neighbours(directory, settings).items():
        selection = FileSelection(inherited=own_rules(settings), allow=theirs.allow)
        withdraw(other, selection.excluding, progress=progress)


@contextlib.contextmanager
def _writing(directory: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CitebriefError(
            f"Cannot write the index in {directory}: {error.strerror or error}. "
            "Nothing is lost; run the command again to resume."
        ) from error


@contextlib.contextmanager
def _sparing_old_objects() -> Iterator[None]:
    """Many documents set off full garbage collections, each of which would walk all of the caller's data."""
    if gc.get_freeze_count():  # the caller's doing, or another thread's
        yield
        return
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()
