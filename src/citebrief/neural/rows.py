"""One text to write from one source, as both decoders take it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from citebrief.neural.runtime import Floats, Tokens


class Penalty(Protocol):
    def apply(self, logits: Floats, written: Sequence[int]) -> None:
        """To the logits of the token after those written."""


@dataclass
class Row:
    source: Tokens
    bias: Floats  # for each source token: is added to its attention score
    max_tokens: int
    gain: Floats | float = 1.0  # for each source token: multiplies its attention score. BART alone reads it
    penalties: list[Penalty] = field(default_factory=list)  # the Llama decoder alone reads them
    is_complete: Callable[[Sequence[int]], bool] = lambda written: False
    written: list[int] = field(default_factory=list)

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
