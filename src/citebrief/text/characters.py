"""Text and tokens as arrays."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from citebrief.text.ragged import Array

_WIDE = 0xFF  # stands for any character outside ASCII


@dataclass(frozen=True)
class Tokens:
    """Each occurrence of a word, in order."""

    words: list[str]  # the distinct ones
    ids: Array
    starts: Array
    lengths: Array


@dataclass(frozen=True)
class Characters:
    """A text with one byte for each character, so that NumPy's positions are the string's."""

    text: str
    narrow: Array
    wide_positions: Array
    wide_codes: Array

    @classmethod
    def of(cls, text: str) -> Characters:
        if text.isascii():
            return cls(text, np.frombuffer(text.encode(), np.uint8), np.zeros(0, int), np.zeros(0, np.uint32))
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
        wide = np.flatnonzero(codes > 127)
        narrow = codes.astype(np.uint8)
        narrow[wide] = _WIDE
        return cls(text, narrow, wide, codes[wide])

    def wide_where(self, test: Callable[[str], object]) -> Array:
        """Which of the characters outside ASCII pass a test. Each distinct one is tested once."""
        passes = np.zeros(self.wide_codes.max(initial=0) + 1, bool)
        passes[self._distinct_codes] = [bool(test(chr(code))) for code in self._distinct_codes.tolist()]
        return passes.take(self.wide_codes)

    @cached_property
    def _distinct_codes(self) -> Array:
        return np.flatnonzero(np.bincount(self.wide_codes))
