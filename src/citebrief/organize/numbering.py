"""Themes by the numbers that the terminal showed for them: "3", or "3.2" within theme 3."""

import re
from pathlib import Path

import numpy as np

from citebrief.errors import CitebriefError
from citebrief.organize.collection import collection_of
from citebrief.organize.divisions import division_of, numbers_in, with_newcomers
from citebrief.organize.kept import FILTERED, WHOLE, kept_themes
from citebrief.organize.results import Cluster
from citebrief.organize.themes import cluster
from citebrief.search import EVERYTHING, Filter, Searcher
from citebrief.store.themes import Divisions, recall, revise


def themes_to_show(
    directory: Path, searcher: Searcher, k: int | None, where: Filter, within: str | None, fresh: bool
) -> list[Cluster]:
    """The themes of the collection, of a filter or `within` a theme. `--cluster` then means their numbers."""
    if where == EVERYTHING:
        if FILTERED in recall(directory):
            revise(directory, searcher.snapshot, _whole_alone)
        return kept_themes(directory, searcher, k, fresh).themes
    themes, name = cluster(searcher, k, where), within or FILTERED
    filtered = any((where.paths, where.language, where.since, where.until, where.metadata))
    division = division_of(collection_of(searcher), themes, k, filtered)

    def change(old: Divisions) -> Divisions:
        if name in old and old[name].key == division.key:
            return old
        others = {n: other for n, other in old.items() if not n.startswith(f"{name}.")} if within else _whole_alone(old)
        return others | {name: division}

    revise(directory, searcher.snapshot, change)
    return themes


def theme_members(directory: Path, searcher: Searcher, name: str) -> list[str]:
    """The ids of a theme's documents."""
    if not re.fullmatch(r"[1-9][0-9]{0,5}(\.[1-9][0-9]{0,5})*", name):
        raise CitebriefError(f"{name!r} is not the number of a theme. `citebrief cluster` lists them.")
    collection, divisions = collection_of(searcher), recall(directory)
    inside, parent = np.ones(len(searcher.snapshot), bool), ""
    for part in name.split("."):
        division = divisions.get(parent or (FILTERED if FILTERED in divisions else WHOLE))
        command = f"`citebrief cluster{f' --cluster {parent}' if parent else ''}`"
        if not division or not numbers_in(collection, division).any():
            raise CitebriefError(f"There is no theme {name} yet. Run {command} on the same paths first.")
        themes = numbers_in(collection, with_newcomers(collection, division, inside))
        inside, parent = themes == int(part), f"{parent}.{part}".lstrip(".")
        if not inside.any():
            raise CitebriefError(f"There is no theme {name}. {command} lists those that there are.")
    return [collection.ids[number] for number in np.flatnonzero(inside).tolist()]


def _whole_alone(divisions: Divisions) -> Divisions:
    return {name: division for name, division in divisions.items() if name == WHOLE}
