"""How much of a question a text holds, word for word, in whichever language the text is."""

import math
from collections import defaultdict
from collections.abc import Set
from functools import cache, partial

from citebrief.brief.evidence import Evidence
from citebrief.brief.question import Question
from citebrief.search import Concept, Searcher
from citebrief.text import terms

UNKNOWN = 1.25  # the weight of a word that no document has, against the mean of the question's other words
# A match across languages holds much of what can be translated; and more than one word, or one that few passages have.
LEAST_OF_REACH = 0.45
LEAST_WORDS, FEW_PASSAGES, LEAST_WEIGHT = 1.3, 25, 2.0


def strength(concept: Concept, stems: Set[str]) -> float:
    return max((strength for stem, strength in concept.stems.items() if stem in stems), default=0)


class Matcher:
    def __init__(self, question: Question, searcher: Searcher) -> None:
        self.concepts = cache(partial(searcher.equivalents, question.subject))
        self.language = searcher.query_language(question.text)
        self.telling = max(LEAST_WEIGHT, math.log((1 + searcher.snapshot.first_passages[-1]) / FEW_PASSAGES))

    def held(self, stems: Set[str], language: str) -> float:
        """The weight of the question's words for which one of the stems stands."""
        return sum(concept.weight * strength(concept, stems) for concept in self.concepts(language))

    def is_stray(self, stems: Set[str], language: str) -> bool:
        """Whether a text in another language than the question's matches it by accident."""
        held, concepts = self.held(stems, language), [concept for concept in self.concepts(language) if concept.weight]
        if held < LEAST_OF_REACH * sum(c.weight * max(c.stems.values(), default=0) for c in concepts):
            return True
        words = sum(strength(concept, stems) for concept in concepts)
        return held < self.telling and words < min(LEAST_WORDS, len(concepts) / 2 + 0.01)

    def share(self, stems: Set[str], language: str) -> float:
        """Of the question's words that the collection knows."""
        return self.held(stems, language) / (sum(concept.weight for concept in self.concepts(language)) or 1)

    def coverage(self, evidence: Evidence) -> dict[str, float]:
        """For each language, the share of all the question's words in the passage that holds the most."""
        in_passage: dict[int, set[str]] = defaultdict(set)
        for passage, stems in zip(evidence.passage_of.tolist(), evidence.terms, strict=True):
            in_passage[passage].update(stems)
        best: dict[str, float] = defaultdict(float)
        for passage, found in in_passage.items():
            language = evidence.passages[passage].language
            known = [bool(concept.weight) for concept in self.concepts(language)]
            share = self.share(found.union(*terms([evidence.passage_frame(passage)], language)), language)
            best[language] = max(best[language], share * sum(known) / (sum(known) + UNKNOWN * known.count(False) or 1))
        return best
