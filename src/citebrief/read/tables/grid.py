"""From a grid of cells to documents: find the header, under any title, and name the columns."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from citebrief.documents import Document, Place
from citebrief.read.clean import UniqueNames, one_line
from citebrief.read.dates import iso_date
from citebrief.read.model import Content, Found
from citebrief.read.tables import records

Row = tuple[int, Sequence[str]]
HEADER_WITHIN = 30  # rows
NOTE_WORDS = 8
NUMBER = re.compile(r"(?!(?:19|20)\d\d$)[-+$€£]?\d[\d.,]*%?")  # a year may name a column


def documents(content: Content, grid: Iterable[Sequence[str]], sheet: str = "", separator: str = " ") -> Found:
    """A document for each row under the header. `separator` rejoins cells that run past the header's end."""
    rows = [(number, cells) for number, cells in enumerate(grid, 1) if any(map(str.strip, cells))]
    if not rows:
        return
    top = _top(rows[:HEADER_WITHIN], content)
    above = [(number, one_line(" ".join(cells))) for number, cells in rows[:top]]
    header = rows[top][1] if _is_header(rows[top][1], content, alone=len(rows) == top + 1) else []
    body = rows[top + bool(header) :]
    width = len(header) or max(len(cells) for _, cells in body)
    unique = UniqueNames()
    names = [unique.take(one_line(name) or f"column {n}") for n, name in enumerate(header or [""] * width, 1)]
    table = {number: _record(names, cells, separator) for number, cells in body if cells != header}
    # Over a single column, what looks like a header is as likely the heading of some notes.
    heading = one_line(header[0]) if len(header) == 1 and not _names_columns(header, content) else ""
    found = records.Table(names, table, sheet=sheet, title=(above[0][1] if above else heading)[:200])
    for number, text in above:
        if len(text.split(maxsplit=NOTE_WORDS)) >= NOTE_WORDS or not table:
            place = Place(0, f"{found.prefix}row {number}")
            yield Document(f"{content.id}#{sheet and sheet + '/'}above-header-{number}", text, places=(place,))
    yield from records.documents(content, found)


def _record(names: list[str], cells: Sequence[str], separator: str) -> dict[str, str]:
    if len(cells) > len(names):
        last = len(names) - 1
        cells = [*cells[:last], separator.join(cells[last:]).rstrip(separator)]
    return {name: value for name, cell in zip(names, cells, strict=False) if (value := cell.strip())}


def _top(rows: list[Row], content: Content) -> int:
    """Where the table starts: at the first row about as wide as the rest, or at one just below with usual names."""
    widths = [sum(bool(cell.strip()) for cell in cells) for _, cells in rows]
    usual = max(Counter(widths).items(), key=lambda item: (item[1], item[0]))[0]
    wide = [n for n, width in enumerate(widths) if width >= min(usual, max(2, 0.6 * usual))]
    named = (n for n in wide[:5] if _names_columns(rows[n][1], content) and not _has_values(rows[n][1]))
    filled = next((n for n in wide[:5] if widths[n] == max(widths) and not _has_values(rows[n][1])), 0)
    first = filled if widths[wide[0]] == 1 else wide[0]  # in a sparse table, a title is as wide as most rows
    return next((n for n in named if n == first or _is_set_off(rows, widths, n)), first)


def _is_set_off(rows: list[Row], widths: list[int], n: int) -> bool:
    """Whether row `n` follows a blank row, or is wider than all above it, or has only usual names."""
    only_usual = all(records.is_usual_name(cell) for cell in rows[n][1] if cell.strip())
    return only_usual or rows[n][0] > rows[n - 1][0] + 1 or widths[n] > max(widths[:n], default=0)


def _names_columns(cells: Sequence[str], content: Content) -> bool:
    asked = {content.columns.id, content.columns.date, *content.columns.text}
    return any(records.is_usual_name(cell) or cell.strip() in asked for cell in cells)


def _has_values(cells: Sequence[str]) -> bool:
    return any(NUMBER.fullmatch(cell.strip()) or iso_date(cell, "day first") for cell in cells if len(cell) < 40)


def _is_header(cells: Sequence[str], content: Content, alone: bool) -> bool:
    """A row of sentences, numbers or dates is data. A survey's long questions are names."""
    longest = 5 if sum(bool(cell.strip()) for cell in cells) == 1 else 25
    is_prose = any(cell.count(" ") >= (2 if cell.rstrip().endswith((".", "!")) else longest) for cell in cells)
    if _names_columns(cells, content):
        return not (alone and is_prose)
    asks = any(cell.rstrip().endswith("?") for cell in cells)
    return not (alone or _has_values(cells)) and (asks or not is_prose)
