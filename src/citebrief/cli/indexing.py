"""`index`, `status` and `forget`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from citebrief.cli.options import (
    collection_options,
    current_index,
    index_directory,
    json_option,
    location_options,
    note_skipped,
    status_command,
)
from citebrief.cli.terminal import counted, note, print_json, progress_display
from citebrief.documents import Skipped, count_files
from citebrief.errors import CitebriefError
from citebrief.strings import printable

if TYPE_CHECKING:
    from citebrief.store.report import Report

all_option = click.option("--all", "everything", is_flag=True, help="Every index in your cache directory.")


@click.command()
@collection_options
@click.option("--drop", multiple=True, metavar="PATH", help="Stop following a path that the index remembers.")
@click.option("--disallow", multiple=True, metavar="PATH", help="Take back an --allow.")
@click.option("--reset", is_flag=True, help="Forget the remembered patterns, allowed paths and columns.")
@click.option("--export-vectors", metavar="FILE", help="Write the word vectors as word2vec does (binary if .bin).")
@json_option
def index(export_vectors: str | None, as_json: bool, **flags: Any) -> None:
    """Bring the index up to date. Other commands do this by themselves."""
    built, _ = current_index(flags)
    if export_vectors:
        built.export_vectors(export_vectors)
    report = built.report
    if as_json:
        print_json(report)
        return
    click.echo(
        f"{counted(report.documents, 'document')}, {_size(report.size)}. "
        f"Files: {report.added:,} new, {report.updated:,} changed, {report.removed:,} removed."
    )
    note_skipped(built, flags)
    if count := len({entry.path for entry in report.skipped if not entry.lost}):
        places = counted(count, "place")
        note(f"Private, hidden or blank content was left out in {places}: see `{status_command(flags)}`.")


@click.command()
@location_options
@all_option
@json_option
def status(paths: tuple[str, ...], directory: str | None, everything: bool, as_json: bool) -> None:
    """Show what is stored, and which files were skipped. Changes nothing."""
    from citebrief.api import Index
    from citebrief.store.directory import size_on_disk

    results: list[Report | dict[str, Any]] = []
    for chosen in _chosen(paths, directory, everything):
        try:
            results.append(Index.open(chosen).report)
        except CitebriefError as error:
            if not everything:
                raise
            results.append({"directory": str(chosen), "size": size_on_disk(chosen), "error": str(error)})
    if as_json:
        print_json(results if everything else results[0])
        return
    blocks = [
        printable(f"{result['error']} It takes {_size(result['size'])}.")
        if isinstance(result, dict)
        else _describe(result, with_skipped=not everything)
        for result in results
    ]
    click.echo("\n\n".join(blocks) or "No index is stored.")


@click.command()
@location_options
@all_option
@json_option
def forget(paths: tuple[str, ...], directory: str | None, everything: bool, as_json: bool) -> None:
    """Remove the stored text of a folder and its subfolders. Your files are not touched."""
    from citebrief.store.directory import forget as remove
    from citebrief.store.forgetting import Forgotten, forget_paths

    unknown: list[Path] = []
    with progress_display() as progress:
        if paths and not (directory or everything):
            removed, unknown = forget_paths([Path(path).expanduser() for path in paths], progress)
        else:
            removed = [Forgotten(str(one), remove(one, progress)) for one in _chosen(paths, directory, everything)]
    for one in unknown:
        note(f'{one} is damaged or unfinished, and may hold such text: `citebrief forget --index "{one}"` removes it.')
    if paths and not removed:
        raise _no_index(paths)
    if as_json:
        print_json(removed)
        return
    lines = [
        f"Took it out of the index of {', '.join(one.kept)} ({_size(one.size)})."
        if one.kept
        else f"Removed {one.directory} ({_size(one.size)})."
        for one in removed
    ]
    click.echo("\n".join(map(printable, lines)) or "No index is stored.")
    if exclusions := [text for one in removed for text in one.exclusions]:
        note(f"These exclusions are forgotten too: {', '.join(exclusions)}.")
    if any(one.kept for one in removed):
        note("The next command on a folder that holds it will read it again, unless you give --exclude.")


def _chosen(paths: Sequence[str], directory: str | None, everything: bool) -> list[Path]:
    from citebrief.store.directory import cached_indexes, is_index

    if everything and (paths or directory):
        raise click.UsageError("--all takes neither a path nor --index.")
    if everything:
        return cached_indexes()
    chosen = index_directory(paths, directory)
    if not directory and not is_index(chosen):
        raise _no_index(paths)
    return [chosen]


def _no_index(paths: Sequence[str]) -> CitebriefError:
    return CitebriefError(f"There is no index of {', '.join(paths)}. `citebrief status --all` lists those stored.")


def _describe(report: Report, with_skipped: bool) -> str:
    columns = {"id": report.columns.id, "text": ", ".join(report.columns.text), "date": report.columns.date}
    unread = f" (leaves {counted(report.not_included, 'file')} unread)" if report.not_included else ""
    exclusions = [f"{text} (matches nothing)" if text in report.unmatched else text for text in report.exclude]
    rows = {
        "Paths": ", ".join(report.roots),
        "Index": f"{report.directory} ({_size(report.size)})",
        "Holds": f"{counted(report.documents, 'document')}, {counted(report.passages, 'passage')}",
        "Languages": ", ".join(f"{code} ({count:,})" for code, count in report.languages.items()),
        "Ties": f"{report.ties:,}" if report.ties else "",
        "Include": ", ".join(report.include) + unread,
        "Exclude": ", ".join([*exclusions, *report.inherited]),
        "Allow": ", ".join(report.allow),
        "Columns": "; ".join(f"{role}: {name}" for role, name in columns.items() if name),
        "Skipped": counted(count_files(report.skipped), "file"),
    }
    lines = [f"{label:10} {printable(value)}" for label, value in rows.items() if value]
    lost = [entry for entry in report.skipped if entry.lost]
    left_out = [entry for entry in report.skipped if not entry.lost]
    if with_skipped:
        lines += map(_entry_line, lost)
    if left_out:
        places = counted(len({entry.path for entry in left_out}), "place")
        lines.append(f"{'Left out':10} private, hidden or blank content, in {places}")
    if with_skipped:
        lines += map(_entry_line, left_out)
    return "\n".join(lines)


def _entry_line(entry: Skipped) -> str:
    return f"  {printable(entry.path)}: {printable(entry.reason)}"


def _size(size: int) -> str:
    unit, scale = ("GB", 1e9) if size >= 1e9 else ("MB", 1e6) if size >= 1e6 else ("kB", 1e3)
    return f"{size / scale:.1f} {unit}"
