"""A page's regions in reading order. Each is one column, which reads from the top down."""

from itertools import pairwise, takewhile

from citebrief.read.pdf.page import TextLine
from citebrief.read.wrapping import ends_sentence

COLUMN_EMS = 8  # a column of prose is at least this wide
TALLEST_CELL_EMS = 24
NEARBY = 150  # lines that are looked at around a jump, which keeps a crowded page linear


def regions(lines: list[TextLine]) -> list[list[TextLine]]:
    """Files draw one column after the other, except those that go line by line across columns of prose."""
    found = [part for region in _drawn_apart(lines) for part in _unwoven(region) if part]
    if len(found) > 1 and max(line.y for line in found[-1]) < min(line.y for part in found[:-1] for line in part):
        return [found[-1], *found[:-1]]  # a title that was drawn last
    return found


def _drawn_apart(lines: list[TextLine]) -> list[list[TextLine]]:
    """Part the lines where they jump up to stand beside earlier ones, unless as a table's cells or a form's values."""
    cuts = [0]
    for n, (before, line) in enumerate(pairwise(lines), 1):
        if before.y - line.y < 0.7 * line.size or _is_next_cell(lines, n):
            continue
        passed = [other for other in lines[max(cuts[-1], n - NEARBY) : n] if other.y > line.y - line.size]
        stack = _stack(lines[n : n + NEARBY])
        beside = [other for other in passed if other.y < stack[-1].y + line.size and not other.overlaps(line)]
        if _are_values(stack, beside) and not (any(map(_wide, beside)) and _holds_prose(passed)):
            continue
        is_far = before.y - line.y > TALLEST_CELL_EMS * line.size
        is_next_column = is_far and sum(map(line.overlaps, passed)) <= 0.1 * len(passed)
        if is_next_column or (len(beside) > 1 and len(stack) > 1) or (beside and _wide(line, before)) or len(cuts) > 1:
            cuts.append(n)
    return [lines[start:end] for start, end in pairwise([*cuts, len(lines)])]


def _stack(lines: list[TextLine]) -> list[TextLine]:
    """The first line and those that go on down from it."""
    steps = takewhile(lambda pair: -0.5 < (pair[1].y - pair[0].y) / pair[0].size < 4, pairwise(lines))
    return lines[:1] + [line for _, line in steps]


def _is_next_cell(lines: list[TextLine], n: int) -> bool:
    """Whether the jump to line `n` crosses a gutter that the rows before or after it cross too."""
    before, line = lines[n - 1], lines[n]
    if before.overlaps(line) or before.y - line.y > TALLEST_CELL_EMS * line.size:
        return False
    edges = (before.right + 1, line.left - 1) if line.left > before.left else (line.right + 1, before.left - 1)
    return before.y - line.y < 2.6 * line.size or any(_crossings(lines, n, gutter) > 1 for gutter in edges)


def _crossings(lines: list[TextLine], n: int, gutter: float) -> int:
    """How often the text goes over a gutter as it does at line `n`, between the nearest lines that span it."""
    above, below = (
        list(takewhile(lambda line: not line.left + line.size < gutter < line.right - line.size, side))
        for side in (reversed(lines[max(0, n - NEARBY) : n]), lines[n : n + NEARBY])
    )
    sides = [(line.middle < gutter) == (lines[n - 1].middle < gutter) for line in [*reversed(above), *below]]
    return sum(one and not two for one, two in pairwise(sides))


def _are_values(stack: list[TextLine], beside: list[TextLine]) -> bool:
    """Whether lines that were drawn later are the figures of a table, or fill in a form."""
    mates = [[other for other in beside if abs(other.y - line.y) < 0.4 * line.size] for line in stack[:10]]
    fitting = sum(
        any(other.text.endswith(":") or (other.bold and not _wide(other)) for other in same)
        or (bool(same) and not _wide(line))
        for line, same in zip(stack, mates, strict=False)
    )
    return fitting > 0.75 * len(mates)


def _holds_prose(lines: list[TextLine]) -> bool:
    running = sum(_wide(a) and a.overlaps(b) and _runs_on(a.text, b.text) for a, b in pairwise(lines))
    return running > max(2, 0.15 * len(lines))


def _unwoven(lines: list[TextLine], depth: int = 0) -> list[list[TextLine]]:
    starts = [b.left for a, b in pairwise(lines) if a.right < b.left and abs(a.y - b.y) < 1.5 * a.size and _wide(a, b)]
    if len(starts) < 2 or depth > 3:
        return [lines]
    gutter = sorted(starts)[len(starts) // 2]
    gutter = min(start for start in starts if start > gutter - 3 * lines[0].size) - 0.4 * lines[0].size
    found: list[list[TextLine]] = [[]]
    band: list[TextLine] = []
    for line in [*lines, None]:
        if line and not line.left < gutter < line.right:
            band.append(line)
            continue
        left, right = [b for b in band if b.left < gutter], [b for b in band if b.left >= gutter]
        crossings = sum(a.left < gutter <= b.left for a, b in pairwise(band))
        if crossings > 0.7 * min(len(left), len(right)) and _are_prose(left, right):
            found += [*_unwoven(left, depth + 1), *_unwoven(right, depth + 1), []]
        else:
            found[-1] += band
        found[-1] += [line] if line else []
        band = []
    return found


def _wide(*lines: TextLine) -> bool:
    return all(line.right - line.left > COLUMN_EMS * line.size for line in lines)


def _are_prose(*columns: list[TextLine]) -> bool:
    """Whether the lines of each column are wide, wordy and run on from one to the next, as a table's cells do not."""
    running = [sum(_runs_on(a.text, b.text) for a, b in pairwise(lines)) for lines in columns]
    wordy = (sum(_wide(line) and (line.text.count(" ") > 1 or not line.text.isascii()) for line in c) for c in columns)
    stops = any("." in line.text or "," in line.text or not line.text.isascii() for lines in columns for line in lines)
    enough = all(running) and sum(running) >= 0.25 * sum(map(len, columns))
    return enough and stops and all(count > 0.7 * len(lines) for count, lines in zip(wordy, columns, strict=True))


def _runs_on(before: str, after: str) -> bool:
    return not ends_sentence(before) and after[0].isalpha() and not after[0].isupper()
