"""Lines on a page, put in reading order and grouped into paragraphs."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from citebrief.read.structure import BULLET, NUMBERED, SPEAKER
from citebrief.read.wrapping import ends_sentence, hangs

MARKER = re.compile(r"[^\w\s]|\(?(?:\d{1,3}|[A-Z](?=\.))(?:\.\d{1,3})*[.)]?|\(?(?:[A-Za-z]|[ivx]{1,4})[.)]|\[\d{1,3}\]")
CAPTION = re.compile(r"(?:Table|Figure|Listing|Fig\.) [\d.]+[:.] ")
COLUMN_EMS = 8  # a column of prose is at least this wide


@dataclass(slots=True)
class Line:
    """Text on one baseline, with no wide gap in it. `y` grows down the page."""

    text: str
    left: float
    right: float
    y: float
    size: float
    page: int = 0
    is_row: bool = False  # it holds several cells of a table
    room: float = 0.0  # between its end and the edge of its column

    def scaled(self, factor: float) -> "Line":
        """The same line in other units."""
        return Line(self.text, self.left * factor, self.right * factor, self.y * factor, self.size * factor)


@dataclass
class Page:
    """A page's lines. `label` is its number as printed, where known."""

    number: int
    label: str
    height: float
    lines: list[Line]


def body_size(pages: list[Page]) -> float:
    """The size of type that most of the text is set in."""
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            sizes[round(line.size, 1)] += len(line.text)
    return sizes.most_common(1)[0][0] if sizes else 10.0


def paragraphs(pages: list[Page], body: float) -> list[list[Line]]:
    """Group the lines of all pages. A paragraph may run on into the next column or page, past any footnotes."""
    lines = [line for page in pages for line in _whole_lines(_reading_order(page.lines), page.number)]
    steps = [(b.y - a.y) / a.size for a, b in pairwise(lines) if b.text[0].islower() and 0.8 < (b.y - a.y) / a.size < 3]
    leading = median(steps) if steps else 1.3
    found: list[list[Line]] = []
    current: list[Line] = []
    for line in lines:
        if current and line.page != current[-1].page and line.size > 0.95 * body:
            above_notes = (p for p in reversed(found[-12:]) if p[-1].size > 0.95 * body and not _is_float(p))
            prose = next((p for p in above_notes if p[-1].page == current[-1].page), current)
            current = prose if len(prose) > 1 or line.text[0].islower() else current
        if current and _continues(current, line, leading):
            current.append(line)
        else:
            current = [line]
            found.append(current)
    return found


def _is_float(paragraph: list[Line]) -> bool:
    return paragraph[0].is_row or bool(CAPTION.match(paragraph[0].text))


def _reading_order(lines: list[Line], depth: int = 0) -> list[Line]:
    """Files draw their text in reading order, except those that go row by row across columns of prose."""
    starts = [b.left for a, b in pairwise(lines) if a.right < b.left and abs(a.y - b.y) < 1.5 * a.size and _wide(a, b)]
    if len(starts) < 2 or depth > 3:
        return lines
    gutter = sorted(starts)[len(starts) // 2]
    gutter = min(start for start in starts if start > gutter - 3 * lines[0].size) - 0.4 * lines[0].size
    ordered: list[Line] = []
    band: list[Line] = []
    for line in [*lines, None]:
        if line and not line.left < gutter < line.right:
            band.append(line)
            continue
        left, right = [b for b in band if b.left < gutter], [b for b in band if b.left >= gutter]
        if _are_prose(left, right):
            band = _reading_order(left, depth + 1) + _reading_order(right, depth + 1)
        ordered += [*band, line] if line else band
        band = []
    return ordered


def _wide(*lines: Line) -> bool:
    return all(line.right - line.left > COLUMN_EMS * line.size for line in lines)


def _are_prose(*columns: list[Line]) -> bool:
    """Whether the lines of each column are wide, wordy and run on from one to the next, as a table's cells do not."""
    running = [sum(_runs_on(a.text, b.text) for a, b in pairwise(lines)) for lines in columns]
    wordy = (sum(_wide(line) and (line.text.count(" ") > 1 or not line.text.isascii()) for line in c) for c in columns)
    stops = any("." in line.text or "," in line.text or not line.text.isascii() for lines in columns for line in lines)
    enough = all(running) and sum(running) >= 0.25 * sum(map(len, columns))
    return enough and stops and all(count > 0.7 * len(lines) for count, lines in zip(wordy, columns, strict=True))


def _runs_on(before: str, after: str) -> bool:
    return not ends_sentence(before) and after[0].isalpha() and not after[0].isupper()


def _whole_lines(pieces: list[Line], page: int) -> list[Line]:
    """Join the pieces that share a baseline: with "; " where they line up with others as cells, else with a space."""
    lefts = Counter(round(piece.left) for piece in pieces)
    lines: list[Line] = []
    for piece in pieces:
        last = lines[-1] if lines else None
        if last and abs(piece.y - last.y) < 0.5 * last.size and piece.left > last.left:
            apart = lefts[round(piece.left)] > 1 or piece.left - last.right > 2 * last.size
            is_cell = apart and not MARKER.fullmatch(last.text)
            last.text += ("; " if is_cell and last.text[-1] not in ".:;,-" else " ") + piece.text
            last.right, last.is_row = piece.right, last.is_row or is_cell
        else:
            piece.page = page
            lines.append(piece)
    for n, line in enumerate(lines):
        near, low, high = lines[max(0, n - 5) : n + 6], line.left - 4 * line.size, line.left + 4 * line.size
        aligned = [other.right for other in near if low < other.left < high]
        around = aligned if len(aligned) > 2 else [other.right for other in near if other.left <= line.right]
        line.room = max(around) - line.right
    return lines


def _continues(paragraph: list[Line], line: Line, leading: float) -> bool:
    first, before = paragraph[0], paragraph[-1]
    size, step = before.size, line.y - before.y
    same_page = line.page == before.page
    if same_page and abs(step) < 4 * size and line.left > first.left + 3 * size and _in_table(paragraph, line):
        return True
    if line.is_row or before.is_row or BULLET.match(line.text) or abs(line.size - size) > 0.14 * size:
        return False
    if step > (leading + 0.35) * size if same_page else _is_float(paragraph) or _is_float([line]):
        return False
    first_word = len(line.text.partition(" ")[0]) if " " in line.text else 1
    full = before.room < (first_word + 2) * 0.6 * size and before.right - before.left > 12 * size
    if NUMBERED.match(line.text) or SPEAKER.match(line.text):
        return full and hangs(before.text)
    if not ends_sentence(before.text):
        return full or line.text[0].islower() or hangs(before.text) or before.text.endswith("-")
    if line.text[0].islower() and full:  # after an abbreviation
        return True
    return full and same_page and step > 0 and (line.left < before.left + 0.6 * size or len(paragraph) == 1)


def _in_table(paragraph: list[Line], line: Line) -> bool:
    """Whether a line that starts well to the right is a further cell, or a further line of a cell, of this row."""
    before = paragraph[-1]
    beside = line.left > before.right and line.y - before.y < 0.8 * before.size and before.y - line.y < 3 * before.size
    if beside and line.y - paragraph[0].y > -3 * before.size and len(paragraph) < 8:
        before.text += "" if before.text[-1] in ".:;," else ";"
        paragraph[0].is_row = True
        return True
    return paragraph[0].is_row and 0 < line.y - before.y < 1.5 * before.size
