"""The documents that a question names, by file, title or party."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from citebrief.brief.evidence.names import Name, names_in, terms_of_word
from citebrief.brief.question import Question
from citebrief.search import Filter, Searcher
from citebrief.store.snapshot import Snapshot
from citebrief.text import terms
from citebrief.text.context import file_name
from citebrief.text.ragged import Array
from citebrief.text.words import find_words

FEW_FILES, FEW_SHARE = 8, 0.2  # a name that more files mention is the whole folder's subject
MOST_EXAMINED = 300  # documents
IS_THE_FILE = 3
OPENING = 300  # characters, in which a contract names its parties


@dataclass(frozen=True)
class Reach:
    """Masks of where the answer may come from."""

    documents: Array
    passages: Array
    names: tuple[Name, ...] = ()  # that narrowed it

    def within(self, snapshot: Snapshot, numbers: Sequence[int] | Array) -> Reach:
        documents = np.zeros_like(self.documents)
        documents[numbers] = self.documents[numbers]
        return replace(self, documents=documents, passages=self.passages & _of_passages(snapshot, documents))


def reach_of(searcher: Searcher, where: Filter) -> Reach:
    scope = searcher.scope(where)
    return Reach(scope.documents, scope.quotable)


def reach_of_document(searcher: Searcher, where: Filter, number: int) -> Reach:
    """Its own passages, even if it is a copy of another."""
    scope = searcher.scope(where)
    return Reach(scope.documents, scope.passages).within(searcher.snapshot, [number])


def narrowed(question: Question, searcher: Searcher, reach: Reach) -> Reach:
    """The documents that bear the question's names, and other passages that mention them.

    Where no document bears one in its name, title or opening, those that mention the rarest.
    """
    snapshot, found = searcher.snapshot, []
    if reach.documents.sum() < 2:
        return reach
    for name in names_in(question, searcher):
        holders = _holders(name, searcher, reach)
        if len(holders) and (name.is_file or _is_rare(snapshot, holders, reach)):
            found.append((name, holders, *_bearers(name, snapshot, holders)))
    if not found:
        return reach
    closest = max(closeness for *_, closeness, _ in found)
    titled = _titled(question, searcher, reach, [name for name, *_ in found]) if closest < IS_THE_FILE else []
    if not closest:
        name, holders, _, _ = min(found, key=lambda entry: len(entry[1]))
        return replace(reach.within(snapshot, [*holders, *titled]), names=() if titled else (name,))
    chosen = {name: bearers for name, _, closeness, bearers in found if closeness == closest}
    passages = reach.within(snapshot, [*np.concatenate(list(chosen.values())), *titled]).passages
    for name in (name for name in chosen if not name.is_file):
        mentions = [searcher.passage_bm25.holders(terms_of_word(word, searcher)) for word in name.words]
        shared = reduce(np.intersect1d, mentions)
        passages[shared] = reach.passages[shared]
    documents = np.logical_or.reduceat(passages, snapshot.document_passages[:-1])
    return Reach(documents, passages, () if titled else tuple(chosen))


def _titled(question: Question, searcher: Searcher, reach: Reach, names: Sequence[Name]) -> list[int]:
    """The documents that the question's other words name: a rare one is much of a title, and of no other's."""
    snapshot, named = searcher.snapshot, {word for name in names for word in name.words}
    found = []
    for word in find_words(question.subject):
        holders = searcher.document_bm25.holders(terms_of_word(word.text, searcher))
        if word.text not in named and 0 < len(holders := holders[reach.documents[holders]]) <= MOST_EXAMINED:
            labels = terms([snapshot.title(n) or file_name(snapshot.doc_id(n)) for n in holders.tolist()])
            own = set(terms([word.text])[0])
            bearers = {n: set(label) for n, label in zip(holders.tolist(), labels, strict=True) if own & set(label)}
            if len(bearers) == 1:
                found += [n for n, label in bearers.items() if 2 * len(label & set(question.terms)) >= len(label)]
    return found


def documents_called(noun: str, searcher: Searcher, reach: Reach) -> list[int]:
    """The documents that "each contract" means: by their path or title, or else by their opening."""
    snapshot, wanted = searcher.snapshot, set(terms([noun])[0])
    numbers: list[int] = np.flatnonzero(reach.documents)[: 20 * MOST_EXAMINED].tolist()
    if wanted & {"file", "document"}:
        return numbers
    paths = terms([f"{snapshot.doc_id(n).replace('_', ' ')} {snapshot.title(n)}" for n in numbers])
    called = [number for number, words in zip(numbers, paths, strict=True) if wanted.intersection(words)]
    if len(called) > 1:
        return called
    openings = terms([opening(snapshot, number) for number in numbers[:MOST_EXAMINED]])
    return [number for number, words in zip(numbers, openings, strict=False) if wanted.intersection(words)]


def opening(snapshot: Snapshot, document: int) -> str:
    first, last = snapshot.document_passages[document : document + 2].tolist()
    return "".join(map(snapshot.passage_text, range(first, min(last, first + 2))))[:OPENING]


def _holders(name: Name, searcher: Searcher, reach: Reach) -> Array:
    """The documents that have all the words of a name, or else its rarest."""
    each = [searcher.document_bm25.holders(terms_of_word(word, searcher)) for word in name.words]
    each = [own for holders in each if len(own := holders[reach.documents[holders]])]
    if not each:
        return np.zeros(0, int)
    every = reduce(np.intersect1d, each)
    return every if len(every) else min(each, key=len)


def _is_rare(snapshot: Snapshot, holders: Array, reach: Reach) -> bool:
    """Counted in files, so that a table with a row for each invoice counts once."""
    sources = np.concatenate([np.diff(segment["source_documents"]) for segment in snapshot.segments]).cumsum()
    files, allowed = (len(np.unique(sources.searchsorted(n, "right"))) for n in (holders, reach.documents.nonzero()[0]))
    return files <= max(FEW_FILES, FEW_SHARE * allowed) and len(holders) < reach.documents.sum()


def _bearers(name: Name, snapshot: Snapshot, holders: Array) -> tuple[int, Array]:
    """How closely any document bears the name (it is that file; 2, by title; 1, in its opening), and all that do."""
    numbers, wanted = holders[:MOST_EXAMINED].tolist(), set(terms([" ".join(name.words)])[0])
    ids = list(map(snapshot.doc_id, numbers))
    if name.is_file:
        files = [
            n
            for n, doc_id in zip(numbers, ids, strict=True)
            if name.text.casefold() in doc_id.casefold().replace("#", "/").split("/")
        ]
        if files:
            return IS_THE_FILE, np.array(files)
    labels = terms([f"{file_name(doc_id)} {snapshot.title(n)}" for n, doc_id in zip(numbers, ids, strict=True)])
    titled = np.array([wanted <= set(words) for words in labels])
    opened = np.array([wanted <= set(words) for words in terms([opening(snapshot, n) for n in numbers])])
    return 2 if titled.any() else int(opened.any()), np.append(
        holders[:MOST_EXAMINED][titled | opened], holders[MOST_EXAMINED:]
    )


def _of_passages(snapshot: Snapshot, documents: Array) -> Array:
    return documents.repeat(np.diff(snapshot.document_passages))
