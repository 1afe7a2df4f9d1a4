"""How much of a question a text holds, word for word."""

from collections import defaultdict
from collections.abc import Iterable

from citebrief.brief.evidence import Evidence
from citebrief.brief.question import Question
from citebrief.search import Searcher
from citebrief.text import terms


class Matcher:
    def __init__(self, question: Question, searcher: Searcher) -> None:
        self.question, self.searcher = question, searcher
        self.weights: dict[str, dict[str, float]] = {}
        self.is_english = True

    def weights_in(self, language: str) -> dict[str, float]:
        """The question's terms, as that language's text would have them. Unknown ones weigh nothing."""
        if language not in self.weights:
            stems = list(dict.fromkeys(terms([self.question.subject], language)[0]))
            self.weights[language] = dict(zip(stems, self.searcher.idf(stems).tolist(), strict=True))
        return self.weights[language]

    def share(self, stems: Iterable[str], language: str) -> float:
        weights = self.weights_in(language)
        return sum(weights[stem] for stem in weights.keys() & stems) / (sum(weights.values()) or 1)

    def best_coverage(self, evidence: Evidence) -> float:
        """The share in the passage that holds the most, with the words that no document has counted as missing."""
        held: dict[int, set[str]] = defaultdict(set)
        for passage, stems in zip(evidence.passage_of.tolist(), evidence.terms, strict=True):
            held[passage].update(stems)
        return max(self.coverage(evidence, n, stems) for n, stems in held.items())

    def coverage(self, evidence: Evidence, passage: int, stems: set[str]) -> float:
        language = evidence.passages[passage].language
        weights = self.weights_in(language)
        stems |= set(terms([evidence.passage_frame(passage)], language)[0])
        total = sum(weights.values())
        unknown = sum(not weight for weight in weights.values())
        missing = unknown * (total / (len(weights) - unknown) if total else 1) * 1.25
        return sum(weights[stem] for stem in weights.keys() & stems) / ((total + missing) or 1)
