"""Rows of different lengths, kept as one flat array and the offsets between them."""

from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]


def offsets_of(lengths: npt.ArrayLike) -> Array:
    """Where each row starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def ranges(starts: Array, lengths: Array) -> Array:
    """`start, start + 1, ...` for each row, joined."""
    ends = lengths.cumsum(dtype=np.int64)
    positions: Array = (starts - ends + lengths).repeat(lengths)
    positions += np.arange(len(positions))
    return positions


def row_numbers(offsets: Array) -> Array:
    """The row of each element."""
    return np.arange(len(offsets) - 1, dtype=np.int32).repeat(np.diff(offsets))


def run_bounds(values: Array) -> Array:
    """The offsets of the runs of equal values."""
    changes = np.ones(len(values) + 1, bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:-1])
    return changes.nonzero()[0]


def runs(values: Array) -> tuple[Array, Array]:
    """The value and the length of each run."""
    bounds = run_bounds(values)
    return values.take(bounds[:-1]), bounds[1:] - bounds[:-1]


def find_sorted(haystack: Array, needles: Array) -> Array:
    """The position of each needle in a sorted array, or -1."""
    if not len(haystack):
        return np.full(len(needles), -1)
    positions = haystack.searchsorted(needles)
    return np.where(haystack.take(positions, mode="clip") == needles, positions, -1)
