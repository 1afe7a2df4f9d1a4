"""What every law does to a set of vectors."""

import hashlib
from collections.abc import Sequence

import numpy as np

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


def normalise(vectors: Matrix) -> Matrix:
    """Scale each row to length 1, in place. A row of zeros stays so."""
    vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-12)[:, None]
    return vectors


def whitening(vectors: Matrix, strength: float = 1.0) -> Matrix:
    """The matrix that evens out the rows' spread over all directions: fully at strength 1, not at all at 0."""
    spread, axes = np.linalg.eigh(vectors.T @ vectors)
    floor = 1e-4 * spread[-1] + 1e-6  # keeps rounding noise in unused directions from being magnified
    return np.asarray((axes * (spread + floor) ** (-strength / 2)) @ axes.T, np.float32)
