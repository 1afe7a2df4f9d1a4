"""Term streams, renumbered so that nothing depends on the caller's numbering or sharding."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer[Any]]
Matrix = NDArray[np.float32]

MOST_WORDS = 65_535  # a word and its neighbour fit one 32-bit key, and memory has a ceiling
REACH = 3  # stems on each side of the sliding window's target


@dataclass(frozen=True)
class Stream:
    """A shard of text: vocabulary ids without stop words, and the offset at which each document starts."""

    terms: Integers
    starts: Integers


@dataclass(frozen=True)
class Corpus:
    """All the text, with each word known by its rank: commonest first, then alphabetically."""

    terms: Integers  # the vocabulary id of each rank
    stems: list[str]
    counts: Integers
    text: Integers  # ranks; `size` is a blank, which pads documents apart and stands in for words without a vector
    starts: Integers  # of the documents in `text`
    lengths: Integers

    @property
    def size(self) -> int:
        return len(self.terms)


def count_terms(streams: Sequence[Stream], size: int) -> Integers:
    counts = np.zeros(size, np.int64)
    for stream in streams:
        np.add.at(counts, stream.terms, 1)
    return counts


def gather(streams: Sequence[Stream], vocabulary: Sequence[str], least: int = 1) -> Corpus:
    """Join the shards, keeping the commonest words that occur at least `least` times."""
    streams = [stream for stream in streams if len(stream.terms)]
    counts = count_terms(streams, len(vocabulary))
    if len(counts) > MOST_WORDS:  # words that tie at the limit go together
        least = max(least, int(np.sort(counts)[-MOST_WORDS - 1]) + 1)
    alphabetical = np.array(sorted(np.flatnonzero(counts >= least).tolist(), key=vocabulary.__getitem__), np.intp)
    terms = alphabetical[np.argsort(-counts[alphabetical], kind="stable")]
    blank = len(terms)
    ranks = np.full(len(vocabulary), blank, np.uint16)
    ranks[terms] = np.arange(blank)

    parts, sizes = [np.empty(0, np.uint16)], [np.empty(0, np.intp)]
    for stream in streams:
        edges = np.concatenate([[0], stream.starts.astype(np.intp), [len(stream.terms)]])
        edges = edges[np.diff(edges, prepend=-1) > 0]  # without empty documents
        parts.append(np.insert(ranks[stream.terms], np.repeat(edges[:-1], REACH), blank))
        sizes.append(np.diff(edges))
    text = np.concatenate([*parts, np.full(REACH, blank, np.uint16)])
    lengths = np.concatenate(sizes)
    starts = np.cumsum(lengths + REACH) - lengths
    return Corpus(terms, [vocabulary[term] for term in terms.tolist()], counts[terms], text, starts, lengths)
