"""The arguments and flags that commands share.

@click.command()
@click.argument("question")
@collection_options
@filter_options
def ask(question: str, **flags: Any) -> None:
    index, where = current_index(flags)
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from citebrief.cli.terminal import counted, note, progress_display
from citebrief.documents import count_files

if TYPE_CHECKING:
    from citebrief.api import Filter, Index, IndexOptions


def together[Command: Callable[..., Any]](*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _one_format(context: click.Context, _: click.Parameter, chosen: bool) -> bool:
    if chosen and (context.params.get("as_csv") is True or context.params.get("as_json") is True):
        raise click.UsageError("Choose one of --csv and --json.")
    return chosen


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Do the work on this Dask cluster.")
output_options = together(
    click.option("--csv", "as_csv", is_flag=True, callback=_one_format, help="Print CSV."),
    click.option("--json", "as_json", is_flag=True, callback=_one_format, help="Print JSON."),
)
location_options = together(
    click.argument("paths", nargs=-1, metavar="[PATH]..."),
    click.option("--index", "directory", metavar="DIR", help="Keep the index here, not in your cache directory."),
)
collection_options = together(
    location_options,
    click.option("--include", multiple=True, metavar="GLOB", help="Read only these files. Remembered."),
    click.option("--exclude", multiple=True, metavar="GLOB", help="Never read this path or pattern. Remembered."),
    click.option("--allow", multiple=True, metavar="PATH", help="Read this although it is private. Remembered."),
    click.option("--id-column", metavar="NAME", help="The column that names a row. Remembered."),
    click.option("--text-column", multiple=True, metavar="NAME", help="A column of text. Remembered."),
    click.option("--date-column", metavar="NAME", help="The column of dates. Remembered."),
    click.option("--ties", multiple=True, metavar="FILE", help="Words that translate each other. Remembered."),
    scheduler_option,
)
filter_options = together(
    click.option("--path", "only_paths", multiple=True, metavar="GLOB", help="Only from this file, folder or glob."),
    click.option("--language", metavar="CODE", help="Only text in this language, such as en or zh."),
    click.option("--since", metavar="DATE", help="Only documents dated then or later: 2024, 2024-03 or 2024-03-31."),
    click.option("--until", metavar="DATE", help="Only documents dated then or earlier."),
    click.option("--where", "conditions", multiple=True, metavar="KEY=VALUE", help="Only with this metadata."),
    click.option("--cluster", "theme", metavar="NUMBER", help="Only this theme, as `cluster` last numbered them."),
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
    from citebrief.api import Index
    from citebrief.store.directory import require_index

    where = _filter(flags)
    if not flags["paths"]:
        require_index(directory)
    options, ties = index_options(flags), given_ties(flags)
    with progress_display() as progress:
        paths, scheduler = flags["paths"] or None, flags.get("scheduler")
        index = Index.build(directory, paths, ties, options=options, scheduler=scheduler, progress=progress)
    if flags["exclude"]:
        note_unmatched(index.searcher.snapshot.manifest.unmatched)
    if flags.get("ties") and (unknown := index.unknown_tie_words()):
        shown = ", ".join(f"{entry.word} ({entry.language})" for entry in unknown[:5])
        more = ", and more: see `citebrief ties unknown`" if len(unknown) > 5 else ""
        note(f"The documents do not use {counted(len(unknown), 'tie word')}: {shown}{more}.")
    if flags.get("theme") is not None:
        from citebrief.organize.numbering import theme_members

        where = replace(where, doc_ids=theme_members(index.directory, index.searcher, flags["theme"]))
    return index, where


def note_unmatched(exclusions: Sequence[str]) -> None:
    for exclusion in exclusions:
        note(f"--exclude {exclusion} matches nothing that would be read. It is remembered for files to come.")


def require_documents(index: Index, where: Filter) -> None:
    """Stop, with no answer, if there is nothing to work on."""
    if not index.searcher.count_documents(where):
        note("No document passes the filter." if len(index.searcher.snapshot) else "There is no document.")
        raise click.exceptions.Exit(1)


def status_command(flags: Mapping[str, Any]) -> str:
    """The command that lists this index's skipped files."""
    words = ["--index", flags["directory"]] if flags["directory"] else flags["paths"]
    return " ".join(["citebrief status", *(f'"{word}"' if " " in word else word for word in words)])


def note_skipped(index: Index, flags: Mapping[str, Any]) -> None:
    if count := count_files(index.searcher.skipped):
        verb = "was" if count == 1 else "were"
        note(f"{counted(count, 'file')} {verb} skipped, wholly or in part: see `{status_command(flags)}`.")


def index_options(flags: Mapping[str, Any]) -> IndexOptions:
    from citebrief.api import IndexOptions
    from citebrief.read import Columns

    return IndexOptions(
        include=flags["include"],
        exclude=flags["exclude"],
        columns=Columns(flags["id_column"], flags["text_column"], flags["date_column"]),
        drop=flags.get("drop", ()),
        reset=flags.get("reset", False),
        allow=flags["allow"],
        disallow=flags.get("disallow", ()),
    )


def given_ties(flags: Mapping[str, Any]) -> list[Mapping[str, str]] | None:
    """None keeps the remembered ties."""
    if not flags.get("ties"):
        return [] if flags.get("clear_ties") else None
    from citebrief.api import read_ties

    return [tie for path in flags["ties"] for tie in read_ties(path)]


def _filter(flags: Mapping[str, Any]) -> Filter:
    from citebrief.search.filter import Filter, metadata_from

    metadata = metadata_from(flags.get("conditions", ()))
    return Filter(flags.get("only_paths", ()), flags.get("language"), flags.get("since"), flags.get("until"), metadata)
