"""The public face of citebrief. It holds no logic of its own."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from citebrief.documents import Document
from citebrief.progress import Progress, silent
from citebrief.search import EVERYTHING, Filter, Hit, RelatedWord, Searcher, searcher_for
from citebrief.search.crosslingual.ties import Suggestion, TieWord, suggest_ties, unknown_tie_words
from citebrief.search.occurrences import count_occurrences, every_hit
from citebrief.search.ranking import Feedback, Request, count_results, search
from citebrief.store.cells import prune_cells
from citebrief.store.report import Changes, Report, report_on
from citebrief.store.settings import IndexOptions
from citebrief.store.snapshot import Snapshot, open_snapshot
from citebrief.store.sources import Sources
from citebrief.store.sync import sync
from citebrief.store.themes import prune
from citebrief.store.tie_files import read_ties
from citebrief.text.ragged import Array
from citebrief.workers import on_scheduler

if TYPE_CHECKING:
    from citebrief.across.comparison import Change
    from citebrief.across.table import Table, TableStream
    from citebrief.brief import Brief, BriefStream
    from citebrief.organize import Cluster
    from citebrief.organize.routing import Router
    from citebrief.organize.tags import Tagger, Vocabulary

__all__ = ["Feedback", "Filter", "Index", "IndexOptions", "ask", "ask_stream", "read_ties"]


class Index:
    """A stored index as it stood when it was built or opened. It never changes, and threads may share it."""

    def __init__(self, directory: Path, snapshot: Snapshot, changes: Changes) -> None:
        self.directory = directory
        self.searcher = Searcher(snapshot)
        self._changes = changes

    @classmethod
    def build(
        cls,
        directory: str | PathLike[str],
        sources: Sources | None = None,
        ties: Iterable[Mapping[str, str]] | None = None,
        *,
        options: IndexOptions | None = None,
        scheduler: str | None = None,
        progress: Progress = silent,
    ) -> Index:
        """Create the index, or bring it up to date.

        Files and folders add to those that it remembers. Documents replace those that it was given before.
        With the address of a Dask `scheduler`, its workers read, analyse and count.
        """
        path = Path(directory).expanduser().absolute()
        with on_scheduler(scheduler):
            snapshot, changes = sync(path, sources, options or IndexOptions(), ties, progress)
        prune(path, snapshot)
        prune_cells(path, snapshot)
        return cls(path, snapshot, changes)

    @classmethod
    def open(cls, directory: str | PathLike[str]) -> Index:
        """The index as it is stored, without a look at its sources."""
        path = Path(directory).expanduser().absolute()
        return cls(path, open_snapshot(path), Changes())

    @cached_property
    def report(self) -> Report:
        return report_on(self.directory, self.searcher.snapshot, self._changes)

    def document(self, doc_id: str) -> Document:
        return self.searcher.document(doc_id)

    def documents(self, where: Filter = EVERYTHING) -> Iterator[Document]:
        """Every document that passes the filter, copies included."""
        return self.searcher.documents(where)

    def search(
        self,
        query: str,
        k: int = 10,
        language: str | None = None,
        rerank: bool = False,
        operators: bool = False,
        *,
        where: Filter = EVERYTHING,
        feedback: Feedback | None = None,
        progress: Progress = silent,
    ) -> list[Hit]:
        """The best documents. With `operators`, the query may hold "a phrase", +word and -word."""
        where = replace(where, language=language) if language else where
        return search(self.searcher, Request(query, k, where, operators, rerank, feedback), progress)

    def count(
        self, query: str, where: Filter = EVERYTHING, operators: bool = True, *, feedback: Feedback | None = None
    ) -> int:
        """How many documents `search` finds in all."""
        return count_results(self.searcher, Request(query, where=where, operators=operators, feedback=feedback))

    def matches(self, query: str, doc_id: str, operators: bool = True) -> list[Hit]:
        """A hit for every place in one document where the query matches, in order. Each marks its own place alone."""
        return every_hit(self.searcher, query, doc_id, operators)

    def count_matches(self, query: str, doc_ids: Sequence[str], operators: bool = True) -> list[int]:
        """The length of `matches` for each document, without the cost of the snippets."""
        return count_occurrences(self.searcher, query, doc_ids, operators)

    def undated(self, where: Filter) -> int:
        """How many documents the filter's dates leave out for having none. `search.undated_note` words it."""
        return self.searcher.count_undated(where)

    def compare(self, old_id: str, new_id: str) -> list[Change]:
        """What was added, removed and changed, in the new document's order. A file's id stands for all its rows."""
        from citebrief.across.comparison import compare
        from citebrief.across.comparison.files import indexed_file
        from citebrief.search.examples import documents_named

        old, new = (documents_named(self.searcher.snapshot, name) for name in (old_id, new_id))
        return compare(old, new, partial(indexed_file, self.searcher.snapshot, self.directory))

    def vector(self, text: str) -> Array:
        """The text's context vector, at unit length, or zeros if no word of it is known."""
        vector: Array = self.searcher.vectors([text])[0]
        return vector

    def related(self, word: str, k: int = 10, language: str | None = None) -> list[RelatedWord]:
        """The words that the documents use most like this one."""
        return self.searcher.space.related(word, k, Filter(language=language).language)

    def suggest_ties(self, k: int = 50, language: str | None = None) -> list[Suggestion]:
        """The words whose translation would help search across languages most."""
        return suggest_ties(self.searcher, k, Filter(language=language).language)

    def unknown_tie_words(self) -> list[TieWord]:
        """The words and phrases of the ties that the documents do not use."""
        return unknown_tie_words(self.searcher.snapshot)

    def export_vectors(self, path: str | PathLike[str]) -> None:
        """Write the word vectors in word2vec's format: binary if named `.bin`, and compressed if `.gz` follows."""
        from citebrief.vectors import write_word2vec

        write_word2vec(Path(path), *self.searcher.space.words_and_vectors())

    def router(
        self,
        examples: Mapping[str, Iterable[str | Document]] | None = None,
        *,
        profiles: Mapping[str, str] | None = None,
        threshold: float = 0.5,
    ) -> Router:
        """Learn labels from the ids or Documents that have them, or else from a standing query for each."""
        from citebrief.organize.routing import make_router

        return make_router(self.searcher, examples, profiles, threshold)

    def tags(self, doc_id: str, k: int = 5, vocabulary: Vocabulary | None = None) -> list[str]:
        """The document's most telling words and phrases, or the terms of the vocabulary that fit it."""
        return next(self.tagger.tags([doc_id], k, vocabulary))

    @cached_property
    def tagger(self) -> Tagger:
        """Tags many documents at a time."""
        from citebrief.organize.tags import Tagger

        return Tagger(self.searcher)

    def cluster(self, k: int | None = None, *, where: Filter = EVERYTHING, fresh: bool = False) -> list[Cluster]:
        """The themes: those kept with the index, or k of them, or a filter's. `fresh` finds new ones to keep."""
        from citebrief.organize.kept import themes_of

        return themes_of(self.directory, self.searcher, k, where, fresh)

    def map(self, clusters: Sequence[Cluster] | None = None, labels_only: bool = False) -> str:
        """A self-contained HTML page. It holds the documents' text, unless `labels_only` is set."""
        from citebrief.organize import map_html

        return map_html(self.searcher, self.cluster() if clusters is None else clusters, labels_only)

    def ask(self, question: str, words: int | None = None, extractive: bool = False, **options: Any) -> Brief:
        """A cited brief: as long as the answer needs, or of about `words`. The options are those of `ask_stream`."""
        return self.ask_stream(question, words, extractive, **options).result()

    def ask_stream(
        self,
        question: str,
        words: int | None = None,
        extractive: bool = False,
        *,
        earlier: Sequence[str] = (),
        where: Filter = EVERYTHING,
        progress: Progress = silent,
        **options: Any,
    ) -> BriefStream:
        """Each sentence as soon as it is final, then `.result()`.

        `earlier` holds the questions before this one, oldest first. The other options go to `BriefOptions`.
        """
        return _compose(
            question, self.searcher, where, progress, earlier, words=words, extractive=extractive, **options
        )

    def ask_each(
        self,
        questions: Iterable[str],
        *,
        where: Filter = EVERYTHING,
        scheduler: str | None = None,
        progress: Progress = silent,
        **options: Any,
    ) -> Iterator[Brief]:
        """A brief for each question, in order. With the address of a Dask `scheduler`, its workers write them."""
        from citebrief.brief import BriefOptions
        from citebrief.brief.batch import compose_each

        chosen = BriefOptions(**options)
        return compose_each(questions, self.searcher, self.directory, chosen, where, scheduler, progress)

    def table(self, questions: Iterable[str], where: Filter = EVERYTHING, **options: Any) -> Table:
        """A row for each document, with its own cited answer to each question."""
        return self.table_stream(questions, where, **options).result()

    def table_stream(
        self, questions: Iterable[str], where: Filter = EVERYTHING, *, progress: Progress = silent, **options: Any
    ) -> TableStream:
        """Each row as soon as it is done, then `.result()`. The other options go to `BriefOptions`."""
        from citebrief.across.table import TableStream
        from citebrief.brief import BriefOptions

        return TableStream(questions, self.searcher, self.directory, BriefOptions(**options), where, progress)

    def summarize(self, words: int | None = None, extractive: bool = False, **options: Any) -> Brief:
        """A cited brief of the documents, with no question."""
        return self.summarize_stream(words, extractive, **options).result()

    def summarize_stream(
        self,
        words: int | None = None,
        extractive: bool = False,
        *,
        where: Filter = EVERYTHING,
        progress: Progress = silent,
        **options: Any,
    ) -> BriefStream:
        return _compose(None, self.searcher, where, progress, words=words, extractive=extractive, **options)


def ask(question: str, sources: Sources, words: int | None = None, extractive: bool = False, **options: Any) -> Brief:
    """A cited brief from documents, files and folders. Nothing is kept on disk."""
    return ask_stream(question, sources, words, extractive, **options).result()


def ask_stream(
    question: str,
    sources: Sources,
    words: int | None = None,
    extractive: bool = False,
    *,
    earlier: Sequence[str] = (),
    where: Filter = EVERYTHING,
    progress: Progress = silent,
    **options: Any,
) -> BriefStream:
    """The streaming form of `ask`."""
    searcher = searcher_for(sources, progress)
    return _compose(question, searcher, where, progress, earlier, words=words, extractive=extractive, **options)


def _compose(
    question: str | None,
    searcher: Searcher,
    where: Filter,
    progress: Progress,
    earlier: Sequence[str] = (),
    **options: Any,
) -> BriefStream:
    from citebrief.brief import BriefOptions, compose

    return compose(question, searcher, BriefOptions(**options), where, progress, earlier)
