"""Linking a table's rows to what a page shows of them, where the reader took their lines for other rows or for prose.

A row must find every one of its words on the page, with nothing else among them, so no edit to a value is hidden.
"""

from collections.abc import Container, Iterator, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from citebrief.across.comparison.alignment import Alignment
from citebrief.across.comparison.printed import is_printed
from citebrief.across.comparison.units import CELL_SIGNS, Unit, Words, new_columns, value_words

_MOST_STARTS = 12  # units of the page that are tried for a row, after the last link
_MOST_SPANNED = 50  # rows beside one cell
_MOST_READINGS = 64  # of a row whose cells begin alike


class _Shown(NamedTuple):
    word: str
    column: str  # as the page was read
    unit: int
    ends_unit: bool


class _Progress(NamedTuple):
    """One way to deal out the page's words to a row's cells."""

    taken: tuple[int, ...]  # characters of each cell
    begun: tuple[int, ...]  # the cells, in the order that they were met


def align_misread_rows(alignment: Alignment) -> None:
    """Try each free unit against the page's free units that follow the last link."""
    for view in (alignment, alignment.reversed()):
        if not is_printed(view.new):
            continue
        runs = [_shown(view.new, run) for run in _runs(view.free_new())]
        starts = {shown[n].unit: (shown, n) for shown in runs for n in reversed(range(len(shown)))}
        first_rows = set({unit.block.columns: n for n, unit in reversed(list(enumerate(view.old)))}.values())
        last = -1
        for left in range(len(view.old)):
            for right in range(last + 1, last + 1 + _MOST_STARTS) if left not in view.to_new else ():
                if right in starts and right not in view.to_old and _link_run(view, left, first_rows, *starts[right]):
                    break
            last = view.to_new.get(left, last)


def _runs(numbers: list[int]) -> Iterator[list[int]]:
    for _, group in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        yield [number for _, number in group]


def _shown(units: Sequence[Unit], numbers: list[int]) -> list[_Shown]:
    shown = []
    for number in numbers:
        cells = [*(("", value_words(name)) for name in new_columns(units, number)), *units[number].cells]
        words = [(word, name) for name, cell in cells for word in cell]
        shown += [_Shown(word, name, number, n == len(words)) for n, (word, name) in enumerate(words, 1)]
    return shown


def _link_run(view: Alignment, first: int, first_rows: Container[int], shown: list[_Shown], start: int) -> bool:
    """Link the units from `first` on, up to one that ends where a unit of the page does."""
    position, left = start, first
    while left < len(view.old) and left not in view.to_new:
        unit = view.old[left]
        after_head = _after_head(unit.block.columns, shown, position)
        if after_head is None and left in first_rows:
            return False
        for count, cells in _layouts(view, left):
            if (end := _after(cells, shown, after_head or position, unit.block.kind == "row")) is not None:
                position, left = end, left + count
                break
        else:
            return False
        if position > start and shown[position - 1].ends_unit:
            lefts, rights = range(first, left), range(shown[start].unit, shown[position - 1].unit + 1)
            if not view.parts_no_link(lefts, rights) or _shape(view.old, lefts) == _shape(view.new, rights):
                return False
            view.link(lefts, rights)
            return True
    return False


def _layouts(view: Alignment, first: int) -> Iterator[tuple[int, list[tuple[str, Words]]]]:
    """The cells that a page may show for so many units. A first cell that spans several rows is printed once."""
    own = _cells(view.old[first])

    def is_spanned(number: int) -> bool:
        cells = _cells(view.old[number]) if 0 <= number < len(view.old) else []
        return len(own) > 1 and cells[:1] == own[:1] and [name for name, _ in cells] == [name for name, _ in own]

    above, below = (list(takewhile(is_spanned, range(first, first + way * _MOST_SPANNED, way))) for way in (-1, 1))
    for count in range(len(below), 1, -1):
        columns = list(zip(*(_cells(view.old[number]) for number in below[:count]), strict=True))[1:]
        yield count, [own[0], *((column[0][0], sum((words for _, words in column), ())) for column in columns)]
    yield 1, own
    if any(number in view.to_new for number in (*above, *below)):  # the page shows it beside that row
        yield 1, own[1:]


def _cells(unit: Unit) -> list[tuple[str, Words]]:
    if unit.block.kind != "row" or unit.block.columns:
        return unit.cells
    return [("", tuple(words)) for is_sign, words in groupby(unit.words, CELL_SIGNS.__contains__) if not is_sign]


def _shape(units: Sequence[Unit], numbers: range) -> list[tuple[tuple[str, ...], int]]:
    """Rows of one shape were read alike, so any difference between them is an edit."""
    return [(units[number].block.columns, len(_cells(units[number]))) for number in numbers]


def _after_head(columns: Sequence[str], shown: list[_Shown], position: int) -> int | None:
    """The position after a table's head, if it stands here. Words that its names share may stand once, above them."""
    names = list(map(value_words, columns))
    if (end := _after([("", name) for name in names], shown, position, True)) is not None or len(names) < 3:
        return end
    above = tuple(words[0] for words in takewhile(lambda words: len(set(words)) == 1, zip(*names[1:], strict=False)))
    below = [("", name[len(above) if n else 0 :]) for n, name in enumerate(names)]
    end = _after([("", above)], shown, position, True)
    return end and _after(below, shown, end, True)


def _after(cells: Sequence[tuple[str, Words]], shown: list[_Shown], position: int, is_row: bool) -> int | None:
    """The position after the cells, if the page holds their lines from `position` on."""
    names = [name for name, words in cells if words]
    texts = [" ".join(words) + " " for _, words in cells if words]
    readings, whole = [_Progress((0,) * len(texts), ())], tuple(map(len, texts))
    while all(reading.taken != whole for reading in readings):
        if not readings or position == len(shown):
            return None
        word, column, _, ends_unit = shown[position]
        allowed = [n for n, name in enumerate(names) if name == column] if column else []
        # A narrow cell breaks a word anywhere. Digits are one number only where the page has them in one cell.
        is_in_cell = bool(column) and not ends_unit and shown[position + 1].column == column
        may_break = is_in_cell or ((is_row or ends_unit) and word[-1].isalpha())
        further = (
            _taking(word, cell, texts, reading, may_break)
            for reading in readings
            for cell in allowed or range(len(texts))
        )
        readings, position = list(dict.fromkeys(filter(None, further)))[:_MOST_READINGS], position + 1
    return position


def _taking(word: str, cell: int, texts: list[str], reading: _Progress, may_break: bool) -> _Progress | None:
    """The reading in which `word` is the cell's next."""
    text, start = texts[cell], reading.taken[cell]
    if not text.startswith(word, start):
        # A hyphen inside a word is the typesetter's.
        return reading if word == "-" and start and text[start - 1] != " " else None
    end = start + len(word)
    if text[end] != " " and not may_break:
        return None
    taken = (*reading.taken[:cell], end + (text[end] == " "), *reading.taken[cell + 1 :])
    begun = reading.begun if start else (*reading.begun, cell)
    # Only a taller cell begins before one to its left, and then it also ends after it. Or else they traded places.
    earlier = begun[: begun.index(cell)]
    if taken[cell] == len(text) and any(n not in earlier and taken[n] < len(texts[n]) for n in range(cell)):
        return None
    return _Progress(taken, begun)
