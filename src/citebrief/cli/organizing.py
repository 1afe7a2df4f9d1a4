"""`cluster`, `map` and `tags`."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from citebrief.cli.options import (
    collection_options,
    current_index,
    filter_options,
    json_option,
    note_skipped,
    output_options,
    require_documents,
    together,
)
from citebrief.cli.terminal import counted, note, print_csv, print_json, progress_display
from citebrief.strings import printable

if TYPE_CHECKING:
    from citebrief.api import Filter, Index
    from citebrief.organize import Cluster

themes_option = together(
    click.option("-k", "--k", type=click.IntRange(1), help="How many themes. By default, those kept, or as fit best."),
    click.option("--fresh", is_flag=True, help="Find new themes in place of those that are kept with the index."),
)


@click.command()
@collection_options
@filter_options
@themes_option
@output_options
def cluster(k: int | None, as_csv: bool, as_json: bool, **flags: Any) -> None:
    """List the themes of the documents. With --csv, list the theme of each document.

    Other commands then take these numbers with --cluster.
    """
    index, where = current_index(flags)
    themes = _themes(index, where, k, flags)
    names = [theme.name(flags["theme"]) for theme in themes]
    if as_json:
        print_json(
            [
                vars(theme) | {"cluster": name, "count": len(theme.doc_ids)}
                for name, theme in zip(names, themes, strict=True)
            ]
        )
    elif as_csv:
        rows = ((doc_id, name, t.label) for name, t in zip(names, themes, strict=True) for doc_id in t.doc_ids)
        print_csv(("doc_id", "theme", "label"), rows)
    else:
        click.echo("\n\n".join(_render(index, name, theme) for name, theme in zip(names, themes, strict=True)))
        note(f"To read about one theme, give `summarize`, `ask` or `search` the flag --cluster {names[0]}.")
    note_skipped(index, flags)


@click.command("map")
@collection_options
@filter_options
@themes_option
@click.option("-o", "--output", default="map.html", show_default=True, metavar="FILE", help="Where to write the map.")
@click.option("--labels-only", is_flag=True, help="Leave out all text but the labels of the themes.")
@json_option
def map_command(k: int | None, output: str, labels_only: bool, as_json: bool, **flags: Any) -> None:
    """Draw the documents and their themes, in one HTML file that needs no network.

    The themes are those that `cluster` shows.
    """
    from citebrief.organize.page import is_map, map_html
    from citebrief.search.scope import id_of_path

    path = Path(output).expanduser()
    if path.exists() and not is_map(path):
        raise click.UsageError(f"{printable(output)} is there already, and is not a map. Name another file with -o.")
    index, where = current_index(flags)
    if id_of_path(index.searcher.snapshot, path):
        raise click.UsageError(f"{printable(output)} would be among the documents. Name a file elsewhere with -o.")
    themes = _themes(index, where, k, flags)
    with progress_display() as progress:
        progress("Drawing the map", 0, 0)
        page = map_html(index.searcher, themes, labels_only, within=flags["theme"])
    with open(path, "wb", opener=lambda name, mode: os.open(name, mode, 0o600)) as file:
        file.write(page.encode())
    count = sum(len(theme.doc_ids) for theme in themes)
    if as_json:
        print_json({"path": str(path), "documents": count, "themes": len(themes), "holds_text": not labels_only})
    else:
        click.echo(printable(f"Wrote {path}: {counted(count, 'document')} in {counted(len(themes), 'theme')}."))
    if labels_only:
        note("The only text in it is the labels, which are words from your documents.")
    else:
        note("It holds your documents' names, titles and text. To share it without them, use --labels-only.")
    note_skipped(index, flags)


@click.command()
@collection_options
@filter_options
@click.option("-k", "--k", type=click.IntRange(1), default=5, show_default=True, help="The most tags for a document.")
@click.option("--vocabulary", metavar="FILE", help="Use only these terms: one a line, or `term: other words for it`.")
@output_options
def tags(k: int, vocabulary: str | None, as_csv: bool, as_json: bool, **flags: Any) -> None:
    """List words and phrases that say what each document is about."""
    from citebrief.organize.inputs import read_labels

    terms = read_labels(Path(vocabulary).expanduser()) if vocabulary else None
    index, where = current_index(flags)
    require_documents(index, where)
    ids, tagged = sorted(document.id for document in index.documents(where)), {}
    with progress_display() as progress:
        for done, (doc_id, found) in enumerate(zip(ids, index.tagger.tags(ids, k, terms), strict=True)):
            progress("Tagging", done, len(ids))
            tagged[doc_id] = found
    if as_json:
        print_json([{"doc_id": doc_id, "tags": found} for doc_id, found in tagged.items()])
    elif as_csv:
        print_csv(("doc_id", "tags"), ((doc_id, "; ".join(found)) for doc_id, found in tagged.items()))
    else:
        click.echo(
            "\n".join(printable(f"{doc_id}: {', '.join(found) or '(none)'}") for doc_id, found in tagged.items())
        )
    note_skipped(index, flags)


def _themes(index: Index, where: Filter, k: int | None, flags: Mapping[str, Any]) -> list[Cluster]:
    from citebrief.organize.numbering import themes_to_show

    require_documents(index, where)
    with progress_display() as progress:
        progress("Finding themes", 0, 0)
        themes = themes_to_show(index.directory, index.searcher, k, where, flags["theme"], flags["fresh"])
    if k is not None and len(themes) < k:
        note(f"The documents are too few or too much alike for {k} themes.")
    return themes


def _render(index: Index, name: str, theme: Cluster) -> str:
    heading = click.style(printable(f"{name}. {theme.label}"), bold=True)
    lines = [f"{heading}  ({counted(len(theme.doc_ids), 'document')}, {theme.share:.1%})"]
    for document in map(index.document, theme.typical):
        opening = " ".join((document.title or document.text[:400]).split())
        lines.append("   " + printable(f"{document.id}: {opening[:80]}{'…' * (len(opening) > 80)}"))
    return "\n".join(lines)
