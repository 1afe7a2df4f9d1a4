"""An index that keeps nothing on disk."""

from citebrief.progress import Progress, silent
from citebrief.store.batches import batches, in_parallel
from citebrief.store.learning import NO_VECTORS, learn_vectors
from citebrief.store.manifest import Manifest, Settings, SourceRecord
from citebrief.store.packing import pack_segment
from citebrief.store.segment import Segment
from citebrief.store.settings import IndexOptions, updated
from citebrief.store.snapshot import Snapshot
from citebrief.store.sources import Sources, split_sources, survey


def snapshot_of(sources: Sources, progress: Progress = silent) -> Snapshot:
    paths, documents = split_sources(sources)
    found = survey(updated(Settings(), paths, IndexOptions(), None), documents)
    barren: list[SourceRecord] = []
    todo = batches(found.entries((), barren, progress))
    segments = list(in_parallel(lambda batch: Segment(pack_segment(batch.entries)), todo))
    manifest = found.noted_in(Manifest(barren=tuple(barren)))
    return Snapshot(manifest, segments, learn_vectors(segments, ()) if segments else NO_VECTORS)
