"""How much of a question a text holds, word for word, in whichever language the text is."""

import math
from collections.abc import Collection, Set
from functools import cache

from citebrief.brief.question import Question
from citebrief.search import Concept, Searcher
from citebrief.text.stems import stop_words

UNKNOWN = 1.25  # the weight of a word that no document has, against the mean of the question's other words
# A match across languages holds much of what can be translated; and more than one word, or one that few passages have.
LEAST_OF_REACH = 0.45
LEAST_WORDS, FEW_PASSAGES, LEAST_WEIGHT = 1.3, 25, 2.0


def strength(concept: Concept, stems: Set[str]) -> float:
    return max((strength for stem, strength in concept.stems.items() if stem in stems), default=0)


def _is_seam(concept: Concept, language: str) -> bool:
    """Text without spaces is cut into pairs of characters, and a pair that runs into a stop word is seldom a word."""
    is_pair = not concept.weight and len(concept.word) == 2 and language in ("zh", "ja")
    return is_pair and not stop_words(language).isdisjoint(concept.word)


class Matcher:
    """The `settled` words chose the documents, and so say nothing of which passage answers."""

    def __init__(self, question: Question, searcher: Searcher, settled: Collection[str] = ()) -> None:
        def concepts(language: str) -> list[Concept]:
            every = [c for c in searcher.equivalents(question.subject, language) if not _is_seam(c, language)]
            return [concept for concept in every if concept.word not in settled] or every

        self.concepts = cache(concepts)
        self.language = searcher.query_language(question.text)
        self._telling = max(LEAST_WEIGHT, math.log((1 + searcher.snapshot.first_passages[-1]) / FEW_PASSAGES))

    def coverage(self, stems: Set[str], language: str) -> float:
        """The share of the question's weight for which one of the stems stands."""
        weights = [concept.weight for concept in self.concepts(language)]
        known = sum(map(bool, weights))
        share = self._held(stems, language) / (sum(weights) or 1)
        return share * known / (known + UNKNOWN * (len(weights) - known) or 1)

    def is_stray(self, stems: Set[str], language: str) -> bool:
        """Whether a text in another language than the question's matches it by accident."""
        held, concepts = self._held(stems, language), [concept for concept in self.concepts(language) if concept.weight]
        if held < LEAST_OF_REACH * sum(c.weight * max(c.stems.values(), default=0) for c in concepts):
            return True
        words = sum(strength(concept, stems) for concept in concepts)
        return held < self._telling and words < min(LEAST_WORDS, len(concepts) / 2 + 0.01)

    def _held(self, stems: Set[str], language: str) -> float:
        return sum(concept.weight * strength(concept, stems) for concept in self.concepts(language))
