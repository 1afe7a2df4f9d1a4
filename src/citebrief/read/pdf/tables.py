"""A stretch of rows read as a table: its names, its records, and what it takes over from the page before."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from math import inf
from operator import contains

from citebrief.read.draft import Piece
from citebrief.read.pdf.page import Row, Rule, letters
from citebrief.read.pdf.table_finding import with_signs_attached
from citebrief.read.pdf.table_grid import Column, Join, Record, columns_of, records_of, with_merged_cells
from citebrief.read.pdf.table_names import (
    MOST_HEADER_ROWS,
    SAMPLE_ROWS,
    YEAR,
    column_names,
    count_names,
    is_figure,
    names_again,
)
from citebrief.read.pdf.table_sections import with_sections
from citebrief.read.tables.model import Cell, CellTable


@dataclass
class PageTable:
    """The part of a table that is on one page."""

    page: int
    columns: list[Column]
    names: list[str]
    rows: list[list[str]]
    goes_on: bool = False  # with an earlier part, which has said its names

    def pieces(self) -> list[Piece]:
        names = [
            name * (not self.goes_on or any(row[m] for row in self.rows if any(row[1:])))
            for m, name in enumerate(self.names)
        ]
        rows = [names, *self.rows] if any(names) else self.rows
        return CellTable([[Cell.of(text) for text in row] for row in rows], int(any(names))).pieces() if rows else []


def tables_in(rows: Sequence[Row], rules: Sequence[Rule], join: Join, before: PageTable | None) -> list[PageTable]:
    """None, if the rows turn out to have no columns. `before` is a table that they may go on with."""
    rows = [with_signs_attached(row) for row in rows]
    page = rows[0][0].page
    if before and (inherited := _inherited(rows, before)):
        records = records_of(rows, inherited, rules)
        texts = [list(map(join, record)) for record in records]
        repeated = len(list(takewhile(lambda row: all(map(contains, before.names, row, strict=False)), texts)))
        body = repeated + (page > before.page and repeated < len(texts) and _finish_row(before, texts[repeated]))
        if not (_has_own_names(records[body:], texts[body:], before, rules) or _form(records, texts)):
            return [
                PageTable(page, inherited, before.names, _body(records[body:], inherited, rules, join), goes_on=True)
            ]
    if not _is_table(rows) or len(columns := columns_of(rows)) < 2:
        return []
    records = records_of(rows, columns, rules)
    texts = [list(map(join, record)) for record in records]
    if pairs := _form(records, texts):
        return [PageTable(page, [], [], pairs)]
    tables, names = [], [""] * len(columns)
    for start, end in pairwise([0, *_restarts(texts), len(texts)]):
        body = start + count_names(records[start:end], texts[start:end], rules)
        above, names = names, column_names(records[start:body], records[body:end], columns, rules, join)
        if not all(names[1:]):  # it only divides the table
            names, body = (above, start) if any(above) else (names, body)
        for own, part in _by_period(names, texts[start:body], texts[body:end]):
            labelled = _body(records[body:end][part], columns, rules, join)
            tables.append(_without_empty_columns(PageTable(page, columns, own, labelled)))
    return tables


def _by_period(names: list[str], header: list[list[str]], rows: list[list[str]]) -> Iterator[tuple[list[str], slice]]:
    """A lone "Fiscal 2018" further down takes the place of "Fiscal 2019" in the names of the rows below it."""
    periods = [(m, text) for row in header for m, text in enumerate(row) if YEAR.search(text)]
    own, start = names, 0
    for n, row in enumerate(rows):
        filled = [(m, text) for m, text in enumerate(row) if text]
        if len(periods) == len(filled) == 1 and YEAR.search(filled[0][1]) and _is_like(periods[0], filled[0]):
            yield own, slice(start, n)
            own, start = [name.replace(periods[0][1], filled[0][1]) for name in names], n + 1
    yield own, slice(start, None)


def _is_like(period: tuple[int, str], other: tuple[int, str]) -> bool:
    return period[0] == other[0] or letters(period[1]) == letters(other[1])


def _body(records: list[Record], columns: Sequence[Column], rules: Sequence[Rule], join: Join) -> list[list[str]]:
    records = with_merged_cells(records, columns, rules)
    texts = [list(map(join, record)) for record in records]
    size = next((line.size for record in records for line in record[0]), 1.0)
    return with_sections(texts, [record[0][0].left / size if record[0] else -inf for record in records])


def _is_table(rows: Sequence[Row]) -> bool:
    """The wide spaces of justified lines line up only by chance. One row alone needs a cell that wraps."""
    full = [row for row in rows if len(row) > 1]
    if len(full) == 1:
        return len(full[0]) < 5 and any(abs(row[0].left - full[0][-1].left) < 1 for row in rows if len(row) == 1)
    gaps = [(b.left - a.right) / b.size for row in full for a, b in pairwise(row)]
    aligned = sum(any(map(line.aligns, above[1:])) for above, row in pairwise(full) for line in row[1:])
    return bool(gaps) and (max(gaps) > 2.5 or aligned >= 0.5 * (len(gaps) - len(full[0]) + 1))


def _inherited(rows: Sequence[Row], before: PageTable) -> list[Column]:
    """The columns of the table before, if the lines fit them. Facing pages may have other margins."""
    full = [row for row in rows[:SAMPLE_ROWS] if len(row) > 1]
    if not (full and any(before.names)):
        return []
    for shift in (0, min(row[0].left for row in full) - before.columns[0].left):
        columns = [Column(column.left + shift, column.right + shift) for column in before.columns]
        places = [[m for line in row for m, column in enumerate(columns) if column.shared(line) > 0] for row in full]
        if all(len(at) == len(set(at)) == len(row) for at, row in zip(places, full, strict=True)):
            fits = [
                columns[m].fits(line)
                for at, row in zip(places, full, strict=True)
                for m, line in zip(at, row, strict=True)
            ]
            if sum(fits) > 0.8 * len(fits):
                return _widened(columns, rows)
    return []


def _widened(columns: list[Column], rows: Sequence[Row]) -> list[Column]:
    """A column that had only its name so far is as wide as its values now show."""
    for line in (line for row in rows if len(row) > 1 for line in row):
        if len(under := [column for column in columns if column.shared(line) > 0]) == 1:
            under[0].absorb(Column(line.left, line.right))
    return columns


def _finish_row(before: PageTable, row: list[str]) -> bool:
    """Add the first row of a page to the last of the page before, if it only holds the ends of its cells."""
    last = before.rows[-1] if before.rows else [""] * len(row)
    ends = [(text, start) for text, start in zip(row, last, strict=True) if text]
    are_ends = all(start and not is_figure(start) and not is_figure(text) for text, start in ends)
    if not (are_ends and len(ends) < sum(map(bool, last)) and (not row[0] or row[0][0].islower())):
        return False
    last[:] = [f"{start} {text}".strip() for start, text in zip(last, row, strict=True)]
    return True


def _has_own_names(records: list[Record], texts: list[list[str]], before: PageTable, rules: Sequence[Rule]) -> bool:
    had_figures = any(is_figure(text) for row in before.rows[-1:] for text in row[1:])
    is_bold = all(line.bold for record in records[:1] for cell in record for line in cell)
    return (is_bold or had_figures) and count_names(records, texts, rules) > 0


def _restarts(texts: list[list[str]]) -> Iterator[int]:
    """Where new names follow rows of figures."""
    has_figures = [any(map(is_figure, row[1:])) for row in texts]
    last: list[str] = []  # the latest row of figures
    for n, row in enumerate(texts):
        if has_figures[n]:
            last = row
        elif (
            last
            and names_again(row, last, texts[:MOST_HEADER_ROWS][: has_figures.index(True)])
            and any(has_figures[n : n + 6])
        ):
            yield n
            last = []


def _form(records: list[Record], texts: list[list[str]]) -> list[list[str]]:
    """Labels and values in pairs of columns, read one pair of columns after the other."""
    width = len(texts[0])
    if width < 4 or width % 2:
        return []
    body = [record for record in records if any(record[1::2]) and any(record[::2])]
    labels, values = ([cell for record in body for cell in record[side::2] if cell] for side in (0, 1))
    is_label = [cell[0].bold or cell[-1].text.endswith(":") for cell in (*labels, *values)]
    if not labels or not all(is_label[: len(labels)]) or sum(is_label[len(labels) :]) > 0.2 * len(values):
        return []
    return [row[m : m + 2] for m in range(0, width, 2) for row in texts]


def _without_empty_columns(table: PageTable) -> PageTable:
    """A name that is aligned otherwise than its values seems to have a column of its own."""
    names, columns, rows = list(table.names), list(table.columns), table.rows
    for m in reversed(range(len(names))):
        if len(names) < 3 or not rows or any(row[m] for row in rows):
            continue
        unnamed = [k for k in (m + 1, m - 1) if 0 <= k < len(names) and not names[k]]
        if unnamed:
            k = unnamed[0]
            names[k], columns[k] = (
                names[m],
                Column(min(columns[k].left, columns[m].left), max(columns[k].right, columns[m].right)),
            )
        if unnamed or any(names[m] in name for name in names[:m] + names[m + 1 :]):
            del names[m], columns[m]
            rows = [row[:m] + row[m + 1 :] for row in rows]
    return replace(table, names=names, columns=columns, rows=rows)
