"""Documents as rows of weighted terms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack

from citebrief.documents import Document
from citebrief.store.snapshot import Snapshot
from citebrief.text.analysis import analyse
from citebrief.text.ragged import Array, find_sorted, row_numbers

_LEAD = 20  # words; a title and an opening say most about the subject, and count up to double


@dataclass(frozen=True)
class Bags:
    """A row for each document and a column for each key, with its damped count. No stop words or column names."""

    counts: csr_array
    keys: Array
    languages: Array  # the main one of each document

    def __len__(self) -> int:
        return len(self.languages)

    def __getitem__(self, rows: Array | slice) -> Bags:
        return Bags(self.counts[rows], self.keys, self.languages[rows])


def stored_bags(snapshot: Snapshot) -> Bags:
    keys = snapshot.vocabulary.keys
    pairs = zip(snapshot.segments, snapshot.vocabulary.numbers, strict=True)
    parts = [moved(_counts(segment), numbers, len(keys)) for segment, numbers in pairs]
    counts = vstack([csr_array((0, len(keys)), dtype=np.float32), *parts], format="csr")
    return Bags(counts, keys, _main_languages(snapshot.passage_languages, snapshot.document_passages))


def new_bags(documents: Sequence[Document]) -> Bags:
    found = analyse(documents)
    return Bags(_counts(vars(found)), found.keys, _main_languages(found.passage_languages, found.document_passages))


def weighed(bags: Bags, keys: Array, rarity: Array) -> csr_array:
    """TF-IDF over `keys`. The last rarity is an unknown term's, which has no column but adds to the row's length."""
    columns = np.arange(len(keys)) if bags.keys is keys else find_sorted(keys, bags.keys)
    return moved(unit(scaled(bags.counts, rarity[columns])), columns, len(keys))


def scaled(matrix: csr_array, columns: Array) -> csr_array:
    return _with_values(matrix, matrix.data * columns[matrix.indices])


def unit(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(_with_values(matrix, matrix.data**2).sum(axis=1)).clip(1e-12)
    return _with_values(matrix, matrix.data / lengths.repeat(np.diff(matrix.indptr)))


def moved(matrix: csr_array, columns: Array, width: int) -> csr_array:
    """Column `i` becomes `columns[i]`, or is dropped where that is -1."""
    indices = columns.astype(np.int32)[matrix.indices]
    kept = indices >= 0
    offsets = np.insert(kept.cumsum(dtype=np.int32), 0, 0)[matrix.indptr]
    return csr_array((matrix.data[kept], indices[kept], offsets), shape=(matrix.shape[0], width))


def holders(matrix: csr_array) -> Array:
    """How many rows have each column."""
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def membership(groups: Array, count: int) -> csr_array:
    """A row for each group, with a one for each member. Group -1 is none."""
    members = np.flatnonzero(groups >= 0)
    return csr_array((np.ones(len(members), np.float32), (groups[members], members)), shape=(count, len(groups)))


def _with_values(matrix: csr_array, values: Array) -> csr_array:
    return csr_array((values.astype(np.float32, copy=False), matrix.indices, matrix.indptr), shape=matrix.shape)


def _counts(analysed: Mapping[str, Any]) -> csr_array:
    stream, offsets = analysed["stream"], analysed["passage_tokens"][analysed["document_passages"]]
    content = np.flatnonzero(~(analysed["stop"][stream] | analysed["token_labels"]))
    bounds = content.searchsorted(offsets).astype(np.int32)
    positions = (content - offsets[:-1].repeat(np.diff(bounds))).clip(max=20 * _LEAD).astype(np.float32)
    shape = len(offsets) - 1, len(analysed["keys"])
    # By way of columns, which sorts in linear time.
    counts = csr_array((1 + np.exp(positions / -_LEAD), stream[content].astype(np.int32), bounds), shape).tocsc()
    counts.sum_duplicates()
    counts.data = 1 + np.log(counts.data)
    return counts.tocsr()


def _main_languages(passage_languages: Array, document_passages: Array) -> Array:
    if not len(passage_languages):
        return passage_languages
    codes, columns = np.unique(passage_languages, return_inverse=True)
    votes = np.zeros((len(document_passages) - 1, len(codes)), np.int32)
    np.add.at(votes, (row_numbers(document_passages), columns), 1)
    main: Array = codes[votes.argmax(axis=1)]
    return main
