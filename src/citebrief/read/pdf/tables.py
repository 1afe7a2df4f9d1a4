"""A stretch of rows read as a table: its names, its records, and what it takes over from the page before."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from citebrief.read.draft import Piece
from citebrief.read.pdf.page import Row, Rule, TextLine
from citebrief.read.pdf.table_finding import with_signs_attached
from citebrief.read.pdf.table_grid import Column, Record, columns_of, records_of
from citebrief.read.pdf.table_names import column_names, count_names, is_figure, names_again
from citebrief.read.tables.model import Cell, Table


@dataclass
class PageTable:
    """The part of a table that is on one page."""

    page: int
    columns: list[Column]
    names: list[str]
    rows: list[list[str]]

    def pieces(self) -> list[Piece]:
        rows = [self.names, *self.rows] if any(self.names) else self.rows
        return Table([[Cell.of(text) for text in row] for row in rows], int(any(self.names))).pieces()


def tables_in(
    rows: Sequence[Row], rules: Sequence[Rule], join: Callable[[Sequence[TextLine]], str], before: PageTable | None
) -> list[PageTable]:
    """None, if the rows turn out to have no columns. `before` is a table that they may go on with."""
    rows = [with_signs_attached(row) for row in rows]
    page = rows[0][0].page
    if before and (inherited := _inherited(rows, before)):
        records = records_of(rows, inherited, rules)
        texts = [list(map(join, record)) for record in records]
        if not _has_own_names(records, texts, before, rules):
            return [PageTable(page, inherited, before.names, texts)]
    columns = columns_of(rows)
    if len(columns) < 2 or not _is_table(rows, rules):
        return []
    records = records_of(rows, columns, rules)
    texts = [list(map(join, record)) for record in records]
    if pairs := _form(records, texts):
        return [PageTable(page, [], [], pairs)]
    tables = []
    for start, end in pairwise([0, *_restarts(texts), len(texts)]):
        body = start + count_names(records[start:end], texts[start:end], rules)
        names = column_names(records[start:body], texts[start:body], columns, rules)
        tables.append(_without_empty_columns(PageTable(page, columns, names, texts[body:end])))
    return tables


def _is_table(rows: Sequence[Row], rules: Sequence[Rule]) -> bool:
    """Wide spaces in justified lines are all about as wide as a letter, and line up only by chance."""
    full = [row for row in rows if len(row) > 1]
    gaps = [(b.left - a.right) / b.size for row in full for a, b in pairwise(row)]
    aligned = sum(any(map(b.aligns, above[1:])) for above, row in pairwise(full) for b in row[1:])
    return (len(full) > 1 and (max(gaps) > 2.5 or aligned >= 0.5 * (len(gaps) - len(full[0]) + 1))) or (
        len(rows) > 1
        and len(full) == 1
        and len(full[0]) < 4
        and any(
            line.aligns(full[0][-1]) and abs(line.left - full[0][-1].left) < 1
            for row in rows
            if len(row) == 1
            for line in row
        )
    )


def _inherited(rows: Sequence[Row], before: PageTable) -> list[Column]:
    """The columns of the table before, if every line fits one. Facing pages may have other margins."""
    if not any(before.names):
        return []
    lines = [line for row in rows if len(row) > 1 for line in row]
    for shift in (0, min(line.left for line in lines or rows[0]) - before.columns[0].left):
        columns = [Column(column.left + shift, column.right + shift) for column in before.columns]
        places = [
            [[m for m, c in enumerate(columns) if c.shared(line) > 0] for line in row] for row in rows if len(row) > 1
        ]
        if places and all(all(len(at) == 1 for at in row) and len({at[0] for at in row}) == len(row) for row in places):
            return columns
    return []


def _has_own_names(records: list[Record], texts: list[list[str]], before: PageTable, rules: Sequence[Rule]) -> bool:
    top = next((row for row in texts if any(row[1:])), texts[0])
    if all(text in name for text, name in zip(top, before.names, strict=True)):
        return True
    had_figures = any(is_figure(text) for text in before.rows[-1][1:]) if before.rows else False
    is_bold = all(line.bold for cell in records[0] for line in cell)
    return (is_bold or had_figures) and count_names(records, texts, rules) > 0


def _restarts(texts: list[list[str]]) -> Iterator[int]:
    """Where new names follow rows of figures."""
    has_figures = [any(map(is_figure, row[1:])) for row in texts]
    last: list[str] = []  # the latest row of figures
    for n, row in enumerate(texts):
        if has_figures[n]:
            last = row
        elif last and names_again(row, last) and any(has_figures[n : n + 6]):
            yield n
            last = []


def _form(records: list[Record], texts: list[list[str]]) -> list[list[str]]:
    """Labels and values in pairs of columns, read one pair of columns after the other."""
    width = len(texts[0])
    if width < 4 or width % 2:
        return []
    body = [record for record in records if any(record[1::2])]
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
