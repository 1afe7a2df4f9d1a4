"""Which words of two languages mean the same, learned from text that is not parallel.

A word is described by how strongly it goes with each tied term of its own language. The tied terms correspond, so the
descriptions of both languages can be compared. Words that are each other's nearest become ties too, and it repeats.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from citebrief.vectors.corpus import Corpus, Integers, Matrix
from citebrief.vectors.geometry import normalise, whitening
from citebrief.vectors.passages import sample_passages
from citebrief.vectors.spelling import letter_grams, likeness

CORE = 800  # the commonest words, among which ties grow at first
WORDS = 4_000  # the commonest words, which get neighbours in the other language
ROUNDS = 3
REACH = 7  # words on each side
AXES = 128
SPELLING = 0.2  # what the same spelling adds to a cosine
FREQUENCY = 0.02  # what a cosine loses for each factor of e between the rates at which two words are used
NEIGHBOURS, TEMPERATURE = 5, 0.05
NO_NEIGHBOUR = -0.1  # the score at which a neighbour is as likely as none
EVIDENCE = 10  # sightings of a word that make its neighbours half sure
TRUSTED = 0.4  # the share of ties found again that earns full trust
WEAKEST = 0.1  # the sureness below which a link is dropped


@dataclass(frozen=True)
class Language:
    """The commonest words of one language, by rank."""

    terms: Integers
    stems: list[str]
    counts: Integers
    log_rates: Matrix  # of use, for each word of text
    associations: csr_array
    grams: csr_array

    @classmethod
    def of(cls, corpus: Corpus) -> Language:
        size = min(WORDS, max(2 * CORE, int((corpus.counts > 1).sum())), corpus.size)
        stems = [stem[3:] for stem in corpus.stems[:size]]
        return cls(
            corpus.terms[:size],
            stems,
            corpus.counts[:size],
            np.log(corpus.counts[:size] / corpus.counts.sum()).astype(np.float32),
            _associations(corpus, size),
            letter_grams(stems),
        )


@dataclass(frozen=True)
class Links:
    """Pairs of vocabulary ids, each with a strength from 0 to 1."""

    sources: Integers
    targets: Integers
    strengths: Matrix


def align(first: Language, second: Language, seeds: Integers) -> tuple[Links, list[Links]]:
    """The mutual neighbours, and each word's nearest in both directions. `seeds` has two rows of tied ranks."""
    prior = likeness(first.grams, second.grams.T.tocsr())
    prior *= SPELLING
    for row, rate in zip(prior, first.log_rates, strict=True):
        row -= FREQUENCY * np.abs(second.log_rates - rate)
    anchors, trust = seeds, 0.0
    for rounds_left in range(ROUNDS, -1, -1):
        size = CORE if rounds_left else WORDS
        scores = _cosines(first.associations[:size], second.associations[:size], anchors)
        if not rounds_left:
            trust = _trust(scores, seeds, first, second)
        scores += prior[:size, :size]
        _discount_hubs(scores)
        mutual = _mutual(scores)
        anchors = np.hstack([seeds, mutual])
    ties = Links(first.terms[mutual[0]], second.terms[mutual[1]], trust * scores[mutual[0], mutual[1]])
    return ties, [
        _nearest(scores, first, second, trust),
        _nearest(np.ascontiguousarray(scores.T), second, first, trust),
    ]


def _associations(corpus: Corpus, size: int) -> csr_array:
    """Positive pointwise mutual information of words that stand near each other, discounted where it is rare."""
    text, lengths = sample_passages(corpus)
    passages = np.arange(len(lengths)).repeat(lengths)[text < size]
    text = text[text < size].astype(np.uint32)
    keys = np.concatenate(
        [(text[:-gap] << 16 | text[gap:])[passages[:-gap] == passages[gap:]] for gap in range(1, REACH + 1)]
    )
    keys, counts = np.unique(keys, return_counts=True)
    seen = csr_array((counts.astype(np.float32), (keys >> 16, keys & 0xFFFF)), shape=(size, size))
    seen = (seen + seen.T).tocsr()
    totals = seen.sum(axis=1)
    shares = totals**0.75 / max((totals**0.75).sum(), 1)
    chance = totals.repeat(np.diff(seen.indptr)) * shares[seen.indices]
    seen.data = (np.log(seen.data / chance).clip(0) * (seen.data / (seen.data + 1))).astype(np.float32)
    seen.eliminate_zeros()
    return seen


