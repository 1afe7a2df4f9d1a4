"""A plan, told within its length: in a writer's words where they are verified, and otherwise in the source's."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from citebrief.brief.evidence.overview import fill
from citebrief.brief.evidence.quotes import Quote, count_words
from citebrief.brief.evidence.selection import Selection
from citebrief.brief.notes import cut_note
from citebrief.brief.options import BriefOptions
from citebrief.brief.plans import Plan
from citebrief.brief.rewriting import WRITING, can_be_written, with_written_opening, written_candidates
from citebrief.brief.writers import Writer, load_writer
from citebrief.progress import Progress

CLEAR_SUPPORT = 0.5  # log odds. Below it, a fluent answer could mislead where a quote would not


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
        is_clear = plan.finding.support >= CLEAR_SUPPORT and plan.finding.ranker.matcher.language == "en"
        is_overview = bool(plan.values) and plan.finding.question.is_broad  # it has no one answer to open with
        if self.options.writes and selection.is_plain and is_clear and not is_overview:
            selection = self._written(plan, selection, room)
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
            yield from self._filling(plan, [*before, *told], count_words(before) + room)

    def _written(self, plan: Plan, selection: Selection, room: int) -> Selection:
        if not can_be_written(selection.answer):
            return selection
        return with_written_opening(self._writer(), plan.finding, selection, room)

    def _filling(self, plan: Plan, opening: Sequence[Quote], budget: int) -> list[Quote]:
        """Written and quoted sentences compete."""
        is_summary = plan.finding.question.is_summary
        quoted = fill(plan.candidates, opening, budget, is_summary)
        if not self.options.writes or not (prose := [quote for quote in quoted if can_be_written([quote])]):
            return quoted
        written = written_candidates(self._writer(), plan, prose, self.progress)
        return fill([*written, *plan.candidates], opening, budget, is_summary)

    def _writer(self) -> Writer:
        writer = load_writer(self.options.model, self.options.server_model, self.options.device, self.progress)
        self.progress(WRITING, 0, 0)
        return writer


def _fitting(quotes: Sequence[Quote], room: int) -> Sequence[Quote]:
    """As many as fit, from the first. What only leads into the rest is no answer alone."""
    kept = quotes[: sum(total <= room for total in accumulate(quote.words for quote in quotes))]
    return kept if len(kept) == len(quotes) or any(quote.kind != "prose" or quote.label for quote in kept) else ()
