"""Which rows of a column of text make a table."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from citebrief.read.pdf.page import Row, Rule, TextLine

MARKER = re.compile(
    r"[^\w\s]|o|\(?(?:\d{1,3}|[A-Z](?=\.))(?:\.\d{1,3})*[.)]?|\(?(?:[A-Za-z]|[ivx]{1,4})[.)]|\[\d{1,3}\]|[⁰¹²³⁴-⁹]+"
)
CAPTION = re.compile(r"(?:Table|Figure|Listing|Fig\.) [\d.]+[:.] ")
TIGHT_EMS = 1.45  # from one line of a cell to the next
FARTHEST_EMS = 4.2  # from one row to the next
MOST_LINES_ABOVE = 6


def with_signs_attached(row: Row) -> Row:
    """A currency sign that stands apart belongs to the number after it, and a bracket or "%" to the one before."""
    cells = row[:1]
    for line in row[1:]:
        last = cells[-1]
        if (last.text in "$€£¥" and not line.text[0].isalpha()) or (
            line.text in (")", "%", ")%") and last.text[-1].isdigit()
        ):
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
    fullest, end, full_rows = rows[first], first + 1, 1
    for n in range(first + 1, len(rows)):
        row, above = rows[n], rows[n - 1][0]
        line, size = row[0], fullest[-1].size
        step = (line.y - above.y) / size
        is_ruled = any(
            rule.start < fullest[0].right and rule.end > fullest[-1].left for rule in rules_between(rules, above, line)
        )
        if (
            step > FARTHEST_EMS * (1 + is_ruled)
            or line.size > 1.2 * max(size, fullest[0].size)
            or CAPTION.match(line.text)
        ):
            break
        covered = [sum(map(cell.overlaps, fullest)) for cell in row]
        in_first_column = line.left < fullest[0].right or line.right < fullest[1].left - 3 * size
        if len(row) == 1:
            if (covered[0] > 1 and (line.left < fullest[0].right or step > 2.6)) or (
                line.right > fullest[1].left and line.left < fullest[0].left + size
            ):
                break
            is_placed = not in_first_column and step < 2.6 and any(map(line.aligns, fullest)) and not line.monospace
            end = n + 1 if end == n and (step < TIGHT_EMS or is_placed) and line.size > 0.9 * size else end
            continue
        aligned = sum(any(map(cell.aligns, fullest)) for cell in row)
        is_new_part = full_rows > 1 and (end < n or step > 2.8) and not is_ruled
        if not _has_cells(row) or is_new_part:
            if aligned < max(2, 0.6 * len(row)):
                break
        elif not _share_gap(row, fullest) and not (full_rows == 1 and len(row) > len(fullest) and step < 2.6):
            break
        fullest, end, full_rows = row if len(row) >= len(fullest) else fullest, n + 1, full_rows + 1
    return end, fullest


def _share_gap(one: Row, other: Row) -> bool:
    return any(min(b.left, d.left) - max(a.right, c.right) > 0 for a, b in pairwise(one) for c, d in pairwise(other))


def _start(rows: list[Row], first: int, floor: int, fullest: Row) -> int:
    """Above the first row of several cells may stand names that span columns, and the first lines of its cells."""
    start = first
    for n in range(first - 1, max(floor, first - MOST_LINES_ABOVE) - 1, -1):
        line, below = rows[n][0], rows[n + 1][0]
        step = (below.y - line.y) / below.size
        if (
            len(rows[n]) > 1
            or step > 2.6
            or abs(line.size - below.size) > 0.15 * below.size
            or CAPTION.match(line.text)
        ):
            break
        if line.left > fullest[0].right:
            start = n
        elif line.right > fullest[1].left or line.text.endswith((".", ":")):
            break
        elif (
            start == n + 1
            and step < TIGHT_EMS
            and line.aligns(below)
            and (step < 0.9 or not below.text[0].isupper() or line.width > 0.7 * max(fullest[0].width, 8 * line.size))
        ):
            start = n
    return start
