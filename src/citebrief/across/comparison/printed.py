"""What only printing did to a text: a page marks no lists or tables, and repeats a table's head."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby

from citebrief.across.comparison.alignment import Alignment
from citebrief.across.comparison.units import Unit, Words, plain_row, words_of

_MOST_REPEATED = 6  # units at the top of a page
_SENTENCE_ENDS = frozenset(".!?。")


def is_printed(units: Sequence[Unit]) -> bool:
    return any(place.page for unit in units[:1] for place in unit.document.places)


def align_odd_bullets(alignment: Alignment) -> None:
    """A bullet from a font of symbols is read as whichever letter the file holds for it, such as "o" or "q"."""
    for view in (alignment, alignment.reversed()):
        items = defaultdict(list)
        for left in view.free_old() if is_printed(view.new) else ():
            if view.old[left].block.kind == "item" and view.old[left].start == view.old[left].block.start:
                items[view.old[left].key].append(left)
        for right in view.free_new() if items else ():
            key = view.new[right].key
            if (lefts := items.get(key[1:])) and key and _may_be_bullet(key[0]):
                view.link([lefts.pop(0)], [right])


def _may_be_bullet(word: str) -> bool:
    return len(word) == 1 and unicodedata.category(word) in ("Ll", "So", "Co", "Po")


def without_repeated_heads(units: Sequence[Unit], free: Iterable[int]) -> Sequence[Unit]:
    """Less the unlinked words, short of a sentence, with which a page opens as an earlier part of its section did."""
    if not is_printed(units):
        return units
    tops = {place.start for place in units[0].document.places}
    unlinked, seen, kept, depth = set(free), set(), [], _MOST_REPEATED
    for number, unit in enumerate(units):
        if number and not tops.isdisjoint(range(units[number - 1].end, unit.start + 1)):
            depth = 0
        is_repeat = (unit.section, unit.words) in seen and _SENTENCE_ENDS.isdisjoint(unit.words[-1:])
        if depth < _MOST_REPEATED and number in unlinked and is_repeat and not unit.block.columns:
            depth += 1
        else:
            depth = _MOST_REPEATED
            kept.append(unit)
            seen.add((unit.section, unit.words))
    return kept


def align_misread_tables(alignment: Alignment) -> None:
    """Link rows to what a page shows of them, where its wrapped cells were taken for other rows or columns."""
    for view in (alignment, alignment.reversed()):
        if not is_printed(view.new):
            continue
        gaps = {view.to_old.get(run[0] - 1, -1): run for run in _runs(view.free_new())}
        for lefts in list(_runs(view.free_old())):
            if (rights := gaps.get(lefts[0] - 1)) and _shape(view.old, lefts) != _shape(view.new, rights):
                shown = [word for number in rights for word in plain_row(view.new, number)]
                if _shows(shown, view.old, lefts):
                    view.link(lefts, rights)


def _runs(numbers: list[int]) -> Iterator[list[int]]:
    for _, group in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        yield [number for _, number in group]


def _shape(units: Sequence[Unit], numbers: list[int]) -> list[tuple[str, ...]]:
    return [units[number].block.columns for number in numbers]


def _shows(shown: list[str], units: Sequence[Unit], numbers: list[int]) -> bool:
    """Whether the words are those of the rows and their head, with each column and the starts of the cells in order."""
    if not any(units[number].block.columns for number in numbers):
        return False
    cells = [cell for number in numbers for cell in units[number].cells]
    columns: dict[str, list[str]] = defaultdict(list)
    for name, words in cells:
        columns[name] += words
    values, names = Counter(chain.from_iterable(columns.values())), _names(units[number] for number in numbers)
    rest = Counter(shown) - values
    required = names - _names(units[max(numbers[0] - 1, 0) : numbers[0]])
    starts = [word for _, words in cells for word in words[:1]]
    return (
        required <= rest.keys() <= names
        and values <= Counter(shown)
        and all(_is_in_order(words, shown) for words in (starts, *columns.values()))
    )


def _names(units: Iterable[Unit]) -> set[str]:
    return {word for unit in units for name in unit.block.columns for word in words_of(name) if word not in ";:"}


def _is_in_order(words: Words | list[str], shown: list[str]) -> bool:
    rest = iter(shown)
    return all(word in rest for word in words)
