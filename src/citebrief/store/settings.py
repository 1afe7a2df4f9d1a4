"""How one command's paths and options change what an index remembers."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from citebrief.errors import CitebriefError
from citebrief.read import Columns
from citebrief.store.manifest import Root, Settings
from citebrief.strings import printable_name
from citebrief.text.ties import checked


@dataclass(frozen=True)
class IndexOptions:
    """Changes to what an index reads. Whatever is left out stays as the index remembers it."""

    include: Sequence[str] = ()  # replaces the remembered patterns
    exclude: Sequence[str] = ()  # adds to them, so that a second exclusion never lets the first back in
    columns: Columns = field(default_factory=Columns)
    drop: Sequence[str | Path] = ()  # roots to stop following
    reset: bool = False  # first forget the remembered patterns and column roles


def updated(
    settings: Settings, paths: Sequence[Path], options: IndexOptions, ties: Sequence[Mapping[str, str]] | None
) -> Settings:
    if options.reset:
        settings = Settings(roots=settings.roots, ties=settings.ties)
    new, old = options.columns, settings.columns
    return replace(
        settings,
        roots=_roots(settings.roots, paths, options.drop),
        include=_patterns(options.include) or settings.include,
        exclude=tuple(dict.fromkeys(settings.exclude + _patterns(options.exclude))),
        columns=Columns(new.id or old.id, tuple(new.text or old.text), new.date or old.date),
        ties=settings.ties if ties is None else checked(ties),
    )


def _patterns(given: Sequence[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _roots(remembered: Sequence[Root], paths: Sequence[Path], drop: Sequence[str | Path]) -> tuple[Root, ...]:
    roots = {os.path.realpath(root.path): root for root in remembered}
    for path in drop:
        if not roots.pop(os.path.realpath(path), None):
            raise CitebriefError(f"The index does not follow {path}. `citebrief status` lists the paths that it does.")
    for path in paths:
        if (real := os.path.realpath(path)) not in roots:
            absolute = Path(os.path.normpath(path.absolute()))
            roots[real] = Root(_free_name(absolute, {root.name for root in roots.values()}), str(absolute))
    return tuple(roots.values())


def _free_name(path: Path, taken: set[str]) -> str:
    stem, suffix = (path.stem, path.suffix) if path.is_file() else (path.name, "")
    names = (printable_name(f"{stem} ({number}){suffix}" if number > 1 else stem + suffix) for number in count(1))
    return next(name for name in names if name not in taken)
