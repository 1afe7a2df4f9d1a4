"""The arguments and flags that commands share.

@click.command()
@click.argument("question")
@collection_options
@filter_options
def ask(question: str, **flags: Any) -> None:
    index, where = current_index(flags)
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from citebrief.cli.terminal import counted, note, progress_display

if TYPE_CHECKING:
    from citebrief.api import Filter, Index

Command = TypeVar("Command", bound=Callable[..., Any])


def _together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
location_options = _together(
    click.argument("paths", nargs=-1, metavar="PATH..."),
    click.option("--index", "directory", metavar="DIR", help="Keep the index here, not in your cache directory."),
)
collection_options = _together(
    location_options,
    click.option("--include", multiple=True, metavar="GLOB", help="Read only these files. Remembered."),
    click.option("--exclude", multiple=True, metavar="GLOB", help="Never read these files. Remembered."),
    click.option("--id-column", metavar="NAME", help="The column that names a row. Remembered."),
    click.option("--text-column", multiple=True, metavar="NAME", help="A column of text. Remembered."),
    click.option("--date-column", metavar="NAME", help="The column of dates. Remembered."),
)
filter_options = _together(
    click.option("--path", "only_paths", multiple=True, metavar="GLOB", help="Only from this file, folder or glob."),
    click.option("--language", metavar="CODE", help="Only text in this language, such as en or zh."),
    click.option("--since", metavar="DATE", help="Only documents dated then or later: 2024, 2024-03 or 2024-03-31."),
    click.option("--until", metavar="DATE", help="Only documents dated then or earlier."),
    click.option("--where", "conditions", multiple=True, metavar="KEY=VALUE", help="Only with this metadata."),
)


def index_directory(paths: Sequence[str], directory: str | None) -> Path:
    from citebrief.store.directory import default_directory

    if directory:
        return Path(directory).expanduser()
    if not paths:
        raise click.UsageError("Name a folder or a file, or an index with --index.")
    return default_directory([Path(path).expanduser() for path in paths])


def current_index(flags: Mapping[str, Any]) -> tuple[Index, Filter]:
    """Bring the index up to date, given the flags of `collection_options` and, if any, of `filter_options`."""
    directory = index_directory(flags["paths"], flags["directory"])
    from citebrief.api import Index, IndexOptions
    from citebrief.read import Columns
    from citebrief.store.directory import require_index

    where = _filter(flags)
    if not flags["paths"]:
        require_index(directory)
    options = IndexOptions(
        include=flags["include"],
        exclude=flags["exclude"],
        columns=Columns(flags["id_column"], flags["text_column"], flags["date_column"]),
        drop=flags.get("drop", ()),
        reset=flags.get("reset", False),
    )
    with progress_display() as progress:
        return Index.build(directory, flags["paths"] or None, options=options, progress=progress), where


def status_command(flags: Mapping[str, Any]) -> str:
    """The command that lists this index's skipped files."""
    words = ["--index", flags["directory"]] if flags["directory"] else flags["paths"]
    return " ".join(["citebrief status", *(f'"{word}"' if " " in word else word for word in words)])


def note_skipped(index: Index, flags: Mapping[str, Any]) -> None:
    if count := len({entry.path for entry in index.searcher.skipped}):
        verb = "was" if count == 1 else "were"
        note(f"{counted(count, 'file')} {verb} skipped, wholly or in part: see `{status_command(flags)}`.")


def _filter(flags: Mapping[str, Any]) -> Filter:
    from citebrief.api import Filter

    metadata: dict[str, str] = {}
    for condition in flags.get("conditions", ()):
        key, equals, value = condition.partition("=")
        if not key.strip() or not equals:
            raise click.UsageError(f"--where takes KEY=VALUE, not {condition!r}.")
        if metadata.setdefault(key.strip(), value) != value:
            raise click.UsageError(f"--where gives {key!r} two values, and no document can have both.")
    return Filter(flags.get("only_paths", ()), flags.get("language"), flags.get("since"), flags.get("until"), metadata)
