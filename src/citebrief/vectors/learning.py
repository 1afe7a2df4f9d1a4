"""The default way to learn."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from citebrief.vectors.corpus import GAP, Integers, Matrix, Stream, gather

DIMENSION = 256


@dataclass(frozen=True)
class WordVectors:
    """Row `i` of `matrix` is the unit vector of vocabulary id `terms[i]`."""

    terms: Integers
    matrix: Matrix


def learn(streams: Sequence[Stream], vocabulary: Sequence[str]) -> WordVectors:
    """Learn a vector for each common stem of the streams."""
    from scipy import sparse

    corpus = gather(streams, vocabulary)
    size = len(corpus.terms)
    if not size:
        return WordVectors(corpus.terms, np.zeros((0, DIMENSION), np.float32))
    pairs = sparse.csr_array((size + 1, size + 1), dtype=np.float32)
    for offset in range(1, GAP + 1):
        ones = np.ones(len(corpus.text) - offset, np.float32)
        pairs += sparse.csr_array((ones, (corpus.text[offset:], corpus.text[:-offset])), shape=pairs.shape)
    pairs = (pairs + pairs.T)[:size, :size].tocoo()
    expected = 2 * GAP * corpus.counts[pairs.row] * corpus.counts[pairs.col] / corpus.counts.sum()
    pairs.data = np.maximum(np.log((pairs.data + 1) / (expected + 1)) - 0.7, 0).astype(np.float32)
    desired = pairs.tocsr()
    desired.eliminate_zeros()
    seeds = b"".join(hashlib.shake_128(stem.encode()).digest(DIMENSION // 8) for stem in corpus.stems)
    matrix = np.unpackbits(np.frombuffer(seeds, np.uint8)).reshape(size, -1).astype(np.float32) - 0.5
    for _ in range(2):
        matrix += desired @ matrix
        matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    order = np.argsort(corpus.terms)
    return WordVectors(corpus.terms[order], matrix[order])
