"""The `chat` command."""

import contextlib
import sys
from collections.abc import Iterator
from typing import Any

import click

from citebrief.cli.briefs import answer_options, options_from, show_brief
from citebrief.cli.options import collection_options, current_index, filter_options, note_skipped
from citebrief.cli.terminal import note
from citebrief.errors import CitebriefError

AFRESH, QUIT = "/new", "/quit"


@click.command()
@answer_options
@filter_options
@collection_options
def chat(**flags: Any) -> None:
    """Ask one question after another. Each may follow from those before it."""
    from citebrief.brief.question import checked_question
    from citebrief.brief.writers import load_ahead

    options = options_from(flags)
    index, where = current_index(flags)
    load_ahead(options)
    note_skipped(index, flags)
    note(f"Ask a question. {AFRESH} starts afresh, and {QUIT} or Ctrl-D ends.")
    earlier: list[str] = []
    for line in _lines():
        if line == AFRESH:
            earlier.clear()
            continue
        try:
            index, where = current_index(flags | {"exclude": (), "ties": ()})  # the folder may have changed
            show_brief(checked_question(line), index, where, options, flags, earlier)
            earlier.append(line)
        except CitebriefError as error:
            note(str(error))
        except KeyboardInterrupt:
            note("Stopped.")
        click.echo()


def _lines() -> Iterator[str]:
    with contextlib.suppress(ImportError):
        import readline  # noqa: F401  (gives the prompt its history and editing keys)
    with contextlib.suppress(EOFError):
        while (line := input("> " if sys.stdin.isatty() else "").strip()) != QUIT:
            if line:
                yield line
