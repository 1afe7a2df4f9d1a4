"""A document with all of a query's words side by side ranks above a short one that lacks any.

BM25 alone does not see to that: it rewards a short text more than a second word.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from citebrief.search.bm25 import best
from citebrief.search.query import Query, readings
from citebrief.search.searcher import Searcher
from citebrief.store.snapshot import Snapshot
from citebrief.text.ragged import Array
from citebrief.text.stems import stop_words
from citebrief.text.words import find_words

_MOST_WORDS = 8  # with more, one word is too small a share of the score to win
_MOST_PASSAGES = 200  # the best of those that hold every word are read


@dataclass(frozen=True)
class Adjacency:
    passages: Array  # in which the words stand side by side
    complete: Array  # a mask of those passages' documents
    partial: Array  # a mask of the short documents in their language that lack a word

    def favoured(self, scores: Array, documents: Array | slice = slice(None)) -> Array:
        """The scores of some documents, with the partial ones scaled to stay below the complete."""
        complete, partial = self.complete[documents], self.partial[documents]
        least, most = scores[complete].min(initial=np.inf), (scores * partial).max(initial=0)
        return scores if most < least else np.where(partial, scores * (0.99 * least / most), scores)


def find_adjacency(searcher: Searcher, query: Query, scores: Array, passage_scores: Array) -> Adjacency | None:
    """None where no result has the words side by side."""
    if len(query.terms) < 2 or len(query.text.split()) > 2 * _MOST_WORDS or query.required:
        return None
    snapshot = searcher.snapshot
    if len(query.terms) > _MOST_WORDS and len(snapshot.languages) == 1 and not query.language:
        return None
    bounds, words = snapshot.document_passages, [word.text for word in find_words(query.text)]
    for language, row in zip(snapshot.languages, readings(snapshot, words).tolist(), strict=True):
        stop = stop_words(language)
        terms = np.array(sorted({term for word, term in zip(words, row, strict=True) if word not in stop}))
        if not 2 <= len(terms) <= _MOST_WORDS or terms[0] < 0:
            continue
        if not len(passages := searcher.passage_bm25.holders_of_all(terms)):
            continue
        passages = passages[scores[bounds.searchsorted(passages, "right") - 1] > 0]
        passages = passages[best(passage_scores[passages], _MOST_PASSAGES, searcher.passage_order[passages])]
        if len(passages) and len(passages := _side_by_side(snapshot, passages, terms)):
            complete = np.zeros(len(scores), bool)
            complete[bounds.searchsorted(passages, "right") - 1] = True
            partial = searcher.document_languages.view("<u2") == np.array(language, "S2").view("<u2")
            partial[searcher.long_documents[0]] = False
            partial[searcher.document_bm25.holders_of_all(terms)] = False
            return Adjacency(passages, complete, partial)
    return None


def _side_by_side(snapshot: Snapshot, passages: Array, terms: Array) -> Array:
    """Those in which the sorted terms follow one another, in any order, with only stop words between."""
    tokens, lengths = snapshot.passage_terms(passages, passages + 1)
    content, size = snapshot.vocabulary.searchable[tokens], len(terms)
    owners, tokens = passages.repeat(lengths)[content], tokens[content]
    if len(tokens) < size:
        return passages[:0]
    starts = np.flatnonzero(np.isin(tokens[: len(tokens) - size + 1], terms))
    whole = (np.sort(sliding_window_view(tokens, size)[starts]) == terms).all(axis=1)
    return np.unique(owners[starts[whole & (owners[starts] == owners[starts + size - 1])]])
