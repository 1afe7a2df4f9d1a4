"""A table for spreadsheets, reports and programs. A document's text stays text in each."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from citebrief.across.table import Table, TableRow
from citebrief.brief import Brief
from citebrief.brief.rendering import as_dict as brief_as_dict
from citebrief.brief.rendering import escaped, source_name
from citebrief.strings import inert, printable

NOT_FOUND = "not found"
DOCUMENT_WIDTH, CELL_WIDTH = 30, 50  # characters


def cell_text(row: TableRow, cell: Brief) -> str:
    if row.skipped:
        return f"not read: {row.skipped}"
    return " ".join([cell.text or NOT_FOUND * (not cell.notes), *(f"({note})" for note in cell.notes)]).strip()


def cell_place(cell: Brief) -> str:
    return "; ".join(dict.fromkeys(source_name(c) for sentence in cell.sentences for c in sentence.citations))


def cell_quote(cell: Brief) -> str:
    return " ".join(citation.quote for sentence in cell.sentences for citation in sentence.citations)


def row_as_dict(row: TableRow) -> dict[str, Any]:
    return {
        "doc_id": row.doc_id,
        "title": row.title,
        "skipped": row.skipped,
        "cells": list(map(brief_as_dict, row.cells)),
    }


def csv_header(questions: Sequence[str]) -> list[str]:
    return ["document", *chain.from_iterable((question, f"source {n}") for n, question in enumerate(questions, 1))]


def csv_row(row: TableRow) -> list[str]:
    return [row.doc_id, *chain.from_iterable((cell_text(row, cell), cell_place(cell)) for cell in row.cells)]


def as_csv(table: Table) -> str:
    text = io.StringIO()
    rows = [csv_header(table.questions), *map(csv_row, table.rows)]
    csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows([map(inert, row) for row in rows])
    return text.getvalue()


def markdown_header(questions: Sequence[str]) -> str:
    return _markdown_line(["Document", *map(escaped, questions)]) + _markdown_line(["---"] * (1 + len(questions)))


def markdown_row(row: TableRow) -> str:
    def shown(cell: Brief) -> str:
        return escaped(cell_text(row, cell)) + (f" *{escaped(cell_place(cell))}*" if cell.answered else "")

    return _markdown_line([escaped(row.doc_id), *map(shown, row.cells)])


def as_markdown(table: Table) -> str:
    return markdown_header(table.questions) + "".join(map(markdown_row, table.rows))


def as_xlsx(table: Table) -> bytes:
    """Each answer has its quote and its place beside it."""
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Answers")
        wrapped = {"text_wrap": True, "valign": "top"}
        head, body = book.add_format(wrapped | {"bold": True}), book.add_format(wrapped)
        for n, values in enumerate(_sheet_rows(table)):
            for column, value in enumerate(values):
                sheet.write_string(n, column, printable(value), body if n else head)
        sheet.set_column(0, 0, DOCUMENT_WIDTH)
        sheet.set_column(1, 3 * len(table.questions), CELL_WIDTH)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(table.rows), 3 * len(table.questions))
    return content.getvalue()


def _sheet_rows(table: Table) -> Iterator[list[str]]:
    names = ((question, f"Quote {n}", f"Place {n}") for n, question in enumerate(table.questions, 1))
    yield ["Document", *chain.from_iterable(names)]
    for row in table.rows:
        yield [row.doc_id, *chain.from_iterable((cell_text(row, c), cell_quote(c), cell_place(c)) for c in row.cells)]


def _markdown_line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |\n"
