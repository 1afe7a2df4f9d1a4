"""An index that follows its folder. Requests use the last whole edition while the next is made."""

import asyncio
import hashlib
import os
import sys
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

from citebrief.api import Index, IndexOptions
from citebrief.errors import CitebriefError
from citebrief.organize.kept import KeptThemes, kept_themes
from citebrief.progress import Progress
from citebrief.read import SourceFile
from citebrief.store.directory import is_index
from citebrief.store.manifest import Settings, read_manifest
from citebrief.store.settings import updated
from citebrief.store.sources import survey
from citebrief.web.catalogue import Catalogue
from citebrief.web.subprocess_call import call_in_subprocess

# The folder is listed again and again, since network drives and some containers send no notice of a change.
SHORTEST_PAUSE = 0.5  # seconds
PAUSE_RATIO = 30  # to the processor time of one listing
RETRY_SECONDS = 15
BUSY_FILE_SECONDS = 120


@dataclass(frozen=True)
class Step:
    stage: str
    done: int = 0
    total: int = 0


@dataclass
class Edition:
    """One state of the index, with the files that it was read from."""

    number: int
    index: Index
    files: Mapping[str, SourceFile]
    _organizing: threading.Lock = field(default_factory=threading.Lock)

    @cached_property
    def fingerprint(self) -> str:
        """Unlike the number, it means the same after a restart."""
        return hashlib.sha256(ascii(self.index.searcher.snapshot.manifest).encode()).hexdigest()[:16]

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.index.searcher)

    def themes(self, k: int | None = None, fresh: bool = False) -> KeptThemes:
        """Those for a `k` are kept only if they are `fresh`. Otherwise they have no key."""
        with self._organizing:
            if k and not fresh:
                return KeptThemes("", self.index.cluster(k))
            return kept_themes(self.index.directory, self.index.searcher, k, fresh)

    def map(self) -> str:
        themes = self.themes().themes
        with self._organizing:
            return self.index.map(themes)


class LiveIndex:
    def __init__(
        self,
        directory: Path,
        paths: list[Path],
        options: IndexOptions,
        scheduler: str | None = None,
        ties: list[Mapping[str, str]] | None = None,
    ) -> None:
        """Raises at once if a path cannot be read, or the stored index is damaged."""
        self.directory = directory.absolute()
        self.edition: Edition | None = None
        self.step: Step | None = Step("Looking for changes")
        self.error: str | None = None
        self._build = partial(Index.build, self.directory, paths or None, ties, options=options, scheduler=scheduler)
        self._updated_at = 0.0
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._follow, name="watch", daemon=True)
        stored = Index.open(directory) if is_index(directory) else None
        self.settings = updated(_settings(stored) if stored else Settings(), paths, options, ties)
        self._first_listing = self._listing()
        # Under other settings it may hold what the user has just excluded.
        if stored and stored.report.documents and _settings(stored) == self.settings:
            self.edition = Edition(0, stored, {})

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join(timeout=1)

    async def current(self) -> Edition:
        """The latest edition. Before there is one, this waits."""
        while self.edition is None:
            self._check_running()
            if self.error:
                raise CitebriefError(self.error)
            await asyncio.sleep(0.05)
        return self.edition

    def _listing(self) -> dict[str, SourceFile]:
        return survey(self.settings, (), self.directory).files

    def _follow(self) -> None:
        indexed, first, pause = None, self._first_listing, 0.0
        self._first_listing = {}
        while not self._stopping.wait(pause):
            try:
                started = time.thread_time()
                files, first = first or self._listing(), {}
                pause = max(SHORTEST_PAUSE, PAUSE_RATIO * (time.thread_time() - started))
                if files != indexed or self._is_due():
                    self._update(files)
                    indexed = files
                self.error = None
            except Exception as error:  # whatever it was, the page shows it, and the watch goes on
                self.error = str(error) or type(error).__name__
                pause = RETRY_SECONDS if self.step else pause  # a missing folder may be back at any moment
            finally:
                self.step = None

    def _is_due(self) -> bool:
        """Whether another command has changed the index, or a file that was busy deserves another try."""
        assert self.edition
        manifest = self.edition.index.searcher.snapshot.manifest
        if read_manifest(self.directory) not in (None, manifest):
            return True
        return time.monotonic() > self._updated_at + BUSY_FILE_SECONDS and not all(s.stamp for s in manifest.barren)

    def _update(self, files: Mapping[str, SourceFile]) -> None:
        self._note("Looking for changes", 0, 0)
        call_in_subprocess(partial(_in_background, self._build), "Indexing", self._note)
        index = Index.open(self.directory)
        self.settings, last = _settings(index), self.edition
        if last and last.index.searcher.snapshot.manifest == index.searcher.snapshot.manifest:
            edition = replace(last, files=files)
        else:
            edition = Edition(last.number + 1 if last else 1, index, files)
        for document in islice(edition.index.documents(), 1):
            edition.index.search(document.text[:200])  # so that no request pays for the first search
        self.edition, self._updated_at = edition, time.monotonic()

    def _note(self, stage: str, done: int, total: int) -> None:
        self._check_running()
        self.step = Step(stage, done, total)

    def _check_running(self) -> None:
        if self._stopping.is_set():
            raise CitebriefError("The server is stopping.")


def _settings(index: Index) -> Settings:
    return index.searcher.snapshot.manifest.settings


def _in_background(build: Callable[..., Index], progress: Progress) -> None:
    if sys.platform != "win32":
        os.nice(5)  # someone is waiting for each search and brief
    last_stage, last_time = "", 0.0

    def now_and_then(stage: str, done: int, total: int) -> None:
        nonlocal last_stage, last_time
        if stage != last_stage or time.monotonic() > last_time + 0.1:
            last_stage, last_time = stage, time.monotonic()
            progress(stage, done, total)

    build(progress=now_and_then)
