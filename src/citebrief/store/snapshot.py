"""An index as it stood at one commit. It never changes, so threads share it freely, and it outlives its files."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from citebrief.documents import Document, Skipped
from citebrief.errors import CitebriefError
from citebrief.store.arrays import MappedArrays
from citebrief.store.directory import damaged, require_index
from citebrief.store.learning import NO_VECTORS
from citebrief.store.manifest import Manifest, read_manifest
from citebrief.store.segment import Segment, open_segments
from citebrief.store.vocabulary import Vocabulary, passages_by_language
from citebrief.text.ragged import Array, find_sorted, offsets_of
from citebrief.text.stems import keys_of


class Snapshot:
    """Documents and passages are numbered through all segments, in order."""

    def __init__(self, manifest: Manifest, segments: Sequence[Segment], vectors: Mapping[str, Array]) -> None:
        self.manifest, self.stored_segments, self.vectors = manifest, segments, vectors
        self.first_documents: list[int] = offsets_of([len(s["ids.offsets"]) - 1 for s in segments]).tolist()

    def __len__(self) -> int:
        return self.first_documents[-1]

    def __bool__(self) -> bool:
        """An empty index is still an index, with its paths and exclusions."""
        return True

    @cached_property
    def segments(self) -> list[Segment]:
        """Those of another analyser are analysed again in memory, until a sync stores the result."""
        return [segment.analysed_again() if segment.outdated else segment for segment in self.stored_segments]

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.segments)

    @cached_property
    def first_passages(self) -> list[int]:
        firsts: list[int] = offsets_of([segment["document_passages"][-1] for segment in self.segments]).tolist()
        return firsts

    @cached_property
    def document_passages(self) -> Array:
        """Offsets into the passages."""
        return self._joined_offsets("document_passages")

    @cached_property
    def passage_languages(self) -> Array:
        return self.joined("passage_languages", "S2")

    @cached_property
    def languages(self) -> dict[str, int]:
        """The number of passages in each language, the commonest first."""
        return passages_by_language(self.segments)

    @cached_property
    def skipped(self) -> tuple[Skipped, ...]:
        partly_read = {source.id: source for segment in self.stored_segments for source in segment.partly_read.values()}
        entries = [entry for source in (*self.manifest.barren, *partly_read.values()) for entry in source.skipped]
        return tuple(sorted([*self.manifest.unlisted, *entries], key=lambda entry: entry.path))

    def joined(self, name: str, dtype: type | str) -> Array:
        """One array of every segment, end to end."""
        return np.concatenate([np.zeros(0, dtype), *(segment[name] for segment in self.segments)])

    def locate(self, document: int) -> tuple[int, int]:
        """The document's segment, and its number there."""
        home = bisect_right(self.first_documents, document) - 1
        return home, document - self.first_documents[home]

    def passage_terms(self, firsts: Array, lasts: Array) -> tuple[Array, Array]:
        """The terms of runs of passages, each within a document, joined; and how many each run has."""
        first_passages, first_tokens, streams = self._streams
        homes = first_passages.searchsorted(firsts, "right") - 1
        starts, ends = (self._passage_tokens[bound] - first_tokens[homes] for bound in (firsts, lasts))
        spans = zip(homes.tolist(), starts.tolist(), ends.tolist(), strict=True)
        local = np.concatenate([streams[home][start:end] for home, start, end in spans], dtype=np.intp)
        local += self.vocabulary.firsts[homes].repeat(ends - starts)
        return self.vocabulary.all_numbers.take(local), ends - starts

    def passage_text(self, passage: int) -> str:
        home = bisect_right(self.first_passages, passage) - 1
        return self.segments[home].passage_text(passage - self.first_passages[home])

    def documents_of_source(self, document: int) -> Array:
        """The numbers of all the documents that came from the same file."""
        source, found = self.stored_segments[self.locate(document)[0]].source_id(self.locate(document)[1]), []
        for first, segment in zip(self.first_documents, self.stored_segments, strict=False):
            if source in segment.stamps:
                position = list(segment.stamps).index(source)
                found.append(first + np.arange(*segment["source_documents"][position : position + 2]))
        return np.concatenate(found)

    def title(self, number: int) -> str:
        home, local = self.locate(number)
        return self.stored_segments[home].strings("titles")[local]

    def find(self, doc_ids: Sequence[str]) -> Array:
        """The number of each document, or -1."""
        keys, numbers = self._sorted_ids
        found: Array = numbers[find_sorted(keys, keys_of(doc_ids))]
        return found

    def numbers_of(self, doc_ids: Sequence[str]) -> Array:
        numbers = self.find(doc_ids)
        if (numbers < 0).any():
            missing = doc_ids[int(numbers.argmin())]
            raise CitebriefError(f"The index has no document {missing!r}. Use an id as `citebrief search` shows it.")
        return numbers

    def number_of(self, doc_id: str) -> int:
        return int(self.numbers_of([doc_id])[0])

    def doc_id(self, number: int) -> str:
        home, local = self.locate(number)
        return self.stored_segments[home].strings("ids")[local]

    def document(self, number: int) -> Document:
        home, local = self.locate(number)
        return self.stored_segments[home].document(local)

    @cached_property
    def _passage_tokens(self) -> Array:
        return self._joined_offsets("passage_tokens")

    @cached_property
    def _streams(self) -> tuple[Array, Array, list[Array]]:
        """The first passage, the first token and the stream of each segment."""
        firsts = np.array(self.first_passages)
        return firsts, self._passage_tokens[firsts], [segment["stream"] for segment in self.segments]

    def _joined_offsets(self, name: str) -> Array:
        return offsets_of(np.concatenate([np.zeros(0, int), *(np.diff(segment[name]) for segment in self.segments)]))

    @cached_property
    def _sorted_ids(self) -> tuple[Array, Array]:
        keys = self.joined("id_keys", np.uint64)
        order = keys.argsort()
        return keys[order], np.append(order, -1)


def load(directory: Path) -> Snapshot | None:
    """The last commit, if there was one. It takes no lock."""
    manifest = read_manifest(directory)
    while manifest:
        try:
            segments = list(open_segments(directory, manifest.segments).values())
            vectors = MappedArrays(directory / manifest.vectors) if manifest.vectors else NO_VECTORS
            return Snapshot(manifest, segments, vectors)
        except FileNotFoundError as error:
            previous, manifest = manifest, read_manifest(directory)  # a writer may have committed meanwhile
            if manifest == previous:
                raise damaged(Path(error.filename)) from error
    return None


def open_snapshot(directory: Path) -> Snapshot:
    require_index(directory)
    snapshot = load(directory)
    if snapshot is None:
        raise CitebriefError(f"The index in {directory} is not finished. Index the same paths again to resume it.")
    return snapshot
