"""The wide window: which words share a passage."""

import numpy as np
from scipy.sparse import csr_array

from citebrief.text.ragged import offsets_of, ranges
from citebrief.vectors.corpus import Corpus, Integers, Matrix
from citebrief.vectors.geometry import STEPS, normalise, whitening
from citebrief.vectors.rarity import idf

PASSAGE = 200  # stems at most
MOST_STEMS = 2_000_000  # a larger corpus is sampled


def learn_from_passages(corpus: Corpus, start: Matrix) -> Matrix:
    """Move each word toward the words of its passages, a few times over."""
    weights = _passage_weights(corpus)
    vectors = start
    for step in range(1, STEPS + 1):
        passages = weights @ vectors
        passages -= passages.mean(axis=0)
        vectors = weights.T @ passages
        vectors = vectors @ whitening(vectors, 0.6 if step == STEPS else 1.0)
    return normalise(vectors)


def _passage_weights(corpus: Corpus) -> csr_array:
    """A unit TF-IDF row for each passage. With it as `P`, the desired dot products are `P.T @ P`."""
    words, lengths = sample_passages(corpus)
    pointers = offsets_of(lengths).astype(np.int32)
    weights = csr_array((np.ones(len(words), np.float32), words, pointers), shape=(len(lengths), corpus.size + 1))
    weights = weights.tocsc()[:, :-1]
    weights.sum_duplicates()
    holders = np.diff(weights.indptr)
    values = np.log1p(weights.data) * np.repeat(idf(holders, len(lengths)), holders)
    norms = np.sqrt(np.bincount(weights.indices, values**2))
    weights.data = (values / norms[weights.indices]).astype(np.float32)
    return weights.tocsr()


def sample_passages(corpus: Corpus) -> tuple[Integers, Integers]:
    """The joined words and the lengths of passages, chosen and ordered by their content alone."""
    parts = -(-corpus.lengths // PASSAGE)
    document = np.repeat(np.arange(len(parts)), parts)
    part = ranges(np.zeros_like(parts), parts)
    first, last = (corpus.lengths[document] * edge // parts[document] for edge in (part, part + 1))
    starts, lengths = corpus.starts[document] + first, last - first

    codes = np.random.default_rng(0).integers(0, 2**64, corpus.size + 1, np.uint64)
    codes[-1] = 0  # the padding after a document is no part of it
    digests = []
    for group in np.array_split(np.arange(len(starts)), -(-len(starts) // 10_000)):
        begin, end = starts[group[0]], starts[group[-1]] + lengths[group[-1]]
        digests.append(np.add.reduceat(codes.take(corpus.text[begin:end]), starts[group] - begin))
    order = np.lexsort((lengths, np.concatenate(digests)))
    order = order[np.cumsum(lengths[order]) <= MOST_STEMS]
    return corpus.text[ranges(starts[order], lengths[order])].astype(np.int32), lengths[order]
