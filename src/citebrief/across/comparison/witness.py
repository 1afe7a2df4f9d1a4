"""Which units only seem to have changed, since a PDF's reader took a table or a line of code apart wrongly.

The witness is the order in which the file draws its lines, which owes nothing to the reader's guesses.
"""

from collections.abc import Callable, Sequence

from citebrief.across.comparison.alignment import Alignment
from citebrief.across.comparison.drawn_order import DrawnOrder, Pages
from citebrief.across.comparison.tiling import Ground, joined
from citebrief.across.comparison.units import Unit, value_words
from citebrief.across.comparison.written_order import WrittenOrder

Vouches = Callable[[Unit], bool]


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
    names = [[joined([value_words(name)]) for name in row.block.columns] for row in rows]
    if names[0] != names[1] and sorted(names[0]) == sorted(names[1]):
        return True
    if len(names[0]) != len(names[1]) or not all(a in b or b in a for a, b in zip(*names, strict=True)):
        return False
    filled = {tuple(row.block.columns.index(name) for name, _ in row.values if name) for row in rows}
    return len(filled) > 1 and len({joined([value_words(text) for _, text in row.values]) for row in rows}) == 1


def _witnesses(old: Sequence[Unit], new: Sequence[Unit], old_pages: Pages, new_pages: Pages) -> tuple[Vouches, Vouches]:
    """For each version, whether the other has all that a unit of it says, in its place."""
    if not new_pages:
        return _witnesses(new, old, new_pages, old_pages)[::-1]
    names = {word for unit in (*old, *new) for name in unit.block.columns for word in value_words(name)}
    under, over = DrawnOrder(old_pages, names) if old_pages else WrittenOrder(old), DrawnOrder(new_pages, names)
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
