"""One cell of a table: the short answer that one document gives, by the same steps as a brief."""

from collections.abc import Sequence
from dataclasses import replace

from citebrief.brief import Brief, BriefOptions
from citebrief.brief.evidence.each import find_in_document
from citebrief.brief.evidence.finding import Finder, Finding
from citebrief.brief.evidence.quotes import Quote, count_words
from citebrief.brief.evidence.scope import reach_of
from citebrief.brief.evidence.selection import select
from citebrief.brief.evidence.versions import in_force, versions_of
from citebrief.brief.options import NO_WRITER
from citebrief.brief.plans import Plan
from citebrief.brief.question import parse_question
from citebrief.brief.spelling import corrected
from citebrief.brief.telling import Teller
from citebrief.progress import Progress
from citebrief.search import EVERYTHING, Filter, Searcher

SHORT = 30  # words. A condition joins a cell if both fit, and a writer is given only a longer answer
LONGEST = 120


class Cells:
    """Cells are quoted unless a writer is named: one written cell costs as much as ten quoted."""

    def __init__(
        self, questions: Sequence[str], searcher: Searcher, options: BriefOptions, where: Filter, progress: Progress
    ) -> None:
        self.options = replace(options, model=options.model or NO_WRITER)
        self._questions = [corrected(parse_question(question), searcher) for question in questions]
        self._finder = Finder(searcher, self.options, where, progress)
        self._teller = Teller(self.options, progress)
        self._everywhere = reach_of(searcher, EVERYTHING)  # an amendment counts, though the filter leaves it out

    def drawn_on(self, number: int) -> list[int]:
        """The document, among its other versions."""
        library, snapshot = self._finder.library, self._finder.searcher.snapshot
        library.close_all()
        versions = versions_of(library.open(snapshot.doc_id(number)), library, self._everywhere)
        return [snapshot.number_of(version.document.id) for version in versions]

    def fill(self, number: int, column: int) -> Brief:
        question = self._questions[column]
        finding = find_in_document(self._finder, question, number)
        if not finding.is_answered:
            return Brief(())
        selection = select(finding.scores, finding.ranker, self._finder.library, finding.reach)
        selection = replace(
            selection,
            besides=selection.besides if count_words(selection.quotes) <= SHORT else (),
            is_plain=selection.is_plain and count_words(selection.answer) > SHORT,
        )
        steps = list(self._teller.tell(Plan(finding, self.options.words or LONGEST, selection), (), 1))
        sentences = tuple(step.sentence() for step in steps if isinstance(step, Quote))
        return Brief(sentences, (*self._overridden(finding), *(step for step in steps if isinstance(step, str))))

    def _overridden(self, finding: Finding) -> list[str]:
        own = next(iter(finding.scores))
        succession = in_force(own, finding.ranker, self._finder.library, self._everywhere)
        current = succession.current
        return [f"Overridden by {current.document.id}: {current.text}"] if succession.older is own else []
