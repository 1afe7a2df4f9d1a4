"""Everything that can be asked of a snapshot."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial

import numpy as np

from citebrief.documents import Document, Skipped
from citebrief.progress import Progress, silent
from citebrief.search.bm25 import Bm25, best
from citebrief.search.copies import Copies
from citebrief.search.crosslingual.translation import QueryTranslator
from citebrief.search.file_names import FileNames
from citebrief.search.filter import EVERYTHING, Filter
from citebrief.search.query import Query, favour_subjects, parse_query
from citebrief.search.results import Concept, Passage
from citebrief.search.rows import RowIds
from citebrief.search.scope import scope_of
from citebrief.search.space import Space
from citebrief.store.learning import is_mixed, main_languages
from citebrief.store.memory import snapshot_of
from citebrief.store.snapshot import Snapshot
from citebrief.store.sources import Sources
from citebrief.text.ragged import Array, ranges, row_numbers
from citebrief.text.words import find_words


class Searcher:
    """Safe to share between threads."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.copies = Copies(snapshot)
        self.scope = lru_cache(maxsize=16)(partial(scope_of, snapshot, self.copies))

    @cached_property
    def space(self) -> Space:
        return Space(self.snapshot)

    @cached_property
    def translator(self) -> QueryTranslator:
        return QueryTranslator(self.snapshot)

    @cached_property
    def row_ids(self) -> RowIds:
        return RowIds(self.snapshot)

    @cached_property
    def file_names(self) -> FileNames:
        return FileNames(self.snapshot)

    @cached_property
    def document_bm25(self) -> Bm25:
        return Bm25(self.snapshot, "document")

    @cached_property
    def passage_bm25(self) -> Bm25:
        return Bm25(self.snapshot, "passage")

    @cached_property
    def document_order(self) -> Array:
        """What settles equal scores, so that the order in which documents were indexed does not."""
        return self.snapshot.joined("id_keys", np.uint64)

    @cached_property
    def passage_order(self) -> Array:
        return self.document_order[row_numbers(self.snapshot.document_passages)]

    @cached_property
    def document_languages(self) -> Array:
        """Those of their first passages."""
        return np.asarray(self.snapshot.passage_languages[self.snapshot.document_passages[:-1]])

    @cached_property
    def long_documents(self) -> tuple[Array, Array]:
        """Those of more than two passages, and where the passages of each start and end, in turn."""
        bounds = self.snapshot.document_passages
        numbers = np.flatnonzero(np.diff(bounds) > 2)
        return numbers, np.column_stack([bounds[numbers], bounds[numbers + 1]]).ravel()

    @cached_property
    def quoted(self) -> Array:
        """The passages of earlier messages that a mail repeats."""
        return np.flatnonzero(self.snapshot.joined("passage_quoted", bool))

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        return self.snapshot.skipped

    def document(self, doc_id: str) -> Document:
        return self.snapshot.document(self.snapshot.number_of(doc_id))

    def documents(self, where: Filter = EVERYTHING) -> Iterator[Document]:
        return map(self.snapshot.document, np.flatnonzero(self.scope(where).documents).tolist())

    def parse(self, text: str, operators: bool = False, subjects: bool = False) -> Query:
        """With `subjects`, the words that documents repeat count for more."""
        query = parse_query(self.snapshot, text, operators, self.translator.weigh)
        return self.translator.balance.evened(favour_subjects(self.snapshot, query) if subjects else query)

    def query_language(self, text: str) -> str:
        """The language that a question is most likely in: English, unless there is good evidence."""
        return self.translator.language_of([word.text for word in find_words(text)])

    def equivalents(self, text: str, language: str) -> list[Concept]:
        """Each distinct content word of the text, with the stems of `language` that stand for it."""
        return self.translator.concepts(text, language)

    def passages(self, query: str, k: int, where: Filter = EVERYTHING, of_each_language: int = 0) -> list[Passage]:
        """The best passages for a question, then each language's. A document may give several, and its copies none."""
        parsed = self.parse(query)
        scores = self.passage_bm25.scores(parsed.terms, parsed.passage_weights, parsed.senses)
        scores *= self.scope(where).quotable
        numbers = best(scores, k, self.passage_order).tolist()
        if of_each_language and is_mixed(self.snapshot.languages):
            found = (scores > 0).nonzero()[0]
            spoken = self.snapshot.passage_languages.view("<u2")[found]
            for code in np.array(main_languages(self.snapshot.languages), "S2").view("<u2"):
                own = found[spoken == code]
                numbers += own[best(scores[own], of_each_language, self.passage_order[own])].tolist()
        return [self.passage(number, float(scores[number])) for number in dict.fromkeys(numbers)]

    def all_passages(self, where: Filter = EVERYTHING, most: int | None = None) -> list[Passage]:
        """Passages spread evenly over the collection, in an order that does not depend on how it was indexed."""
        snapshot, allowed = self.snapshot, self.scope(where).quotable
        order = np.argsort(self.document_order)
        numbers = ranges(snapshot.document_passages[order], np.diff(snapshot.document_passages)[order])
        numbers = numbers[allowed[numbers]]
        if most is not None and len(numbers) > most:
            numbers = numbers[np.arange(most) * len(numbers) // max(most, 1)]
        return [self.passage(number) for number in numbers.tolist()]

    def vectors(self, texts: Sequence[str], language: str | None = None) -> Array:
        """A unit row for each text, or zeros where no word is known."""
        return self.space.of_texts(texts, language)

    def count_documents(self, where: Filter = EVERYTHING, matching: str | None = None) -> int:
        """How many documents pass the filter, copies included, and hold a word of `matching` if it is given."""
        allowed = self.scope(where).documents
        if matching is not None:
            parsed = self.parse(matching)
            allowed = allowed & (self.document_bm25.scores(parsed.terms, parsed.weights) > 0)
        return int(allowed.sum())

    def count_undated(self, where: Filter) -> int:
        """How many documents the filter leaves out only because they have no date."""
        if not (where.since or where.until):
            return 0
        otherwise = replace(where, since=None, until=None)
        return self.count_documents(otherwise) - self.count_documents(replace(otherwise, since="0001"))

    def passage(self, number: int, score: float = 0.0) -> Passage:
        snapshot = self.snapshot
        home, document = snapshot.locate(int(snapshot.document_passages.searchsorted(number, "right")) - 1)
        segment, local = snapshot.segments[home], number - snapshot.first_passages[home]
        start = int(segment["passage_starts"][local])
        end = start + len(segment.passage_text(local))
        return Passage(
            segment.strings("ids")[document], start, end, score, segment["passage_languages"][local].decode()
        )


def searcher_for(sources: Sources, progress: Progress = silent) -> Searcher:
    """A searcher over documents, files and folders, which keeps nothing on disk."""
    return Searcher(snapshot_of(sources, progress))
