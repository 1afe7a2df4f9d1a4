"""Carrying out a plan.

New segments are written beside the live ones, and one replacement of the manifest commits them all. A journal names
the new segments that are complete, so that an interrupted build does not read their files again.
"""

import contextlib
import json
from collections.abc import Collection, Iterator, Mapping
from itertools import chain
from pathlib import Path

from citebrief.errors import CitebriefError
from citebrief.progress import Progress
from citebrief.store import batches
from citebrief.store.arrays import write_arrays
from citebrief.store.deletion import cut_segment
from citebrief.store.directory import (
    JOURNAL,
    new_name,
    replace_file,
    sweep,
)
from citebrief.store.learning import learn_vectors, pruned
from citebrief.store.manifest import Manifest, SourceRecord, write_manifest
from citebrief.store.packing import Entry, pack_segment
from citebrief.store.plan import SyncPlan
from citebrief.store.report import Changes
from citebrief.store.segment import Segment, open_segments
from citebrief.text.ragged import Array

RELEARN_SHARE = 0.1  # of the text must change before the word vectors are learned again
ALWAYS_RELEARN = 500_000  # bytes; below this, learning costs too little to put off
_MOST_SMALL_SEGMENTS = 4


class IndexWriter:
    """Makes one commit. Its caller holds the writer's lock."""

    def __init__(self, directory: Path, plan: SyncPlan, progress: Progress) -> None:
        self.directory, self.plan, self.progress = directory, plan, progress
        self.resumed = self._resume()
        self.drift = plan.manifest.drift + sum(segment.text_size for segment in self.resumed.values())

    def commit(self) -> Changes:
        plan = self.plan
        sweep(self.directory, {*plan.manifest.files, *self.resumed, JOURNAL})
        segments = plan.segments | self.resumed
        current = {name: plan.current(segment) for name, segment in segments.items()}
        barren = [source for source in plan.manifest.barren if plan.wanted.get(source.id) == source.stamp]
        known = {source.id for source in barren}.union(*current.values())
        stale = [name for name, s in segments.items() if s.outdated or len(current[name]) < len(s.stamps)]
        stale += self._to_merge({name: segment for name, segment in segments.items() if name not in stale})
        cut = [
            name for name in stale if current[name] and not segments[name].outdated and not _is_small(segments[name])
        ]
        survivors = (entry for name in stale if name not in cut for entry in segments[name].entries(current[name]))
        written = self._write(chain(self._read(known, barren), survivors), known)
        written |= open_segments(self.directory, [self._store(cut_segment(segments[n], current[n])) for n in cut])
        live = {name: segment for name, segment in segments.items() if name not in stale} | written
        fresh = self.drift - plan.manifest.drift
        removed = max(0, _text_size(plan.segments) + fresh - _text_size(live))
        self.drift += removed + sum(segment.text_size for segment in segments.values() if segment.outdated)
        vectors = self._vectors(live, [segments[name] for name in stale])
        barren.sort(key=lambda source: source.id)
        manifest = plan.found.noted_in(Manifest(plan.found.settings, tuple(live), vectors, self.drift, tuple(barren)))
        if not plan.last or manifest != plan.manifest:
            write_manifest(self.directory, manifest)
        stored, wanted = plan.stored, plan.wanted
        changed = sum(stamp not in ("", wanted.get(source, stamp)) for source, stamp in stored.items())
        return Changes(len(wanted.keys() - stored.keys()), changed, len(stored.keys() - wanted.keys()))

    def _resume(self) -> dict[str, Segment]:
        """The journal's segments, if they were written on top of the last commit. They only ever save time."""
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError, CitebriefError):
            journal = json.loads((self.directory / JOURNAL).read_bytes())
            if journal["base"] == sorted(self.plan.manifest.files):
                resumed = open_segments(self.directory, journal["segments"])
                for segment in resumed.values():
                    segment.verify()
                return resumed
        return {}

    @staticmethod
    def _to_merge(segments: Mapping[str, Segment]) -> list[str]:
        """The smallest segments, once many syncs have each left one."""
        small = [name for name, segment in segments.items() if _is_small(segment)]
        small.sort(key=lambda name: segments[name].text_size)
        return small[:_MOST_SMALL_SEGMENTS] if len(small) > _MOST_SMALL_SEGMENTS else []

    def _read(self, known: Collection[str], barren: list[SourceRecord]) -> Iterator[Entry]:
        for entry in self.plan.found.entries(known, barren, self.progress):
            self.drift += sum(map(batches.size_of, entry.documents))
            yield entry

    def _write(self, entries: Iterator[Entry], known: Collection[str]) -> dict[str, Segment]:
        names = []
        for arrays, ended in batches.in_parallel(_pack, batches.batches(entries)):
            names.append(self._store(arrays))
            # Fresh sources come first. A segment that also holds older ones would double them on resuming.
            if ended is not None and ended not in known:
                journal = {"base": sorted(self.plan.manifest.files), "segments": [*self.resumed, *names]}
                replace_file(self.directory / JOURNAL, json.dumps(journal).encode())
        return open_segments(self.directory, names)

    def _store(self, arrays: Mapping[str, Array], kind: str = "segment") -> str:
        name = new_name(kind)
        write_arrays(self.directory / name, arrays)
        return name

    def _vectors(self, live: Mapping[str, Segment], replaced: list[Segment]) -> str | None:
        last, size, segments = self.plan.last, _text_size(live), list(live.values())
        if not live:
            self.drift = 0
            return None
        manifest = self.plan.manifest
        due = self.drift > RELEARN_SHARE * size or (self.drift and size < ALWAYS_RELEARN)
        if due or not last or not manifest.vectors or manifest.settings.ties != self.plan.found.settings.ties:
            self.progress("Learning word vectors", 0, 0)
            vectors, self.drift = learn_vectors(segments, self.plan.found.settings.ties), 0
        elif replaced and (remaining := pruned(last.vectors, replaced, segments)):
            vectors = remaining
        else:
            return manifest.vectors
        return self._store(vectors, "vectors")


def _pack(batch: batches.SegmentBatch) -> tuple[dict[str, Array], str | None]:
    """A segment's arrays, and the id of its last source unless that goes on in the next."""
    return pack_segment(batch.entries), batch.entries[-1].source.id if batch.whole else None


def _is_small(segment: Segment) -> bool:
    return segment.text_size < batches.SEGMENT_SIZE / 4


def _text_size(segments: Mapping[str, Segment]) -> int:
    return sum(segment.text_size for segment in segments.values())
