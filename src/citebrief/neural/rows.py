"""One text to write from one source, as both decoders take it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from numpy.lib.stride_tricks import sliding_window_view

from citebrief.neural.runtime import Floats, Tokens

FREE_TOKENS = 3  # that open a sentence, and mostly name its subject


@dataclass
class Row:
    source: Tokens
    bias: Floats  # for each source token: is added to its attention score
    max_tokens: int
    gain: Floats | float = 1.0  # for each source token: multiplies its attention score. BART alone reads it
    is_complete: Callable[[Sequence[int]], bool] = lambda written: False
    written: list[int] = field(default_factory=list)
    copy_penalty: float = 0.0  # on a token that keeps a sentence a mere copy. The Llama decoder alone reads it
    full_stops: Collection[int] = ()

    def copying(self, guess: Sequence[int] = ()) -> list[int]:
        """The tokens that would go on with the sentence being written, if so far it is the source's word for word."""
        sentence = list(takewhile(lambda token: token not in self.full_stops, reversed([*self.written, *guess])))[::-1]
        if not self.copy_penalty or not FREE_TOKENS <= len(sentence) < len(self.source):
            return []
        runs = sliding_window_view(self.source, len(sentence) + 1)
        return list(set(runs[(runs[:, :-1] == sentence).all(axis=1), -1].tolist()).difference(self.full_stops))

    def accept(self, choices: Sequence[int], guess: Sequence[int], ends: Collection[int]) -> int | None:
        """Write the choices as far as the guess that led to them was right. Returns how far, or None at the end."""
        for agreed, token in enumerate(choices):
            if token in ends:
                return None
            self.written.append(token)
            if len(self.written) >= self.max_tokens or self.is_complete(self.written):
                return None
            if agreed < len(guess) and token != guess[agreed]:
                return agreed
        return len(guess)
