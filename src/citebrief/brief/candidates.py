"""The source sentences that answer one question, or one part of a question."""

import numpy as np

from citebrief.brief.evidence import Evidence
from citebrief.brief.lines import Line
from citebrief.brief.question import Question
from citebrief.brief.refusal import answering_languages, documents_naming
from citebrief.brief.relevance import Judge, Relevance, Scorer, by_function
from citebrief.brief.selection import Candidates
from citebrief.search import Searcher

LEAST_TERMS = 3
LEAST_TO_ADD = 0.25  # of the question, in one passage
# Sentences that the cross-encoder reads: a few to settle the opening, and then more, in step with the budget.
JUDGED_AT_FIRST, LEAST_JUDGED, WORDS_PER_JUDGED = 12, 40, 5
LEAST_OFFERED, WORDS_PER_OFFER = 60, 4


class Inquiry:
    def __init__(
        self, question: Question, evidence: Evidence, searcher: Searcher, judge: Judge | None, own: Relevance | None
    ) -> None:
        self.question, self.evidence, self.searcher = question, evidence, searcher
        self.scorer = Scorer(question, evidence, searcher, judge) if evidence.statements else None
        self.given = by_function(own, question, evidence) if own and evidence.statements else None
        self.documents = documents_naming(question, evidence)

    def at_a_glance(self, words: int) -> Candidates | None:
        """Enough to open the brief with. Nothing is refused on a glance alone."""
        return self.candidates(words, JUDGED_AT_FIRST) or self.in_full(words)

    def in_full(self, words: int) -> Candidates | None:
        return self.candidates(words, max(LEAST_JUDGED, words // WORDS_PER_JUDGED))

    def candidates(self, words: int, judged: int) -> Candidates | None:
        """Best first, or None if the evidence holds no answer."""
        if self.scorer is None:
            return None
        statements, scores = self.evidence.statements, self.scorer.scores(judged)
        languages = answering_languages(self.question, self.evidence, scores, self.searcher)
        value, bears = self.given or (scores.value, scores.bears)
        best_first = [
            n
            for n in np.argsort(-value, kind="stable").tolist()
            if languages and bears[n] and statements[n].document.id in self.documents
            if statements[n].indexed_as in languages or self.adds_to_an_answer(n, self.scorer)
        ]
        prose = [n for n in best_first if statements[n].is_prose]
        # A remark of a word or two is kept only as the best answer, or as the context of another sentence.
        substantial = [n for n in prose if len(self.evidence.terms[n]) >= LEAST_TERMS or n == prose[0]]
        # Headings and fragments stand in only where there is nothing else, as in a sheet of short answers.
        offered = (substantial or best_first)[: max(LEAST_OFFERED, words // WORDS_PER_OFFER)]
        values = {statement.key: worth for statement, worth in zip(statements, value.tolist(), strict=True)}
        lines = [Line((statements[n],)) for n in offered]
        return Candidates(lines, values, self.question.is_broad) if lines else None

    def adds_to_an_answer(self, n: int, scorer: Scorer) -> bool:
        """Another language needs less to add to an answer than to give one, but must not pad it."""
        language, matcher = self.evidence.statements[n].indexed_as, scorer.matcher
        is_near = language != matcher.language and scorer.coverage[language] >= LEAST_TO_ADD
        return is_near and not matcher.is_stray(set(self.evidence.terms[n]), language)
