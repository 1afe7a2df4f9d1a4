"""The `table` command."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from citebrief.cli.briefs import device_option, extractive_option, model_options, note_destination
from citebrief.cli.options import collection_options, current_index, filter_options, output_options, require_documents
from citebrief.cli.questions import read_questions
from citebrief.cli.terminal import StatusLine, counted, note, print_csv, print_json, progress_display
from citebrief.errors import CitebriefError
from citebrief.strings import printable

if TYPE_CHECKING:
    from citebrief.across.table import TableRow, TableStream

NARROWEST, WIDEST_NAME = 20, 28  # characters


@click.command()
@click.option("-q", "--question", "asked", multiple=True, metavar="QUESTION", help="A column. Repeat it for more.")
@click.option("--questions", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="One on each line.")
@click.option("--xlsx", type=click.Path(dir_okay=False, writable=True, path_type=Path), help="Write this workbook.")
@click.option("--markdown", is_flag=True, help="Print Markdown.")
@output_options
@extractive_option
@model_options
@device_option
@filter_options
@collection_options
def table(asked: Sequence[str], questions: Path | None, xlsx: Path | None, markdown: bool, **flags: Any) -> None:
    """Put the same questions to each document, and cite every cell.

    An argument that ends in a question mark is a question, and any other is a PATH. Cells are quoted, unless
    --model names a writer.
    """
    from citebrief.across import table_files as files
    from citebrief.across.table import TableStream
    from citebrief.brief import BriefOptions

    if markdown and (flags["as_json"] or flags["as_csv"]):
        raise click.UsageError("Choose one of --csv, --json and --markdown.")
    if xlsx and not xlsx.parent.is_dir():
        raise CitebriefError(f"There is no folder {xlsx.parent} to write {xlsx.name} in.")
    given = [word for word in flags["paths"] if word.endswith(("?", "？")) and not Path(word).exists()]
    flags["paths"] = tuple(word for word in flags["paths"] if word not in given)
    if not (columns := [*given, *asked, *(read_questions(questions) if questions else ())]):
        raise click.UsageError("Give a question for each column, or a file of them with --questions.")
    options = BriefOptions(None, flags["extractive"], flags["model"], None, flags["device"], flags["server_model"])
    note_destination(options)
    index, where = current_index(flags)
    require_documents(index, where)
    with progress_display() as progress:
        stream = TableStream(columns, index.searcher, index.directory, options, where, progress)
        rows = _making_way(stream, progress)
        progress.clear()
        if flags["as_json"]:
            print_json({"questions": stream.questions, "rows": list(map(files.row_as_dict, rows))})
        elif flags["as_csv"]:
            print_csv(files.csv_header(stream.questions), map(files.csv_row, rows))
        elif markdown:
            for line in chain([files.markdown_header(stream.questions)], map(files.markdown_row, rows)):
                click.echo(line, nl=False)
        else:
            _print(stream.questions, rows)
    if xlsx:
        xlsx.write_bytes(files.as_xlsx(stream.result()))
        note(f"Wrote {counted(stream.total, 'row')} to {xlsx}.")


def _making_way(stream: TableStream, progress: StatusLine) -> Iterator[TableRow]:
    for row in stream:
        progress.clear()
        yield row
    progress.clear()


def _print(questions: Sequence[str], rows: Iterator[TableRow]) -> None:
    from citebrief.across.table_files import cell_text
    from citebrief.brief.rendering import place_name

    spare = shutil.get_terminal_size((160, 0)).columns - 1 - WIDEST_NAME
    widths = [WIDEST_NAME, *[max(NARROWEST, spare // len(questions) - 3)] * len(questions)]
    rule = "─┼─".join("─" * width for width in widths)

    def lines(cells: Sequence[str]) -> str:
        wrapped = [textwrap.wrap(printable(cell), width) for cell, width in zip(cells, widths, strict=True)]
        return "\n".join(
            " │ ".join(map(str.ljust, line, widths, strict=False)).rstrip()
            for line in zip_longest(*wrapped, fillvalue="")
        )

    click.secho(lines(["Document", *questions]), bold=True)
    for row in rows:
        places = [place_name(cell.sentences[0].citations[0]) if cell.answered else "" for cell in row.cells]
        cells = [cell_text(row, cell) + f" [{at}]" * bool(at) for cell, at in zip(row.cells, places, strict=True)]
        click.echo(f"{rule}\n{lines([row.doc_id, *cells])}")
