"""The themes that are kept with an index, so that "theme 3" goes on meaning one subject.

A document is known only by a hash of its id and text, which goes when it does, together with its theme's label. The
file is two lines of JSON: a header, and the divisions by name.
"""

import contextlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from citebrief.errors import CitebriefError
from citebrief.progress import Progress, silent
from citebrief.store.derived import FORMAT, header_of, is_pruned, while_current, written_marks
from citebrief.store.directory import THEMES, replace_file
from citebrief.store.snapshot import Snapshot


@dataclass(frozen=True)
class Division:
    """Documents divided into numbered themes."""

    filtered: bool  # if so, nothing says whether a new document belongs in it
    themes: Mapping[str, int]  # of each document that they were found from
    joined: Mapping[str, int] = field(default_factory=dict)  # of each that came or changed since
    labels: Mapping[str, str] = field(default_factory=dict)  # by the theme's number
    size: int = 0  # bytes of the text that they were found from
    k: int | None = None  # how many were asked for
    left_over: int = 0  # the number for documents that are like none of the themes
    key: str = ""  # tells these themes from earlier and later ones


Divisions = dict[str, Division]


def recall(directory: Path) -> Divisions:
    """Nothing, if the file is missing or damaged: themes can be found again."""
    with contextlib.suppress(FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
        header, divisions = map(json.loads, (directory / THEMES).read_bytes().splitlines())
        if header["format"] > FORMAT:
            raise CitebriefError(f"A newer citebrief wrote {directory / THEMES}. Upgrade, or delete that file.")
        return {name: Division(**fields) for name, fields in divisions.items()}
    return {}


def revise(
    directory: Path, snapshot: Snapshot, change: Callable[[Divisions], Divisions], progress: Progress = silent
) -> None:
    with while_current(directory, snapshot, progress) as is_current:
        if is_current:
            divisions = {name: vars(division) for name, division in change(recall(directory)).items()}
            replace_file(directory / THEMES, b"\n".join([header_of(snapshot), json.dumps(divisions).encode()]))


def prune(directory: Path, snapshot: Snapshot) -> None:
    """Forget the documents that are gone. It costs one line's reading if the index has not changed."""
    if not is_pruned(directory / THEMES, snapshot):
        alive = set(written_marks(snapshot))
        revise(directory, snapshot, lambda divisions: {name: only(old, alive) for name, old in divisions.items()})


def only(division: Division, alive: set[str]) -> Division:
    """Without the other documents, and without the labels that their words may be in."""
    themes, joined = ({m: n for m, n in part.items() if m in alive} for part in (division.themes, division.joined))
    bereft = {str(number) for mark, number in {**division.themes, **division.joined}.items() if mark not in alive}
    labels = {number: label for number, label in division.labels.items() if number not in bereft}
    return replace(division, themes=themes, joined=joined, labels=labels)
