"""Frequencies and weights that compare between the languages of a collection, whatever the size of each."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from citebrief.search.bm25 import K1, Level
from citebrief.search.query import Query
from citebrief.store.snapshot import Snapshot
from citebrief.text.ragged import Array

_FEW_PASSAGES = 30  # a language with fewer says little about which of its words are rare
_TOPICAL = 1 / 3  # a term that one text in a thousand holds is expected in one relevant text in ten
_MOST_EVENING = 3


class LanguageBalance:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._codes = snapshot, list(snapshot.languages)

    def evened(self, query: Query) -> Query:
        """Scaled so that a relevant text can expect the same score in every language."""
        if query.senses is None or not len(query.terms):
            return query
        return replace(
            query,
            weights=self._evened(query, query.senses, query.weights, "document"),
            passage_weights=self._evened(query, query.senses, query.passage_weights, "passage"),
        )

    def _evened(self, query: Query, senses: Array, weights: Array, level: Level) -> Array:
        """What each word is expected to add to a score, in each language, decides how that language is scaled."""
        vocabulary, languages = self._snapshot.vocabulary, self.language_rows[query.terms]
        held = np.minimum(self.frequency(query.terms, level) / self.size(level), 1)
        repeats = vocabulary.occurrences[query.terms] / self._holders(level)[query.terms].clip(1)
        expected = np.zeros((len(self._codes), senses.max() + 1))
        np.maximum.at(expected, (languages, senses), weights * held**_TOPICAL * repeats / (repeats + K1))
        totals = expected.sum(axis=1).clip(1e-9)
        own = totals[self._codes.index(query.language)] if query.language in self._codes else 0
        ratios = (totals.max() if own <= 1e-9 else own) / totals
        # One word that is reached says nothing of those that are not, and many say much.
        words_reached = (totals**2 / (expected**2).sum(axis=1).clip(1e-18)).clip(1)
        factors = ratios.clip(1 / _MOST_EVENING, _MOST_EVENING) ** (1 - 1 / words_reached)
        return np.asarray(weights * factors[languages])

    def size(self, level: Level) -> int:
        return len(self._snapshot) if level == "document" else self._snapshot.first_passages[-1]

    def _holders(self, level: Level) -> Array:
        vocabulary = self._snapshot.vocabulary
        return vocabulary.document_frequency if level == "document" else vocabulary.passage_frequency

    def frequency(self, terms: Array, level: Level) -> Array:
        """How many texts would hold each term if the whole collection were in its language."""
        sizes = np.array(list(self._snapshot.languages.values()))
        scales = np.maximum(sizes.sum() / (sizes + _FEW_PASSAGES), 1)
        frequency: Array = self._holders(level)[terms] * scales[self.language_rows[terms]] * (terms >= 0)
        return frequency

    @cached_property
    def language_rows(self) -> Array:
        """The place of each term's language among the collection's."""
        rows = np.zeros(len(self._snapshot.vocabulary), int)
        for row, code in enumerate(self._codes):
            rows[self._snapshot.vocabulary.languages == code.encode()] = row
        return rows
