"""Relevance feedback (Rocchio, 1971): a query moves toward the terms of good documents and away from bad ones."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from citebrief.search.query import Query
from citebrief.store.snapshot import Snapshot
from citebrief.text.ragged import Array
from citebrief.vectors.geometry import unit_rows
from citebrief.vectors.rarity import idf

_TERMS = 40
_GOOD, _BAD = 0.75, 0.25


def with_feedback(snapshot: Snapshot, query: Query, good: Sequence[Array], bad: Sequence[Array]) -> Query:
    """Each example is the stream of a document's terms."""
    size, frequency = len(snapshot), snapshot.vocabulary.document_frequency
    weights = np.zeros(len(frequency))
    weights[query.terms] = unit_rows(query.weights)
    for examples, share in ((good, _GOOD), (bad, -_BAD)):
        for stream in examples:
            terms, counts = np.unique(stream[frequency[stream] > 0], return_counts=True)
            # A term that is in this document alone can find no other.
            strengths = (1 + np.log(counts)) * idf(frequency[terms], size) * np.where(frequency[terms] > 1, 1, 0.01)
            top = np.argsort(-strengths, kind="stable")[:_TERMS]
            weights[terms[top]] += share / len(examples) * unit_rows(strengths[top])
    # The user's own words always count for something, even if every bad document has them.
    weights[query.terms] = np.maximum(weights[query.terms], _BAD * unit_rows(query.weights))
    strongest = np.argsort(-np.abs(weights), kind="stable")[: 3 * _TERMS]
    terms = np.union1d(query.terms, strongest[weights[strongest] != 0])
    return replace(query, terms=terms, senses=None, weights=weights[terms], passage_weights=weights[terms].clip(0))


def document_terms(snapshot: Snapshot, document: int) -> Array:
    first, last = snapshot.document_passages[document : document + 2, None]
    return snapshot.passage_terms(first, last)[0]
