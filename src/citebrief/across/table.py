"""A table with a row for each document, and a column for each question."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from citebrief.across.cells import Cells
from citebrief.brief import Brief, BriefOptions, Citation, Sentence
from citebrief.brief.pipeline import require_documents
from citebrief.brief.question import checked_question
from citebrief.errors import CitebriefError
from citebrief.progress import Progress, silent
from citebrief.search import Filter, Searcher
from citebrief.search.scope import path_test
from citebrief.store.cells import keep_cells, recall_cells
from citebrief.store.derived import written_marks

MOST_QUESTIONS, MOST_CELLS = 30, 30_000
STAGE = "Filling the table"


@dataclass(frozen=True)
class TableRow:
    doc_id: str
    cells: tuple[Brief, ...]  # one that is not answered is "not found". A note marks a value that is overridden
    title: str = ""
    skipped: str = ""  # why the file could not be read


@dataclass(frozen=True)
class Table:
    questions: tuple[str, ...]
    rows: tuple[TableRow, ...]


class TableStream:
    """Yields each of its `total` rows as it is done. `result()` finishes the table."""

    def __init__(
        self,
        questions: Iterable[str],
        searcher: Searcher,
        directory: Path,
        options: BriefOptions,
        where: Filter,
        progress: Progress = silent,
    ) -> None:
        self.questions = _checked([questions] if isinstance(questions, str) else questions)
        require_documents(searcher)
        numbers = np.flatnonzero(searcher.scope(where).documents).tolist()
        if len(numbers) * len(self.questions) > MOST_CELLS:
            raise CitebriefError(
                f"{len(numbers):,} documents by {len(self.questions)} questions is more than {MOST_CELLS:,} cells. "
                "Narrow it with a filter, or ask less."
            )
        self._searcher, self._directory, self._progress = searcher, directory, progress
        self._cells = Cells(self.questions, searcher, options, where, progress)
        self._settings = version("citebrief"), where.language, options
        unread = list(_unread(searcher, where, len(self.questions)))
        self.total = len(numbers) + len(unread)
        self._done: list[TableRow] = []
        self._rows = self._fill(numbers, unread)

    def __iter__(self) -> Iterator[TableRow]:
        return self

    def __next__(self) -> TableRow:
        self._progress(STAGE, len(self._done), self.total)
        self._done.append(next(self._rows))
        return self._done[-1]

    def result(self) -> Table:
        for _ in self:
            pass
        if len(self._done) < self.total:
            raise CitebriefError("This table was interrupted. Ask again: its finished rows are kept.")
        return Table(self.questions, tuple(self._done))

    def _fill(self, numbers: Sequence[int], unread: Sequence[TableRow]) -> Iterator[TableRow]:
        snapshot, kept = self._searcher.snapshot, recall_cells(self._directory)
        marks = written_marks(snapshot)
        is_repeatable = self._cells.options.relevance is None  # a function may change, and keep its name
        for number in sorted(numbers, key=lambda number: (snapshot.doc_id(number).partition("#")[0], number)):
            drawn_on = [marks[n] for n in self._cells.drawn_on(number)]
            keys = [_key(marks[number], drawn_on, question, self._settings) for question in self.questions]
            new = {key: asdict(self._cells.fill(number, n)) for n, key in enumerate(keys) if key not in kept}
            if new and is_repeatable:
                keep_cells(self._directory, snapshot, drawn_on, new)
            cells = tuple(_brief(new.get(key) or kept[key]) for key in keys)
            yield TableRow(snapshot.doc_id(number), cells, snapshot.title(number))
        yield from unread


def _checked(questions: Iterable[str]) -> tuple[str, ...]:
    checked = tuple(map(checked_question, questions))
    if not 1 <= len(checked) <= MOST_QUESTIONS:
        raise CitebriefError(f"A table takes from 1 to {MOST_QUESTIONS} questions, not {len(checked):,}.")
    return checked


def _unread(searcher: Searcher, where: Filter, columns: int) -> Iterator[TableRow]:
    """A row for each file of which nothing was read. It has no date or metadata, so only its path can rule it out."""
    if where.doc_ids is not None:
        return
    snapshot = searcher.snapshot
    passes = path_test(snapshot, where.paths) if where.paths else lambda path: True
    sources = {
        source
        for segment in snapshot.segments
        for source, count in zip(segment.stamps, np.diff(segment["source_documents"]).tolist(), strict=True)
        if count
    }
    for path, reason in {entry.path: entry.reason for entry in searcher.skipped}.items():
        if path not in sources and snapshot.find([path])[0] < 0 and passes(path.partition("#")[0]):
            yield TableRow(path, (Brief(()),) * columns, skipped=reason)


def _key(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def _brief(fields: dict[str, Any]) -> Brief:
    def sentence(own: dict[str, Any]) -> Sentence:
        citations = (Citation(**cited | {"headings": tuple(cited["headings"])}) for cited in own["citations"])
        return replace(Sentence(**own), citations=tuple(citations))

    return Brief(tuple(map(sentence, fields["sentences"])), tuple(fields["notes"]), documents_searched=1)
