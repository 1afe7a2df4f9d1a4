"""What an index leaves out: its own exclusions, and those that other indexes have for the same files."""

import contextlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from citebrief.errors import CitebriefError
from citebrief.read.patterns import FileSelection, PathRule, overlap
from citebrief.store.directory import cached_indexes, is_cached
from citebrief.store.manifest import Settings, read_manifest


def own_rules(settings: Settings) -> list[PathRule]:
    patterns = [PathRule(root.path, pattern) for root in settings.roots for pattern in settings.exclude]
    return patterns + [PathRule(path) for path in settings.exclude_paths]


def cached_settings() -> Iterator[tuple[Path, Settings]]:
    """Of every index in the default place that can be opened."""
    for directory in cached_indexes():
        with contextlib.suppress(CitebriefError, OSError):
            if manifest := read_manifest(directory):
                yield directory, manifest.settings


def neighbours(directory: Path | None, settings: Settings) -> dict[Path, Settings]:
    """The other indexes that have files in common with this one. One that the user placed elsewhere stands alone."""
    if directory is None or not is_cached(directory):
        return {}
    ours = [os.path.realpath(root.path) for root in settings.roots]
    return {
        other: theirs
        for other, theirs in cached_settings()
        if other.name != directory.name
        and any(overlap(path, os.path.realpath(root.path)) for root in theirs.roots for path in ours)
    }


def inherited_rules(others: Mapping[Path, Settings]) -> dict[PathRule, str]:
    """Each with the paths of the index that remembers it."""
    return {
        rule: ", ".join(root.path for root in theirs.roots) for theirs in others.values() for rule in own_rules(theirs)
    }


def selection_under(root: str, settings: Settings, inherited: Mapping[PathRule, str]) -> FileSelection:
    """The rules that can apply under one root."""
    real = os.path.realpath(root)
    return FileSelection(
        included=[PathRule(root, pattern) for pattern in settings.include],
        excluded=[rule for rule in own_rules(settings) if overlap(rule.real_root, real)],
        inherited=[rule for rule in inherited if overlap(rule.real_root, real)],
        allow=settings.allow,
    )
