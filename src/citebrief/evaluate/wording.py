"""The paper's measures of abstractiveness, and of sentences that depend on their context."""

import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from itertools import pairwise

from citebrief.brief.evidence.antecedents import needs_antecedent, without_connective
from citebrief.evaluate.case import Case, sentences_of


@dataclass(frozen=True)
class WordingCounts:
    """Counts for one summary, or for many together."""

    words: int = 0
    new_words: int = 0  # that no source holds
    sentences: int = 0
    copied: int = 0  # sentences that are an unbroken run of a source's words
    edits: int = 0  # in words, from each sentence to the nearest sentence of a source
    dependent: int = 0  # sentences that need the one before them

    def __add__(self, other: WordingCounts) -> WordingCounts:
        return WordingCounts(*(mine + theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True)))


class Sources:
    """A topic's documents, to hold summaries against."""

    def __init__(self, case: Case) -> None:
        documents = [[words_of(sentence) for sentence in text.sentences] for text in case.texts]
        self._sentences = [(words, set(words)) for document in documents for words in document]
        self._running = "\n".join(f" {' '.join(word for words in d for word in words)} " for d in documents)
        self._words = set(self._running.split())

    def wording(self, summary: str) -> WordingCounts:
        total = WordingCounts(words=len(summary.split()))
        for sentence in sentences_of(summary):
            if words := words_of(sentence):
                total += WordingCounts(
                    new_words=sum(word not in self._words for word in words),
                    sentences=1,
                    copied=int(f" {' '.join(words)} " in self._running),
                    edits=self._fewest_edits(words),
                    dependent=int(depends_on_context(sentence)),
                )
        return total

    def _fewest_edits(self, words: list[str]) -> int:
        # Every word that the two do not share costs an edit, which rules most sentences out.
        bounds = [
            (max(len(words), len(other)) - sum(map(held.__contains__, words)), other) for other, held in self._sentences
        ]
        fewest = None
        for bound, other in sorted(bounds):
            if fewest is not None and bound >= fewest:
                break
            edits = edit_distance(words, other)
            fewest = edits if fewest is None else min(fewest, edits)
        return len(words) if fewest is None else fewest


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def depends_on_context(sentence: str) -> bool:
    """Whether it opens with a connective, or points back. Rules stand in for the paper's coreference model."""
    sentence = sentence[:1].upper() + sentence[1:]  # some sets are in lower case
    return without_connective(sentence) != sentence or needs_antecedent(sentence)


def edit_distance(words: Sequence[str], other: Sequence[str]) -> int:
    row = list(range(len(other) + 1))
    for word in words:
        above, row = row, [row[0] + 1]
        for candidate, (diagonal, straight) in zip(other, pairwise(above), strict=True):
            row.append(min(diagonal + (word != candidate), straight + 1, row[-1] + 1))
    return row[-1]
