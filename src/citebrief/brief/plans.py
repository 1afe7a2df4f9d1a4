"""What a brief is to say, before any of it is written: an answer, a length filled, or both."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from citebrief.brief.evidence.each import select_for_each
from citebrief.brief.evidence.finding import Finder, Finding
from citebrief.brief.evidence.minutes import minutes_of
from citebrief.brief.evidence.overview import Candidate, candidates_from, fill, sentence_values
from citebrief.brief.evidence.quotes import Quote
from citebrief.brief.evidence.refusal import LEAST_SUPPORT
from citebrief.brief.evidence.selection import Selection, select
from citebrief.brief.evidence.sentences import SourceSentence, word_count
from citebrief.brief.options import MOST_WORDS
from citebrief.brief.relevance import SPAN

SUMMARY_SHARE = 0.4  # of the text, beyond which a summary is no longer one
SHORTEST_SUMMARY = 40
# How far below the best a sentence's logit may be, where a length is asked for and where it is not.
TO_FILL, TO_OUTLINE = 14.0, 8.0


@dataclass(frozen=True)
class Plan:
    finding: Finding
    budget: int  # in words
    selection: Selection
    values: Mapping[SourceSentence, float] = field(default_factory=dict)  # of what may fill the rest

    @cached_property
    def candidates(self) -> list[Candidate]:
        return candidates_from(self.values)

    @cached_property
    def filling(self) -> list[Quote]:
        return fill(self.candidates, self.selection.quotes, self.budget, self.finding.question.is_summary)

    @property
    def evidence(self) -> Sequence[Quote]:
        return [*self.selection.quotes, *self.filling]


def plan_for(finding: Finding, finder: Finder) -> Plan | None:
    """None where the documents hold no answer."""
    question = finding.question
    budget = question.words or MOST_WORDS
    if each := select_for_each(finder, question):
        return Plan(finding, budget, each)
    if not finding.is_answered:
        return None
    selection = Selection(())
    if not question.is_overview and (finding.support >= LEAST_SUPPORT or not question.words):
        selection = select(finding.scores, finding.ranker, finder.library, finding.reach)
    kinds = {quote.kind for quote in selection.answer}
    wants_more = question.is_overview or question.words or (question.is_exhaustive and kinds == {"prose"})
    if not wants_more or "row" in kinds:  # rows that a question picks are all there is to say
        return Plan(finding, budget, selection)
    if question.is_summary:
        held = sum(word_count(s.text) for entry in finding.ranked for s in entry.retrieved.body)
        if not finder.options.relevance and (minutes := minutes_of(finding, finder, budget)):
            return Plan(finding, budget, Selection(minutes))
        budget = min(budget, max(SHORTEST_SUMMARY, int(SUMMARY_SHARE * held)))
    if finder.options.relevance:
        return Plan(finding, budget, selection, {s: score / SPAN for s, score in finding.scores.items()})
    margin = TO_FILL if question.words else TO_OUTLINE
    return Plan(finding, budget, selection, sentence_values(finding.ranked, finding.ranker, budget, margin))
