"""What only printing did to a text: a page marks no lists or tables, and repeats a table's head."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from citebrief.across.comparison.alignment import Alignment
from citebrief.across.comparison.units import Unit, Words, new_columns, words_of
from citebrief.read.marks import COMMENT_BY

_MOST_REPEATED = 6  # units at the top of a page
_SENTENCE_ENDS = frozenset(".!?。")


def is_printed(units: Sequence[Unit]) -> bool:
    return any(place.page for unit in units[:1] for place in unit.document.places)


def without_comments(units: Sequence[Unit], other: Sequence[Unit]) -> Sequence[Unit]:
    """A reviewer's comments are not printed, so a version in print has not removed them."""
    if is_printed(units) or not is_printed(other):
        return units
    return [u for u in units if not (u.block.kind == "note" and u.document.text.startswith(COMMENT_BY, u.block.start))]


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
    unlinked, kept, depth = set(free), [], _MOST_REPEATED
    seen: set[tuple[object, Words]] = set()
    for number, unit in enumerate(units):
        if number and not tops.isdisjoint(range(units[number - 1].end, unit.start + 1)):
            depth = 0
        is_repeat = (unit.section, unit.words) in seen and _SENTENCE_ENDS.isdisjoint(unit.words[-1:])
        if depth < _MOST_REPEATED and number in unlinked and is_repeat and not unit.block.columns:
            depth += 1
        else:
            depth = _MOST_REPEATED
            kept.append(unit)
            seen.update((unit.section, words) for words in (unit.words, *map(words_of, new_columns(units, number))))
    return kept
