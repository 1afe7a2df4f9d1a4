"""Leaning a decoder away from some words, however its tokens would spell them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from citebrief.neural.runtime import Floats

LONGEST_WORD = 6  # tokens


@dataclass(frozen=True)
class WordPenalty:
    cost: Callable[[str], float]  # in logits, of the word that a text ends in, which may be unfinished
    decode: Callable[[list[int]], str]

    def apply(self, logits: Floats, written: Sequence[int]) -> None:
        """Only a token that would be chosen is looked at: the rest cannot matter to a greedy decoder."""
        charged = set()
        while (token := int(logits.argmax())) not in charged:
            charged.add(token)
            logits[token] -= self.cost(self.decode([*written[-LONGEST_WORD:], token]))
