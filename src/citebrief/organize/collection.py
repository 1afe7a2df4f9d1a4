"""What the features share about one searcher, worked out once."""

import threading
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array

from citebrief.organize.bags import Bags, stored_bags, weighed
from citebrief.organize.boilerplate import Boilerplate
from citebrief.organize.embedding import DocumentEmbedding
from citebrief.organize.results import Cluster
from citebrief.search import Searcher
from citebrief.store.derived import written_marks
from citebrief.store.themes import Division
from citebrief.text.ragged import Array
from citebrief.vectors.rarity import smooth_idf


class Collection:
    def __init__(self, searcher: Searcher) -> None:
        # Not the searcher itself, which could then never leave the cache.
        self.snapshot, self.space, self.digests = searcher.snapshot, searcher.space, searcher.copies.digests
        self._last: tuple[Array, DocumentEmbedding] | None = None
        self.kept: tuple[Division, list[Cluster]] | None = None  # the last that was described
        self.keeping = threading.Lock()

    @cached_property
    def ids(self) -> list[str]:
        return [doc_id for segment in self.snapshot.segments for doc_id in segment.strings("ids").all()]

    @cached_property
    def marks(self) -> list[str]:
        return written_marks(self.snapshot)

    @cached_property
    def sizes(self) -> Array:
        """The bytes of each document's text."""
        return np.concatenate([np.zeros(0, int), *(np.diff(s["texts.offsets"]) for s in self.snapshot.segments)])

    @cached_property
    def boilerplate(self) -> Boilerplate:
        return Boilerplate(self.snapshot, self.distinct(np.arange(len(self.snapshot)))[0])

    @cached_property
    def bags(self) -> Bags:
        return stored_bags(self.snapshot)

    @cached_property
    def rarity(self) -> Array:
        """The inverse document frequency of each term, and then of an unknown one."""
        return smooth_idf(np.pad(self.snapshot.vocabulary.document_frequency, (0, 1)), len(self.snapshot))

    def weighed(self, bags: Bags) -> csr_array:
        return weighed(bags, self.bags.keys, self.rarity)

    def distinct(self, numbers: Array) -> tuple[Array, Array]:
        """One of each set of copies, in an order that only their words decide; and which stands for each number."""
        counts = self.bags.counts[numbers]
        sums = np.insert(self.bags.keys[counts.indices].cumsum(), 0, 0)
        fingerprints = np.diff(sums[counts.indptr])
        order = np.lexsort((self.snapshot.joined("id_keys", np.uint64)[numbers], self.digests[numbers]))
        _, firsts, inverse = np.unique(fingerprints[order], return_index=True, return_inverse=True)
        return numbers[order[firsts]], inverse[order.argsort()]

    def embedding(self, distinct: Array | None = None) -> DocumentEmbedding:
        """Of some distinct documents, or of all. The last is kept, since a map follows its themes."""
        numbers = self.distinct(np.arange(len(self.snapshot)))[0] if distinct is None else distinct
        last = self._last
        if last is None or not np.array_equal(last[0], numbers):
            tied = "neighbours.sources" in self.snapshot.vectors  # the languages were learned into one space
            last = self._last = numbers, DocumentEmbedding(self.bags[numbers], self.space, tied)
        return last[1]


_COLLECTIONS: WeakKeyDictionary[Searcher, Collection] = WeakKeyDictionary()


def collection_of(searcher: Searcher) -> Collection:
    return _COLLECTIONS.get(searcher) or _COLLECTIONS.setdefault(searcher, Collection(searcher))
