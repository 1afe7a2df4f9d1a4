"""Term streams, renumbered so that nothing depends on the caller's numbering or sharding."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer[Any]]
Matrix = NDArray[np.float32]

MOST_WORDS = 65_535
GAP = 5  # blanks between documents, and so the widest window


@dataclass(frozen=True)
class Stream:
    """A shard of text: vocabulary ids without stop words, and the offset at which each document starts."""

    terms: Integers
    starts: Integers


@dataclass(frozen=True)
class Corpus:
    terms: Integers
    stems: list[str]
    counts: Integers
    text: Integers


def gather(streams: Sequence[Stream], vocabulary: Sequence[str]) -> Corpus:
    counts = np.zeros(len(vocabulary), np.int64)
    for stream in streams:
        counts += np.bincount(stream.terms.astype(np.intp), minlength=len(vocabulary))
    alphabetical = np.array(sorted(np.flatnonzero(counts).tolist(), key=vocabulary.__getitem__), np.intp)
    terms = alphabetical[np.argsort(-counts[alphabetical], kind="stable")[:MOST_WORDS]]
    ranks = np.full(len(vocabulary), len(terms), np.uint16)
    ranks[terms] = np.arange(len(terms))
    blanks = np.full(GAP, len(terms), np.uint16)
    parts = [blanks]
    for stream in streams:
        starts = np.repeat(stream.starts.astype(np.intp), GAP)
        parts += [np.insert(ranks[stream.terms.astype(np.intp)], starts, len(terms)), blanks]
    return Corpus(terms, [vocabulary[term] for term in terms], counts[terms], np.concatenate(parts))
