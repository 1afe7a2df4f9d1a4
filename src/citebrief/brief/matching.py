"""How much of a question a text holds, word for word, in whichever language the text is."""

from collections import defaultdict
from collections.abc import Set
from functools import cache, partial

from citebrief.brief.evidence import Evidence
from citebrief.brief.question import Question
from citebrief.search import Searcher
from citebrief.text import terms

UNKNOWN = 1.25  # the weight of a word that no document has, against the mean of the question's other words


class Matcher:
    def __init__(self, question: Question, searcher: Searcher) -> None:
        self.concepts = cache(partial(searcher.equivalents, question.subject))
        self.language = searcher.query_language(question.text)

    def held(self, stems: Set[str], language: str) -> float:
        """The weight of the question's words for which one of the stems stands."""
        return sum(
            concept.weight * max((strength for stem, strength in concept.stems.items() if stem in stems), default=0)
            for concept in self.concepts(language)
        )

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
