"""Index terms: a document's own telling words and phrases, or those of a controlled vocabulary that fit it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from citebrief.organize.bags import scaled
from citebrief.organize.collection import collection_of
from citebrief.organize.profiles import Profiles
from citebrief.search import Searcher
from citebrief.text.key_phrases import LONGEST, Phrases
from citebrief.text.ragged import Array, find_sorted, row_numbers, runs

_OPENING = 20_000  # characters in which phrases are looked for
_LIKELY = 0.3  # the least probability of a controlled term
_BATCH = 500
Vocabulary = Iterable[str] | Mapping[str, str]  # terms, or terms with other words for each


class Tagger:
    def __init__(self, searcher: Searcher) -> None:
        self._collection = collection = collection_of(searcher)
        self._profiles = lru_cache(maxsize=2)(lambda queries: Profiles(collection, dict(queries)))

    def tags(self, doc_ids: Sequence[str], k: int, vocabulary: Vocabulary | None = None) -> Iterator[list[str]]:
        """At most k for each document, the best first."""
        numbers = self._collection.snapshot.numbers_of(doc_ids)
        batches = [numbers[start : start + _BATCH] for start in range(0, len(numbers), _BATCH)]
        if vocabulary is None:
            return (tags for batch in batches for tags in self._own_words(batch, k))
        return self._controlled(batches, k, vocabulary)

    def _controlled(self, batches: Sequence[Array], k: int, vocabulary: Vocabulary) -> Iterator[list[str]]:
        others = vocabulary if isinstance(vocabulary, Mapping) else {}
        terms = list(dict.fromkeys([vocabulary] if isinstance(vocabulary, str) else vocabulary))
        profiles = self._profiles(tuple((term, f"{term} {others.get(term, '')}") for term in terms))
        for batch in batches:
            for scores in profiles.scores(self._collection.bags[batch]):
                best = np.argsort(-scores, kind="stable")[: max(k, 0)]
                yield [terms[column] for column in best[scores[best] >= _LIKELY]]

    def _own_words(self, numbers: Array, k: int) -> list[list[str]]:
        languages, found = self._collection.bags.languages[numbers], {}
        for language in np.unique(languages).tolist():
            members = numbers[languages == language]
            documents = map(self._collection.snapshot.document, members.tolist())
            texts = [self._collection.boilerplate.own_text(document, _OPENING) for document in documents]
            phrases = Phrases(texts, language.decode())
            for number, rows in zip(members.tolist(), self._choose(members, phrases, k), strict=True):
                found[number] = [phrases.spelling(row) for row in rows]
        return [found[number] for number in numbers.tolist()]

    def _choose(self, numbers: Array, phrases: Phrases, k: int) -> Iterator[list[int]]:
        """Each document's best words, each as the longest phrase that it is mostly used in. No two share a word."""
        known, edges = self._collection.snapshot.vocabulary.find(phrases.names), np.arange(len(numbers) + 1)
        words = np.flatnonzero(phrases.sizes == 1)
        texts = phrases.texts[words]
        words = np.lexsort(
            (phrases.firsts[words], -self._scores(numbers, texts, known[phrases.terms[words, 0]]), texts)
        )
        longer = self._set_phrases(phrases, known)
        spans = zip(
            *(pairwise(phrases.texts[rows].searchsorted(edges).tolist()) for rows in (words, longer)), strict=True
        )
        for (first, last), (start, end) in spans:
            best, sets = words[first : min(last, first + LONGEST * max(k, 0))], longer[start:end]
            options = list(zip(sets.tolist(), phrases.terms[sets].tolist(), phrases.uses[sets].tolist(), strict=True))
            chosen: list[int] = []
            taken: set[int] = set()
            for row, word in zip(best.tolist(), phrases.terms[best, 0].tolist(), strict=True):
                if word not in taken and len(chosen) < k:
                    usual = (
                        o for o in options if word in o[1] and 2 * o[2] >= phrases.uses[row] and taken.isdisjoint(o[1])
                    )
                    row, terms, _ = next(usual, (row, [word], 0))
                    taken.update(term for term in terms if term >= 0)
                    chosen.append(row)
            yield chosen

    def _scores(self, numbers: Array, texts: Array, terms: Array) -> Array:
        """TF-IDF, raised for words whose context vectors point the way of the whole document."""
        collection, space = self._collection, self._collection.space
        weights = scaled(collection.bags.counts[numbers], collection.rarity)
        width, fit = weights.shape[1], np.zeros(len(terms))
        cells = row_numbers(weights.indptr).astype(np.int64) * width + weights.indices
        own = np.pad(weights.data, (0, 1))[find_sorted(cells, texts * width + terms)] * (terms >= 0)
        rows, bounds = space.rows[terms], texts.searchsorted(np.arange(len(numbers) + 1))
        for (first, last), (start, end) in zip(
            pairwise(bounds.tolist()), pairwise(weights.indptr.tolist()), strict=True
        ):
            if first < last:
                direction = space.of_terms(weights.indices[start:end], weights.data[start:end])
                fit[first:last] = space.matrix.take(rows[first:last], axis=0) @ direction
        frequency = collection.snapshot.vocabulary.document_frequency[terms]
        return np.asarray(own * np.exp(fit * (rows >= 0)) * frequency / (frequency + 1))

    def _set_phrases(self, phrases: Phrases, known: Array) -> Array:
        """Those that a document repeats or the collection often pairs: by document, the longest and commonest first."""
        rows = np.flatnonzero(phrases.sizes > 1)
        codes = known[phrases.terms[rows, 0]] * len(self._collection.bags.keys) + known[phrases.terms[rows, 1]]
        rows = rows[(phrases.uses[rows] > 1) | ((phrases.sizes[rows] == 2) & (find_sorted(self._pairs, codes) >= 0))]
        order = np.lexsort((phrases.firsts[rows], -phrases.uses[rows], -phrases.sizes[rows], phrases.texts[rows]))
        return np.asarray(rows[order])

    @cached_property
    def _pairs(self) -> Array:
        snapshot = self._collection.snapshot
        size, pairs = len(snapshot.vocabulary), []
        for segment, numbers in zip(snapshot.segments, snapshot.vocabulary.numbers, strict=True):
            stream, content = numbers[segment["stream"]], ~segment["stop"][segment["stream"]]
            codes, counts = runs(np.sort((stream[:-1] * size + stream[1:])[content[:-1] & content[1:]]))
            uses = np.bincount(stream, minlength=size)
            pairs.append(codes[(counts >= 3) & (counts * 8 >= np.sqrt(uses[codes // size] * uses[codes % size]))])
        return np.sort(np.concatenate(pairs))
