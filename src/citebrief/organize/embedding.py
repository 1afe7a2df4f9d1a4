"""Where documents lie among one another.

A document's context vector and its LSA vector find its nearest landmarks: a sample of the collection, of bounded size,
so that the cost is linear. Its position is then the mean of theirs, which have been averaged over their own neighbours
several times. That removes what is particular to a document, and leaves its subject.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from citebrief.organize.bags import Bags, holders, moved, scaled, unit, weighed
from citebrief.search.space import Space
from citebrief.store.learning import is_mixed
from citebrief.text.ragged import Array, find_sorted
from citebrief.vectors.geometry import unit_rows, whitening
from citebrief.vectors.rarity import smooth_idf

LANDMARKS = 6000
NEIGHBOURS = 10
FEW = 20  # documents; among fewer, a word that only one has still tells them apart
_LSA_DIMENSION, _DIMENSION = 32, 96
_SMOOTHING_STEPS = 10
_RARE, _RARE_WEIGHT = 100, 1.5  # words of so few landmarks are lost on the vectors, and are matched directly
_BLOCK = 512


@dataclass(frozen=True)
class Placement:
    """A row for each document. One that shares no word with the collection has a position of zeros."""

    vectors: Array
    positions: Array
    neighbours: Array  # landmarks, the nearest first
    closeness: Array  # to those, by their similarity


class DocumentEmbedding:
    """The bags come in an order that has nothing to do with their subjects, so the first are a fair sample."""

    def __init__(self, bags: Bags, space: Space, tied: bool) -> None:
        self._bags, frequency = bags, holders(bags.counts)
        shared = np.flatnonzero(frequency >= (2 if len(bags) >= FEW else 1))
        self._keys = bags.keys[shared]
        self._rarity = np.pad(smooth_idf(frequency[shared], len(bags)), (0, 1))
        self._word_vectors = np.zeros((len(shared), space.matrix.shape[1]), np.float32)
        learned = space.rows[shared] >= 0
        self._word_vectors[learned] = space.matrix[space.rows[shared][learned]]

        terms = self.terms(bags[:LANDMARKS])
        self._languages = bags.languages[:LANDMARKS]
        self.size = len(self._languages)
        # Words are of one language, so only context vectors can say what two languages have in common.
        self.crosslingual = tied and is_mixed(Counter(self._languages.tolist()))
        self._projections = [self._word_vectors] + ([] if self.crosslingual else [_latent_axes(terms)])
        parts = [unit_rows(terms @ projection) for projection in self._projections]
        self._centres = [self._centres_of(part) for part in parts]
        self._vectors = self._centred(parts, self._languages)
        self._axes = principal_axes(self._vectors, _DIMENSION)
        self._vectors = self._vectors @ self._axes
        self._rare_columns = np.where(holders(terms) <= _RARE, np.arange(len(shared)), -1)
        self._rare = moved(terms, self._rare_columns, len(shared)).T.tocsr() * np.float32(_RARE_WEIGHT)
        self._count = int(np.clip(round(self.size**0.5 / 2), min(2, self.size), NEIGHBOURS))

        self._nearest = self._neighbours(self._vectors, terms, self._languages)
        links = self._links(*self._nearest)
        self.graph = links + links.T
        walk = (self.graph / self.graph.sum(axis=1).clip(1e-9)[:, None]).tocsr().astype(np.float32)
        self._smooth = self._vectors
        for _ in range(_SMOOTHING_STEPS if self.size >= FEW else 0):
            self._smooth = walk @ self._smooth

    @cached_property
    def own(self) -> Placement:
        """The places of the documents that it was made from. The landmarks are the first."""
        rest = self._locate(self._bags[self.size :])
        return self._placement(*map(np.concatenate, zip((self._vectors, *self._nearest), rest, strict=True)))

    def place(self, bags: Bags) -> Placement:
        return self._placement(*self._locate(bags))

    def familiarity(self, bags: Bags, placed: Placement) -> Array:
        """1 for a document as near to the landmarks as nearly all are to one another; toward 0 for a stranger."""
        share: Array = (self._nearness(bags, placed.closeness) / self._usual_nearness).clip(0, 1) ** 3
        return share

    @cached_property
    def _usual_nearness(self) -> float:
        """A landmark is its own nearest, which says nothing. Among few, one shared word is all that can be asked."""
        if self.size < FEW:
            return 0.1
        return max(float(np.quantile(self._nearness(self._bags[: self.size], self._nearest[1][:, 1:]), 0.03)), 0.1)

    def _nearness(self, bags: Bags, closeness: Array) -> Array:
        """A stranger's one known word would place it as surely as any, so the share of known words counts too."""
        known = scaled(bags.counts, find_sorted(self._keys, bags.keys) >= 0).sum(axis=1)
        nearness: Array = closeness[:, 0] * known / bags.counts.sum(axis=1).clip(1e-9)
        return nearness

    def terms(self, bags: Bags) -> csr_array:
        """Unit TF-IDF rows, of the words that the documents share."""
        return unit(weighed(bags, self._keys, self._rarity))

    def _locate(self, bags: Bags) -> tuple[Array, Array, Array]:
        terms = self.terms(bags)
        vectors = self._centred([unit_rows(terms @ part) for part in self._projections], bags.languages) @ self._axes
        return vectors, *self._neighbours(vectors, terms, bags.languages)

    def _placement(self, vectors: Array, neighbours: Array, closeness: Array) -> Placement:
        positions = unit_rows(self._links(neighbours, closeness) @ self._smooth) if self.size >= FEW else vectors
        return Placement(vectors, positions, neighbours, closeness)

    def _centres_of(self, vectors: Array) -> dict[bytes, Array]:
        """What all documents have in common, and, across languages, what those of each language have."""
        centres = {b"": vectors.sum(axis=0) / (len(vectors) + 1)}
        for language in np.unique(self._languages).tolist() if self.crosslingual else ():
            own = vectors[self._languages == language]
            centres[language] = own.sum(axis=0) / (len(own) + 1)
        return centres

    def _centred(self, parts: list[Array], languages: Array) -> Array:
        codes, rows = np.unique(languages, return_inverse=True)
        centred = []
        for part, centres in zip(parts, self._centres, strict=True):
            table = np.array([centres.get(code, centres[b""]) for code in [*codes.tolist(), b""]], np.float32)
            centred.append(unit_rows(part - table[rows]) * part.any(axis=1, keepdims=True))
        return unit_rows(np.hstack(centred))

    def _neighbours(self, vectors: Array, terms: csr_array, languages: Array) -> tuple[Array, Array]:
        rare = moved(terms, self._rare_columns, terms.shape[1])
        shape = len(vectors), self._count * (2 if self.crosslingual else 1)
        neighbours, closeness = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
        for start in range(0, len(vectors), _BLOCK):
            rows = slice(start, start + _BLOCK)
            similarity = (rare[rows] @ self._rare).toarray()
            similarity += vectors[rows] @ self._vectors.T
            found = _largest(similarity, self._count)
            if self.crosslingual:
                found = self._with_foreign(found, similarity, vectors[rows], languages[rows])
            neighbours[rows], closeness[rows] = found
        return neighbours, closeness

    def _with_foreign(
        self, nearest: tuple[Array, Array], similarity: Array, vectors: Array, languages: Array
    ) -> tuple[Array, Array]:
        """A text is always nearer to its own language, so others get places of their own, if they are near at all."""
        foreign, cosines = _largest(np.where(languages[:, None] == self._languages, -1, similarity), self._count)
        usual = np.einsum("id,ijd->i", vectors, self._vectors[nearest[0]]) / self._count
        cosines[cosines < usual[:, None] / 2] = 0
        return np.hstack([nearest[0], foreign]), np.hstack([nearest[1], cosines])

    def _links(self, neighbours: Array, closeness: Array) -> csr_array:
        offsets = np.arange(len(neighbours) + 1) * neighbours.shape[1]
        weights = (closeness > 1e-4).astype(np.float32).ravel()
        return csr_array((weights, neighbours.flatten(), offsets), shape=(len(neighbours), self.size))


