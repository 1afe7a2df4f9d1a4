"""Two coordinates for each document: neighbours attract, and random pairs repel, as in UMAP (McInnes et al., 2018)."""

import numpy as np

from citebrief.organize.bags import membership
from citebrief.organize.embedding import DocumentEmbedding, principal_axes
from citebrief.text.ragged import Array
from citebrief.vectors.geometry import unit_rows

_STEPS = 200
_ACROSS_THEMES = 0.1  # a link between themes pulls less, so that each colour has its own ground


def lay_out(embedding: DocumentEmbedding, groups: Array, stand_ins: Array) -> Array:
    """A point in the unit square for each document, given its theme and the distinct document that stands for it."""
    placed, random = embedding.own, np.random.default_rng(0)
    themes = np.zeros(len(placed.positions), int)
    themes[stand_ins] = groups
    homes = _homes(unit_rows(membership(themes, groups.max() + 1) @ placed.positions), embedding.size)
    marks = _relax(embedding, themes[: embedding.size], homes, random)
    # The others go beside their nearest landmark of the same theme.
    kin = (themes[placed.neighbours] == themes[:, None]) & (placed.closeness > 0)
    for theme in np.unique(themes[: embedding.size]):
        own = marks[themes[: embedding.size] == theme]
        homes[theme] = np.median(own.real) + 1j * np.median(own.imag)
    beside = marks[placed.neighbours[np.arange(len(kin)), kin.argmax(axis=1)]]
    points = np.where(kin.any(axis=1), beside, homes[themes])
    points[: embedding.size] = marks
    points = points[stand_ins] + 0.15 * _noise(random, len(stand_ins))  # and copies do not hide one another
    plane = np.column_stack([points.real, points.imag])
    plane -= (plane.min(axis=0) + plane.max(axis=0)) / 2
    square: Array = plane / max(2 * np.abs(plane).max(), 1e-9) + 0.5
    return square


def _noise(random: np.random.Generator, count: int) -> Array:
    return random.standard_normal(2 * count).view(complex)


def _homes(centres: Array, size: int) -> Array:
    """Where each theme starts. Points are complex numbers."""
    centres = centres - centres.mean(axis=0)
    homes: Array = (centres @ principal_axes(centres, 2)) @ np.array([1, 1j])
    homes *= size**0.25 / max(float(np.abs(homes).max()), 1e-9)
    return homes


def _relax(embedding: DocumentEmbedding, themes: Array, homes: Array, random: np.random.Generator) -> Array:
    links, size = embedding.graph.tocoo(), len(themes)
    pulls = links.data * np.where(themes[links.row] == themes[links.col], 1, _ACROSS_THEMES)
    pulls /= np.bincount(links.row, pulls, size).clip(1)[links.row]
    members = membership(themes, len(homes))
    points = (homes[themes] + _noise(random, size)).astype(np.complex64)
    for rate in np.linspace(1, 0.02, _STEPS).tolist():
        gaps = points[links.col] - points[links.row]
        gaps *= pulls / (1 + gaps.real**2 + gaps.imag**2)
        force = np.bincount(links.row, gaps.real, size) + 1j * np.bincount(links.row, gaps.imag, size)
        gaps = points - points[random.integers(size, size=(6, size))]
        squares = gaps.real**2 + gaps.imag**2
        force += 0.5 * (gaps / ((0.05 + squares) * (1 + squares))).sum(axis=0)
        middles = (members @ points) / members.sum(axis=1).clip(1)
        force += 0.01 * (middles[themes] - points) - 0.001 * points
        points += rate * force
    return points
