"""The narrow window: which words stand next to each other. Counted a band of words at a time."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from functools import partial
from itertools import islice, pairwise

import numpy as np
from scipy.sparse import csr_array, vstack

from citebrief.text.ragged import Array, runs
from citebrief.vectors.corpus import REACH, Corpus, Integers, Matrix
from citebrief.vectors.geometry import STEPS, normalise, whitening
from citebrief.workers import current_cluster

CORE = 3_000  # the commonest words, on which the step is repeated
CONTEXTS = 8_000  # the commonest words, which count as neighbours
BAND = 150_000  # occurrences counted at once
DENSE = 4  # cells of a table for each sighting, up to which filling it in is faster than sorting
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

    def desired(self, band: range, contexts: int) -> csr_array:
        """The desired dot products of a band's words with the `contexts` commonest words.

        A pair seen `n` times where chance gives `e` gets `(n - e) / (n + PRIOR)`, or nothing if that is negative.
        """
        rows, columns, seen = self._tally(band, contexts)
        slots = (2 * REACH * self._corpus.counts[band.start : band.stop]).astype(np.float32)
        chance = slots.take(rows) * self._shares.take(columns)
        kept = np.flatnonzero(seen > chance)
        values = ((seen - chance) / (seen + PRIOR))[kept]
        pointers = np.searchsorted(rows[kept], np.arange(len(band) + 1, dtype=rows.dtype)).astype(np.int32)
        return csr_array((values, columns[kept].astype(np.int32), pointers), shape=(len(band), contexts))

    def _tally(self, band: range, contexts: int) -> tuple[Integers, Integers, Matrix]:
        """Each target's place in the band, a neighbour, and how often they meet; in order."""
        text = self._corpus.text
        places = [
            order[bounds[band.start] : bounds[band.stop]].astype(np.intp) + (start - REACH)
            for start, order, bounds in self._chunks
        ]
        # A whole window as one item, which is gathered faster than a row of words.
        item = f"V{(2 * REACH + 1) * text.itemsize}"
        whole: Array = np.ndarray(len(text) - 2 * REACH, item, text, strides=text.strides)
        windows = whole[np.concatenate(places)].view(text.dtype).reshape(-1, 2 * REACH + 1).T
        neighbours, width = np.delete(windows, REACH, axis=0), np.uint32(contexts)
        keys = (neighbours + (windows[REACH] - band.start).astype(np.uint32) * width).ravel(order="K")
        keys = keys.compress((neighbours < contexts).ravel(order="K"))
        if len(band) * contexts < DENSE * len(keys):
            counts = np.bincount(keys)
            keys = np.flatnonzero(counts != 0).astype(np.uint32)
            seen = counts.take(keys)
        else:
            keys.sort()
            keys, seen = runs(keys)
        rows = keys // width
        return rows, keys - rows * width, seen.astype(np.float32)


def bands(corpus: Corpus, first: int, last: int) -> list[range]:
    """The words from `first` up to `last`, in runs that take about the same work."""
    band = np.cumsum(corpus.counts[first:last]) // BAND
    edges = [first, *(first + 1 + np.flatnonzero(np.diff(band))).tolist(), last]
    return [range(start, stop) for start, stop in pairwise(edges) if start < stop]


def _counter(corpus: Corpus, contexts: int) -> Callable[[range], csr_array]:
    return partial(Windows(corpus).desired, contexts=contexts)


def learn_from_neighbours(corpus: Corpus, start: Matrix, pool: Executor) -> Matrix:
    """Repeat the step between the core words and their neighbours, then take it once for every other word."""
    core, contexts = min(CORE, corpus.size), min(CONTEXTS, corpus.size)
    inner, outer = bands(corpus, 0, core), bands(corpus, core, corpus.size)
    counted: Iterator[csr_array]
    if cluster := current_cluster():
        counted = cluster.map(partial(_counter, corpus, contexts), inner + outer)
    else:
        count = _counter(corpus, contexts)
        counted = pool.map(count, inner)
    desired = vstack(list(islice(counted, len(inner))))
    if desired.nnz > core * contexts / 12:  # dense products are then the faster
        desired = desired.toarray()
    telling = corpus.counts[:contexts, None].astype(np.float32) ** -0.25  # a common neighbour says less
    words = start[:core]
    for step in range(STEPS):
        neighbours = _spread(desired.T @ (_spread(words) if step else words)) * telling
        words = normalise(desired @ neighbours)
    del desired

    mean = words.mean(axis=0)
    evening = whitening(words - mean, 0.8)
    vectors = np.empty(start.shape, np.float32)

    def place(band: range, moved: Matrix) -> None:
        known = moved.any(axis=1, keepdims=True)  # words without neighbours have nothing in common
        vectors[band.start : band.stop] = np.subtract(moved, mean, out=moved, where=known) @ evening

    def move(band: range, wanted: csr_array) -> None:
        place(band, normalise(wanted @ neighbours))

    place(range(core), words)
    list(map(move, outer, counted, strict=False) if cluster else pool.map(lambda band: move(band, count(band)), outer))
    return normalise(vectors)


def _spread(vectors: Matrix) -> Matrix:
    normalise(vectors)
    vectors -= vectors.mean(axis=0)
    return normalise(vectors @ whitening(vectors))