def _cosines(first: csr_array, second: csr_array, anchors: Integers) -> Matrix:
    """Of the words' descriptions, each language centred, along the axes on which the descriptions differ most."""
    sides = [_unit_rows(side[:, columns]) for side, columns in zip((first, second), anchors, strict=True)]
    axes = np.random.default_rng(0).standard_normal((anchors.shape[1], AXES), np.float32)
    for _ in range(2):
        axes = np.add(*(side.T @ _centred(side @ axes) for side in sides))
        axes = axes @ whitening(axes)
    placed = [_centred(side @ axes) for side in sides]
    ours, theirs = (
        normalise(vectors) * (np.diff(side.indptr) > 0)[:, None] for vectors, side in zip(placed, sides, strict=True)
    )
    return np.asarray(ours @ theirs.T)


def _unit_rows(matrix: csr_array) -> csr_array:
    matrix.data /= np.sqrt(matrix.power(2).sum(axis=1)).repeat(np.diff(matrix.indptr))
    return matrix


def _centred(vectors: Matrix) -> Matrix:
    vectors -= vectors.mean(axis=0)
    return vectors


def _trust(cosines: Matrix, seeds: Integers, first: Language, second: Language) -> float:
    """From 0 to 1: how well the descriptions alone find the ties again. It is low for little or unrelated text."""
    counts = np.minimum(first.counts[seeds[0]], second.counts[seeds[1]])
    nearer = (cosines[seeds[0]] > cosines[seeds[0], seeds[1], None]).sum(axis=1)
    weights = counts / (counts + EVIDENCE)
    recalled = float((weights @ (nearer < NEIGHBOURS) + TRUSTED) / (weights.sum() + 1))  # a tie or two prove little
    chance = NEIGHBOURS / min(cosines.shape)  # among a few dozen words, any tie is near
    return float(np.clip((recalled - chance) / TRUSTED, 0, 1))


def _discount_hubs(scores: Matrix) -> None:
    """CSLS (Conneau et al., 2017), in place: a word that is near everything is near nothing in particular."""
    # The best of each tenth of the words stands in for the ten best, at a fraction of the cost.
    rows, columns = (
        np.mean([part.max(axis=1) for part in np.array_split(side, min(10, side.shape[1]), axis=1)], axis=0)
        for side in (scores, scores.T)
    )
    scores *= 2
    scores -= rows[:, None]
    scores -= columns


def _mutual(scores: Matrix) -> Integers:
    nearest = scores.argmax(axis=1)
    best = scores[np.arange(len(scores)), nearest]
    rows = np.flatnonzero((best >= scores.max(axis=0)[nearest]) & (best > 0))
    return np.array([rows, nearest[rows]])


def _nearest(scores: Matrix, source: Language, target: Language, trust: float) -> Links:
    """Each word shares a strength of 1 between its neighbours, and having none."""
    rows, count = np.arange(len(scores)), min(NEIGHBOURS, scores.shape[1])
    columns, values = np.zeros((count, len(rows)), int), np.zeros((count, len(rows)), np.float32)
    for place in range(count):
        columns[place] = scores.argmax(axis=1)
        values[place] = scores[rows, columns[place]]
        scores[rows, columns[place]] = -np.inf
    scores[rows, columns] = values
    shares = np.exp(values / TEMPERATURE)
    shares /= shares.sum(axis=0) + np.exp(NO_NEIGHBOUR / TEMPERATURE)
    counts = np.sqrt(source.counts * target.counts[columns])
    sureness = (trust * counts / (counts + EVIDENCE)).astype(np.float32)
    is_described = np.minimum(source.counts, target.counts[columns]) > 1  # one sighting is no description
    places, kept = ((shares > WEAKEST / 2) & (sureness > WEAKEST) & is_described).nonzero()
    shares *= sureness
    return Links(source.terms[kept], target.terms[columns[places, kept]], shares[places, kept])
