"""Our reconstruction of CES: the cross-entropy method searches for the best set of sentences within a budget."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from citebrief.evaluate.case import Case, Weights, cosine

Floats = NDArray[np.float64]
Measure = Callable[[Floats], Floats]  # from a 0/1 row for each summary to a value for each
CANDIDATES = 150
SAMPLES = 1_000
ELITE = 20
ROUNDS = 25
SMOOTHING = 0.7


@dataclass(frozen=True)
class PoolSentence:
    text: str
    stems: list[str]
    position: int  # in its document


def extract(case: Case, budget: int) -> list[str]:
    """Sample summaries, shift the odds toward the sentences of the best ones, and repeat."""
    candidates = _candidates(case, budget)
    if not candidates:
        return []
    lengths = np.array([len(candidate.text.split()) for candidate in candidates])
    measures = _measures(case, candidates, lengths)
    random, odds = np.random.default_rng(0), np.full(len(candidates), 0.5)
    best, best_quality = odds, -np.inf
    for _ in range(ROUNDS):
        order = np.argsort(random.exponential(size=(SAMPLES, len(odds))) / odds, axis=1)
        chosen = np.zeros(order.shape)
        np.put_along_axis(chosen, order, lengths[order].cumsum(axis=1) <= budget, axis=1)
        quality = np.prod([measure(chosen) + 1e-3 for measure in measures], axis=0)
        elite = np.argsort(-quality)[:ELITE]
        if quality[elite[0]] > best_quality:
            best, best_quality = chosen[elite[0]], quality[elite[0]]
        odds = SMOOTHING * chosen[elite].mean(axis=0) + (1 - SMOOTHING) * odds
    return [candidates[n].text for n in np.flatnonzero(best)]


def _candidates(case: Case, budget: int) -> list[PoolSentence]:
    """The distinct sentences that fit and are nearest to the query, in their documents' order."""
    distinct: dict[str, PoolSentence] = {}
    for text in case.by_relevance():
        for position, (sentence, stems) in enumerate(zip(text.sentences, text.stems, strict=True)):
            if stems and len(sentence.split()) <= budget:
                distinct.setdefault(sentence, PoolSentence(sentence, stems, position))
    found, query = list(distinct.values()), case.tfidf(case.query)
    nearest = np.argsort([-cosine(query, case.tfidf(candidate.stems)) for candidate in found], kind="stable")
    return [found[n] for n in sorted(nearest[:CANDIDATES])]


def _measures(case: Case, candidates: Sequence[PoolSentence], lengths: NDArray[np.int_]) -> list[Measure]:
    everything = Counter(pair for text in case.texts for stems in text.stems for pair in _bigrams(stems))
    query = Counter(case.query)
    matches = np.array([[candidate.stems.count(stem) for stem in query] for candidate in candidates])
    shares = np.array(list(query.values())) / max(query.total(), 1)
    sizes = np.array([len(candidate.stems) for candidate in candidates])
    earliness = np.log1p(1 / np.log([2 + candidate.position for candidate in candidates]))
    return [
        _cosine_with(case.tfidf(case.query), [case.tfidf(candidate.stems) for candidate in candidates]),
        lambda chosen: np.sqrt(chosen @ matches / (chosen @ sizes)[:, None]) @ np.sqrt(shares),  # Bhattacharyya
        _cosine_with(everything, [Counter(_bigrams(candidate.stems)) for candidate in candidates]),
        lambda chosen: np.exp(chosen @ earliness / chosen.sum(axis=1)),
        lambda chosen: chosen @ lengths / chosen.sum(axis=1),  # long sentences carry more
        lambda chosen: chosen @ lengths,
    ]


def _bigrams(stems: Sequence[str]) -> list[str]:
    return list(map(" ".join, pairwise(stems)))


def _cosine_with(target: Weights, sentences: Sequence[Weights]) -> Measure:
    columns = {key: n for n, key in enumerate(dict.fromkeys(key for weights in sentences for key in weights))}
    matrix = np.zeros((len(sentences), len(columns)))
    for row, weights in zip(matrix, sentences, strict=True):
        row[[columns[key] for key in weights]] = list(weights.values())
    toward = matrix @ [target.get(key, 0) for key in columns] / (math.hypot(*target.values()) or 1)
    overlaps = matrix @ matrix.T
    return lambda chosen: chosen @ toward / np.sqrt(np.sum(chosen @ overlaps * chosen, axis=1) + 1e-9)
