"""Which units only seem to have changed, since a PDF's reader took a table or a line of code apart wrongly.

The witness is the order in which the file draws its lines, which owes nothing to the reader's guesses.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, groupby

from citebrief.across.comparison.alignment import Alignment
from citebrief.across.comparison.tiling import Ground, Letters
from citebrief.across.comparison.units import Unit, Words, new_columns, value_words

Pages = Mapping[int, str]  # the lines of each, as drawn
Vouches = Callable[[Unit], bool]

_BREAKING_HYPHEN = re.compile(r"(?<=[^\W\d])-(?=\n[^\W\d]|\n\Z)")
_TABULAR = ("row", "note")  # the rows of a table in a header or a footer are notes
_BETWEEN_CELLS = re.compile(r"[;:] ")
_SENTENCE_ENDS = frozenset(".!?。")
_TIERS = 3  # of a table's head. Each is drawn across all the columns before the next
_SURELY_SPANNED = 3  # rows with one value. Of two, the second may have been emptied


def excuse_misreadings(alignment: Alignment, old_pages: Pages, new_pages: Pages) -> None:
    """Take back each change whose words both versions have, in the same place."""
    if not (old_pages or new_pages):
        return
    old, new = alignment.old, alignment.new
    vouch_old, vouch_new = _witnesses(old, new, old_pages, new_pages)
    alignment.edits = [
        (lefts, rights)
        for lefts, rights in alignment.edits
        if not (all(vouch_old(old[n]) for n in lefts) and all(vouch_new(new[n]) for n in rights))
        or _changed_column(old[lefts[0]], new[rights[0]])
    ]
    alignment.excused_old = {n for n in alignment.free_old() if vouch_old(old[n])}
    alignment.excused_new = {n for n in alignment.free_new() if vouch_new(new[n])}


def _changed_column(*rows: Unit) -> bool:
    """A value that moved to an empty cell beside it is drawn as before, and a head's words may come in any order."""
    names = [[_joined([value_words(name)]) for name in row.block.columns] for row in rows]
    if names[0] != names[1] and sorted(names[0]) == sorted(names[1]):
        return True
    if len(names[0]) != len(names[1]) or not all(a in b or b in a for a, b in zip(*names, strict=True)):
        return False
    filled = {tuple(row.block.columns.index(name) for name, _ in row.values if name) for row in rows}
    return len(filled) > 1 and len({_joined([value_words(text) for _, text in row.values]) for row in rows}) == 1


def _witnesses(old: Sequence[Unit], new: Sequence[Unit], old_pages: Pages, new_pages: Pages) -> tuple[Vouches, Vouches]:
    """For each version, whether the other has all that a unit of it says, in its place."""
    if not new_pages:
        return _witnesses(new, old, new_pages, old_pages)[::-1]
    names = {word for unit in (*old, *new) for name in unit.block.columns for word in value_words(name)}
    under, over = _Drawing(old_pages, names) if old_pages else _Cells(old), _Drawing(new_pages, names)
    # Notes are drawn before or after a page's body, so they have an order of their own.
    body, notes = (
        Ground([words if (n in under.notes) == are_notes else () for n, words in enumerate(under.pieces)])
        for are_notes in (False, True)
    )
    laid = []
    for lines in over.pages.values():
        laid += notes.cover([() if is_laid else line for line, is_laid in zip(lines, body.cover(lines), strict=True)])
    over.settle(laid)
    under.settle([body.is_covered(n) and notes.is_covered(n) for n in range(len(under.pieces))])
    return under.vouches, over.vouches


class _Cells:
    """A version that knows its own order: each sentence, and each table's names and then its cells."""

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


class _Drawing:
    """A version in print. Its units do not know their lines, so they are known by their words."""

    def __init__(self, pages: Pages, column_words: set[str]) -> None:
        texts = {number: _BREAKING_HYPHEN.sub("", text) for number, text in pages.items()}
        self.pages = {number: list(map(value_words, text.splitlines())) for number, text in texts.items()}
        self.pieces = list(chain.from_iterable(self.pages.values()))
        self.notes: set[int] = set()
        self._texts = {number: _joined(lines) for number, lines in self.pages.items()}
        self._column_words = column_words
        self._unmatched: dict[int, list[Words]] = {}

    def settle(self, found: list[bool]) -> None:
        flags = iter(found)
        for number, lines in self.pages.items():
            own = [next(flags) for _ in lines]
            top = own.index(True) if any(own) else len(own)
            head = next((n for n in range(top) if self._is_head(lines[n:top], number)), top)
            unmatched = [*lines[:head], *(line for line, flag in zip(lines[top:], own[top:], strict=True) if not flag)]
            self._unmatched[number] = unmatched

    def _is_head(self, lines: Sequence[Words], page: int) -> bool:
        """A table's head, which the page before has too. It is no sentence, and a number in it names a column."""
        numbers = {word for line in lines for word in line if word[0].isdigit()}
        is_name = numbers <= self._column_words and _SENTENCE_ENDS.isdisjoint(lines[-1][-1:])
        return is_name and _joined(lines) in self._texts.get(page - 1, "")

    def vouches(self, unit: Unit) -> bool:
        """Whether its words are drawn on its pages, as a scan's are not, and no line that is unmatched may be its."""
        first, last = (place and place.page for place in map(unit.document.place_at, (unit.start, unit.end - 1)))
        beyond = unit.block.kind == "row"  # a row that goes on overleaf has the place where it began
        pages = [number for number in range(first or 0, (last or 0) + 1 + beyond) if number in self.pages]
        drawn = "".join(self._texts[number] for number in pages)
        are_drawn = [_joined([(word,)]) in drawn for _, text in unit.values for word in value_words(text)]
        unmatched = (line for number in pages for line in self._unmatched[number])
        return 2 * sum(are_drawn) >= len(are_drawn) and not any(_may_meet(line, unit) for line in unmatched)


def _may_meet(line: Words, unit: Unit) -> bool:
    """Whether one holds much of the other, or the line begins as the unit ends, or ends as it begins."""
    shared = _counted(line).intersection(unit.words)
    if shared and 2 * len(shared) >= min(len(_counted(line)), len(_counted(unit.words))):
        return True
    own, theirs = _joined([line]), _joined([value_words(text) for _, text in unit.values])
    return any(theirs.endswith(own[:n]) or theirs.startswith(own[-n:]) for n in range(1, len(own)))


def _counted(words: Words) -> set[str]:
    """Signs count only where there is nothing else."""
    return set(filter(str.isalnum, words)) or set(words)


def _joined(lines: Sequence[Words]) -> str:
    return "".join(Letters.of(line).text for line in lines)
