"""The words of a text that carry meaning, each with its place in its clause and the small words that lead up to it."""

from collections.abc import Sequence
from typing import NamedTuple

from citebrief.brief.verify.edits import words
from citebrief.brief.verify.wording import ROOT_LETTERS, Wording, is_content


class Term(NamedTuple):
    text: str
    root: str
    is_capital: bool
    sentence: int
    clause: int
    rank: int  # among the terms of its clause
    lead: frozenset[str]  # the small words just before it
    opening: frozenset[str]  # those that open its clause

    @property
    def goes_on_with_a_name(self) -> bool:
        return self.is_capital and self.rank > 0 and not self.lead


def terms(texts: Sequence[Wording]) -> list[Term]:
    """A clause of small words alone leads up to the next."""
    found: list[Term] = []
    lead, clause = frozenset[str](), -1
    for word in words(texts):
        if word.clause != clause and found and found[-1].clause == clause:
            lead = frozenset()
        clause = word.clause
        if not is_content(word.text):
            lead |= {word.text}
            continue
        rank, opening = (found[-1].rank + 1, found[-1].opening) if found and found[-1].clause == clause else (0, lead)
        found.append(
            Term(word.text, word.stem[:ROOT_LETTERS], word.is_capital, word.sentence, clause, rank, lead, opening)
        )
        lead = frozenset()
    return found
