"""Words in scripts that use no spaces. The index holds every character and pair, and most pairs straddle two words."""

from collections.abc import Sequence

import numpy as np

from citebrief.text.ragged import Array
from citebrief.text.words import is_unspaced

_LEAST_COHESION = 0.07
_STOP_CHARACTER = 25  # times as common as the other character of its pair: the stream does not count it
_ROUNDS = 3


class Segmenter:
    """A pair is a word if its characters keep together more than they do with those on either side."""

    def __init__(self, stems: Sequence[str], counts: Array) -> None:
        numbers = {stems[number]: number for number in np.flatnonzero(counts).tolist()}
        pairs = {number: stem for stem, number in numbers.items() if len(stem) == 2 and is_unspaced(stem)}
        rows = np.array(list(pairs), int)
        self._halves = np.full((2, len(stems)), -1)
        self._halves[:, rows] = [[numbers.get(stem[side], -1) for stem in pairs.values()] for side in (0, 1)]
        uses = np.append(counts, 0)[self._halves[:, rows]].astype(float)
        uses = np.where(uses > 0, uses, _STOP_CHARACTER * np.maximum(uses[::-1], counts[rows]))
        self._cohesion = np.zeros(len(stems))
        self._cohesion[rows] = (counts[rows] - 0.5) / np.sqrt(uses[0] * uses[1])

    def words(self, stream: Array) -> Array:
        """A mask of the tokens that are words. A pair follows its first character, unless that is a stop word."""
        places = np.flatnonzero(self._cohesion[stream])
        cohesion, (firsts, seconds) = self._cohesion[stream[places]], self._halves[:, stream[places]]
        overlap = (np.diff(places) <= 2) & (seconds[:-1] == firsts[1:])
        free, chosen = cohesion > _LEAST_COHESION, np.zeros(len(places), bool)
        for _ in range(_ROUNDS):
            bids, best = cohesion * free, free.copy()
            best[1:] &= ~overlap | (bids[1:] > bids[:-1])
            best[:-1] &= ~overlap | (bids[:-1] >= bids[1:])
            chosen |= best
            free &= ~best
            free[1:] &= ~(overlap & best[:-1])
            free[:-1] &= ~(overlap & best[1:])
        mask = np.ones(len(stream), bool)
        for halves, shift in ((firsts, -1), (seconds, 1)):
            beside = (places[chosen] + shift).clip(0, len(stream) - 1)
            mask[beside[stream[beside] == halves[chosen]]] = False
        mask[places] = chosen
        return mask
