"""What is printed on pages but is not their text: running headers and page numbers."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from citebrief.read.pdf.page import Page, Row, letters, rows_of

NUMBER = re.compile(r"(?<![\w.,:/])(?:\d{1,5}|[ivxl]{1,7})(?![\w:]|[.,/]\d{3})")
PAGE_NUMBER = re.compile(
    r"\W*(?:(?:page|p\.|seite|página)\s*)?(\d{1,5})(?:\s*(?:/|of|von|de)\s*\d+)?\W*", re.IGNORECASE
)
PAGE_WORD = re.compile(r"\bpage \d+(?: of \d+)?$", re.IGNORECASE)
DIVISIONS = ("chapter", "appendix")
ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}
MARGIN, OUTER_MARGIN = 0.2, 0.085  # shares of the page's height
REPEATS = 3


@dataclass(frozen=True, eq=False)
class _EdgeRow:
    """A row of text at the top or the foot of a page."""

    page: Page
    lines: Row
    text: str
    level: int  # its height on the page, coarsely
    outer: bool  # so near the edge that no body text would be there
    apart: bool  # set off from the body by more than a line

    def slots(self) -> set[tuple[int, int, bool, bool]]:
        """Its height with each kind of type in it, which tells a header from body text that starts as high."""
        return {(self.level, round(line.size), line.bold, line.monospace) for line in self.lines}

    def offsets(self) -> dict[tuple[int, bool], str]:
        """For each number that may be the page's: how far it is from the page's position, and whether it is Arabic."""
        numbers = NUMBER.findall(self.text)
        if not (self.outer or PAGE_NUMBER.fullmatch(self.text) or PAGE_WORD.search(self.text)):
            numbers = [number for number in numbers if any(number == line.text for line in self.lines)]
        return {(_value(number) - self.page.number, number.isdigit()): number for number in numbers}


def remove_running_headers(pages: list[Page], body: float) -> str:
    """Move them to each page's asides, label the pages with their printed numbers, and return the commonest header."""
    # A page that is in the file twice does not make its first lines a running header.
    copies: defaultdict[tuple[str, ...], list[Page]] = defaultdict(list)
    for page in pages:
        copies[tuple(line.text for line in page.lines)].append(page)
    originals = {same[0].number for same in copies.values()}
    rows = [row for page in pages for row in _margin_rows(page, body)]
    needed = max(2, min(REPEATS, len(originals)))
    numbered = _page_numbers(rows, needed)
    running = {*numbered, *_repeated(rows, needed, originals)}
    # Where most pages have a running header, so do the rest: that of a two-page chapter never repeats.
    levels = Counter(row.level for row in running)
    usual = {slot for row in running if levels[row.level] >= max(5, len(pages) / 2) for slot in row.slots()}
    running |= {row for row in rows if row.outer and row.apart and row.page.number > 1 and row.slots() <= usual}
    headers: Counter[str] = Counter()
    for row in (row for row in rows if row in running):
        rest = [line for line in row.page.lines if line not in row.lines]
        if rest or row.outer or PAGE_NUMBER.fullmatch(row.text):
            row.page.lines = rest
            texts = [text for line in row.lines if (text := _without_number(line.text, numbered.get(row, "")))]
            row.page.asides += texts
            headers.update(texts)
    _label(pages, {row.page.number: number for row, number in numbered.items()})
    return next((text for text, count in headers.most_common(1) if count > max(1, 0.8 * len(pages))), "")


def _without_number(text: str, number: str) -> str:
    if PAGE_NUMBER.fullmatch(text) or (NUMBER.fullmatch(text) and text.islower()):
        return ""
    if not number:
        return text
    own = rf"{number}(?: ?(?:/|of|von|de) ?\d+)?"
    return re.sub(rf"(?i:\b(?:page|p\.|seite|página)) {own}\b|^{own}(?!\S)|(?<!\S){own}$", "", text, count=1).strip(
        " -–—|·•,"
    )


