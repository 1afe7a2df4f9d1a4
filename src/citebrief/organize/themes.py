"""A collection, divided into labelled themes."""

from collections.abc import Mapping

import numpy as np

from citebrief.errors import CitebriefError
from citebrief.organize.bags import Bags, membership
from citebrief.organize.collection import Collection, collection_of
from citebrief.organize.embedding import LANDMARKS, DocumentEmbedding
from citebrief.organize.labels import Labeller
from citebrief.organize.partition import choose_k, find_centres, refine
from citebrief.organize.results import Cluster
from citebrief.search import EVERYTHING, Filter, Searcher
from citebrief.text.ragged import Array
from citebrief.vectors.geometry import unit_rows

MOST_THEMES = 500
LEFT_OVER = "(no words in common)"
_TYPICAL = 3


def cluster(searcher: Searcher, k: int | None = None, where: Filter = EVERYTHING) -> list[Cluster]:
    """The themes of the documents, the largest first: k of them, or as many as fit best.

    Copies stay together, so there may be fewer. Documents that share no word with any other make one more, the last.
    """
    if k is not None and not 1 <= k <= MOST_THEMES:
        raise CitebriefError(f"The number of themes must be from 1 to {MOST_THEMES}, not {k}.")
    numbers = np.flatnonzero(searcher.scope(where).documents)
    if not len(numbers):
        return []
    collection = collection_of(searcher)
    distinct, stand_ins = collection.distinct(numbers)
    groups = _divide(collection.embedding(distinct), collection.bags[distinct], k)[stand_ins]
    sizes = np.bincount(groups[groups >= 0])
    ranks = np.append(np.argsort(-sizes, kind="stable").argsort(), np.count_nonzero(sizes))
    return describe(collection, numbers, ranks[groups] + 1, {})


def describe(collection: Collection, numbers: Array, themes: Array, labels: Mapping[str, str]) -> list[Cluster]:
    """The themes that these documents make, given the number of the theme of each, and any labels that are settled."""
    distinct, stand_ins = collection.distinct(numbers)
    vectors = collection.embedding(distinct).own.vectors[stand_ins]
    present, groups = np.unique(themes, return_inverse=True)
    centres = unit_rows(membership(groups, len(present)) @ vectors)
    typicality = np.einsum("ij,ij->i", vectors, centres[groups]).round(4)
    ids = np.array(collection.ids, object)[numbers]
    order = np.lexsort((ids.argsort().argsort(), -typicality, groups))
    members = np.split(order, np.bincount(groups).cumsum()[:-1])
    labeller = Labeller(collection, [numbers[rows] for rows in members])
    clusters = []
    for place, (number, rows) in enumerate(zip(present.tolist(), members, strict=True)):
        originals = rows[np.sort(np.unique(stand_ins[rows], return_index=True)[1])[:_TYPICAL]]
        is_left_over = len(present) > 1 and not vectors[rows].any()
        label = labels.get(str(number)) or (LEFT_OVER if is_left_over else labeller.label(place))
        clusters.append(Cluster(number, label, tuple(ids[rows]), len(rows) / len(numbers), tuple(ids[originals])))
    return clusters


def _divide(embedding: DocumentEmbedding, bags: Bags, k: int | None) -> Array:
    """The group of each document, or -1."""
    placed = embedding.own
    known: Array = np.asarray(placed.positions.any(axis=1))
    if k == 1 or not known.any():
        return np.zeros(len(known), int)
    positions, vectors = unit_rows(placed.positions[known]), placed.vectors[known]
    if k is None:
        k = choose_k(positions, vectors)
    else:  # neighbours can share one position, and must still be parted if so many themes are wanted
        positions = unit_rows(positions + 0.05 * vectors)
    groups = np.full(len(known), -1)
    groups[known] = (positions @ find_centres(positions[:LANDMARKS], k).T).argmax(axis=1)
    if not embedding.crosslingual:  # or words would part the languages again
        groups[known] = refine(groups[known], embedding.terms(bags)[known])
    return groups
