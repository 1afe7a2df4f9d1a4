"""The second stage: ordering the documents that BM25 found, by what their words say of the query and of each other."""

from dataclasses import dataclass

import numpy as np

from citebrief.search.bm25 import length_norms
from citebrief.search.query import Query
from citebrief.search.searcher import Searcher
from citebrief.store.snapshot import Snapshot
from citebrief.text.ragged import Array, runs
from citebrief.vectors.geometry import unit_rows

_ROW_BITS = 6
_EXCERPT = 2  # passages
SHORTLIST = 50  # documents; their rows fit in _ROW_BITS
_PROXIMITY, _PROXIMITY_CAP = 0.1, 20
_VECTORS, _VECTOR_TERMS = 0.25, 160
_FEEDBACK, _FEEDBACK_DOCUMENTS, _FEEDBACK_TERMS, _FEEDBACK_SHARPNESS = 0.45, 5, 40, 6
_SMOOTHING, _NEIGHBOURS = 0.33, 5
_LEAST_SCORE = 1e-9
_ONE_THREAD = 1 << 18  # multiplications, up to which OpenBLAS does not share out a product


@dataclass(frozen=True)
class Shortlist:
    """Documents, each with its score and its best passage."""

    documents: Array
    passages: Array
    scores: Array

    def __getitem__(self, rows: Array | slice) -> Shortlist:
        return Shortlist(self.documents[rows], self.passages[rows], self.scores[rows])

    def excerpts(self, snapshot: Snapshot) -> tuple[Array, Array]:
        """The passages that stand for each document, from and up to: its best, and the next or else the last."""
        first, last = snapshot.document_passages[self.documents], snapshot.document_passages[self.documents + 1]
        starts = np.maximum(first, np.minimum(self.passages, last - _EXCERPT))
        return starts, np.minimum(starts + _EXCERPT, last)

    def followed_by(self, others: Shortlist) -> Shortlist:
        rest = others[~np.isin(others.documents, self.documents)]
        pairs = (self.documents, rest.documents), (self.passages, rest.passages), (self.scores, rest.scores)
        return Shortlist(*map(np.concatenate, pairs))

    def led_by(self, scores: Array) -> Shortlist:
        """The first documents reordered by new, positive scores. The others follow, scaled to stay below."""
        size = len(scores)
        tail = self.scores[size:] * (0.99 * scores.min() / self.scores[:size].min())
        order = np.concatenate([(-scores).argsort(kind="stable"), np.arange(size, len(self.scores))])
        return Shortlist(self.documents, self.passages, np.concatenate([scores, tail]))[order]


def refined(searcher: Searcher, query: Query, shortlist: Shortlist, blind_feedback: bool) -> Array:
    """New scores, of about 1 for the best: BM25 and proximity, context vectors, blind feedback, then smoothing."""
    space, size = searcher.space, len(shortlist.documents)
    rows, tokens = _tokens(searcher, shortlist)
    scores = shortlist.scores + _PROXIMITY * np.minimum(_proximity(query, rows, tokens, size), _PROXIMITY_CAP)
    terms, frequencies = _shared_terms(rows, tokens, size)
    weighted = frequencies * space.idf[terms]
    heaviest = _heaviest(weighted.sum(axis=0) * (space.rows[terms] >= 0), _VECTOR_TERMS)
    vectors = unit_rows(_product(weighted[:, heaviest], space.matrix.take(space.rows[terms[heaviest]], axis=0)))
    cosines = np.maximum(vectors @ space.of_terms(query.terms, query.weights), 0)
    languages = searcher.snapshot.passage_languages[shortlist.passages]
    crosses = query.language and (languages != query.language.encode()).any()
    if crosses:  # a query is nearer to any text in its own language
        kin = languages[:, None] == languages
        cosines += cosines.mean() - kin @ cosines / kin.sum(axis=1)
    scores = scores / scores.max() + _VECTORS * cosines
    scores = np.maximum(scores / scores.max(), _LEAST_SCORE)
    if crosses:  # both steps that follow reward likeness to the other results, and so the commonest language
        return np.asarray(scores)
    if blind_feedback and len(terms):
        scores += _FEEDBACK * (_likeness_to_best(scores, frequencies, weighted) - scores)
    return _smoothed(scores, _product(vectors, vectors.T))


