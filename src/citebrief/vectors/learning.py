"""The default: the one-step law, repeated and whitened, over a narrow window and a wide one."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from citebrief.machine import available_cores
from citebrief.vectors.corpus import Corpus, Integers, Matrix, Stream, gather
from citebrief.vectors.geometry import normalise, starting_vectors

DIMENSION = 256
MOST_THREADS = 4  # each holds a band in memory


@dataclass(frozen=True)
class WordVectors:
    """Row `i` of `matrix` is the unit vector of vocabulary id `terms[i]`, and `terms` ascends."""

    terms: Integers
    matrix: Matrix


def learn(streams: Sequence[Stream], vocabulary: Sequence[str], dimension: int = DIMENSION) -> WordVectors:
    """Learn a vector for each stem of the streams, or for the 65,535 commonest."""
    corpus = gather(streams, vocabulary)
    matrix = learn_by_rank(corpus, dimension)
    order = np.argsort(corpus.terms)
    return WordVectors(corpus.terms[order], matrix[order])


def learn_by_rank(corpus: Corpus, dimension: int) -> Matrix:
    """One unit vector for each word: some coordinates from the narrow window, and the rest from the wide one."""
    matrix = starting_vectors(corpus.stems, dimension)
    if not corpus.size:
        return matrix
    # SciPy loads here, in one thread, and not with the package.
    from threadpoolctl import threadpool_limits

    from citebrief.vectors.passages import learn_from_passages
    from citebrief.vectors.windows import learn_from_neighbours

    narrow, wide = np.hsplit(matrix, [round(dimension * _narrow_share(corpus))])
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(min(available_cores(), MOST_THREADS)) as pool:
        subjects = pool.submit(learn_from_passages, corpus, wide)
        learned = learn_from_neighbours(corpus, narrow, pool), subjects.result()
    # The less that is known of a word, the more of its starting vector it keeps.
    matrix /= np.sqrt(corpus.counts, dtype=np.float32)[:, None]
    for columns, part in zip((narrow, wide), learned, strict=True):
        part *= math.sqrt(part.shape[1] / dimension)
        columns += part
    return normalise(matrix)


def _narrow_share(corpus: Corpus) -> float:
    """Next-door neighbours tell what a word means only in a large corpus; passages tell its subject in any."""
    return float(np.interp(math.log(corpus.counts.sum()), np.log([1e6, 5e6]), [1 / 4, 7 / 8]))
