"""A filter applied to a snapshot, and the rule that copies count once."""

import fnmatch
import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from citebrief.errors import CitebriefError
from citebrief.search.filter import Filter
from citebrief.store.snapshot import Snapshot
from citebrief.text.ragged import Array, run_starts


@dataclass(frozen=True)
class Scope:
    """Masks of what a filter lets through."""

    documents: Array
    passages: Array


def scope_of(snapshot: Snapshot, where: Filter) -> Scope:
    documents = np.ones(len(snapshot), bool)
    if not len(snapshot):
        return Scope(documents, documents)
    if where.paths:
        documents &= _on_paths(snapshot, where)
    if where.since or where.until:
        documents &= _in_period(snapshot.joined("dates", "S10"), where)
    for key, value in where.metadata.items():
        documents &= _with_value(snapshot, key, value)
    if where.doc_ids is not None:
        documents &= np.isin(np.arange(len(snapshot)), snapshot.find(list(where.doc_ids)))
    passages = documents.repeat(np.diff(snapshot.document_passages))
    if where.language:
        passages &= snapshot.passage_languages == where.language.encode()
        documents = np.logical_or.reduceat(passages, snapshot.document_passages[:-1])
    return Scope(documents, passages)


def id_of_path(snapshot: Snapshot, path: str | Path) -> str | None:
    """The id of a file or folder on the disk, if it is under a root."""
    real = Path(os.path.realpath(path))
    for root in snapshot.manifest.settings.roots:
        if real.is_relative_to(base := os.path.realpath(root.path)):
            return "/".join([root.name, *real.relative_to(base).parts])
    return None


def _on_paths(snapshot: Snapshot, where: Filter) -> Array:
    choices = []
    for path in where.paths:
        if os.path.isabs(path) or path.startswith(("./", "../")):  # noqa: PTH117
            path = id_of_path(snapshot, path) or path
        glob = path.replace(os.sep, "/").removeprefix("./").strip("/").replace("**/", "*")
        choices += [fnmatch.translate(f"*/{glob}/*"), f".*/{re.escape(glob)}/"]  # a name may hold brackets
    matches = re.compile("|".join(choices), re.IGNORECASE).match
    masks = [
        np.repeat([bool(matches(f"/{source}/")) for source in segment.stamps], np.diff(segment["source_documents"]))
        for segment in snapshot.segments
    ]
    return np.concatenate(masks)


def _in_period(dates: Array, where: Filter) -> Array:
    """A date that is only a year or a month is in the period if any of its days is."""
    inside = np.strings.isdigit(dates.astype("S4"))
    if where.since:
        inside &= np.strings.add(dates, b"~") >= where.since.encode()
    if where.until:
        inside &= dates <= where.until.encode() + b"~"
    return inside


def _with_value(snapshot: Snapshot, key: str, value: str) -> Array:
    rows = [row for segment in snapshot.segments for row in segment.metadata]
    known = {name for row in rows for name in row}
    names = [name for name in known if name.casefold() == key.casefold()]
    if not names:
        listed = f"The fields are: {', '.join(sorted(known)[:30])}." if known else "The documents have no metadata."
        raise CitebriefError(f"No document has the field {key!r}. {listed}")
    wanted = value.strip().casefold()
    return np.any([[row.get(name, "").strip().casefold() == wanted for row in rows] for name in names], axis=0)


class Copies:
    """Documents with the same text. All are kept, and the best-scoring one stands for the others in a result."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.digests = snapshot.joined("digests", np.uint64)

    @cached_property
    def _members(self) -> Array:
        """Documents that have a copy, grouped. The shortest id leads, as "plan.txt" does "plan (copy).txt"."""
        order = self.digests.argsort()
        sizes = np.diff(run_starts(self.digests[order]), append=len(order))
        members = order[(sizes > 1).repeat(sizes)]
        ids = [self._snapshot.doc_id(number) for number in members.tolist()]
        members = members[sorted(range(len(ids)), key=lambda i: (len(ids[i]), ids[i]))]
        return members[self.digests[members].argsort(kind="stable")]

    def collapse(self, scores: Array) -> None:
        """Set to zero the score of each copy but one."""
        if len(self._members):
            scored = self._members[scores[self._members] > 0]
            scored = scored[np.lexsort((-scores[scored], self.digests[scored]))]
            scores[scored[1:][self.digests[scored[1:]] == self.digests[scored[:-1]]]] = 0
