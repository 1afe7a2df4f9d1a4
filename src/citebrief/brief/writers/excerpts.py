"""What a writer is given, and what it gives back."""

from dataclasses import dataclass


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
