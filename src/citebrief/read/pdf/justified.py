"""Lines of justified text whose spaces were stretched until their words look like a table's cells."""

from dataclasses import replace
from itertools import pairwise

from citebrief.read.pdf.page import Row, TextLine

NEARBY = 6  # rows
WIDEST_UNEVEN_EMS = 2.0
FULL_LINE_EMS = 12


def unstretched(rows: list[Row]) -> list[Row]:
    """The rows, with each stretched one as a single line."""
    return [[_joined(row)] if len(row) > 1 and _is_stretched(rows, n) else row for n, row in enumerate(rows)]


def _is_stretched(rows: list[Row], n: int) -> bool:
    """Its spaces are even or narrow, it ends where the lines of prose do, and no row near it has its columns."""
    row, size = rows[n], rows[n][-1].size
    gaps = [b.left - a.right for a, b in pairwise(row)]
    if max(gaps) > WIDEST_UNEVEN_EMS * size and not (len(gaps) > 2 and max(gaps[1:]) < 1.6 * min(gaps[1:])):
        return False
    around = rows[max(0, n - NEARBY) : n] + rows[n + 1 : n + NEARBY + 1]
    full = (line for line, *rest in around if not rest and line.width > FULL_LINE_EMS * line.size)
    if not any(abs(line.right - row[-1].right) < 0.2 * size for line in full) or row[0].mirrored:
        return False
    near = rows[max(0, n - 2) : n] + rows[n + 1 : n + 3]
    return not any(_in_line(row, other) > 0.5 * len(gaps) for other in near)


def _in_line(row: Row, other: Row) -> int:
    """At how many of its gaps a row has an edge in common with the other."""
    return sum(
        any(abs(line.right - a.right) < 0.5 or abs(line.left - b.left) < 0.5 for line in other)
        for a, b in pairwise(row)
    )


def _joined(row: Row) -> TextLine:
    return replace(
        row[0],
        text=" ".join(line.text for line in row),
        right=row[-1].right,
        bold=all(line.bold for line in row),
        monospace=all(line.monospace for line in row),
    )
