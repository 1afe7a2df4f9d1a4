"""A version in print, as the lines that its pages draw."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain

from citebrief.across.comparison.tiling import joined
from citebrief.across.comparison.units import Unit, Words, value_words

Pages = Mapping[int, str]  # the lines of each, as drawn

_BREAKING_HYPHEN = re.compile(r"(?<=[^\W\d])-(?=\n[^\W\d]|\n\Z)")
_SENTENCE_ENDS = frozenset(".!?。")


class DrawnOrder:
    """Units do not know their lines, so they are known by their words."""

    def __init__(self, pages: Pages, column_words: set[str]) -> None:
        texts = {number: _BREAKING_HYPHEN.sub("", text) for number, text in pages.items()}
        self.pages = {number: list(map(value_words, text.splitlines())) for number, text in texts.items()}
        self.pieces = list(chain.from_iterable(self.pages.values()))
        self.notes: set[int] = set()
        self._texts = {number: joined(lines) for number, lines in self.pages.items()}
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
        return is_name and joined(lines) in self._texts.get(page - 1, "")

    def vouches(self, unit: Unit) -> bool:
        """Whether its words are drawn on its pages, as a scan's are not, and no line that is unmatched may be its."""
        first, last = (place and place.page for place in map(unit.document.place_at, (unit.start, unit.end - 1)))
        beyond = unit.block.kind == "row"  # a row that goes on overleaf has the place where it began
        pages = [number for number in range(first or 0, (last or 0) + 1 + beyond) if number in self.pages]
        drawn = "".join(self._texts[number] for number in pages)
        values = [value_words(text) for _, text in unit.values]
        are_drawn = [joined([(word,)]) in drawn for value in values for word in value]
        unmatched = [line for number in pages for line in self._unmatched[number]]
        return 2 * sum(are_drawn) >= len(are_drawn) and not _may_meet(unmatched, unit.words, joined(values))


def _may_meet(lines: Sequence[Words], words: Words, letters: str) -> bool:
    """Whether a line or the unit holds much of the other, or a line begins as the unit ends, or ends as it begins."""
    size = len(_counted(words))
    for line in lines:
        counted, own = _counted(line), joined([line])
        if (shared := counted.intersection(words)) and 2 * len(shared) >= min(len(counted), size):
            return True
        if any(letters.endswith(own[:n]) or letters.startswith(own[-n:]) for n in range(1, len(own))):
            return True
    return False


def _counted(words: Words) -> set[str]:
    """Signs count only where there is nothing else."""
    return set(filter(str.isalnum, words)) or set(words)
