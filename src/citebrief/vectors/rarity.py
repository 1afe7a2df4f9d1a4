"""How much a term tells, by how few of `size` texts hold it."""

import numpy as np

from citebrief.text.ragged import Array


def idf(frequency: Array, size: int) -> Array:
    """BM25's, which falls to nearly 0 for a term that every text holds."""
    return np.asarray(np.log1p((size - np.minimum(frequency, size) + 0.5) / (frequency + 0.5)))


def smooth_idf(frequency: Array, size: int) -> Array:
    """At least 1."""
    return np.asarray(1 + np.log((size + 1) / (frequency + 1)), np.float32)
