"""Themes as they are stored, and how they take in a changing collection."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from citebrief.organize.bags import membership, unit
from citebrief.organize.collection import Collection
from citebrief.organize.results import Cluster
from citebrief.organize.themes import LEFT_OVER
from citebrief.store.themes import Division
from citebrief.text.ragged import Array

_RENEWAL = 0.1  # the share of the text that may change before themes are found again


def division_of(collection: Collection, themes: Sequence[Cluster], k: int | None, filtered: bool = False) -> Division:
    rows = {theme.number: collection.snapshot.find(theme.doc_ids) for theme in themes}
    numbers = {collection.marks[row]: number for number, own in rows.items() for row in own.tolist()}
    return Division(
        filtered,
        numbers,
        labels=labels_of(themes),
        size=sum(int(collection.sizes[own].sum()) for own in rows.values()),
        k=k,
        left_over=next((theme.number for theme in themes if theme.label == LEFT_OVER), len(themes) + 1),
        key=hashlib.sha256(json.dumps(numbers, sort_keys=True).encode()).hexdigest()[:8],
    )


def labels_of(themes: Sequence[Cluster]) -> dict[str, str]:
    return {str(theme.number): theme.label for theme in themes}


def is_outdated(collection: Collection, division: Division) -> bool:
    """Whether too much text has come or gone. A document that was edited counts whole, however often it was."""
    original = np.array([mark in division.themes for mark in collection.marks], bool)
    remaining, added = int(collection.sizes[original].sum()), int(collection.sizes[~original].sum())
    size = division.size or remaining
    return not original.any() or max(size - remaining, added) > _RENEWAL * size


def numbers_in(collection: Collection, division: Division) -> Array:
    """The theme of each document, or 0."""
    known = {**division.themes, **division.joined}
    return np.array([known.get(mark, 0) for mark in collection.marks], int)


def with_newcomers(collection: Collection, division: Division, inside: Array | bool = True) -> Division:
    """Each document that has no theme joins that of its copy, or else the one most like it."""
    themes = numbers_in(collection, division)
    new = np.flatnonzero(inside & (themes == 0))
    if division.filtered or not len(new) or not themes.any():
        return division
    terms = collection.weighed(collection.bags)
    likeness = (terms[new] @ unit(membership(themes - 1, themes.max()) @ terms).T).toarray()
    nearest = np.where(likeness.any(axis=1), likeness.argmax(axis=1) + 1, division.left_over or themes.max())
    stand_ins = collection.distinct(np.arange(len(themes)))[1]
    of_copies = np.zeros(len(themes), int)
    np.maximum.at(of_copies, stand_ins, themes)
    chosen = np.where(of_copies[stand_ins[new]], of_copies[stand_ins[new]], nearest)
    joined = {collection.marks[row]: number for row, number in zip(new.tolist(), chosen.tolist(), strict=True)}
    return replace(division, joined={**division.joined, **joined})
