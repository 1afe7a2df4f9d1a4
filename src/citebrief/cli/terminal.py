"""Writing to a terminal or a spreadsheet, where a document's text must stay text."""

import contextlib
import csv
import dataclasses
import json
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import chain
from typing import TYPE_CHECKING, Any

import click

from citebrief.strings import inert, printable

if TYPE_CHECKING:
    import rich.status

_QUIET_SECONDS = 0.4
_BAR_WIDTH = 20


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def note(message: str) -> None:
    """Say something beside the result, on stderr."""
    click.echo(printable(message), err=True)


def print_json(value: Any, indent: int | None = 2) -> None:
    """Dataclasses become objects. Control characters, as all others outside ASCII, become escapes."""
    click.echo(json.dumps(value, indent=indent, default=dataclasses.asdict).replace("\x7f", "\\u007f"))


def print_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for row in chain([header], rows):  # rows may still be arriving
        writer.writerow([inert(cell) if isinstance(cell, str) else cell for cell in row])


class StatusLine:
    """Drawn only once a job proves slow, so that a quick command does not wait for rich to load."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._status: rich.status.Status | None = None
        self._drawn = (0.0, "")
        self._stage_began = (self._started, 0)
        self._closed = False

    def __call__(self, stage: str, done: int, total: int) -> None:
        if self._closed:
            return
        now, (drawn_at, drawn_stage) = time.monotonic(), self._drawn
        if total and (now < self._started + _QUIET_SECONDS or (stage == drawn_stage and now < drawn_at + 0.1)):
            return
        self._drawn = now, stage
        if stage != drawn_stage:
            self._stage_began = now, done
        if sys.stderr.isatty():
            bar = ("━" * (_BAR_WIDTH * done // total)).ljust(_BAR_WIDTH, "·") if total else ""
            self._draw(printable(f"{stage} {bar} {done:,} of {total:,}{self._left(done, total)}" if total else stage))
        elif stage != drawn_stage and (now >= self._started + _QUIET_SECONDS or stage.startswith("Waiting")):
            note(f"{stage}...")

    def _left(self, done: int, total: int) -> str:
        began, first = self._stage_began
        seconds = (time.monotonic() - began) * (total - done) / (done - first) if done > first else 0
        return f", {timedelta(seconds=round(seconds))} left" if seconds >= 1 else ""

    def _draw(self, line: str) -> None:
        from rich.console import Console
        from rich.status import Status
        from rich.text import Text

        if self._status is None:
            self._status = Status(Text(line), console=Console(stderr=True))
            self._status.start()
        self._status.update(Text(line))

    def clear(self) -> None:
        """Make way for a part of the result. The next report draws the line again."""
        if self._status:
            self._status.stop()
            self._status, self._drawn = None, (0.0, self._drawn[1])

    def close(self) -> None:
        self._closed = True
        self.clear()


@contextlib.contextmanager
def progress_display() -> Iterator[StatusLine]:
    """Progress on stderr: a line that erases itself in a terminal, and one line a slow stage in a log.

    Leave the block before printing a result. Whatever is reported after that is not shown.
    """
    with contextlib.closing(StatusLine()) as line:
        yield line
