"""Shell patterns and paths, as they choose among files."""

import fnmatch
import os
import re
import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from citebrief.strings import printable_name


def composed(text: str) -> str:
    """A keyboard types "é" as one character, and a Mac may store it as two."""
    return unicodedata.normalize("NFC", text)


def path_key(path: str) -> str:
    """An absolute path in a form that opens the key of everything under it, and of nothing else."""
    key = composed(printable_name(path.replace(os.sep, "/"))).rstrip("/") + "/"
    return key.lower() if sys.platform in ("darwin", "win32") else key


def overlap(first: str, second: str) -> bool:
    """Whether either of two real paths is the other, or lies under it."""
    first, second = path_key(first), path_key(second)
    return first.startswith(second) or second.startswith(first)


def glob_pattern(globs: Sequence[str]) -> re.Pattern[str] | None:
    """Match "/" + a relative path if a glob names it or a folder above it, at any depth unless it starts with "/".

    The path must be `composed`.
    """
    choices = []
    for glob in globs:
        glob = composed(glob).replace(os.sep, "/").removeprefix("./").rstrip("/")
        for form in {glob, glob.replace("**/", "")}:
            anchored = form if form.startswith("/") else f"*/{form}"
            choices += [fnmatch.translate(anchored), fnmatch.translate(f"{anchored}/*")]
        literal = re.escape(glob) if glob.startswith("/") else f".*/{re.escape(glob)}"
        choices.append(rf"{literal}(?:/|\Z)")  # a name may hold brackets
    return re.compile("|".join(choices), re.IGNORECASE) if choices else None


@dataclass(frozen=True)
class PathRule:
    """What a pattern matches under `root`, which has the pattern's meaning however a walk gets there.

    With no pattern, it is all of `root`.
    """

    root: str
    pattern: str | None = None

    @cached_property
    def real_root(self) -> str:
        return os.path.realpath(self.root)

    @cached_property
    def _parts(self) -> tuple[str, str, re.Pattern[str] | None]:
        name = "/" + composed(printable_name(Path(self.root).name))
        return path_key(self.real_root), name, None if self.pattern is None else glob_pattern([self.pattern])

    def matches(self, key: str) -> bool:
        """`key` is the `path_key` of a real path."""
        base, name, pattern = self._parts
        if pattern is None or not key.startswith(base):
            return key.startswith(base)
        if key == base:
            return bool(pattern.match(name)) and not Path(self.root).is_dir()
        relative = key[len(base) - 1 : -1]
        # Users also copy patterns from ids, which start with the root's name.
        return bool(pattern.match(relative) or (pattern.match(name + relative) and not pattern.match(name)))


@dataclass(frozen=True)
class FileSelection:
    """Which files are wanted. `allow` holds real paths, and lifts what is `inherited` but not what is `excluded`."""

    included: Sequence[PathRule] = ()
    excluded: Sequence[PathRule] = ()
    inherited: Sequence[PathRule] = ()
    allow: Sequence[str] = ()

    def excluding(self, key: str) -> list[PathRule]:
        """The rules that keep a path out."""
        inherited = [rule for rule in self.inherited if rule.matches(key)]
        for allowed in self.allowed_keys if inherited else ():
            if key.startswith(allowed) or allowed.startswith(key):
                inherited = [rule for rule in inherited if not rule.matches(allowed)]
        return [rule for rule in self.excluded if rule.matches(key)] + inherited

    @cached_property
    def allowed_keys(self) -> set[str]:
        return set(map(path_key, self.allow))
