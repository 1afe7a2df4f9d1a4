"""The whole collection's themes, which are kept with the index and shared by every way of using it."""

import contextlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from citebrief.organize.collection import Collection, collection_of
from citebrief.organize.divisions import division_of, is_outdated, labels_of, numbers_in, with_newcomers
from citebrief.organize.results import Cluster
from citebrief.organize.themes import cluster, describe
from citebrief.progress import Progress, silent
from citebrief.search import EVERYTHING, Filter, Searcher
from citebrief.store.themes import Division, Divisions, only, recall, revise

WHOLE = ""  # the name of the kept division. The one named "3" divides theme 3
FILTERED = "filtered"  # of the one that the terminal last showed, if a filter chose its documents


@dataclass(frozen=True)
class KeptThemes:
    key: str  # changes when the numbers come to mean other themes
    themes: list[Cluster]


def themes_of(directory: Path, searcher: Searcher, k: int | None, where: Filter, fresh: bool) -> list[Cluster]:
    """The kept themes, unless a filter or another number asks for others. Only `fresh` ones replace them."""
    stored = recall(directory).get(WHOLE)
    if where == EVERYTHING and (fresh or k is None or (stored and k == stored.k)):
        return kept_themes(directory, searcher, k, fresh).themes
    return cluster(searcher, k, where)


def kept_themes(directory: Path, searcher: Searcher, k: int | None = None, fresh: bool = False) -> KeptThemes:
    """They are found again on request, for another `k`, or once a tenth of the text has changed."""
    collection = collection_of(searcher)
    with collection.keeping:
        stored = recall(directory).get(WHOLE)
        usable = None if fresh or not stored or stored.filtered or k not in (None, stored.k) else stored
        if not (usable and collection.kept and collection.kept[0] == usable):
            if usable and not is_outdated(collection, usable):
                collection.kept = _brought_up_to_date(collection, usable)
            else:
                wanted = usable.k if usable else k
                themes = cluster(searcher, wanted)
                collection.kept = division_of(collection, themes, wanted), themes
        division, themes = collection.kept
        if division != stored:
            with contextlib.suppress(OSError):  # a read-only or busy index gives the same themes next time
                _keep(directory, collection, division, silent if stored and not usable else _give_up)
    return KeptThemes(division.key, list(themes))


def _brought_up_to_date(collection: Collection, stored: Division) -> tuple[Division, list[Cluster]]:
    division = with_newcomers(collection, only(stored, set(collection.marks)))
    numbers = numbers_in(collection, division)
    themes = describe(collection, np.arange(len(numbers)), numbers, division.labels)
    return replace(division, labels=labels_of(themes)), themes


def _keep(directory: Path, collection: Collection, division: Division, waiting: Progress) -> None:
    def change(old: Divisions) -> Divisions:
        parts_hold = FILTERED in old or (WHOLE in old and old[WHOLE].key == division.key)
        return (old if parts_hold else {}) | {WHOLE: division}

    revise(directory, collection.snapshot, change, waiting)


def _give_up(stage: str, done: int, total: int) -> None:
    raise BlockingIOError(stage)
