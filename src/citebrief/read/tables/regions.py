"""The tables on a sheet, beside and below one another, each with the lines above it and its header."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, count, pairwise
from typing import NamedTuple

from citebrief.read.clean import one_line
from citebrief.read.tables import headers
from citebrief.read.tables.headers import SAMPLE_ROWS, is_amount, is_figure
from citebrief.read.tables.sheet import Sheet

Row = tuple[int, Sequence[str]]
HEADER_WITHIN = 30  # rows
MOST_SIDE_BY_SIDE = 32
LONGEST_HEADING = 5  # words, over a single column


class Region(NamedTuple):
    """`left` is the sheet's column at which the cells of its rows start. Without a header there are no `names`."""

    above: list[Row]
    header: list[Row]
    names: list[str]
    body: list[Row]
    left: int


class Layout:
    """`is_known` tells a name that the user gave or that tables often have. A CSV file `expects_header`."""

    def __init__(self, sheet: Sheet, is_known: Callable[[str], bool], expects_header: bool) -> None:
        self._sheet, self._is_known, self._expects_header = sheet, is_known, expects_header

    def regions(self) -> Iterator[Region]:
        for outer, strip in self._beside(list(self._sheet.rows.items()), 0):
            for band, preamble_end in self._below(strip, outer):
                for left, rows in self._beside(band, outer):
                    yield self._region(rows, left, preamble_end)

    def _texts(self, rows: Sequence[Row], left: int) -> list[list[str]]:
        """A rectangle of the columns from the first to the last in use, with merged cells repeated."""
        width = max((len(cells) for _, cells in rows), default=0)
        texts = [[*(one_line(cell[:2000]) for cell in cells), *[""] * (width - len(cells))] for _, cells in rows]
        for (number, _), row in zip(rows, texts, strict=True):
            for first, last in self._sheet.spans.get(number, ()):
                if 0 <= (start := first - left) < (end := min(last - left + 1, width)):
                    row[start:end] = [row[start]] * (end - start)
        used = _used(rows) or [0]
        return [row[used[0] : used[-1] + 1] for row in texts]

    def _beside(self, rows: list[Row], left: int) -> Iterator[tuple[int, list[Row]]]:
        """Part rows at the empty columns that have a table of its own to their right. Others only make room."""
        rows = [row for row in rows if any(row[1])]
        used = _used(rows)
        starts = [after for before, after in pairwise(used) if after > before + 1][:MOST_SIDE_BY_SIDE]
        cut = 0
        for start, end in pairwise([*starts, used[-1] + 1] if used else []):
            if self._is_apart(before := _slice(rows, cut, start), _slice(rows, start, end), left + start):
                yield left + cut, before
                cut = start
        if rows:
            yield left + cut, _slice(rows, cut, None) if cut else rows

    def _is_apart(self, before: list[Row], after: list[Row], left: int) -> bool:
        ours, theirs = ([row for row in rows if _width(row) > 1] for rows in (before, after))
        if not (ours and theirs):
            return False
        beside, texts = dict(before), self._texts(theirs[:SAMPLE_ROWS], left)
        if sum(number not in beside for number, _ in theirs) > 1:
            return True
        if len(_used(ours)) == len(_used(theirs)) == 2 and not any(row[0][:1].isdigit() for row in texts):
            return True  # a form in two halves
        at_start = beside.get(theirs[0][0], ())
        has_header = headers.count_header_rows(texts, expected=True) > 0
        if has_header and any(map(is_amount, at_start)):
            return True
        if not any(any(map(is_amount, row[1:])) for row in texts) or any(is_figure(row[0]) for row in texts):
            return has_header and set(texts[0]) <= {*at_start} and len(set(texts[0])) == _width((0, at_start))
        return any(any(map(is_amount, cells)) for _, cells in ours[:SAMPLE_ROWS]) or len(theirs) < len(ours) - 1

    def _below(self, rows: list[Row], left: int) -> Iterator[tuple[list[Row], int]]:
        """Part rows where another table or a form begins, and give the last row of each part's preamble.

        Lines that are set off go with what follows them.
        """
        preamble_end = 0
        start, last, set_off = 0, None, None  # `last` is the latest row of several cells
        for n, row in enumerate(rows):
            if set_off is None and n and row[0] > rows[n - 1][0] + 1:
                set_off = n
            if _width(row) < 2:
                continue
            if last is not None and (set_off is not None or last < n - 1) and self._opens(rows, n, last, left):
                end = n - 1 if set_off is None else set_off
                if start or not self._is_preamble(rows[:end], rows[n : n + SAMPLE_ROWS], left):
                    yield rows[start:end], preamble_end
                    start = end
                else:
                    preamble_end = rows[end - 1][0]
            last, set_off = n, None
        yield rows[start:], preamble_end

    def _opens(self, rows: list[Row], n: int, last: int, left: int) -> bool:
        (number, cells), previous = rows[n], rows[last][1]
        follows_gap = number > rows[last][0] + n - last
        if follows_gap and _width(rows[n]) == 2 < _width(rows[last]):
            label, value = _used([rows[n]])
            is_other_kind = value < len(previous) and is_amount(previous[value]) and not is_amount(cells[value])
            if value == label + 1 and (is_other_kind or cells[label].endswith(":")):
                return True
        window = _until_gap(rows[n : n + SAMPLE_ROWS])
        if not headers.may_be_names(cells) or headers.is_record(cells, previous):
            return False
        has_amounts = any(is_amount(cell) for _, others in window[:6] for cell in others)
        is_stressed = self._is_stressed(window) and rows[last][0] not in self._sheet.stressed
        is_named = sum(map(self._is_known, cells)) * 2 >= _width(rows[n])
        is_new = last < n - 1 or _used(window)[-1] >= len(previous) or not any(previous[_used(window)[-1] :])
        if not (has_amounts or is_stressed or is_named or (follows_gap and is_new)):
            return False
        top = self._top(window, left)
        texts = self._texts(window[top:], left)
        depth = headers.count_header_rows(texts, is_stressed or is_named)
        names = headers.column_names(texts[:depth])
        if not depth or (len(set(names)) < 3 and headers.has_repeats(names)):
            return False
        is_plain = headers.is_over_amounts(names, texts[depth:]) or is_stressed or is_named
        return is_plain or (follows_gap and is_new and (last < n - 1 or len(window) > 2))

    def _is_preamble(self, rows: list[Row], following: list[Row], left: int) -> bool:
        """A few labels and values over a wider table, as an export's date and author."""
        is_narrow = len(rows) < HEADER_WITHIN // 2 and max(map(_width, rows)) < max(map(_width, following))
        wide = [row for row in rows[:HEADER_WITHIN] if _width(row) > 1]
        return is_narrow and not headers.count_header_rows(self._texts(wide, left), self._is_stressed(wide))

    def _region(self, rows: list[Row], left: int, preamble_end: int) -> Region:
        top = next((n for n, (number, _) in enumerate(rows) if number > preamble_end), 0)
        top += self._top(rows[top : top + HEADER_WITHIN], left)
        sample = rows[top : top + SAMPLE_ROWS]
        texts = self._texts(sample, left)
        depth = self._depth(sample, texts)
        names = [""] * _used(sample)[0] + headers.column_names(texts[:depth]) if depth else []
        return Region(rows[:top], rows[top : top + depth], names, rows[top + depth :], left)

    def _depth(self, rows: list[Row], texts: list[list[str]]) -> int:
        first = list(filter(None, texts[0]))
        known = list(map(self._is_known, first))
        is_stressed = self._is_stressed(rows)
        if len(first) > 1 and not is_stressed and (headers.is_labelled(first) or headers.has_stray_date(texts)):
            return 0
        if len(rows) == 1:
            return int(any(known) and headers.may_be_names(first))
        if len(texts[0]) == 1:
            is_heading = first and first[0].count(" ") < (2 if first[0].endswith((".", "!")) else LONGEST_HEADING)
            return int(any(known) or bool(is_heading and not is_amount(first[0])))
        # "Name" or "Date" opens a form as often as a header.
        if (any(known[1:]) or (any(known) and len(first) != 2)) and not any(map(is_amount, first[:2])):
            return headers.header_depth(texts)
        if is_stressed and (len(first) > 2 or headers.may_be_names(first)):
            return headers.header_depth(texts)
        is_table = any(_width(row) > 1 for row in rows[1:])
        expected = (self._expects_header and is_table) or len(first) > 2 or len(rows) == SAMPLE_ROWS or any(known)
        expected = expected or headers.is_over_amounts(texts[0], texts[1:])
        is_keyed = any(known) and all(is_amount(row[0]) for row in texts[1:])
        is_survey = all(name.endswith("?") for name in first)
        return 1 if is_keyed or is_survey else headers.count_header_rows(texts, expected)

    def _is_stressed(self, rows: Sequence[Row]) -> bool:
        marks = [number in self._sheet.stressed for number, _ in rows[:SAMPLE_ROWS]]
        return any(marks[:1]) and not all(marks)

    def _top(self, rows: list[Row], left: int) -> int:
        """Where the table starts: at the first row about as wide as the rest, or one just below with known names."""
        widths = list(map(_width, rows))
        usual = max(Counter(widths).items(), key=lambda item: (item[1], item[0]))[0]
        wide = [n for n, width in enumerate(widths) if width >= min(usual, max(2, 0.6 * usual))]
        possible = [n for n in wide[:5] if headers.may_be_names(rows[n][1])]
        filled = next((n for n in possible if widths[n] == max(widths)), 0)
        first = filled if widths[wide[0]] == 1 else wide[0]  # in a sparse table, a title is as wide as most rows

        def is_set_off(n: int) -> bool:
            only_known = all(map(self._is_known, filter(None, rows[n][1])))
            return only_known or rows[n][0] > rows[n - 1][0] + 1 or widths[n] > max(widths[:n], default=0)

        named = (n for n in possible if any(map(self._is_known, rows[n][1])))
        top = next((n for n in named if n == first or is_set_off(n)), first)
        while top and rows[top - 1][0] + 1 == rows[top][0]:  # labels over groups of columns belong to the header
            upper, lower = self._texts(rows[top - 1 : top + SAMPLE_ROWS], left)[:2]
            is_marked = headers.has_repeats(lower) or len(set(upper)) > 2  # one loose label is a title
            is_grouping = headers.has_span(upper) or (
                is_marked and headers.is_grouping(upper, lower) and not headers.has_span(lower)
            )
            if not (is_grouping and set(upper[1:]) - {"", upper[0]} and headers.may_be_names([*upper, *lower])):
                break
            top -= 1
        return top


def _width(row: Row) -> int:
    return len(row[1]) - row[1].count("")


def _used(rows: Sequence[Row]) -> list[int]:
    """The columns that hold something."""
    used: set[int] = set()
    for _, cells in rows:
        used.update(compress(count(), cells))
    return sorted(used)


def _slice(rows: list[Row], start: int, end: int | None) -> list[Row]:
    return [(number, part) for number, cells in rows if any(part := cells[start:end])]


def _until_gap(rows: list[Row]) -> list[Row]:
    """Up to the first blank row, other than one under a header."""
    for n, ((above, cells), (below, _)) in enumerate(pairwise(rows), 1):
        if below > above + 1 and (n > 2 or any(map(is_amount, cells))):
            return rows[:n]
    return rows
