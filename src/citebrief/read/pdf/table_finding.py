"""Which rows of a column of text make a table."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from citebrief.read.pdf.page import Row, Rule, TextLine
from citebrief.read.tables.model import is_amount

MARKER = re.compile(
    r"[^\w\s]|o|\(?(?:\d{1,3}|[A-Z](?=\.))(?:\.\d{1,3})*[.)]?|\(?(?:[A-Za-z]|[ivx]{1,4})[.)]|\[\d{1,3}\]|[⁰¹²³⁴-⁹]+"
)
CAPTION = re.compile(r"(?:Table|Figure|Listing|Fig\.) [\d.]+[:.] ")
TIGHT_EMS = 1.45  # from one line of a cell to the next
LOOSE_EMS, FARTHEST_EMS = 2.7, 4.2  # from one row to the next: as usual, and at the most
MOST_LINES_ABOVE = 12


def with_signs_attached(row: Row) -> Row:
    """A currency sign that stands apart belongs to the number after it, and a bracket or "%" to the one before."""
    cells = row[:1]
    for line in row[1:]:
        last = cells[-1]
        is_closing = (
            line.text in (")", "%", ")%") and last.text[-1].isdigit() and line.left - last.right < 2 * line.size
        )
        if is_closing or (last.text in "$€£¥" and line.text[0] in "0123456789(.-−–—"):
            cells[-1] = replace(last, text=last.text + line.text, right=line.right)
        else:
            cells.append(line)
    return cells


def table_spans(rows: list[Row], rules: Sequence[Rule]) -> Iterator[tuple[int, int]]:
    """The first row of each stretch that may be a table, and the one after its last."""
    floor = n = 0
    while n < len(rows):
        if len(rows[n]) > 1 and _has_cells(rows[n]):
            end, fullest = _end(rows, n, rules)
            yield _start(rows, n, floor, fullest), end
            floor = n = end
        else:
            n += 1


def rules_between(rules: Sequence[Rule], above: TextLine, below: TextLine) -> Sequence[Rule]:
    return rules[bisect_left(rules, (above.y,)) : bisect_left(rules, (below.y - 0.5 * below.size,))]


def _has_cells(row: Row) -> bool:
    """Not a line of code, a list's item, a numbered heading, or a line that was stretched to fill its width."""
    if row[0].monospace and (all(line.monospace for line in row) or row[-1].text.startswith(("#", "//"))):
        return False
    cells = (
        row[1:]
        if MARKER.fullmatch(row[0].text) and (len(row) > 2 or row[1].left - row[0].right < 4 * row[1].size)
        else row
    )
    return len(cells) > 1


def _end(rows: list[Row], first: int, rules: Sequence[Rule]) -> tuple[int, Row]:
    """The row after the table's last, and the table's row with the most cells."""
    fullest, end, full_rows = rows[first], first + 1, 1
    sure_end = end  # without the lone lines after the last row, which may be the names of the next table
    for n in range(first + 1, len(rows)):
        row, line, size = rows[n], rows[n][0], fullest[-1].size
        step = (line.y - rows[n - 1][0].y) / size
        between = rules_between(rules, rows[n - 1][0], line)
        is_ruled = any(rule.start < fullest[0].right and rule.end > fullest[-1].left for rule in between)
        is_larger = line.size > 1.12 * max(size, fullest[0].size)
        if step > FARTHEST_EMS * (1 + is_ruled) or is_larger or CAPTION.match(line.text):
            break
        if len(row) == 1:
            if _closes_gaps(line, fullest, step):
                break
            is_placed = line.left > fullest[0].right and step < LOOSE_EMS and any(map(line.aligns, fullest))
            is_own = step < TIGHT_EMS or (is_placed and not line.monospace)
            end += end == n and is_own and line.size > 0.9 * size
            sure_end += sure_end == n < end and step < TIGHT_EMS
            continue
        is_set_off = full_rows > 1 and (rows[n - 1][1:] == [] or step > LOOSE_EMS)
        is_bold = all(cell.bold and not is_amount(cell.text) for cell in row) and not fullest[-1].bold
        if is_set_off and (is_bold or [cell.text for cell in row] == [cell.text for cell in rows[first]]):
            return sure_end, fullest  # the names of another table
        if not _has_cells(row) or (is_set_off and (end < n or step > LOOSE_EMS) and not is_ruled):
            if sum(any(map(cell.aligns, fullest)) for cell in row) < max(2, 0.6 * len(row)):
                break
        elif not _share_gap(row, fullest) and not (full_rows == 1 and step < LOOSE_EMS and _divides(row, fullest)):
            break
        fullest, end, full_rows = row if len(row) >= len(fullest) else fullest, n + 1, full_rows + 1
        sure_end = end
    return end, fullest


def _divides(row: Row, names: Row) -> bool:
    """Whether a row may name the parts of the wider columns above it."""
    return len(row) > len(names) or (row[0].left > names[0].right and any(map(names[-1].overlaps, row)))


def _closes_gaps(line: TextLine, fullest: Row, step: float) -> bool:
    """Whether a line runs across the columns, as prose does. A name may span those after the first."""
    if line.left < fullest[0].right:
        return line.right > fullest[1].left
    return step > LOOSE_EMS and sum(map(line.overlaps, fullest)) > 1


def _share_gap(one: Row, other: Row) -> bool:
    return any(min(b.left, d.left) - max(a.right, c.right) > 0 for a, b in pairwise(one) for c, d in pairwise(other))


def _start(rows: list[Row], first: int, floor: int, fullest: Row) -> int:
    """Above the first row of several cells may stand names that span columns, and the first lines of its cells."""
    start, middle = first, (fullest[0].left + fullest[-1].right) / 2
    for n in range(first - 1, max(floor, first - MOST_LINES_ABOVE) - 1, -1):
        line, below = rows[n][0], rows[n + 1][0]
        step = (below.y - line.y) / below.size
        is_wrapped_name = any(cell.order == line.order + 1 and cell.overlaps(line) for cell in rows[n + 1])
        is_centred = abs(line.middle - middle) < 0.4 * (middle - fullest[0].left) and not is_wrapped_name
        is_title = CAPTION.match(line.text) or (line.bold and is_centred and rows[first][-1].text.isalpha())
        if len(rows[n]) > 1 or step > LOOSE_EMS or abs(line.size - below.size) > 0.15 * below.size or is_title:
            break
        is_wrapped = step < 0.9 or below.text[0].islower() or line.width > 0.7 * max(fullest[0].width, 8 * line.size)
        if line.left > fullest[0].right:
            if (
                len(fullest) == 2
                and step > TIGHT_EMS
                and abs(line.left - fullest[1].left) < 1 < fullest[1].text.count(" ")
            ):
                break  # the end of the definition before, in a list of terms
            start = n
        elif line.right > fullest[1].left or line.text.endswith((".", ":")):
            break
        elif start == n + 1 and step < TIGHT_EMS and line.aligns(below) and is_wrapped and line.bold == below.bold:
            start = n
    return start
