"""The places in a document where a query matches: each phrase, and each run of its other words."""

from collections.abc import Iterable, Sequence

import numpy as np

from citebrief.search.phrases import phrase_starts
from citebrief.search.query import Query, readings
from citebrief.search.results import Hit
from citebrief.search.searcher import Searcher
from citebrief.search.snippets import TokenSpan, hit_at, make_hit
from citebrief.store.snapshot import Snapshot
from citebrief.text.analysis import NO_OFFSET
from citebrief.text.ragged import Array
from citebrief.text.words import find_words


def best_hits(searcher: Searcher, query: Query, ranked: Iterable[tuple[int, int, float]]) -> list[Hit]:
    """A hit for each document, passage and score: at the longest phrase there, or else at the query's words."""
    snapshot, weights, hits = searcher.snapshot, _weights(query), []
    phrases = [phrase for phrase in query.required if phrase and (len(phrase[0]) > 1 or not weights)]
    beside = _weights(_unquoted(searcher, query)) if phrases else {}
    for document, passage, score in ranked:
        found: list[TokenSpan] = []
        for phrase in phrases:
            home = snapshot.locate(document)[0]
            segment, local = snapshot.segments[home], passage - snapshot.first_passages[home]
            starts = phrase_starts(snapshot, home, phrase, *segment["passage_tokens"][local : local + 2].tolist())
            starts = starts[segment["token_offsets"][starts] != NO_OFFSET]
            found += [(start, start + len(phrase[0])) for start in starts.tolist()]
        if found:
            found.sort(key=lambda run: run[1] - run[0], reverse=True)
            hits.append(hit_at(snapshot, document, found, score, beside))
        else:
            hits.append(make_hit(snapshot, document, passage, score, weights))
    return hits


def every_hit(searcher: Searcher, text: str, doc_id: str, operators: bool) -> list[Hit]:
    """Their scores are all 1."""
    snapshot, document = searcher.snapshot, searcher.snapshot.number_of(doc_id)
    found = _OccurrenceFinder(searcher, text, operators).occurrences(document)
    return [hit_at(snapshot, document, [run], 1.0, {}) for run in found]


def count_occurrences(searcher: Searcher, text: str, doc_ids: Sequence[str], operators: bool) -> list[int]:
    finder = _OccurrenceFinder(searcher, text, operators)
    return [len(finder.occurrences(document)) for document in searcher.snapshot.numbers_of(doc_ids).tolist()]


class _OccurrenceFinder:
    def __init__(self, searcher: Searcher, text: str, operators: bool) -> None:
        self._snapshot, self._query = searcher.snapshot, searcher.parse(text, operators)
        unquoted = _unquoted(searcher, self._query)
        self._terms = np.array(list(_weights(unquoted)), int)
        self._parts = _parts_of_wholes(self._snapshot, unquoted.text)

    def occurrences(self, document: int) -> list[TokenSpan]:
        """None in a document that fails the query's conditions. A title is no place in the text."""
        snapshot, query = self._snapshot, self._query
        home, local = snapshot.locate(document)
        segment = snapshot.segments[home]
        first, last = segment["passage_tokens"][segment["document_passages"][local : local + 2]].tolist()
        required = [phrase_starts(snapshot, home, phrase, first, last) for phrase in query.required]
        forbidden = (phrase_starts(snapshot, home, phrase, first, last) for phrase in query.forbidden)
        if not all(map(len, required)) or any(map(len, forbidden)):
            return []
        in_text = segment["token_offsets"][first:last] != NO_OFFSET
        terms = np.where(in_text, snapshot.vocabulary.numbers[home].take(segment["stream"][first:last]), -1)
        found = [(first + start, first + end) for start, end in self._runs_of_words(terms)]
        for phrase, starts in zip(query.required, required, strict=True):
            found += [(start, start + len(phrase[0])) for start in starts[in_text[starts - first]].tolist()]
        return _without_overlaps(sorted(found))

    def _runs_of_words(self, terms: Array) -> list[TokenSpan]:
        """Words side by side are one place, until one repeats. A lone "Dec" is none where "DEC-0054" stands."""
        positions = np.flatnonzero(np.isin(terms, self._terms))
        runs: list[tuple[int, list[int]]] = []
        for position, term in zip(positions.tolist(), terms[positions].tolist(), strict=True):
            if runs and position == runs[-1][0] + len(runs[-1][1]) and (term in self._parts or term not in runs[-1][1]):
                runs[-1][1].append(term)
            else:
                runs.append((position, [term]))
        whole = [run for run in runs if not self._parts.issuperset(run[1])]
        return [(start, start + len(run)) for start, run in whole or runs]


def _parts_of_wholes(snapshot: Snapshot, text: str) -> set[int]:
    words = list(find_words(text))
    covered = {position for word in words if word.whole for position in range(word.start, word.end)}
    parts = [word.text for word in words if word.start in covered and not word.whole]
    return set(readings(snapshot, parts).ravel().tolist())


def _without_overlaps(runs: list[TokenSpan]) -> list[TokenSpan]:
    kept: list[TokenSpan] = []
    for first, last in runs:
        if kept and first < kept[-1][1]:
            kept[-1] = kept[-1][0], max(last, kept[-1][1])
        else:
            kept.append((first, last))
    return kept


def _unquoted(searcher: Searcher, query: Query) -> Query:
    return query if query.unquoted is None else searcher.parse(query.unquoted)


def _weights(query: Query) -> dict[int, float]:
    pairs = zip(query.terms.tolist(), query.passage_weights.tolist(), strict=True)
    return {term: weight for term, weight in pairs if weight > 0}
