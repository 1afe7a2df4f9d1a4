"""What only printing did to a text: a page marks no lists, and shows no comments."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from citebrief.across.comparison.alignment import Alignment
from citebrief.across.comparison.units import Unit
from citebrief.read.marks import COMMENT_BY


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
