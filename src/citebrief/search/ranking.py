"""Ranking documents: BM25 picks a shortlist, and costlier evidence orders it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from citebrief.documents import Document
from citebrief.errors import CitebriefError
from citebrief.progress import Progress, silent
from citebrief.search.adjacency import find_adjacency
from citebrief.search.bm25 import best
from citebrief.search.feedback import document_terms, with_feedback
from citebrief.search.filter import EVERYTHING, Filter
from citebrief.search.occurrences import best_hits
from citebrief.search.phrases import phrase_passages
from citebrief.search.query import Query
from citebrief.search.reranking import DEPTH, reranked
from citebrief.search.rescoring import SHORTLIST, Shortlist, refined
from citebrief.search.results import Hit
from citebrief.search.searcher import Searcher
from citebrief.store.snapshot import Snapshot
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
    if not (found := _retrieve(searcher, request)):
        return []
    snapshot, (query, scores, passage_scores, named) = searcher.snapshot, found
    adjacency = None if request.feedback else find_adjacency(searcher, query, scores, passage_scores)
    if adjacency:
        scores = adjacency.favoured(scores)
        passage_scores[adjacency.passages] += query.weights.sum()  # so that the snippet shows the words
    documents = best(scores, max(request.k, SHORTLIST), searcher.document_order)
    top = _shortlist(snapshot, documents, scores[documents], passage_scores)
    if len(documents) > 1 and len(query.terms):
        rescored = refined(searcher, query, top[:SHORTLIST], blind_feedback=not request.feedback)
        top = top.led_by(adjacency.favoured(rescored, documents[:SHORTLIST]) if adjacency else rescored)
    if len(documents) > 1 and request.rerank and query.text.strip():
        top = top.led_by(reranked(snapshot, query.text, top[:DEPTH], progress))
    if len(named):
        named = named[np.lexsort((searcher.document_order[named], -scores[named]))]
        lead = _shortlist(snapshot, named, np.full(len(named), 1 + top.scores.max(initial=0)), passage_scores)
        top = lead.followed_by(top)
    top = top[: request.k]
    return best_hits(
        searcher, query, zip(top.documents.tolist(), top.passages.tolist(), top.scores.tolist(), strict=True)
    )


def count_results(searcher: Searcher, request: Request) -> int:
    """How many hits a search would give if there were no limit."""
    found = _retrieve(searcher, request)
    return len(np.union1d(np.flatnonzero(found.scores > 0), found.named)) if found else 0


class _FirstPass(NamedTuple):
    query: Query
    scores: Array
    passage_scores: Array
    named: Array  # the rows and files that the query names, which come first


def _retrieve(searcher: Searcher, request: Request) -> _FirstPass | None:
    scope = searcher.scope(request.where)
    query, allowed = searcher.parse(request.text, request.operators, subjects=True), scope.documents
    if request.feedback:
        query, allowed = _steered(searcher, query, allowed, request.feedback)
    names = searcher.row_ids.find(request.text) + searcher.file_names.find(query)
    named = np.array([number for number in dict.fromkeys(names) if allowed[number]], int)
    if not len(searcher.snapshot) or not (len(query.terms) or query.required or len(named)):
        return None
    scores, passage_scores = _first_stage(searcher, query, allowed, scope.passages if request.where.language else None)
    if len(named):
        digests = searcher.copies.digests
        scores[np.setdiff1d(np.flatnonzero(np.isin(digests, digests[named])), named)] = 0
    return _FirstPass(query, scores, passage_scores, named)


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
        scores *= _documents_of(snapshot, holders)
        bonus = _FLOOR + np.abs(query.weights).sum() * len(phrase[0] if phrase else ())
        passage_scores += holders * bonus  # so that the snippet shows the phrase
    for phrase in query.forbidden:
        scores[_documents_of(snapshot, phrase_passages(snapshot, phrase))] = 0
    if passages is not None:
        passage_scores *= passages
        scores *= np.logical_or.reduceat(passage_scores > 0, firsts)
    scores *= allowed
    searcher.copies.collapse(scores)
    return scores, passage_scores


def _documents_of(snapshot: Snapshot, passages: Array) -> Array:
    """From a mask of few passages to a mask of their documents."""
    documents = np.zeros(len(snapshot), bool)
    documents[snapshot.document_passages.searchsorted(np.flatnonzero(passages != 0), "right") - 1] = True
    return documents


def _lower_quotes(searcher: Searcher, scores: Array, passage_scores: Array) -> None:
    """A reply that matches only by what it quotes ranks below the original."""
    firsts = searcher.snapshot.document_passages[:-1]
    before = np.maximum.reduceat(passage_scores, firsts)
    passage_scores[searcher.quoted] *= QUOTED_SHARE
    scores *= np.divide(np.maximum.reduceat(passage_scores, firsts), before, np.ones_like(scores), where=before > 0)


def _shortlist(snapshot: Snapshot, documents: Array, scores: Array, passage_scores: Array) -> Shortlist:
    bounds = snapshot.document_passages
    spans = zip(bounds[documents].tolist(), bounds[documents + 1].tolist(), strict=True)
    passages = [first if last - first == 1 else first + passage_scores[first:last].argmax() for first, last in spans]
    return Shortlist(documents, np.array(passages, int), scores)