def _product(left: Array, right: Array) -> Array:
    """In parts. On a busy computer, waiting for a second thread takes many times as long as a search."""
    step = max(_ONE_THREAD // max(len(left) * right.shape[1], 1), 1)
    product: Array = left[:, :step] @ right[:step]
    for first in range(step, len(right), step):
        product += left[:, first : first + step] @ right[first : first + step]
    return product


def _tokens(searcher: Searcher, shortlist: Shortlist) -> tuple[Array, Array]:
    """The row and the term of each token but the stop words, from the best passage and one beside it."""
    snapshot = searcher.snapshot
    tokens, lengths = snapshot.passage_terms(*shortlist.excerpts(snapshot))
    content = snapshot.vocabulary.searchable.take(tokens).nonzero()[0]
    return np.arange(len(lengths), dtype=np.int32).repeat(lengths).take(content), tokens.take(content)


def _proximity(query: Query, rows: Array, tokens: Array, size: int) -> Array:
    """The weight of query terms that stand side by side, or one word apart."""
    table = np.zeros(query.terms.max() + 2, np.float32)
    table[query.terms] = query.weights
    asked = table.take(tokens, mode="clip")
    found = (asked > 0).nonzero()[0]
    asked, rows, tokens, gaps = asked[found], rows[found], tokens[found], found[1:] - found[:-1]
    close = (gaps <= 2) & (rows[1:] == rows[:-1]) & (tokens[1:] != tokens[:-1])
    return np.bincount(rows[1:], np.minimum(asked[1:], asked[:-1]) * close / gaps, size)


def _shared_terms(rows: Array, tokens: Array, size: int) -> tuple[Array, Array]:
    """The terms of more than one document, and their saturated frequencies: a row a document, and a column a term."""
    cells: Array = tokens.astype(np.uint32 if tokens.max(initial=0) < 1 << 26 else np.uint64)
    cells <<= _ROW_BITS
    cells |= rows.view(np.uint32)
    cells.sort()
    cells, counts = runs(cells)
    terms, holders = runs(cells >> _ROW_BITS)
    shared = holders > 1
    kept = shared.repeat(holders).nonzero()[0]
    owners, counts = (cells.take(kept) & ((1 << _ROW_BITS) - 1)).astype(np.intp), counts.take(kept).astype(np.float32)
    terms, holders = terms[shared].astype(np.intp), holders[shared]
    saturated = counts / (counts + length_norms(np.bincount(rows, minlength=size)).take(owners))
    frequencies = np.zeros(len(terms) * size, np.float32)
    frequencies[np.arange(0, len(frequencies), size).repeat(holders) + owners] = saturated
    return terms, frequencies.reshape(-1, size).T


def _heaviest(weights: Array, most: int) -> Array:
    least = np.partition(weights, -most - 1)[-most - 1] if len(weights) > most else 0
    found: Array = (weights > least).nonzero()[0]
    return found


def _likeness_to_best(scores: Array, frequencies: Array, weighted: Array) -> Array:
    """BM25 for the terms that mark the best documents, as a share of the highest such score."""
    leaders = (-scores).argsort(kind="stable")[:_FEEDBACK_DOCUMENTS]
    weights = np.exp(_FEEDBACK_SHARPNESS * (scores[leaders] - 1), dtype=np.float32) @ weighted[leaders]
    marks = _heaviest(weights, _FEEDBACK_TERMS)
    likeness = frequencies[:, marks] @ weights[marks]
    return likeness / likeness.max() if len(marks) else scores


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
