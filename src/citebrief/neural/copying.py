"""Leaning a decoder away from copying its source word for word."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import takewhile

from numpy.lib.stride_tricks import sliding_window_view

from citebrief.neural.runtime import Tokens

FREE_TOKENS = 3  # that open a sentence, and mostly name its subject


@dataclass(frozen=True)
class CopyPenalty:
    logits: float = 0.0  # taken from a token that goes on with a copy
    run: int | None = None  # so many tokens in a row are a copy. None: only the whole sentence so far is
    full_stops: Collection[int] = ()

    def tokens(self, source: Tokens, written: Sequence[int]) -> list[int]:
        """Those that would go on with a copy. Ending the sentence is never one."""
        copied = list(takewhile(lambda token: token not in self.full_stops, reversed(written)))[: self.run][::-1]
        if not self.logits or not (self.run or FREE_TOKENS) <= len(copied) < len(source):
            return []
        runs = sliding_window_view(source, len(copied) + 1)
        return list(set(runs[(runs[:, :-1] == copied).all(axis=1), -1].tolist()).difference(self.full_stops))


NO_PENALTY = CopyPenalty()
