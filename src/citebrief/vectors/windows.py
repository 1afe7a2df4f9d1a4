"""The sliding window: one pass over the text gives the desired dot products, a band of words at a time."""

from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import csr_array

from citebrief.vectors.corpus import REACH, Corpus

BAND = 150_000  # occurrences counted at once
CHUNK = 1 << 20  # positions sorted at once
PRIOR = 10  # sightings added to both sides of a ratio, so that a chance meeting counts for little


class Windows:
    """Finds each word's occurrences, so that its neighbours can be counted without holding all pairs in memory."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._shares = (corpus.counts / corpus.counts.sum()).astype(np.float32)
        self._chunks = []
        for start in range(0, len(corpus.text), CHUNK):
            chunk = corpus.text[start : start + CHUNK]
            ends = np.cumsum(np.bincount(chunk, minlength=corpus.size), dtype=np.int32)
            self._chunks.append((start, np.argsort(chunk, kind="stable").astype(np.int32), np.insert(ends, 0, 0)))

    def bands(self, first: int, last: int) -> list[range]:
        """The words from `first` up to `last`, in runs that take about the same work."""
        band = np.cumsum(self._corpus.counts[first:last]) // BAND
        edges = [first, *(first + 1 + np.flatnonzero(np.diff(band))).tolist(), last]
        return [range(start, stop) for start, stop in pairwise(edges) if start < stop]

    def desired(self, band: range, contexts: int) -> csr_array:
        """The desired dot products of a band's words with the `contexts` commonest words.

        A pair seen `n` times where chance gives `e` gets `(n - e) / (n + PRIOR)`, or nothing if that is negative.
        """
        keys = self._pairs(band)
        firsts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1], [True]]))
        seen = np.diff(firsts).astype(np.float32)
        keys = keys[firsts[:-1]]
        rows, columns = keys >> 16, keys & 0xFFFF
        slots = (2 * REACH * self._corpus.counts[band.start : band.stop]).astype(np.float32)
        chance = slots.take(rows) * self._shares.take(columns, mode="clip")
        kept = np.flatnonzero((columns < contexts) & (seen > chance))
        values = ((seen - chance) / (seen + PRIOR))[kept]
        pointers = np.searchsorted(rows[kept], np.arange(len(band) + 1, dtype=np.uint32)).astype(np.int32)
        return csr_array((values, columns[kept].astype(np.int32), pointers), shape=(len(band), contexts))

    def _pairs(self, band: range) -> np.ndarray:
        """A sorted key for each sighting: the target's place in the band, then its neighbour."""
        places = [
            order[bounds[band.start] : bounds[band.stop]].astype(np.intp) + (start - REACH)
            for start, order, bounds in self._chunks
        ]
        windows = sliding_window_view(self._corpus.text, 2 * REACH + 1)[np.concatenate(places)].T
        targets = (windows[REACH] - band.start).astype(np.uint32) << 16
        keys = (np.delete(windows, REACH, axis=0) | targets).ravel(order="K")
        keys.sort()
        return np.asarray(keys)
