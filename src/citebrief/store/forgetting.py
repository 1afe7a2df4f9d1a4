"""Removing a folder's text from every index in the default place."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from citebrief.progress import Progress, silent
from citebrief.read.patterns import overlap, path_key
from citebrief.store.directory import cached_indexes, default_directory, forget, size_on_disk
from citebrief.store.exclusions import cached_settings
from citebrief.store.manifest import Settings
from citebrief.store.sync import withdraw


@dataclass(frozen=True)
class Forgotten:
    directory: str
    size: int  # bytes freed
    kept: tuple[str, ...] = ()  # the paths that the index still follows, if it is not gone
    exclusions: tuple[str, ...] = ()  # those that went with it


def forget_paths(paths: Sequence[Path], progress: Progress = silent) -> tuple[list[Forgotten], list[Path]]:
    """Remove the indexes of these paths and of all under them, and take their files out of any other.

    Also gives the indexes that could not be looked into, because they are damaged or were never finished.
    """
    reals = [os.path.realpath(path) for path in paths]
    keys = tuple(map(path_key, reals))
    known, done, unknown = dict(cached_settings()), [], []
    named = {default_directory(paths), *(default_directory([path]) for path in paths)}

    def without_paths(settings: Settings) -> Settings:
        roots = [root for root in settings.roots if not path_key(os.path.realpath(root.path)).startswith(keys)]
        allow = [path for path in settings.allow if not path_key(path).startswith(keys)]
        return replace(settings, roots=tuple(roots), allow=tuple(allow))

    for directory in cached_indexes():
        settings = known.get(directory, Settings())
        kept = tuple(root.path for root in without_paths(settings).roots)
        if directory in named or (settings.roots and not kept):
            exclusions = settings.exclude + settings.exclude_paths
            done.append(Forgotten(str(directory), forget(directory, progress), exclusions=exclusions))
        elif directory not in known:
            unknown.append(directory)
        elif any(overlap(os.path.realpath(root.path), real) for root in settings.roots for real in reals):
            size = size_on_disk(directory)
            if withdraw(directory, lambda key: key.startswith(keys), without_paths, progress):
                done.append(Forgotten(str(directory), max(0, size - size_on_disk(directory)), kept))
    return done, unknown
