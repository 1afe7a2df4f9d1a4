"""What every law does to a set of vectors."""

import hashlib
from collections.abc import Sequence

import numpy as np

from citebrief.text.ragged import Array
from citebrief.vectors.corpus import Matrix

STEPS = 3  # times that the default takes the one-step law, in each window


def starting_vectors(stems: Sequence[str], dimension: int) -> Matrix:
    """Quasi-orthogonal unit vectors: the bits of each stem's hash give the signs of its coordinates."""
    size = -(-dimension // 8)
    digests = b"".join(hashlib.shake_128(stem.encode(errors="surrogatepass")).digest(size) for stem in stems)
    bits = np.unpackbits(np.frombuffer(digests, np.uint8).reshape(len(stems), size), axis=1, count=dimension)
    vectors = bits.astype(np.float32)
    vectors -= 0.5
    vectors *= 2 / dimension**0.5
    return vectors


def unit_rows(vectors: Array, out: Array | None = None) -> Array:
    """Each row at length 1. A row of zeros stays so."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    return np.asarray(np.divide(vectors, np.maximum(lengths, 1e-12)[..., None], out=out))


def normalise(vectors: Matrix) -> Matrix:
    """The same, in place."""
    return unit_rows(vectors, out=vectors)


def whitening(vectors: Matrix, strength: float = 1.0) -> Matrix:
    """The matrix that evens out the rows' spread over all directions: fully at strength 1, not at all at 0."""
    spread, axes = np.linalg.eigh(vectors.T @ vectors)
    floor = 1e-4 * spread[-1] + 1e-6  # keeps rounding noise in unused directions from being magnified
    return np.asarray((axes * (spread + floor) ** (-strength / 2)) @ axes.T, np.float32)
