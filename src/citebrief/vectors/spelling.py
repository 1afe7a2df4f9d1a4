"""Look-alikes: stems of different languages that are spelled much the same."""

import re
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from citebrief.vectors.corpus import Matrix

SHORTEST, LONGEST = 4, 18  # letters that are compared
LEAST_LIKENESS = 0.5
_SOUNDS = str.maketrans("kzyqj", "ccici")
_DOUBLED = re.compile(r"(.)\1")
_COLUMNS = 1 << 16


def letter_grams(stems: Sequence[str]) -> csr_array:
    """A unit row for each stem, of its runs of two and three letters. A short stem or a number has an empty one."""
    plain = "\n".join(stem if len(stem) >= SHORTEST and stem.isalpha() else "" for stem in stems)
    plain = _DOUBLED.sub(
        lambda pair: pair[0] if pair[1] == "\n" else pair[1],
        plain.replace("ph", "f").replace("th", "t").translate(_SOUNDS),
    )
    padded = np.array([f"^^{stem}" if stem else "" for stem in plain.split("\n")][: len(stems)], f"U{LONGEST + 2}")
    letters = padded.view(np.uint32).reshape(len(stems), LONGEST + 2)
    rows, places = letters[:, 2:].nonzero()
    pairs = letters[rows, places + 2] * np.uint32(40_503) + letters[rows, places + 1] * np.uint32(193)
    grams = np.concatenate([pairs, pairs + letters[rows, places] * np.uint32(9_973)]) % _COLUMNS
    values = np.tile((2 * np.bincount(rows)[rows]) ** -0.5, 2).astype(np.float32)
    return csr_array((values, (np.tile(rows, 2), grams)), shape=(len(stems), _COLUMNS))


def likeness(first: csr_array, second_transposed: csr_array) -> Matrix:
    """From 0, for stems that share no more than chance gives, to 1 for the same spelling."""
    shared = first @ second_transposed
    shared.data = ((shared.data - LEAST_LIKENESS) / (1 - LEAST_LIKENESS)).clip(0, 1)
    return np.asarray(shared.toarray())
