"""Labels given by standing queries, or by the terms of a controlled vocabulary.

The documents that match a query best stand in for examples, so that one about the same thing in other words, or in
another language, is found too.
"""

from collections.abc import Iterable, Mapping

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.special import expit

from citebrief.errors import CitebriefError
from citebrief.organize.bags import Bags, moved, scaled, unit
from citebrief.organize.collection import Collection
from citebrief.search.crosslingual.translation import QueryTranslator
from citebrief.text.ragged import Array, find_sorted, offsets_of
from citebrief.text.stems import is_stop_term, keys_of, name_terms
from citebrief.text.words import find_words

_SEEDS = 15
# With no examples there is nothing to calibrate on. One curve is a compromise between news and medical abstracts.
_MATCH, _WORDING, _SUBJECT, _BIAS = 5.5, 3.0, 5.0, -4.8
_ENOUGH, _MATCH_ALONE = 100, 8.0  # fewer documents teach little, and leave more to the words of the query


class Profiles:
    def __init__(self, collection: Collection, profiles: Mapping[str, str]) -> None:
        self._collection = collection
        self._words = [list(dict.fromkeys(word.text for word in find_words(text))) for text in profiles.values()]
        if not profiles:
            raise CitebriefError("There is no profile or term.")
        if empty := [label for label, words in zip(profiles, self._words, strict=True) if not words]:
            raise CitebriefError(f"{empty[0]!r} has no word to look for.")
        self._translations = _translations(collection, profiles.values())
        self._embedding = None
        if len(collection.snapshot):
            distinct = collection.distinct(np.arange(len(collection.snapshot)))[0]
            bags, self._embedding = collection.bags[distinct], collection.embedding(distinct)
            terms = collection.weighed(bags)
            seeds = _seeds(self._matches(bags))
            self._wording = (seeds @ terms).T.tocsr()
            self._subjects = (seeds @ self._embedding.own.positions).T

    def scores(self, bags: Bags) -> Array:
        """From a document's match to the query, and its likeness in wording and in subject to the best matches."""
        ignorance = max(0, 1 - len(self._collection.snapshot) / _ENOUGH)
        logits = _BIAS + (_MATCH + _MATCH_ALONE * ignorance) * self._matches(bags).toarray()
        if self._embedding:
            placed = self._embedding.place(bags)
            familiarity = self._embedding.familiarity(bags, placed)[:, None]
            logits += _WORDING * (self._collection.weighed(bags) @ self._wording).toarray()
            logits += _SUBJECT * placed.positions @ self._subjects * familiarity
        probabilities: Array = expit(logits)
        return probabilities

    def _matches(self, bags: Bags) -> csr_array:
        """From 0 to about 1: how much of each query a document holds, and how prominently."""
        counts = bags.counts.copy()
        lengths = np.diff(counts.indptr)
        counts.data /= counts.data + 0.25 * np.log(2 + lengths).repeat(lengths)
        matches = csr_array((len(bags), len(self._words)), dtype=np.float32)
        known = self._collection.bags.keys
        translations = moved(self._translations, find_sorted(bags.keys, known), len(bags.keys))
        for language in np.unique(bags.languages).tolist():
            own = scaled(counts.T.tocsr(), bags.languages == language).T
            queries = self._queries(language.decode(), bags.keys)
            matches += own @ queries.maximum(translations).T
        return matches.minimum(1)

    def _queries(self, language: str, keys: Array) -> csr_array:
        """A query is too short to tell its language, so it is read in that of the document."""
        named = [sorted({t for t in name_terms(words, language) if not is_stop_term(t)}) for words in self._words]
        wanted = keys_of(term for terms in named for term in terms)
        rarity = self._collection.rarity[find_sorted(self._collection.bags.keys, wanted)]
        offsets = offsets_of([len(terms) for terms in named])
        queries = unit(csr_array((rarity, np.arange(len(wanted)), offsets), shape=(len(named), len(wanted))))
        return moved(queries, find_sorted(keys, wanted), len(keys))


def _translations(collection: Collection, queries: Iterable[str]) -> csr_array:
    """A row for each query, with the terms that stand for its words in the collection's languages."""
    translator, rows = QueryTranslator(collection.snapshot), []
    for query in queries:
        row = csr_array((1, len(collection.bags.keys)), dtype=np.float32)
        if translator.needed:
            found = translator.translate(list(find_words(query)))
            _, terms, strengths = found.matches
            weights = strengths**2 / max(len(found.words), 1) ** 0.5
            row = csr_array((weights, (np.zeros_like(terms), terms)), shape=row.shape)
        rows.append(row)
    return vstack(rows, format="csr")


def _seeds(matches: csr_array) -> csr_array:
    """A row for each profile, that averages its best matches. Few or weak ones count for less."""
    seeds = matches.T.tocsr()
    for row in np.split(seeds.data, seeds.indptr[1:-1]):
        row[np.argsort(-row, kind="stable")[_SEEDS:]] = 0
        row **= 2
        row /= row.sum() + 0.5
    seeds.eliminate_zeros()
    return seeds
