"""The second stage: ordering the documents that BM25 found, by what their words say of the query and of each other."""

from dataclasses import dataclass

import numpy as np

from citebrief.search.bm25 import length_norms
from citebrief.search.query import Query
from citebrief.search.searcher import Searcher
from citebrief.search.space import unit_rows
from citebrief.store.snapshot import Snapshot
from citebrief.text.ragged import Array

_PROXIMITY, _PROXIMITY_CAP = 0.1, 20
_VECTORS = 0.25
_FEEDBACK, _FEEDBACK_DOCUMENTS, _FEEDBACK_TERMS, _FEEDBACK_SHARPNESS = 0.45, 5, 40, 6
_SMOOTHING, _NEIGHBOURS = 0.33, 5


@dataclass(frozen=True)
class Pool:
    """Documents, each with its score and its best passage."""

    documents: Array
    passages: Array
    scores: Array

    def __getitem__(self, rows: Array | slice) -> "Pool":
        return Pool(self.documents[rows], self.passages[rows], self.scores[rows])

    def led_by(self, scores: Array) -> "Pool":
        """The first documents reordered by new, positive scores. The others follow, scaled to stay below."""
        size = len(scores)
        tail = self.scores[size:] * (0.99 * scores.min() / self.scores[:size].min())
        order = np.concatenate([(-scores).argsort(kind="stable"), np.arange(size, len(self.scores))])
        return Pool(self.documents, self.passages, np.concatenate([scores, tail]))[order]


def refined(searcher: Searcher, query: Query, pool: Pool, blind_feedback: bool) -> Array:
    """New scores, of about 1 for the best: BM25 and proximity, context vectors, blind feedback, then smoothing."""
    words = _Words(searcher, pool, query)
    scores = pool.scores + _PROXIMITY * np.minimum(words.proximity(), _PROXIMITY_CAP)
    vectors = words.vectors()
    cosines = vectors @ searcher.space.of_terms(query.terms, query.weights)
    scores = scores / scores.max() + _VECTORS * np.maximum(cosines, 0)
    scores /= scores.max()
    if blind_feedback:
        scores += _FEEDBACK * (words.likeness_to_best(scores) - scores)
    return _smoothed(scores, vectors @ vectors.T)


def _smoothed(scores: Array, similarity: Array) -> Array:
    """Documents that are alike tend to be relevant together (the cluster hypothesis)."""
    np.fill_diagonal(similarity, 0)
    if len(scores) > _NEIGHBOURS:
        similarity *= similarity >= np.sort(similarity, axis=1)[:, -_NEIGHBOURS, None]
    np.maximum(similarity, 0, out=similarity)
    totals = similarity.sum(axis=1)
    # Few or distant neighbours pull less.
    pull = _SMOOTHING * (similarity @ scores - totals * scores) / np.maximum(totals, _NEIGHBOURS / 3)
    smoothed: Array = scores + pull
    return smoothed


def _focus(snapshot: Snapshot, pool: Pool) -> tuple[Array, Array]:
    """The passages that stand for each document, from and up to: its best, and two beside it."""
    first, last = snapshot.document_passages[pool.documents], snapshot.document_passages[pool.documents + 1]
    starts = np.maximum(first, np.minimum(pool.passages - 1, last - 3))
    return starts, np.minimum(starts + 3, last)


class _Words:
    """Each token of the pool but the stop words: its row (the document), and its column (the term)."""

    def __init__(self, searcher: Searcher, pool: Pool, query: Query) -> None:
        self._space, self._size = searcher.space, len(pool.documents)
        snapshot = searcher.snapshot
        tokens, lengths = snapshot.passage_terms(*_focus(snapshot, pool))
        content = (snapshot.vocabulary.document_frequency.take(tokens) > 0).nonzero()[0]
        self.rows, tokens = np.arange(self._size).repeat(lengths)[content], tokens[content]
        # Columns without a sort: every token writes its position under its term, and the last one stays.
        table, positions = np.empty(len(snapshot.vocabulary), np.intp), np.arange(len(tokens))
        table[tokens] = positions
        self.terms = np.sort(tokens[table[tokens] == positions])
        table[query.terms] = len(self.terms)
        table[self.terms] = np.arange(len(self.terms))
        self.columns = table[tokens]
        self.asked = np.bincount(table[query.terms], query.weights, len(self.terms) + 1)[self.columns]
        cells = self.rows * len(self.terms) + self.columns
        self.counts = np.bincount(cells)[cells]
        self.norms = length_norms(np.bincount(self.rows, minlength=self._size))
        self.idf = self._space.idf[self.terms]

    def proximity(self) -> Array:
        """The weight of query terms that stand side by side, or one word apart."""
        found = (self.asked > 0).nonzero()[0]
        left, right = found[:-1], found[1:]
        gaps = right - left
        close = (gaps <= 2) & (self.rows[left] == self.rows[right]) & (self.columns[left] != self.columns[right])
        return np.bincount(self.rows[left], np.minimum(self.asked[left], self.asked[right]) * close / gaps, self._size)

    def vectors(self) -> Array:
        """Terms that the pool has once are left out: they are half of the work, and make no two documents alike."""
        vector_rows = self._space.rows[self.terms]
        shared = (np.bincount(self.columns) > 1) & (vector_rows >= 0)
        kept = shared[self.columns].nonzero()[0]
        columns = self.columns[kept]
        weights = np.zeros((self._size, np.count_nonzero(shared)), np.float32)
        strengths = (1 + np.log(self.counts[kept], dtype=np.float32)) * self.idf[columns]
        weights[self.rows[kept], (shared.cumsum() - 1)[columns]] = strengths
        return unit_rows(weights @ self._space.matrix.take(vector_rows[shared], axis=0))

    def likeness_to_best(self, scores: Array) -> Array:
        """BM25 for the terms that mark the best documents, as a share of the highest such score."""
        trust = np.exp(_FEEDBACK_SHARPNESS * (scores - 1))
        trust[scores < np.sort(scores)[-min(_FEEDBACK_DOCUMENTS, self._size)]] = 0
        gains = 1 / (self.counts + self.norms[self.rows])  # a term's tokens add up to its saturated frequency
        weights = np.bincount(self.columns, trust[self.rows] * gains) * self.idf
        weights *= np.bincount(self.columns, 1 / self.counts) > 1.5  # a term of one document would only vote for it
        if len(weights) > _FEEDBACK_TERMS:
            weights *= weights >= np.partition(weights, -_FEEDBACK_TERMS)[-_FEEDBACK_TERMS]
        likeness = np.bincount(self.rows, gains * weights[self.columns], self._size)
        return likeness / likeness.max() if likeness.any() else scores
