"""A filter applied to a snapshot."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from citebrief.errors import CitebriefError
from citebrief.read.patterns import composed, glob_pattern
from citebrief.search.copies import Copies
from citebrief.search.filter import Filter
from citebrief.store.snapshot import Snapshot
from citebrief.text.ragged import Array


@dataclass(frozen=True)
class Scope:
    """Masks of what a filter lets through."""

    snapshot: Snapshot
    copies: Copies
    documents: Array
    passages: Array

    @cached_property
    def quotable(self) -> Array:
        """The passages that hold both text and a term, from one copy of each document."""
        snapshot, documents = self.snapshot, self.documents.astype(np.int8)
        self.copies.collapse(documents)
        mask: Array = documents.view(bool).repeat(np.diff(snapshot.document_passages)) & self.passages
        mask &= np.concatenate([mask[:0], *(np.diff(segment["passage_bytes"]) > 0 for segment in snapshot.segments)])
        mask &= snapshot.joined("passage.lengths", np.int32) > 0
        return mask


def scope_of(snapshot: Snapshot, copies: Copies, where: Filter) -> Scope:
    documents = np.ones(len(snapshot), bool)
    if not len(snapshot):
        return Scope(snapshot, copies, documents, documents)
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
    return Scope(snapshot, copies, documents, passages)


def id_of_path(snapshot: Snapshot, path: str | Path) -> str | None:
    """The id of a file or folder on the disk, if it is under a root."""
    real = Path(os.path.realpath(path))
    for root in snapshot.manifest.settings.roots:
        if real.is_relative_to(base := os.path.realpath(root.path)):
            return "/".join([root.name, *real.relative_to(base).parts])
    return None


def path_test(snapshot: Snapshot, paths: Iterable[str]) -> Callable[[str], bool]:
    """Whether a file, by its id, is on one of a filter's paths."""
    globs = []
    for path in paths:
        on_disk = os.path.isabs(path) or path.startswith(("./", "../"))  # noqa: PTH117
        globs.append(((on_disk and id_of_path(snapshot, path)) or path).lstrip("/"))
    pattern = glob_pattern(globs)
    return lambda source: bool(pattern and pattern.match(composed(f"/{source}")))


def _on_paths(snapshot: Snapshot, where: Filter) -> Array:
    passes = path_test(snapshot, where.paths)
    masks = [
        np.repeat(list(map(passes, segment.stamps)), np.diff(segment["source_documents"]))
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
    return np.asarray(
        np.any([[row.get(name, "").strip().casefold() == wanted for row in rows] for name in names], axis=0)
    )
