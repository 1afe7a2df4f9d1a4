"""`compare`."""

import sys
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from citebrief.cli.options import collection_options, current_index, json_option
from citebrief.cli.terminal import note, print_json, progress_display
from citebrief.documents import Skipped
from citebrief.strings import printable

if TYPE_CHECKING:
    from citebrief.across.comparison import Change


@click.command()
@click.argument("old")
@click.argument("new")
@collection_options
@json_option
@click.option("--markdown", is_flag=True, help="Print Markdown.")
def compare(old: str, new: str, as_json: bool, markdown: bool, **flags: Any) -> None:
    """Show what was added, removed and changed between two files.

    With a PATH or --index after them, OLD and NEW are documents of that index.
    """
    if as_json and markdown:
        raise click.UsageError("Choose one of --json and --markdown.")
    from citebrief.across.comparison.rendering import as_markdown

    changes, skipped = _in_index(old, new, flags) if flags["paths"] or flags["directory"] else _of_files(old, new)
    if as_json:
        print_json(changes)
    elif markdown:
        click.echo(as_markdown(changes), nl=False)
    else:
        _print(changes)
    for entry in skipped:
        note(f"Not compared, in {entry.path}: {entry.reason}.")


def _of_files(old: str, new: str) -> tuple[list[Change], list[Skipped]]:
    from citebrief.across import comparison
    from citebrief.across.comparison.files import read_versions

    with progress_display() as progress:
        progress("Comparing", 0, 0)
        before, after = read_versions(old, new)
        return comparison.compare_readings(before, after), [*before.skipped, *after.skipped]


def _in_index(old: str, new: str, flags: dict[str, Any]) -> tuple[list[Change], list[Skipped]]:
    from citebrief.search.examples import documents_named

    index, _ = current_index(flags)
    ids = [documents_named(index.searcher.snapshot, name)[0].id for name in (old, new)]
    own = [entry for entry in index.searcher.skipped if any(f"{i}#".startswith(f"{entry.path}#") for i in ids)]
    return index.compare(old, new), own


def _print(changes: Sequence[Change]) -> None:
    from citebrief.across.comparison.rendering import by_heading, marked, sides, summary, where

    for heading, run in by_heading(changes):
        if heading:
            click.secho(printable(heading), bold=True)
        for change in run:
            for is_new, citation, words in sides(change):
                sign = click.style("+" if is_new else "-", fg="green" if is_new else "red")
                quote = marked(citation, words, printable, partial(_highlighted, is_new))
                click.echo(f"{sign} {quote}  {click.style(f'({printable(where(citation))})', dim=True)}")
            click.echo()
    click.echo(summary(changes))


def _highlighted(is_new: bool, text: str) -> str:
    """In a pipe, as `git diff --word-diff` marks words."""
    if sys.stdout.isatty():
        return click.style(printable(text), fg="green" if is_new else "red", bold=True, underline=True)
    return f"{{+{printable(text)}+}}" if is_new else f"[-{printable(text)}-]"
