"""A version that is not in print, as the pieces that a word processor would draw one after the other."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby

from citebrief.across.comparison.units import Unit, Words, new_columns, value_words

_TABULAR = ("row", "note")  # the rows of a table in a header or a footer are notes
_BETWEEN_CELLS = re.compile(r"[;:] ")
_TIERS = 3  # of a table's head. Each is drawn across all the columns before the next
_SURELY_SPANNED = 3  # rows with one value. Of two, the second may have been emptied


class WrittenOrder:
    """Each sentence, and each table's names and then its cells."""

    def __init__(self, units: Sequence[Unit]) -> None:
        self.pieces: list[Words] = []
        self.notes: set[int] = set()
        self._own: dict[Unit, list[int]] = {}
        self._names: dict[tuple[Words, str], list[int]] = defaultdict(list)
        self._columns: dict[tuple[int, str], list[int]] = defaultdict(list)
        self._found: list[bool] = []
        table = 0
        for number, unit in enumerate(units):
            # A row across the whole table is read as a caption, and so comes before the names that stand above it.
            if unit.block.kind != "row" and unit.start == unit.block.start and number + 1 < len(units):
                self._add_names(new_columns(units, number + 1))
            self._add_names(new_columns(units, number), _TIERS)
            table += unit.block.kind not in _TABULAR
            cells = [(name, self._add(value_words(text))) for name, text in _cells(unit)]
            self.notes.update(piece for _, piece in cells if unit.block.kind == "note")
            self._own[unit] = [piece for _, piece in cells]
            for name, piece in cells:
                self._columns[table, name].append(piece)

    def _add(self, words: Words) -> int:
        self.pieces.append(words)
        return len(self.pieces) - 1

    def _add_names(self, names: Words, copies: int = 1) -> None:
        for word in value_words(" ; ".join(names)) * copies:
            self._names[names, word].append(self._add((word,)))

    def settle(self, found: list[bool]) -> None:
        """A cell that spans several rows is in each of them, and is drawn once."""
        self._found, firsts = found, {own[0] for own in self._own.values() if own}
        for column in self._columns.values():
            for same in (list(run) for _, run in groupby(column, self.pieces.__getitem__)):
                if (len(same) >= _SURELY_SPANNED or same[0] in firsts) and sum(found[piece] for piece in same) == 1:
                    for piece in same:
                        found[piece] = True

    def vouches(self, unit: Unit) -> bool:
        """Each word of its columns' names must be found too. Those that open several names may be drawn once."""
        is_found, names = self._found.__getitem__, unit.block.columns
        openings = {words[: n + 1] for words in map(value_words, names) for n in range(len(words))}
        needed = Counter(opening[-1] for opening in openings)
        are_named = (sum(map(is_found, self._names[names, word])) >= count for word, count in needed.items())
        return all(map(is_found, self._own[unit])) and all(are_named)


def _cells(unit: Unit) -> list[tuple[str, str]]:
    """Each with its column's name or, in a table that has none, its position."""
    if unit.block.kind in _TABULAR and not unit.block.columns:
        return [(str(n), text) for n, text in enumerate(_BETWEEN_CELLS.split(unit.values[0][1]))]
    return unit.values
