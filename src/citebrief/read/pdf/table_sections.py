"""Rows that hold only a title, such as "Current liabilities:", and the rows that each one stands over."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise

from citebrief.read.pdf.page import letters
from citebrief.read.pdf.table_names import SAMPLE_ROWS, is_figure

LONGEST_TITLE = 120
INDENT_EMS = 0.4
MOST_SUMMED = 60  # rows


def with_sections(rows: list[list[str]], indents: Sequence[float]) -> list[list[str]]:
    """Put a section's title before the labels of its rows. `indents` says where each label starts, in ems."""
    _move_centred_titles(rows)
    found, repeats = [list(row) for row in rows], Counter(row[0] for row in rows if any(row[1:]))
    titles = [n for n, row in enumerate(rows) if row[0] and not any(row[1:])]
    for top, end in pairwise([*titles, len(rows)]):
        title = rows[top][0].rstrip(":")
        if len(title) > LONGEST_TITLE or title.endswith("."):
            continue
        last = _last_row(rows, indents, top, end)
        for n in range(top + 1, end):
            label = rows[n][0]
            if (n <= last or (label and repeats[label] > 1)) and letters(title) not in letters(label):
                found[n][0] = f"{title}, {label}" if label else title
    return found


def _move_centred_titles(rows: list[list[str]]) -> None:
    """Words that stand alone in a column of figures are a title."""
    numeric = [
        2 * sum(map(is_figure, cells)) > sum(map(bool, cells)) for cells in zip(*rows[:SAMPLE_ROWS], strict=True)
    ]
    for row in rows:
        filled = [m for m, text in enumerate(row) if text]
        if len(filled) == 1 and numeric[filled[0]] and len(letters(row[filled[0]])) > 4:
            row[0], row[filled[0]] = row[filled[0]], row[0]


def _last_row(rows: Sequence[Sequence[str]], indents: Sequence[float], top: int, end: int) -> int:
    """The last row that belongs to the title in row `top`: of those that are indented, or else up to their total."""
    own = range(top + 1, end)
    if not any(is_figure(text) for n in own[:SAMPLE_ROWS] for text in rows[n][1:]):
        return top  # a lone cell among words is as often a row with blanks
    if indents[top + 1] > indents[top] + INDENT_EMS:
        return next((n for n in own if rows[n][0] and indents[n] < indents[top] + INDENT_EMS), end) - 1
    for n in own:
        label, summed = rows[n][0], _rows_summed(rows[n], rows[max(0, n - MOST_SUMMED) : n])
        if summed or not label or label.lower().startswith(("total", "subtotal")):
            return n if 0 < summed < n - top and " " not in label else n - 1  # a longer label says what it sums
    return end - 1


def _rows_summed(row: Sequence[str], above: Sequence[Sequence[str]]) -> int:
    """How many of the rows right above it a row's figures are the sums of, if any."""
    columns = [m for m in range(1, len(row)) if _value(row[m])][:2]
    sums = (accumulate([_value(other[m]) for other in reversed(above)]) for m in columns)
    wanted = tuple(_value(row[m]) for m in columns)
    count = next((n for n, found in enumerate(zip(*sums, strict=True), 1) if found == wanted), 0)
    return count if count > 1 else 0


def _value(text: str) -> int:
    """A figure's digits and its sign. Those of one column have as many decimals, so the point does not matter."""
    figure = re.match(r"\D*(\d[\d,. ]{0,30})", text) if is_figure(text) else None
    if not figure:
        return 0
    return int(re.sub(r"\D", "", figure[1])) * (-1 if re.search("[-−–(]", text[: figure.start(1)]) else 1)
