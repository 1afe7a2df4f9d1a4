"""Ranking documents: BM25 picks a pool, and costlier evidence orders it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from citebrief.documents import Document
from citebrief.errors import CitebriefError
from citebrief.progress import Progress, silent
from citebrief.search.bm25 import best, phrase_passages
from citebrief.search.feedback import document_terms, with_feedback
from citebrief.search.filter import EVERYTHING, Filter
from citebrief.search.query import Query
from citebrief.search.rerank import DEPTH, reranked
from citebrief.search.rescoring import POOL, Shortlist, refined
from citebrief.search.results import Hit
from citebrief.search.searcher import Searcher
from citebrief.search.snippets import make_hit
from citebrief.text.ragged import Array

QUOTED_SHARE = 0.3
_PASSAGE_SHARE = 0.8
_FLOOR = 1e-6  # the score of a document that meets the conditions and has no weighted term


@dataclass(frozen=True)
class Feedback:
    """Documents that steer a search. Those in `like` and `bad`, and their copies, are left out of the results."""

    like: Sequence[str | Document] = ()  # ids, or documents from elsewhere
    good: Sequence[str] = ()
    bad: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name in ("like", "good", "bad"):
            if isinstance(single := getattr(self, name), str | Document):
                object.__setattr__(self, name, (single,))


@dataclass(frozen=True)
class Request:
    text: str
    k: int = 10
    where: Filter = EVERYTHING
    operators: bool = False
    rerank: bool = False
    feedback: Feedback | None = None


def search(searcher: Searcher, request: Request, progress: Progress = silent) -> list[Hit]:
    if request.k < 0:
        raise CitebriefError(f"The number of results cannot be negative, and is {request.k}.")
    snapshot, scope = searcher.snapshot, searcher.scope(request.where)
    query, allowed = searcher.parse(request.text, request.operators, subjects=True), scope.documents
    if request.feedback:
        query, allowed = _steered(searcher, query, allowed, request.feedback)
    rows = [row for row in searcher.row_ids.find(request.text) if allowed[row]]
    if not len(snapshot) or not (len(query.terms) or query.required or rows):
        return []
    passages = scope.passages if request.where.language else None
    pool = _pool(searcher, *_first_stage(searcher, query, allowed, passages), max(request.k, POOL))
    if len(pool.documents) > 1 and len(query.terms):
        pool = pool.led_by(refined(searcher, query, pool[:POOL], blind_feedback=not request.feedback))
    if len(pool.documents) > 1 and request.rerank and query.text.strip():
        pool = pool.led_by(reranked(snapshot, query.text, pool[:DEPTH], progress))
    if rows:
        pool = _after_rows(searcher, np.array(rows), pool)
    marked, top = _marked(query), pool[: request.k]
    ranked = zip(top.documents.tolist(), top.passages.tolist(), top.scores.tolist(), strict=True)
    return [make_hit(snapshot, document, passage, score, marked) for document, passage, score in ranked]


def _steered(searcher: Searcher, query: Query, allowed: Array, feedback: Feedback) -> tuple[Query, Array]:
    snapshot, digests = searcher.snapshot, searcher.copies.digests

    def stream(example: str | Document) -> Array:
        if isinstance(example, str):
            return document_terms(snapshot, snapshot.number_of(example))
        return searcher.space.likeliest_terms([f"{example.title}\n{example.text}"])[0]

    good, bad = [stream(example) for example in (*feedback.like, *feedback.good)], list(map(stream, feedback.bad))
    hidden = [snapshot.number_of(example) for example in (*feedback.like, *feedback.bad) if isinstance(example, str)]
    return with_feedback(snapshot, query, good, bad), allowed & ~np.isin(digests, digests[hidden])


def _first_stage(searcher: Searcher, query: Query, allowed: Array, passages: Array | None) -> tuple[Array, Array]:
    """The scores of documents and of passages. A document that is no result scores zero or less."""
    snapshot, firsts = searcher.snapshot, searcher.snapshot.document_passages[:-1]
    scores = searcher.document_bm25.scores(query.terms, query.weights, query.senses)
    # On the documents' scale, so that the two can be compared.
    scale = query.weights.sum() / max(query.passage_weights.sum(), _FLOOR)
    passage_scores = searcher.passage_bm25.scores(query.terms, query.passage_weights * max(scale, _FLOOR), query.senses)
    if passages is not None:
        passage_scores *= passages
    # A book with one passage on the subject does not lose to a note that shares a word with the query.
    long, bounds = searcher.long_documents
    if len(long):
        lead = np.maximum.reduceat(np.append(passage_scores, 0), bounds)[::2] - scores[long]
        scores[long] += _PASSAGE_SHARE * np.maximum(lead, 0)
    if len(searcher.quoted):
        _lower_quotes(searcher, scores, passage_scores)
    if query.required:
        scores = np.maximum(scores, _FLOOR)
    for phrase in query.required:
        holders = phrase_passages(snapshot, phrase)
        scores *= np.logical_or.reduceat(holders, firsts)
        passage_scores[holders] += _FLOOR + np.abs(query.weights).sum()  # so that the snippet shows the phrase
    for phrase in query.forbidden:
        scores[np.logical_or.reduceat(phrase_passages(snapshot, phrase), firsts)] = 0
    if passages is not None:
        passage_scores *= passages
        scores *= np.logical_or.reduceat(passage_scores > 0, firsts)
    scores *= allowed
    searcher.copies.collapse(scores)
    return scores, passage_scores


def _lower_quotes(searcher: Searcher, scores: Array, passage_scores: Array) -> None:
    """A reply that matches only by what it quotes ranks below the original."""
    firsts = searcher.snapshot.document_passages[:-1]
    before = np.maximum.reduceat(passage_scores, firsts)
    passage_scores[searcher.quoted] *= QUOTED_SHARE
    scores *= np.divide(np.maximum.reduceat(passage_scores, firsts), before, np.ones_like(scores), where=before > 0)


def _pool(searcher: Searcher, scores: Array, passage_scores: Array, size: int) -> Shortlist:
    documents, bounds = best(scores, size, searcher.document_order), searcher.snapshot.document_passages
    spans = zip(bounds[documents].tolist(), bounds[documents + 1].tolist(), strict=True)
    passages = [first if last - first == 1 else first + passage_scores[first:last].argmax() for first, last in spans]
    return Shortlist(documents, np.array(passages, int), scores[documents])


def _after_rows(searcher: Searcher, rows: Array, pool: Shortlist) -> Shortlist:
    """The rows that the query names come first."""
    rows, rest = rows[searcher.document_order[rows].argsort()], pool[~np.isin(pool.documents, rows)]
    return Shortlist(
        np.concatenate([rows, rest.documents]),
        np.concatenate([searcher.snapshot.document_passages[rows], rest.passages]),
        np.concatenate([np.full(len(rows), 1 + pool.scores.max(initial=0)), rest.scores]),
    )


def _marked(query: Query) -> dict[int, float]:
    """The terms that a snippet marks. Stop words are among them only where there is nothing else."""
    if not len(query.terms):
        return {term: 1.0 for phrase in query.required for terms in phrase for term in terms.tolist()}
    pairs = zip(query.terms.tolist(), query.passage_weights.tolist(), strict=True)
    return {term: weight for term, weight in pairs if weight > 0}
