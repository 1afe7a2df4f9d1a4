"""Leaning a decoder away from copying its source word for word."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from citebrief.neural.runtime import Floats, Tokens

FREE_TOKENS = 3  # that open a sentence, and mostly name its subject
ON_TRACK = 2  # tokens that the source has in a row: the decoder is copying


@dataclass(frozen=True)
class CopyPenalty:
    logits: float  # taken from a token that goes on with a copy
    run: int | None = None  # so many tokens in a row are a copy. None: only the whole sentence so far is
    barred: tuple[str, ...] = ()  # words that no copy is left for, unless the source has them

    def for_sources(self, sources: Sequence[Tokens], encode: Callable[[str], list[int]]) -> list[RowPenalty]:
        barred = {tokens[0] for word in self.barred if len(tokens := encode(f" {word}")) == 1}
        signs = encode("."), encode(",")
        return [RowPenalty(self, source, list(barred.difference(source.tolist())), *signs) for source in sources]


@dataclass(frozen=True)
class RowPenalty:
    penalty: CopyPenalty
    source: Tokens
    barred: list[int]
    full_stops: Collection[int]
    commas: Collection[int]

    def apply(self, logits: Floats, written: Sequence[int]) -> None:
        """A full stop is free, and a comma is no way out."""
        sentence = list(takewhile(lambda token: token not in self.full_stops, reversed(written)))[::-1]
        copied = sentence[-(self.penalty.run or len(sentence)) :]
        if len(copied) >= (self.penalty.run or FREE_TOKENS) and (copies := self.following(copied)):
            logits[list(copies.union(self.commas).difference(self.full_stops))] -= self.penalty.logits
        if len(sentence) >= ON_TRACK and self.following(sentence[-ON_TRACK:]):
            logits[self.barred] = -np.inf

    def following(self, tokens: Sequence[int]) -> set[int]:
        """What the source has after these."""
        if len(tokens) >= len(self.source):
            return set()
        runs = sliding_window_view(self.source, len(tokens) + 1)
        return set(runs[(runs[:, :-1] == tokens).all(axis=1), -1].tolist())
