"""Spherical k-means, and the choice of k."""

import numpy as np

from citebrief.organize.bags import membership
from citebrief.search.space import unit_rows
from citebrief.text.ragged import Array

_CANDIDATES = (2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17, 20, 24, 30, 40)
_SAMPLE = 1500  # points on which the candidates are compared
_ROUNDS = 25


def find_centres(points: Array, k: int, tries: int = 8) -> Array:
    """The best of several runs. There are fewer than k centres only if there are fewer distinct points."""
    random = np.random.default_rng(0)
    runs = [_settle(points, _seeds(points, k, random)) for _ in range(tries)]
    return max(runs, key=lambda centres: float((centres @ points.T).max(axis=0).sum()))


def choose_k(positions: Array, vectors: Array) -> int:
    """The number of themes whose documents are, on average, most clearly nearer their own than the next."""
    positions, vectors = positions[:_SAMPLE], vectors[:_SAMPLE]
    most = min(len(positions), max(3, min(len(positions) // 2, round(1.5 * len(positions) ** 0.5))))
    scores = {1: 0.0}
    for k in (k for k in _CANDIDATES if k <= most):
        groups = (positions @ find_centres(positions, k, tries=2).T).argmax(axis=1)
        scores[k] = _silhouette(positions, groups) + _silhouette(vectors, groups)
    return max(scores, key=scores.__getitem__)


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


def _seeds(points: Array, k: int, random: np.random.Generator) -> Array:
    """Greedy k-means++ (Arthur and Vassilvitskii, 2007)."""
    chosen = [int(random.integers(len(points)))]
    distances = 1 - points @ points[chosen[0]]
    while len(chosen) < k and distances.max() > 1e-5:
        odds = np.where(distances > 1e-5, distances, 0).cumsum(dtype=float)
        candidates = odds.searchsorted(random.random(4) * odds[-1])
        outcomes = np.minimum(distances, 1 - points[candidates] @ points.T)
        best = outcomes.sum(axis=1).argmin()
        chosen.append(candidates[best])
        distances = outcomes[best]
    return points[chosen]


def _settle(points: Array, centres: Array) -> Array:
    groups = np.full(len(points), -1)
    for _ in range(_ROUNDS):
        previous, groups = groups, (points @ centres.T).argmax(axis=1)
        if (previous != groups).mean() < 1e-3:
            break
        sums = membership(groups, len(centres)) @ points
        centres = np.where(sums.any(axis=1, keepdims=True), unit_rows(sums), centres)
    return centres
