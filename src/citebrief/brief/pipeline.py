"""A brief, step by step: question, evidence, selection, writing."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from citebrief.brief import notes
from citebrief.brief.evidence.finding import Finder, Finding
from citebrief.brief.evidence.quotes import Quote
from citebrief.brief.follow_ups import readings
from citebrief.brief.options import BriefOptions
from citebrief.brief.plans import plan_for
from citebrief.brief.question import SUMMARY, checked_question, parse_question, split_question
from citebrief.brief.results import Brief
from citebrief.brief.spelling import corrected
from citebrief.brief.stream import BriefStream, Steps
from citebrief.brief.telling import Teller
from citebrief.errors import CitebriefError
from citebrief.progress import Progress, silent
from citebrief.search import EVERYTHING, Filter, Searcher

CLEARLY_BETTER = 1.0  # log odds by which a question must gain from the one before it, where it could stand alone


def compose(
    question: str | None,
    searcher: Searcher,
    options: BriefOptions,
    where: Filter = EVERYTHING,
    progress: Progress = silent,
    earlier: Sequence[str] = (),
) -> BriefStream:
    """With no question, a summary."""
    asked = None if question is None else checked_question(question)
    before = [checked_question(text) for text in ([earlier] if isinstance(earlier, str) else earlier)]
    require_documents(searcher)
    return BriefStream(_steps(asked, before, Finder(searcher, options, where, progress)))


def require_documents(searcher: Searcher) -> None:
    if not searcher.count_documents(EVERYTHING):
        causes = "".join(f" {entry.path}: {entry.reason}" for entry in searcher.skipped[:1])
        raise CitebriefError(f"There are no readable documents here.{causes}")


def _steps(asked: str | None, earlier: Sequence[str], finder: Finder) -> Steps:
    searcher, where, teller = finder.searcher, finder.where, Teller(finder.options, finder.progress)
    brief = partial(Brief, documents_searched=searcher.count_documents(where), skipped=searcher.skipped)
    finder.progress("Finding evidence", 0, 0)
    parts = split_question(asked) if asked else []
    findings = [_find(part, [*earlier, *parts[:n]], finder) for n, part in enumerate(parts)]
    findings = findings or [finder.find(replace(SUMMARY, words=finder.options.words))]
    said = list(notes.reading_notes(findings, searcher, where))
    plans = list(filter(None, (plan_for(finding, finder) for finding in findings)))
    if not plans:
        return brief((), (*notes.refusal_notes(findings[0], searcher), *said), notes.nearest(findings[0]))
    yield tuple(citation for plan in plans for quote in plan.evidence for citation in quote.citations())

    told: list[Quote] = []
    for n, plan in enumerate(plans):
        for step in teller.tell(plan, told, parts_left=len(plans) - n):
            if isinstance(step, str):
                said.append(step)
            else:
                told.append(step)
                yield step.sentence()
        said += notes.sample_notes(plan.finding, told, searcher, where)
    if not told:
        too_short = f"The answer does not fit in {plans[0].budget} words: allow more."
        return brief((), (too_short,), notes.nearest(findings[0]))
    said += [notes.unanswered_note(found) for found in findings if all(plan.finding is not found for plan in plans)]
    return brief(tuple(quote.sentence() for quote in told), tuple(dict.fromkeys(said)))


def _find(asked: str, earlier: Sequence[str], finder: Finder) -> Finding:
    question = corrected(parse_question(asked), finder.searcher)
    question = replace(question, words=finder.options.words or question.words)
    first, *others = (finder.find(reading) for reading in readings(question, earlier, finder.searcher))
    is_better = (
        others and others[0].is_answered and others[0].support > first.support + CLEARLY_BETTER * first.is_answered
    )
    return others[0] if is_better else first
