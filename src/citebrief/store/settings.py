"""How one command's paths and options change what an index remembers."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from citebrief.errors import CitebriefError
from citebrief.read import Columns
from citebrief.read.patterns import PathRule, path_key
from citebrief.store.manifest import Root, Settings
from citebrief.strings import printable_name
from citebrief.text.ties import checked


@dataclass(frozen=True)
class IndexOptions:
    """Changes to what an index reads. Whatever is left out stays as the index remembers it."""

    include: Sequence[str] = ()  # replaces the remembered patterns
    exclude: Sequence[
        str | Path
    ] = ()  # patterns or paths; adds, so that a second exclusion never lets the first back in
    columns: Columns = field(default_factory=Columns)
    drop: Sequence[str | Path] = ()  # roots to stop following
    reset: bool = False  # first forget the remembered patterns, allowed paths and column roles
    allow: Sequence[str | Path] = ()  # adds to the paths that are read although they are private
    disallow: Sequence[str | Path] = ()  # takes some out again


def updated(
    settings: Settings, paths: Sequence[Path], options: IndexOptions, ties: Sequence[Mapping[str, str]] | None
) -> Settings:
    if options.reset:
        settings = Settings(roots=settings.roots, ties=settings.ties)
    new, old = options.columns, settings.columns
    roots = _roots(settings.roots, paths, options.drop)
    exclusions = [_exclusion(given, roots) for given in _strings(options.exclude)]
    return replace(
        settings,
        roots=roots,
        include=_strings(options.include) or settings.include,
        exclude=_added(settings.exclude, (pattern for pattern, _ in exclusions)),
        exclude_paths=_added(settings.exclude_paths, (path for _, path in exclusions)),
        allow=_allowed(settings.allow, options, roots),
        columns=Columns(new.id or old.id, tuple(new.text or old.text), new.date or old.date),
        ties=settings.ties if ties is None else checked(ties),
    )


def _strings(given: Sequence[str | Path]) -> tuple[str, ...]:
    return (str(given),) if isinstance(given, str | Path) else tuple(map(str, given))


def _added(remembered: Sequence[str], new: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*remembered, *filter(None, new)]))


def _real(given: str | Path) -> str:
    return os.path.realpath(os.path.expanduser(given))  # noqa: PTH111 - Path's raises on a name such as "~$draft"


def _root_of(real: str, roots: Sequence[Root]) -> Root | None:
    return next((root for root in roots if PathRule(root.path).matches(path_key(real))), None)


def _exclusion(given: str, roots: Sequence[Root]) -> tuple[str | None, str | None]:
    """The pattern and the real path that an exclusion stands for. It may be both."""
    real = _real(given)
    root, key = _root_of(real, roots), path_key(real)
    if not given or root is None:
        return given, None
    base = path_key(_real(root.path))
    if key == base and len(roots) == 1 and Path(real).is_dir():  # it names a folder inside, as "docs" does docs/docs
        return given, None
    spelled = given.replace(os.sep, "/")
    is_path = Path(given).is_absolute() or spelled.startswith(("~/", "../"))
    # "/drafts" is also the pattern for what is at the top of a root.
    is_pattern = not is_path or any(os.path.lexists(f"{other.path}/{spelled}") for other in roots if given[0] == "/")
    if not os.path.lexists(real):  # a glob, a file to come, or another spelling of an accent
        return (given if is_pattern else f"/{Path(root.path).name}/{key.removeprefix(base).rstrip('/')}"), None
    if not is_pattern or spelled.startswith("./"):
        return None, real
    return given, None if PathRule(root.path, given).matches(key) else real


def _allowed(remembered: Sequence[str], options: IndexOptions, roots: Sequence[Root]) -> tuple[str, ...]:
    allowed = list(remembered)
    for given in _strings(options.allow):
        found = [path for path in _meanings(given, roots) if path in allowed or os.path.lexists(path)]
        if not found:
            raise CitebriefError(f"Cannot allow {given}: there is no such file or folder under the index's paths.")
        allowed.append(found[0])
    for given in _strings(options.disallow):
        found = [path for path in [_real(given), *_meanings(given, roots)] if path in allowed]
        if not found:
            raise CitebriefError(f"{given} is not among the allowed paths, which `citebrief status` lists.")
        allowed = [path for path in allowed if path != found[0]]
    return _added(allowed, ())


def _meanings(given: str, roots: Sequence[Root]) -> list[str]:
    """A path as the shell has it, as `status` shows it, or from the top of a root."""
    name, _, rest = given.replace(os.sep, "/").partition("/")
    ids = [Path(root.path, rest) for root in roots if root.name == name]
    paths = [_real(given), *map(_real, ids), *(_real(Path(root.path, given)) for root in roots)] if given else []
    return [path for path in paths if _root_of(path, roots)]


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
