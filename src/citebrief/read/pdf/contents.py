"""Tables of contents, which only repeat the headings."""

import re
from itertools import pairwise

from citebrief.read.pdf.page import Page, rows_of
from citebrief.read.structure import CONTENTS

LEADER = r"\.(?: ?\.){3,}"
DOTS = re.compile(f" ?{LEADER} ?")
ENTRY_END = re.compile(r"(?:^|(?<=[ .]))(?<!\d\.)([0-9]{1,4}|[ivxl]{1,6})$")
CONTENTS_ENTRIES = 10  # fewer, with no such heading, may be another kind of list


def remove_contents(pages: list[Page]) -> None:
    in_contents = False
    for page in pages:
        titled = any(line.text.lower() in CONTENTS for line in page.lines[:4])
        in_contents = _remove_entries(page, needed=1 if titled or in_contents else CONTENTS_ENTRIES)


def _remove_entries(page: Page, needed: int) -> bool:
    """Drop a list whose dots lead to ever higher page numbers. In other lists, such as of prices, only the dots go."""
    dotted = [line for line in page.lines if ". . . ." in line.text or "...." in line.text]
    if not dotted:
        return False
    entries = []
    for lines in rows_of(page.lines):
        if number := ENTRY_END.search(lines[-1].text[-8:]):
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
    page.lines = [line for line in page.lines if line.text]
    return is_contents
