"""Writing to a terminal or a spreadsheet, where a document's text must stay text."""

import contextlib
import csv
import dataclasses
import json
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

import click

from citebrief.progress import Progress
from citebrief.strings import printable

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
    """A cell of text that a spreadsheet would run as a formula gets an apostrophe in front."""
    writer = csv.writer(sys.stdout, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for row in chain([header], rows):  # rows may still be arriving
        writer.writerow([_inert(cell) if isinstance(cell, str) else cell for cell in row])


def _inert(text: str) -> str:
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text


class _StatusLine:
    """Drawn only once a job proves slow, so that a quick command does not wait for rich to load."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._status: rich.status.Status | None = None
        self._drawn = (0.0, "")
        self._closed = False

    def __call__(self, stage: str, done: int, total: int) -> None:
        if self._closed:
            return
        now, (drawn_at, drawn_stage) = time.monotonic(), self._drawn
        if total and (now < self._started + _QUIET_SECONDS or (stage == drawn_stage and now < drawn_at + 0.1)):
            return
        self._drawn = now, stage
        if sys.stderr.isatty():
            bar = ("━" * (_BAR_WIDTH * done // total)).ljust(_BAR_WIDTH, "·") if total else ""
            self._draw(printable(f"{stage} {bar} {done:,} of {total:,}" if total else stage))
        elif stage != drawn_stage and (now >= self._started + _QUIET_SECONDS or stage.startswith("Waiting")):
            note(f"{stage}...")

    def _draw(self, line: str) -> None:
        from rich.console import Console
        from rich.status import Status
        from rich.text import Text

        if self._status is None:
            self._status = Status(Text(line), console=Console(stderr=True))
            self._status.start()
        self._status.update(Text(line))

    def close(self) -> None:
        self._closed = True
        if self._status:
            self._status.stop()


@contextlib.contextmanager
def progress_display() -> Iterator[Progress]:
    """Progress on stderr: a line that erases itself in a terminal, and one line a slow stage in a log.

    Leave the block before printing a result. Whatever is reported after that is not shown.
    """
    with contextlib.closing(_StatusLine()) as line:
        yield line
