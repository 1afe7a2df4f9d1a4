"""From a question to its evidence: scope, retrieve, rank, refuse."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from citebrief.brief.evidence import refusal
from citebrief.brief.evidence.matching import Matcher
from citebrief.brief.evidence.ranking import FINALISTS, Ranked, Ranker, Rerankers
from citebrief.brief.evidence.retrieval import Library, retrieve, spread
from citebrief.brief.evidence.scope import Reach, narrowed, reach_of
from citebrief.brief.evidence.sentences import SourceSentence
from citebrief.brief.options import MOST_WORDS, BriefOptions
from citebrief.brief.question import Question
from citebrief.brief.relevance import scored_by
from citebrief.progress import Progress
from citebrief.search import Filter, Searcher

PASSAGES = 24  # that the reranker reads, at the least
WORDS_PER_PASSAGE = 8  # of a length that is asked for
SUMMARY_PASSAGES = 200


@dataclass(frozen=True, eq=False)
class Finding:
    question: Question
    reach: Reach
    ranker: Ranker
    ranked: Sequence[Ranked]  # the best first
    scores: Mapping[SourceSentence, float]  # the sentences of the best passages, the best first
    missing: Sequence[re.Match[str]] = ()  # the question's words that no document within reach has
    support: float = -np.inf  # the log odds that the documents hold the answer
    is_answered: bool = False


class Finder:
    def __init__(self, searcher: Searcher, options: BriefOptions, where: Filter, progress: Progress) -> None:
        self.searcher, self.options, self.where, self.progress = searcher, options, where, progress
        self.library = Library(searcher)
        self.reach = reach_of(searcher, where)
        self._rerankers = None if options.extractive else Rerankers(progress, options.device)

    def find(self, question: Question) -> Finding:
        if question.is_summary:
            return self._sample(question)
        words = question.words or MOST_WORDS * question.is_overview
        reach = narrowed(question, self.searcher, self.reach)
        return self.find_within(question, reach, max(PASSAGES, words // WORDS_PER_PASSAGE))

    def find_within(self, question: Question, reach: Reach, passages: int, finalists: int = FINALISTS) -> Finding:
        matcher = Matcher(question, self.searcher, {word for name in reach.names for word in name.words})
        ranker = Ranker(question, matcher, self._rerankers)
        ranked = ranker.passages(self.library.read(retrieve(question, self.searcher, reach, passages)))
        missing = refusal.missing_words(question, self.searcher, reach)
        finding = Finding(question, reach, ranker, ranked, {}, missing)
        # The question's own language first: scores across languages are not on one scale.
        own = [entry for entry in ranked if entry.language == matcher.language]
        for some in filter(None, (own, [entry for entry in ranked if entry not in own])):
            scores = ranker.answers(some, finalists)
            support = refusal.support(some, list(scores), ranker, reach)
            if support > finding.support:
                finding = replace(finding, scores=scores, support=support)
            is_enough = refusal.is_enough(support, question, missing, some[0])
            if is_enough and not refusal.lacks_its_subject(question, missing, self.searcher):
                return self._rescored(replace(finding, is_answered=True))
        return finding

    def _sample(self, question: Question) -> Finding:
        """With no subject to look for, passages from all over."""
        numbers = spread(self.searcher, self.reach.passages, max(SUMMARY_PASSAGES, (question.words or 0) // 2))
        ranker = Ranker(question, Matcher(question, self.searcher), None)
        ranked = ranker.passages(self.library.read([self.searcher.passage(number) for number in numbers]))
        return self._rescored(Finding(question, self.reach, ranker, ranked, {}, is_answered=bool(ranked)))

    def _rescored(self, finding: Finding) -> Finding:
        if not self.options.relevance or not finding.ranked:
            return finding
        sentences = list(dict.fromkeys(s for entry in finding.ranked for s in entry.retrieved.body))
        return replace(finding, scores=scored_by(self.options.relevance, finding.question.asked, sentences))
