"""MatchPlus's two learning laws in their plain form, and the cost that both try to lower."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, vstack

from citebrief.vectors.corpus import Corpus, Matrix
from citebrief.vectors.geometry import normalise
from citebrief.vectors.windows import Windows, bands


def desired_dot_products(corpus: Corpus) -> csr_array:
    """One pass over the text: a symmetric matrix of values from 0 to 1, for pairs of different words."""
    windows = Windows(corpus)
    desired = vstack([windows.desired(band, corpus.size) for band in bands(corpus, 0, corpus.size)], format="csr")
    desired.data[np.repeat(np.arange(corpus.size), np.diff(desired.indptr)) == desired.indices] = 0
    desired.eliminate_zeros()
    return desired


def one_step(start: Matrix, desired: csr_array, eta: float) -> Matrix:
    """One pass over the vocabulary: add the neighbours' starting vectors to each word's, and renormalise."""
    return normalise(start + eta * (desired @ start))


def iterative(start: Matrix, desired: csr_array, eta: float, iterations: int) -> Matrix:
    """Descend the cost: move toward each neighbour by what the pair still lacks, subtract the mean, renormalise."""
    # Without this scale, a rate that moves a rare word at all would throw a common one about.
    rates = (eta / np.sqrt(np.maximum(np.diff(desired.indptr), 1))).astype(np.float32)[:, None]
    vectors, lacking = start, desired.copy()
    for _ in range(iterations):
        lacking.data = desired.data - _dot_products(vectors, desired)
        vectors = vectors + rates * (lacking @ vectors)
        vectors = normalise(vectors - vectors.mean(axis=0))
    return vectors


def cost(vectors: Matrix, desired: csr_array) -> tuple[float, float]:
    """The mean squared gap between desired and actual dot products: of co-occurring pairs, and of all pairs."""
    actual = _dot_products(vectors, desired).astype(np.float64)
    near = np.sum((desired.data - actual) ** 2)
    # The other pairs should be orthogonal. Their squares add up without visiting them.
    exact = vectors.astype(np.float64)
    far = np.sum((exact.T @ exact) ** 2) - np.sum(np.sum(exact**2, axis=1) ** 2) - np.sum(actual**2)
    return float(near / max(desired.nnz, 1)), float((near + far) / max(len(vectors) * (len(vectors) - 1), 1))


def _dot_products(vectors: Matrix, pairs: csr_array) -> Matrix:
    products = np.empty(pairs.nnz, np.float32)
    for vector, (first, last) in zip(vectors, pairwise(pairs.indptr.tolist()), strict=True):
        products[first:last] = vectors[pairs.indices[first:last]] @ vector
    return products
