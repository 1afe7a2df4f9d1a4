"""The context vectors of words, texts and documents."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from citebrief.search.query import readings
from citebrief.search.results import RelatedWord
from citebrief.store.snapshot import Snapshot
from citebrief.text.ragged import Array, find_sorted, offsets_of
from citebrief.text.stems import is_native
from citebrief.text.words import find_words
from citebrief.vectors.geometry import unit_rows
from citebrief.vectors.rarity import idf


class Space:
    """A text's vector is the sum of its terms' vectors, weighted by IDF, at unit length."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.matrix = snapshot.vectors["matrix"]
        self.terms = find_sorted(snapshot.vocabulary.keys, snapshot.vectors["keys"])  # of each row
        self.rows = np.full(len(snapshot.vocabulary) + 1, -1, np.int32)  # of each term; the last is for term -1
        self.rows[self.terms] = np.arange(len(self.terms))
        self.rows[-1] = -1

    @cached_property
    def idf(self) -> Array:
        frequency = self._snapshot.vocabulary.passage_frequency
        return idf(frequency, self._snapshot.first_passages[-1]).astype(np.float32)

    def of_terms(self, terms: Array, weights: Array) -> Array:
        rows = self.rows[terms]
        known = rows >= 0
        return unit_rows(weights[known].astype(np.float32) @ self.matrix[rows[known]])

    def of_texts(self, texts: Sequence[str], language: str | None = None) -> Array:
        vectors = np.zeros((len(texts), self.matrix.shape[1]), np.float32)
        for row, terms in enumerate(self.likeliest_terms(texts, language)):
            known, counts = np.unique(terms, return_counts=True)
            vectors[row] = self.of_terms(known, counts * self.idf[known])
        return vectors

    def likeliest_terms(self, texts: Sequence[str], language: str | None = None) -> list[Array]:
        """The known terms of each text."""
        words = [[word.text for word in find_words(text)] for text in texts]
        terms = self._likeliest([word for found in words for word in found], language)
        spans = pairwise(offsets_of([len(found) for found in words]).tolist())
        return [terms[start:end][terms[start:end] >= 0] for start, end in spans]

    def _likeliest(self, words: list[str], language: str | None) -> Array:
        """Each word's reading in `language`, or else the reading that the collection uses most."""
        snapshot, distinct = self._snapshot, {word: number for number, word in enumerate(dict.fromkeys(words))}
        table = readings(snapshot, list(distinct))
        if not table.size:
            return np.full(len(words), -1)
        frequency = snapshot.vocabulary.passage_frequency[table]
        # A stop word has no postings, and is commoner than any other reading.
        uses = np.where(table < 0, 0, np.where(frequency > 0, frequency, self._passages_by_language))
        if language in snapshot.languages:
            uses[list(snapshot.languages).index(language)] *= snapshot.first_passages[-1] + 1
        terms: Array = table[uses.argmax(axis=0), np.arange(len(distinct))][[distinct[word] for word in words]]
        return terms

    @cached_property
    def _passages_by_language(self) -> Array:
        return np.array(list(self._snapshot.languages.values()))[:, None]

    def related(self, word: str, k: int, language: str | None) -> list[RelatedWord]:
        """The nearest whole words, with their cosines."""
        snapshot, target = self._snapshot, self.of_texts([word])[0]
        if not target.any():
            return []
        own = {found.text for found in find_words(word)}
        cosines = self.matrix @ target
        cosines[(self.terms < 0) | np.isin(self.terms, readings(snapshot, list(own)))] = -np.inf
        order = np.argsort(-cosines, kind="stable")[: np.count_nonzero(cosines > 0)]
        found: dict[str, float] = {}
        for start in range(0, len(order), 256):
            rows = order[start : start + 256]
            names, words = snapshot.vocabulary.terms(self.terms[rows]), snapshot.vocabulary.words(self.terms[rows])
            for name, spelling, cosine in zip(names, words, cosines[rows].tolist(), strict=True):
                is_wanted = language is None or (language == name[:2] and is_native(spelling, language))
                if is_wanted and spelling not in own and re.search(r"[^\W\d]", spelling):
                    found.setdefault(spelling, cosine)
            if len(found) >= k:
                break
        return [RelatedWord(*pair) for pair in found.items()][: max(k, 0)]

    def words_and_vectors(self) -> tuple[list[str], Array]:
        """The commonest first. A word that two languages share has its language in front in the rarer."""
        vocabulary, rows = self._snapshot.vocabulary, np.flatnonzero(self.terms >= 0)
        rows = rows[np.argsort(-vocabulary.passage_frequency[self.terms[rows]], kind="stable")]
        words: dict[str, None] = {}
        for name, word in zip(vocabulary.terms(self.terms[rows]), vocabulary.words(self.terms[rows]), strict=True):
            words[name[:3] + word if word in words else word] = None
        return list(words), self.matrix[rows]
