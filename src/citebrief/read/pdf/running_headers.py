"""What is printed on pages but is not their text: running headers, page numbers, tables of contents."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from citebrief.read.pdf.layout import Line, Page
from citebrief.read.structure import CONTENTS

NUMBER = re.compile(r"(?<![\w.,:/])(?:\d{1,5}|[ivxl]{1,7})(?![\w:]|[.,/]\d{3})")
PAGE_NUMBER = re.compile(
    r"\W*(?:(?:page|p\.|seite|página)\s*)?(\d{1,5})(?:\s*(?:/|of|von|de)\s*\d+)?\W*", re.IGNORECASE
)
PAGE_WORD = re.compile(r"\bpage \d+(?: of \d+)?$", re.IGNORECASE)
DOTS = re.compile(r" ?\.(?: ?\.){3,} ?")
ENTRY_END = re.compile(r"(?:^|(?<=[ .]))(?<!\d\.)([0-9]{1,4}|[ivxl]{1,6})$")
ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}
MARGIN, OUTER_MARGIN = 0.2, 0.085  # shares of the page's height
REPEATS = 3
CONTENTS_ENTRIES = 10  # fewer, with no such heading, may be another kind of list


@dataclass(frozen=True, eq=False)
class _Row:
    """A row of text at the top or the foot of a page."""

    page: Page
    lines: list[Line]
    text: str
    level: int  # its height on the page, coarsely
    outer: bool  # so near the edge that no body text would be there
    apart: bool  # set off from the body by more than a line

    def offsets(self) -> dict[tuple[int, bool], str]:
        """For each number that may be the page's: how far it is from the page's position, and whether it is Arabic."""
        numbers = NUMBER.findall(self.text)
        if not (self.outer or PAGE_NUMBER.fullmatch(self.text) or PAGE_WORD.search(self.text)):
            numbers = [number for number in numbers if any(number == line.text for line in self.lines)]
        return {(_value(number) - self.page.number, number.isdigit()): number for number in numbers}


def remove_furniture(pages: list[Page], body: float) -> str:
    """Strip the pages, label them with their printed numbers, and return the header that most of them carried."""
    rows = [row for page in pages for row in _margin_rows(page, body)]
    needed = max(2, min(REPEATS, len(pages)))
    numbered = _page_numbers(rows, needed)
    furniture = {*numbered, *_repeated(rows, needed)}
    # Where most pages have furniture, so do the rest: the header of a two-page chapter never repeats.
    slots = Counter(row.level for row in furniture)
    usual = {level for level, count in slots.items() if count >= max(5, len(pages) / 2)}
    furniture |= {row for row in rows if row.level in usual and row.outer and row.apart and row.page.number > 1}
    headers: Counter[str] = Counter()
    for row in (row for row in rows if row in furniture):
        rest = [line for line in row.page.lines if all(line is not own for own in row.lines)]
        if rest or row.outer or PAGE_NUMBER.fullmatch(row.text):
            row.page.lines = rest
            headers.update(line.text for line in row.lines if not PAGE_NUMBER.fullmatch(line.text))
    _label(pages, {row.page.number: number for row, number in numbered.items()})
    in_contents = False
    for page in pages:
        titled = any(line.text.lower() in CONTENTS for line in page.lines[:4])
        in_contents = _remove_contents(page, needed=1 if titled or in_contents else CONTENTS_ENTRIES)
    return next((text for text, count in headers.most_common(1) if count > max(1, 0.8 * len(pages))), "")


def _page_numbers(rows: list[_Row], needed: int) -> dict[_Row, str]:
    """The rows with a number that keeps step with the pages."""
    in_step: defaultdict[tuple[int, bool], set[int]] = defaultdict(set)
    for row in rows:
        for offset in row.offsets() if row.apart else ():
            in_step[offset].add(row.page.number)
    found: dict[_Row, str] = {}
    for row in rows:
        count, number = max(((len(in_step[offset]), n) for offset, n in row.offsets().items()), default=(0, ""))
        if PAGE_NUMBER.fullmatch(row.text):
            counts = count > 1 or (row.apart and number == str(row.page.number))
        else:
            counts = row.apart and count >= needed
        if counts:
            found[row] = number
    return found


def _repeated(rows: list[_Row], needed: int) -> list[_Row]:
    """The rows that stand in the same place on several pages. A sentence must be right at the edge."""
    rows = [row for row in rows if row.apart and (row.outer or not row.text.endswith((".", "?", "!")))]
    repeats = Counter((row.text, row.level) for row in rows)
    return [row for row in rows if sum(repeats[row.text, row.level + step] for step in (-1, 0, 1)) >= needed]


def _levels(page: Page) -> list[list[Line]]:
    levels: list[list[Line]] = []
    for line in sorted(page.lines, key=lambda line: line.y):
        if levels and line.y - levels[-1][0].y < 0.5 * line.size:
            levels[-1].append(line)
        else:
            levels.append([line])
    return levels


def _margin_rows(page: Page, body: float) -> list[_Row]:
    levels = _levels(page)
    found: dict[int, _Row] = {}
    for side in (levels, levels[::-1]):
        steps = [abs(a[0].y - b[0].y) / min(body, a[0].size) for a, b in pairwise(side[:5])] + [99.0]
        apart = max((n + 1 for n, step in enumerate(steps[:3]) if step > 1.7), default=0)
        for lines in side[: max(1, apart)]:
            edge = min(lines[0].y, page.height - lines[0].y) / page.height
            if edge > MARGIN or (lines[0].size > 1.25 * body and edge > OUTER_MARGIN):
                break
            text = " ".join(line.text for line in sorted(lines, key=lambda line: line.left))
            found[id(lines)] = _Row(page, lines, text, round(lines[0].y / body), edge < OUTER_MARGIN, apart > 0)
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


def _remove_contents(page: Page, needed: int) -> bool:
    """Drop a list whose dots lead to ever higher page numbers. In other lists, such as of prices, only the dots go."""
    dotted = [line for line in page.lines if ". . . ." in line.text or "...." in line.text]
    if not dotted:
        return False
    entries = []
    for lines in _levels(page):
        if number := ENTRY_END.search(max(lines, key=lambda line: line.right).text[-8:]):
            entries.append((lines[0].y, number[1]))
    top, bottom, margin = min(line.y for line in dotted), max(line.y for line in dotted), 3 * dotted[0].size
    entries = [(y, number) for y, number in entries if top - margin < y < bottom + margin]
    numbers = [int(number) for _, number in entries if number.isdigit()]
    rising = sum(a <= b for a, b in pairwise(numbers)) >= 0.9 * (len(numbers) - 1)
    is_contents = len(numbers) >= needed and rising
    if is_contents:
        page.lines = [line for line in page.lines if not entries[0][0] - 2 < line.y < entries[-1][0] + 2]
    for line in dotted:
        line.text = DOTS.sub(": ", line.text).rstrip()
    return is_contents


def _value(number: str) -> int:
    if number.isdigit():
        return int(number)
    values = [ROMAN[letter] for letter in number]
    return sum(-value if value < following else value for value, following in pairwise([*values, 0]))