def principal_axes(vectors: Array, most: int) -> Array:
    axes: Array = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :most].copy()
    return axes


def _latent_axes(terms: csr_array) -> Array:
    """The leading right singular vectors, by subspace iteration (Halko, Martinsson and Tropp, 2011)."""
    basis = np.random.default_rng(0).standard_normal((terms.shape[0], _LSA_DIMENSION + 10), np.float32)
    for _ in range(3):
        basis = terms @ (terms.T @ basis)
        basis -= basis.mean(axis=0)
        basis = basis @ whitening(basis)
    axes = terms.T @ basis
    axes = axes @ principal_axes(axes, _LSA_DIMENSION)
    lengths = np.linalg.norm(axes, axis=0)
    return np.asarray(axes / np.where(lengths > 1e-2, lengths, np.inf), np.float32)


def _largest(matrix: Array, count: int) -> tuple[Array, Array]:
    """The columns and the values of each row's largest, in order. It overwrites them."""
    rows, columns, values = np.arange(len(matrix)), [], []
    for _ in range(count):  # for so few, far faster than a partition
        columns.append(matrix.argmax(axis=1))
        values.append(matrix[rows, columns[-1]])
        matrix[rows, columns[-1]] = -np.inf
    return np.column_stack(columns), np.column_stack(values)
