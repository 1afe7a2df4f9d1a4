"""What is printed on pages but is not their text: running headers, page numbers, tables of contents."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from citebrief.read.layout import Line, Page

NUMBER = re.compile(r"(?<![\w.,:/])(?:\d{1,5}|[ivxl]{1,7})(?![\w:]|[.,/]\d{3})")
PAGE_NUMBER = re.compile(
    r"\W*(?:(?:page|p\.|seite|página)\s*)?(\d{1,5})(?:\s*(?:/|of|von|de)\s*\d+)?\W*", re.IGNORECASE
)
LEADER = re.compile(r" ?(?:[.·] ?){4,}+\s*(\d{1,5}|[ivxl]{1,7})?$")
ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}
MARGIN, OUTER_MARGIN = 0.2, 0.085  # shares of the page's height
REPEATS = 3


@dataclass(frozen=True)
class _Row:
    """A row of text that stands apart at the top or the foot of a page."""

    page: Page
    lines: list[Line]
    text: str
    level: int  # its height on the page, coarsely
    outer: bool

    def offsets(self) -> dict[tuple[int, bool], str]:
        """By how much each number at an end of the row differs from the page's position, and whether it is Arabic."""
        numbers = NUMBER.findall(self.text)
        ends = numbers if self.outer or PAGE_NUMBER.fullmatch(self.text) else set(numbers) & self._ends()
        return {(_value(number) - self.page.number, number.isdigit()): number for number in ends}

    def _ends(self) -> set[str]:
        return {line.text for line in self.lines}


def remove_furniture(pages: list[Page], body: float) -> str:
    """Take the furniture off the pages, label them with their printed numbers, and return the commonest header."""
    rows = [row for page in pages for row in _margin_rows(page, body)]
    needed = max(2, min(REPEATS, len(pages)))
    repeats = Counter((row.text, row.level) for row in rows)
    numbering: defaultdict[tuple[int, bool], set[int]] = defaultdict(set)
    for row in rows:
        for offset in row.offsets():
            numbering[offset].add(row.page.number)
    headers: Counter[str] = Counter()
    printed: dict[int, str] = {}
    for row in rows:
        counts = [(len(numbering[offset]), number) for offset, number in row.offsets().items()]
        count, number = max(counts, default=(0, ""))
        bare = PAGE_NUMBER.fullmatch(row.text)
        if count >= needed or (bare and (count > 1 or number == str(row.page.number))):
            printed[row.page.number] = number
        elif sum(repeats[row.text, row.level + step] for step in (-1, 0, 1)) < needed or (not row.outer and row.text.endswith((".", "?", "!"))):
            continue
        rest = [line for line in row.page.lines if all(line is not own for own in row.lines)]
        if rest or bare or row.outer:
            row.page.lines = rest
            headers.update(line.text for line in row.lines if not PAGE_NUMBER.fullmatch(line.text))
    _label(pages, printed)
    for page in pages:
        _remove_contents(page)
    return next((text for text, count in headers.most_common(1) if count > max(1, len(pages) / 2)), "")


def _margin_rows(page: Page, body: float) -> list[_Row]:
    levels: list[list[Line]] = []
    for line in sorted(page.lines, key=lambda line: line.y):
        if levels and line.y - levels[-1][0].y < 0.5 * line.size:
            levels[-1].append(line)
        else:
            levels.append([line])
    found: dict[int, _Row] = {}
    for side in (levels, levels[::-1]):
        steps = [abs(a[0].y - b[0].y) / min(body, a[0].size) for a, b in pairwise(side[:5])] + [99.0]
        apart = max((n + 1 for n, step in enumerate(steps[:3]) if step > 1.7), default=0)
        for lines in side[:apart]:
            edge = min(lines[0].y, page.height - lines[0].y) / page.height
            if edge > MARGIN or (lines[0].size > 1.25 * body and edge > OUTER_MARGIN):
                break
            text = " ".join(line.text for line in sorted(lines, key=lambda line: line.left))
            found[id(lines)] = _Row(page, lines, text, round(lines[0].y / body), edge < OUTER_MARGIN)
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


def _remove_contents(page: Page) -> None:
    """Drop lines whose dots lead to ever higher page numbers. In other lists, such as of prices, only the dots go."""
    leaders = [(line, LEADER.search(line.text)) for line in page.lines if ". . ." in line.text or "...." in line.text]
    if not leaders:
        return
    entries = [line for line, match in leaders if match]
    beside = [line for line in page.lines if any(abs(line.y - entry.y) < 0.5 * line.size for entry in entries)]
    numbers = [int(last) for a, b in pairwise([*beside, None]) if a and (not b or b.y - a.y > 0.5 * a.size)
               if (last := re.split(r"[ .]", a.text)[-1]).isdecimal() and len(last) < 6]  # fmt: skip
    if len(numbers) >= 4 and sum(a <= b for a, b in pairwise(numbers)) >= 0.9 * (len(numbers) - 1):
        dropped = set(map(id, beside))
        page.lines = [line for line in page.lines if id(line) not in dropped]
    for line, _ in leaders:
        line.text = re.sub(r" ?(?:\. ?){4,}", ": ", line.text).rstrip()


def _value(number: str) -> int:
    if number.isdigit():
        return int(number)
    values = [ROMAN[letter] for letter in number]
    return sum(-value if value < following else value for value, following in pairwise([*values, 0]))