def _page_numbers(rows: list[_EdgeRow], needed: int) -> dict[_EdgeRow, str]:
    """The rows with a number that keeps step with the pages."""
    in_step: defaultdict[tuple[int, bool], set[int]] = defaultdict(set)
    for row in rows:
        for offset in row.offsets() if row.apart else ():
            in_step[offset].add(row.page.number)
    found: dict[_EdgeRow, str] = {}
    for row in rows:
        count, number = max(((len(in_step[offset]), n) for offset, n in row.offsets().items()), default=(0, ""))
        if PAGE_NUMBER.fullmatch(row.text):
            counts = count > 1 or (row.apart and number == str(row.page.number))
        else:
            counts = row.apart and count >= (2 if row.text == number else needed)
        if counts:
            found[row] = number
    return found


def _repeated(rows: list[_EdgeRow], needed: int, originals: set[int]) -> list[_EdgeRow]:
    """The rows that stand in the same place on several pages. A sentence must be right at the edge."""
    rows = [row for row in rows if row.apart and (row.outer or not row.text.endswith((".", "?", "!")))]
    # At the edge, one part that repeats is enough: a chapter's title, beside that of each page's section.
    texts = {row: {row.text, *(line.text for line in row.lines if row.outer and letters(line.text))} for row in rows}
    repeats = Counter((text, row.level) for row in rows if row.page.number in originals for text in texts[row])
    return [
        row
        for row in rows
        if any(sum(repeats[text, row.level + step] for step in (-1, 0, 1)) >= needed for text in texts[row])
    ]


def _is_in_table(row: Row, inner: list[Row]) -> bool:
    """Whether a row at the edge of the page has its cells in line with those of the rows next to it."""
    near = [other for n, other in enumerate(inner, 1) if abs(other[0].y - row[0].y) < 3.2 * n * row[0].size]
    in_line = [other for other in near if len(other) > 1 and sum(any(map(line.aligns, other)) for line in row) > 1]
    return len(row) > 1 and len(in_line) >= max(1, min(2, len(inner)))


def _margin_rows(page: Page, body: float) -> list[_EdgeRow]:
    levels = rows_of(page.lines)
    found: dict[int, _EdgeRow] = {}
    for side in (levels, levels[::-1]):
        steps = [abs(a[0].y - b[0].y) / min(body, a[0].size) for a, b in pairwise(side[:5])] + [99.0]
        apart = max((n + 1 for n, step in enumerate(steps[:3]) if step > 1.7), default=0)
        for n, lines in enumerate(side[: max(1, apart)], 1):
            edge = min(lines[0].y, page.height - lines[0].y) / page.height
            if lines[0].text.lower() in DIVISIONS and edge > OUTER_MARGIN:
                break  # its number and title follow
            if edge > MARGIN or (lines[0].size > 1.25 * body and edge > OUTER_MARGIN):
                break
            if len(lines) > 1 and _is_in_table(lines, side[n : n + 5]):
                break
            text = " ".join(line.text for line in lines)
            found[id(lines)] = _EdgeRow(page, lines, text, round(lines[0].y / body), edge < OUTER_MARGIN, apart > 0)
    return list(found.values())


def _label(pages: list[Page], printed: dict[int, str]) -> None:
    """Unless the file labels its pages, use the numbers printed on them, counting on through pages that have none."""
    if any(page.label not in ("", str(page.number)) for page in pages) or not printed:
        return
    offset = next((int(number) - position for position, number in printed.items() if number.isdigit()), 0)
    for page in pages:
        number = printed.get(page.number, "")
        if number.isdigit():
            offset = int(number) - page.number
        page.label = number or (str(page.number + offset) if page.number + offset > 0 else "")


def _value(number: str) -> int:
    if number.isdigit():
        return int(number)
    values = [ROMAN[letter] for letter in number]
    return sum(-value if value < following else value for value, following in pairwise([*values, 0]))
