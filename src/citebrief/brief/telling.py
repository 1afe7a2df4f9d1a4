"""A plan, told within its length: in a writer's words where they are verified, and otherwise in the source's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from citebrief.brief.evidence.overview import fill
from citebrief.brief.evidence.quotes import Quote, count_words
from citebrief.brief.evidence.selection import Selection
from citebrief.brief.notes import cut_note
from citebrief.brief.options import BriefOptions
from citebrief.brief.plans import Plan
from citebrief.brief.rewriting import (
    WRITING,
    as_candidates,
    can_be_written,
    gains_from_summary,
    in_their_place,
    with_written_opening,
    written_summaries,
)
from citebrief.brief.writers import Writer, load_writer
from citebrief.progress import Progress

CLEAR_SUPPORT = 0.5  # log odds. Below it, a fluent answer could mislead where a quote would not
OFFERED = 1.1  # of the length, in source words. The writer's time grows with it


class Teller:
    def __init__(self, options: BriefOptions, progress: Progress) -> None:
        self.options, self.progress = options, progress
        if options.writes and options.model:
            self._writer()  # a wrong name is an error, whatever the question

    def tell(self, plan: Plan, before: Sequence[Quote], parts_left: int) -> Iterator[Quote | str]:
        """Each sentence once it is final, and any notes. The parts of a question share what is left of the length."""
        said = {source for quote in before for source in quote.sources}
        room = (plan.budget - count_words(before)) // parts_left
        selection = plan.selection.without(said)
        written: list[Quote] = []
        if self.options.writes and plan.values and plan.finding.question.is_broad:  # no one answer opens it
            written = self._summaries(plan, selection.quotes, [*before, *selection.quotes], count_words(before) + room)
            besides = [in_their_place(group, written) for group in selection.besides]
            selection = replace(selection, answer=in_their_place(selection.answer, written), besides=besides)
        elif self.options.writes and _is_clear(plan, selection):
            selection = with_written_opening(self._writer(), plan.finding, selection, room)
        told = list(_fitting(selection.answer, room))
        yield from told
        yield from selection.notes
        if lost := selection.answer[len(told) :]:
            yield cut_note(lost, plan.budget)
        for group in () if lost else selection.besides:
            if count_words([*told, *group]) <= room:
                told += group
                yield from group
        if plan.values and not (lost and told):
            opening, budget = [*before, *told], count_words(before) + room
            if self.options.writes and not plan.finding.question.is_broad:
                written = self._summaries(plan, (), opening, budget)
            candidates = [*as_candidates(written, plan.values), *plan.candidates]  # written and quoted ones compete
            yield from fill(candidates, opening, budget, plan.finding.question.is_summary)

    def _summaries(self, plan: Plan, first: Sequence[Quote], opening: Sequence[Quote], budget: int) -> list[Quote]:
        """Of these first quotes, and of the best prose that could follow the opening."""
        writable = [candidate for candidate in plan.candidates if gains_from_summary(candidate.quotes[-1])]
        quoted = [*first, *fill(writable, opening, int(OFFERED * budget), plan.finding.question.is_summary)]
        prose = list(filter(gains_from_summary, quoted))
        return written_summaries(self._writer(), plan, prose, self.progress) if prose else []

    def _writer(self) -> Writer:
        writer = load_writer(self.options.model, self.options.server_model, self.options.device, self.progress)
        self.progress(WRITING, 0, 0)
        return writer


def _is_clear(plan: Plan, selection: Selection) -> bool:
    is_likely = plan.finding.support >= CLEAR_SUPPORT and plan.finding.ranker.matcher.language == "en"
    return is_likely and selection.is_plain and can_be_written(selection.answer)


def _fitting(quotes: Sequence[Quote], room: int) -> Sequence[Quote]:
    """As many as fit, from the first. What only leads into the rest is no answer alone."""
    kept = quotes[: sum(total <= room for total in accumulate(quote.words for quote in quotes))]
    return kept if len(kept) == len(quotes) or any(quote.kind != "prose" or quote.label for quote in kept) else ()
