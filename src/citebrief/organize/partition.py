"""Spherical k-means, and the choice of k."""

import numpy as np
from scipy.sparse import csr_array

from citebrief.organize.bags import membership
from citebrief.text.ragged import Array
from citebrief.vectors.geometry import unit_rows

_CANDIDATES = (2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17, 20, 24, 30)
_SAMPLE = 1500  # points on which the candidates are compared
_THRIFT = 0.1  # twice as many themes must be about 7% clearer
_PLAIN = 0.8  # a silhouette that justifies fewer themes than a collection of its size would be expected to have
_ROUNDS = 25


def find_centres(points: Array, k: int, tries: int = 10) -> Array:
    """The best of several runs. There are fewer than k centres only if there are fewer distinct points."""
    return _best_run(points, _solitude(points), k, tries)


def choose_k(positions: Array, vectors: Array) -> int:
    """The number of themes whose documents are, on average, most clearly nearer their own than the next."""
    least, positions, vectors = len(positions) ** 0.2, positions[:_SAMPLE], vectors[:_SAMPLE]
    most = min(len(positions), max(3, min(len(positions) // 2, round(1.5 * len(positions) ** 0.5))))
    scores, weights = {1: 0.0}, _solitude(positions)
    for k in (k for k in _CANDIDATES if k <= most):
        groups = (positions @ _best_run(positions, weights, k, tries=2).T).argmax(axis=1)
        if (clarity := _silhouette(positions, groups)) >= _PLAIN or k >= least:
            # Any collection halves easily, so two or three themes are doubted too.
            scores[k] = (clarity + _silhouette(vectors, groups)) * (1 - 1 / k**2) / k**_THRIFT
    return max(scores, key=scores.__getitem__)


def refine(groups: Array, terms: csr_array) -> Array:
    """Move each document to the group whose words make it likeliest: naive Bayes, taught by the groups themselves."""
    count = groups.max() + 1
    for _ in range(4):
        members = membership(groups, count)
        uses = (members @ terms).toarray()
        likelihoods = 0.6 * uses / uses.sum(axis=1, keepdims=True).clip(1e-9) + 0.4 * uses.sum(axis=0) / uses.sum()
        moved = (terms @ np.log(likelihoods + 1e-12).T + 0.3 * np.log(members.sum(axis=1) + 1e-9)).argmax(axis=1)
        if len(np.unique(moved)) < len(np.unique(groups)):
            break
        groups = moved
    return groups


def _solitude(points: Array) -> Array:
    """The inverse of the density at each point. Unweighted, a flood of like documents would take half the centres."""
    weights: Array = 1 / (1 + np.exp(5 * (points @ points[:800].T - 1)).sum(axis=1))
    return weights


def _best_run(points: Array, weights: Array, k: int, tries: int) -> Array:
    random, weighted = np.random.default_rng(0), points * weights[:, None]
    runs = [_settle(points, weighted, _seeds(points, weights, k, random)) for _ in range(tries)]
    return max(runs, key=lambda centres: float((centres @ weighted.T).max(axis=0).sum()))


def _silhouette(points: Array, groups: Array) -> float:
    """Rousseeuw's (1987), by cosine distance, for which the sums of the groups are enough."""
    groups = np.unique(groups, return_inverse=True)[1]
    sizes, rows = np.bincount(groups), np.arange(len(groups))
    if len(sizes) < 2:
        return 0.0
    sums = points @ (membership(groups, len(sizes)) @ points).T
    own = 1 - (sums[rows, groups] - (points**2).sum(axis=1)) / (sizes[groups] - 1).clip(1)
    sums[rows, groups] = -np.inf
    other = 1 - (sums / sizes).max(axis=1)
    return float(np.mean((other - own) / np.maximum(own, other).clip(1e-6) * (sizes[groups] > 1)))


def _seeds(points: Array, weights: Array, k: int, random: np.random.Generator) -> Array:
    """Greedy k-means++ (Arthur and Vassilvitskii, 2007)."""
    chosen = [int(random.integers(len(points)))]
    distances = 1 - points @ points[chosen[0]]
    while len(chosen) < k and distances.max() > 1e-5:
        odds = np.where(distances > 1e-5, distances * weights, 0).cumsum(dtype=float)
        candidates = odds.searchsorted(random.random(4) * odds[-1])
        outcomes = np.minimum(distances, 1 - points[candidates] @ points.T)
        best = (outcomes @ weights).argmin()
        chosen.append(candidates[best])
        distances = outcomes[best]
    return points[chosen]


def _settle(points: Array, weighted: Array, centres: Array) -> Array:
    groups = np.full(len(points), -1)
    for _ in range(_ROUNDS):
        previous, groups = groups, (points @ centres.T).argmax(axis=1)
        if (previous != groups).mean() < 1e-3:
            break
        sums = membership(groups, len(centres)) @ weighted
        centres = np.where(sums.any(axis=1, keepdims=True), unit_rows(sums), centres)
    return centres
