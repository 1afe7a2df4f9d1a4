"""The columns and rows of a table, from where its lines stand."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from citebrief.read.pdf.page import Row, Rule, TextLine
from citebrief.read.pdf.table_finding import TIGHT_EMS, rules_between
from citebrief.read.tables.model import is_amount
from citebrief.read.wrapping import hangs

Record = list[list[TextLine]]  # a row of the table: the lines of each column's cell
MOST_COLUMNS = 64


@dataclass
class Column:
    left: float
    right: float
    rows: set[int] = field(default_factory=set)

    def shared(self, line: TextLine) -> float:
        """How much of the line is in the column. Below zero, how far away it is."""
        return min(self.right, line.right) - max(self.left, line.left)

    def absorb(self, other: "Column") -> None:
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
        elif len(under) > 1 and any(not a.rows.isdisjoint(b.rows) for a in under for b in under if a is not b):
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


def records_of(rows: Sequence[Row], columns: Sequence[Column], rules: Sequence[Rule]) -> list[Record]:
    """Join the baselines that are further lines of wrapped cells."""
    placed = [_placed(row, columns) for row in rows]
    ruled = [_is_ruled(rules, above[0], below[0], columns) for above, below in pairwise(rows)]
    steps = [(below[0].y - above[0].y) / below[0].size for above, below in pairwise(rows)]
    has_rules, widest = sum(ruled) > 1 and sum(ruled) > 0.2 * len(ruled), max(steps, default=0)
    by_column = len(rows) > 3 and max(line.order for line in rows[0]) > min(line.order for line in rows[-1])
    records, drawn = placed[:1], max(line.order for line in rows[0])
    for row, cells, step, is_ruled in zip(rows[1:], placed[1:], steps, ruled, strict=True):
        record, orders = records[-1], [line.order for line in row]
        stacked = [(a[-1], b[0], column) for a, b, column in zip(record, cells, columns, strict=True) if a and b]
        is_woven = not by_column and min(orders) < drawn
        if is_ruled or (any(is_amount(a.text) and is_amount(b.text) for a, b, _ in stacked) and not is_woven):
            goes_on = False
        elif step < 0.9 or (is_woven and step < 2 * TIGHT_EMS):
            goes_on = True
        else:
            is_partial = len(stacked) < max(sum(map(bool, record)), sum(map(bool, cells)))
            goes_on = step < TIGHT_EMS and _wraps(stacked, is_partial, has_rules, widest > 1.15 * step)
        if goes_on:
            records[-1] = [a + b for a, b in zip(record, cells, strict=True)]
        else:
            records.append(cells)
        drawn = max(drawn, *orders) if goes_on else max(orders)
    return records


def _placed(row: Row, columns: Sequence[Column]) -> Record:
    cells: Record = [[] for _ in columns]
    for line in row:
        shares = [column.shared(line) for column in columns]
        first = next((n for n, share in enumerate(shares) if share > 0), None)
        cells[shares.index(max(shares)) if first is None else first].append(line)
    return cells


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
        is_last_lines = any(b.order == a.order + 1 and column.left > 0 and a.y < b.y for a, b, column in stacked)
        return (full and (has_rules or is_closer or runs_on)) or (has_rules and is_last_lines and runs_on)
    return full and runs_on and (has_rules or is_closer) and not all(a.text[0].islower() for a, _, _ in stacked)
