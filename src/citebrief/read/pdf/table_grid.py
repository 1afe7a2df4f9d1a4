"""The columns and rows of a table, from where its lines stand."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import combinations, compress, pairwise
from operator import attrgetter

from citebrief.read.pdf.page import Row, Rule, TextLine
from citebrief.read.pdf.table_finding import TIGHT_EMS, rules_between
from citebrief.read.tables.model import is_amount
from citebrief.read.wrapping import hangs

Record = list[list[TextLine]]  # a row of the table: the lines of each column's cell
Join = Callable[[Sequence[TextLine]], str]  # makes one text of wrapped lines
MOST_COLUMNS = 64


@dataclass
class Column:
    left: float
    right: float
    rows: set[int] = field(default_factory=set)

    def shared(self, line: TextLine) -> float:
        """How much of the line is in the column. Below zero, how far away it is."""
        return min(self.right, line.right) - max(self.left, line.left)

    def fits(self, line: TextLine) -> bool:
        """Whether the line is inside the column, or in line with one of its edges or its middle."""
        before, after, near = line.left - self.left, self.right - line.right, 0.4 * line.size
        return min(before, after) > 0 or min(abs(before), abs(after), abs(before - after)) < near

    def absorb(self, other: Column) -> None:
        self.left, self.right = min(self.left, other.left), max(self.right, other.right)
        self.rows |= other.rows


def columns_of(rows: Sequence[Row]) -> list[Column]:
    """Narrow lines found the columns. A wider one joins those that never share a row, and else spans them."""
    columns: list[Column] = []
    spanning: list[TextLine] = []
    for n, line in sorted(((n, line) for n, row in enumerate(rows) for line in row), key=lambda at: at[1].width):
        under = [column for column in columns if column.left < line.right and line.left < column.right]
        if not under:
            columns.append(Column(line.left, line.right, {n}))
            if len(columns) > MOST_COLUMNS:
                return []
        elif len(under) > 1 and not _are_one(under, line):
            spanning.append(line)
        else:
            for other in under[1:]:
                under[0].absorb(other)
                columns.remove(other)
            under[0].absorb(Column(line.left, line.right, {n}))
    found: list[Column] = []
    for column in sorted(columns, key=lambda column: column.left):
        crossing = sum(line.left < found[-1].right and column.left < line.right for line in spanning) if found else 0
        if crossing > 1 and crossing > min(len(found[-1].rows), len(column.rows)):  # a wide space inside a cell
            found[-1].absorb(column)
        else:
            found.append(column)
    return found


def _are_one(columns: Sequence[Column], line: TextLine) -> bool:
    are_covered = all(2 * column.shared(line) > column.right - column.left for column in columns)
    return are_covered and all(one.rows.isdisjoint(other.rows) for one, other in combinations(columns, 2))


def records_of(rows: Sequence[Row], columns: Sequence[Column], rules: Sequence[Rule]) -> list[Record]:
    """Join the baselines that are further lines of wrapped cells."""
    placed = [_placed(row, columns) for row in rows]
    ruled = [_is_ruled(rules, above[0], below[0], columns) for above, below in pairwise(rows)]
    steps = [(below[0].y - above[0].y) / below[0].size for above, below in pairwise(rows)]
    are_figures = [
        any(a and b and is_amount(a[-1].text) and is_amount(b[0].text) for a, b in zip(*pair, strict=True))
        for pair in pairwise(placed)
    ]
    has_rules = sum(ruled) > max(1, 0.2 * len(ruled)) and all(compress(ruled, are_figures))
    loose = sorted(steps)[len(steps) * 4 // 5] if steps else 0
    by_column = len(rows) > 3 and max(line.order for line in rows[0]) > min(line.order for line in rows[-1])
    records, drawn = placed[:1], max(line.order for line in rows[0])
    for row, cells, step, is_ruled in zip(rows[1:], placed[1:], steps, ruled, strict=True):
        record, orders = records[-1], [line.order for line in row]
        stacked = [(a[-1], b[0], column) for a, b, column in zip(record, cells, columns, strict=True) if a and b]
        is_drawn_on = not stacked or any(b.order == a.order + 1 for a, b, _ in stacked)
        is_woven = not by_column and min(orders) < drawn and is_drawn_on
        if is_ruled or (any(is_amount(a.text) and is_amount(b.text) for a, b, _ in stacked) and not is_woven):
            goes_on = False
        elif step < 0.9 or (is_woven and step < 2 * TIGHT_EMS) or (step < TIGHT_EMS and _defines(record, cells)):
            goes_on = True
        else:
            is_partial = len(stacked) < max(sum(map(bool, record)), sum(map(bool, cells)), 2)
            goes_on = step < TIGHT_EMS and _wraps(stacked, is_partial, has_rules, loose > 1.15 * step)
        if goes_on:
            records[-1] = [a + b for a, b in zip(record, cells, strict=True)]
        else:
            records.append(cells)
        drawn = max(drawn, *orders) if goes_on else max(orders)
    return records


def with_merged_cells(records: list[Record], columns: Sequence[Column], rules: Sequence[Rule]) -> list[Record]:
    """A cell that the rules between some rows leave whole is in each of them."""
    rows = [sorted((line for cell in record for line in cell), key=attrgetter("y")) for record in records]
    between = [rules_between(rules, above[0], below[0]) for above, below in pairwise(rows)]
    if not all(between):
        return records
    merged = [list(record) for record in records]
    for m, column in enumerate(columns):
        middle = (column.left + column.right) / 2
        cuts = [n for n, found in enumerate(between, 1) if any(rule.start < middle < rule.end for rule in found)]
        for start, end in pairwise([0, *cuts, len(records)]):
            if len(filled := [record[m] for record in records[start:end] if record[m]]) == 1:
                for record in merged[start:end]:
                    record[m] = filled[0]
    return merged


def _placed(row: Row, columns: Sequence[Column]) -> Record:
    cells: Record = [[] for _ in columns]
    for line in row:
        for cell, column in zip(cells, columns, strict=True):
            if line.left < column.right and column.left < line.right:
                cell.append(line)
                break
        else:
            shares = [column.shared(line) for column in columns]
            cells[shares.index(max(shares))].append(line)
    return cells


def _defines(record: Record, cells: Record) -> bool:
    """Whether a line starts the definition of a term that has the line above to itself."""
    return len(cells) == 2 and not (record[1] or cells[0]) and " " in cells[1][0].text and cells[1][0].text[0].isalpha()


def _is_ruled(rules: Sequence[Rule], above: TextLine, below: TextLine, columns: Sequence[Column]) -> bool:
    """A link's underline stays within one column."""
    return any(
        sum(rule.start < c.right and c.left < rule.end for c in columns) > 1
        for rule in rules_between(rules, above, below)
    )


def _wraps(
    stacked: list[tuple[TextLine, TextLine, Column]], is_partial: bool, has_rules: bool, is_closer: bool
) -> bool:
    """Whether close lines go on from those above them: each cell was full, and rules, spacing or the words say so."""
    if not stacked:
        return False
    full = all(
        above.width + (len(below.text.partition(" ")[0]) + 2) * 0.6 * below.size > column.right - column.left
        and not above.text.endswith(":")
        and above.bold == below.bold
        for above, below, column in stacked
    )
    runs_on = any(hangs(a.text) or a.text[-1] == "-" or (b.text[0].islower() and " " in a.text) for a, b, _ in stacked)
    if is_partial:
        is_text = any(" " in above.text or above.width > 6 * above.size for above, _, _ in stacked)
        return (has_rules and (full or runs_on)) or (full and (runs_on or (is_closer and is_text)))
    return full and runs_on and (has_rules or is_closer) and not all(a.text[0].islower() for a, _, _ in stacked)
