"""What a writer is given, and what it gives back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Excerpt:
    """English prose from one passage."""

    context: str  # what stands above it: "Castellan Security. Services agreement. 8. Governing law"
    sentences: tuple[str, ...]  # in order. A speaker's reads "Name: words"
    relevance: tuple[float, ...]  # of each sentence to the question, from 0 to 1


@dataclass(frozen=True)
class Written:
    """A verified sentence."""

    text: str
    sources: tuple[int, ...]  # the fewest of the excerpt's sentences that entail it, in order


class Drafter(Protocol):
    """A model that writes. Nothing that it returns has been verified."""

    def answer(self, question: str, excerpt: Excerpt) -> list[str]:
        """Texts that open with the answer: the most direct first, and then any that keep closer to the source."""

    def restate(self, excerpt: Excerpt) -> Iterator[str]:
        """Tries at making one sentence plain. Each is written only when it is asked for."""

    def summarize(self, question: str | None, excerpts: Sequence[Excerpt]) -> list[str]:
        """A short summary of each excerpt, leaning towards its relevant sentences."""
