"""Themes by the numbers that were shown for them: "3", or "3.2" within theme 3."""

import re
from pathlib import Path

import numpy as np

from citebrief.errors import CitebriefError
from citebrief.organize.bags import membership, unit
from citebrief.organize.collection import collection_of
from citebrief.organize.results import Cluster
from citebrief.organize.themes import describe
from citebrief.search import Searcher
from citebrief.store.themes import recall
from citebrief.text.ragged import Array


def theme_members(directory: Path, searcher: Searcher, name: str) -> list[str]:
    """The ids of a theme's documents."""
    if not re.fullmatch(r"[1-9][0-9]{0,5}(\.[1-9][0-9]{0,5})*", name):
        raise CitebriefError(f"{name!r} is not the number of a theme. `citebrief cluster` lists them.")
    ids, inside, parent = collection_of(searcher).ids, np.ones(len(searcher.snapshot), bool), ""
    for part in name.split("."):
        themes = _themes(directory, searcher, parent, inside)
        command = f"`citebrief cluster{f' --cluster {parent}' if parent else ''}`"
        if themes is None:
            raise CitebriefError(f"There is no theme {name} yet. Run {command} on the same paths first.")
        inside, parent = themes == int(part), f"{parent}.{part}".lstrip(".")
        if not inside.any():
            raise CitebriefError(f"There is no theme {name}: the last that {command} showed is {themes.max()}.")
    return [ids[number] for number in np.flatnonzero(inside).tolist()]


def shown_themes(directory: Path, searcher: Searcher) -> list[Cluster]:
    """The themes that were last shown for the whole collection, if any were."""
    found = recall(directory, searcher.snapshot, "")
    themes = None if not found or found[1] else _themes(directory, searcher, "", np.ones(len(found[0]), bool))
    return [] if themes is None else describe(collection_of(searcher), np.flatnonzero(themes), themes[themes > 0])


def _themes(directory: Path, searcher: Searcher, name: str, inside: Array) -> Array | None:
    """The theme of each document, or 0. One that has come or changed since joins the theme most like it, or a last."""
    found = recall(directory, searcher.snapshot, name)
    if not found or not found[0].any():
        return None
    themes, filtered = found
    new = np.flatnonzero(inside & (themes == 0))
    if len(new) and not filtered:
        collection = collection_of(searcher)
        terms = collection.weighed(collection.bags)
        likeness = (terms[new] @ unit(membership(themes - 1, themes.max()) @ terms).T).toarray()
        themes[new] = np.where(likeness.any(axis=1), likeness.argmax(axis=1), themes.max()) + 1
    return themes
