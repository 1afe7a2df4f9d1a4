"""The default: the one-step law, repeated and whitened, over a narrow window and a wide one."""

import math
from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from citebrief.machine import available_cores
from citebrief.vectors.corpus import Corpus, Integers, Matrix, Stream, gather
from citebrief.vectors.geometry import normalise, starting_vectors, whitening

DIMENSION = 256
CORE = 3_000  # the commonest words, on which the step is repeated
CONTEXTS = 8_000  # the commonest words, which count as neighbours
MOST_THREADS = 4  # each holds a band in memory
P = dict(steps=2, lo=0.25, hi=0.875, keep=0.7, w=1, last=0.8, tsteps=3, tw=0.6)


@dataclass(frozen=True)
class WordVectors:
    """Row `i` of `matrix` is the unit vector of vocabulary id `terms[i]`, and `terms` ascends."""

    terms: Integers
    matrix: Matrix


def learn(streams: Sequence[Stream], vocabulary: Sequence[str], dimension: int = DIMENSION) -> WordVectors:
    """Learn a vector for each stem of the streams, or for the 65,535 commonest."""
    corpus = gather(streams, vocabulary)
    matrix = starting_vectors(corpus.stems, dimension)
    if corpus.size:
        share = _narrow_share(int(corpus.counts.sum()))
        narrow = round(dimension * share)
        with threadpool_limits(1, "blas"), ThreadPoolExecutor(min(available_cores(), MOST_THREADS)) as pool:
            wide = pool.submit(_by_passages, corpus, matrix[:, narrow:])
            learned = _by_neighbours(corpus, matrix[:, :narrow], pool), wide.result()
        # The less that is known of a word, the more of its starting vector it keeps.
        matrix *= (P["keep"] / np.sqrt(corpus.counts)).astype(np.float32)[:, None]
        for columns, part in zip(np.hsplit(matrix, [narrow]), learned, strict=True):
            part *= math.sqrt(part.shape[1] / dimension)
            columns += part
        del learned, wide, part
    order = np.argsort(corpus.terms)
    return WordVectors(corpus.terms[order], normalise(matrix)[order])


def _narrow_share(stems: int) -> float:
    """Next-door neighbours tell what a word means only in a large corpus; passages tell its subject in any."""
    return float(np.interp(math.log10(stems), [6, 6.7], [P["lo"], P["hi"]]))


def _by_neighbours(corpus: Corpus, start: Matrix, pool: Executor) -> Matrix:
    """Repeat the step between the core words and their contexts, then take it once for every word."""
    from scipy import sparse

    from citebrief.vectors.windows import Windows

    windows = Windows(corpus)
    core, contexts = min(CORE, corpus.size), min(CONTEXTS, corpus.size)
    desired = sparse.vstack(list(pool.map(lambda band: windows.desired(band, contexts), windows.bands(0, core))))
    if desired.nnz > core * contexts / 12:  # dense products are then the faster
        desired = desired.toarray()
    words = start[:core]
    for _ in range(P["steps"]):
        neighbours = _spread(desired.T @ words)
        moved = normalise(desired @ neighbours)
        words = _spread(moved.copy())
    del desired
    mean = moved.mean(axis=0) * (core - 1) / core
    evening = whitening(moved - mean, P["last"])
    vectors = np.empty(start.shape, np.float32)
    vectors[:core] = (moved - mean) @ evening

    def step(band: range) -> None:
        vectors[band.start : band.stop] = (normalise(windows.desired(band, contexts) @ neighbours) - mean) @ evening

    list(pool.map(step, windows.bands(core, corpus.size)))
    return normalise(vectors)


def _spread(vectors: Matrix) -> Matrix:
    normalise(vectors)
    vectors -= vectors.mean(axis=0)
    return normalise(vectors @ whitening(vectors))


def _by_passages(corpus: Corpus, start: Matrix) -> Matrix:
    from citebrief.vectors.passages import passage_weights

    weights = passage_weights(corpus)
    vectors = start
    for strength in [1.0] * (P["tsteps"] - 1) + [P["tw"]]:
        passages = weights @ vectors
        passages -= passages.mean(axis=0)
        vectors = weights.T @ passages
        vectors = vectors @ whitening(vectors, strength)
    return normalise(vectors)
