"""Laying the lines of pages, in the order that they are drawn, over the text of the other version.

A word processor draws a table cell by cell, however the lines then stand on the page. So where nothing was edited, a
page's lines are found in the other text one after the other. The order starts afresh on each page, as a row may be
divided between two.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import itemgetter
from statistics import median_low
from typing import NamedTuple

from citebrief.across.comparison.units import Words
from citebrief.read.structure import BULLETS

_LOOSE_SPACE = re.compile(r"(?<!\w) | (?!\w)")
_WORD_START, _INSIDE, _EITHER = "|", ".", "?"
_JUMP = 0.5  # what it costs not to go on where the line before ended, in characters
_LANDMARKS = 5  # lines, by which a page is found
_REACH = 3  # lengths of a page, on each side of where it is found

Chain = tuple[int, int, "Chain"] | None  # the latest line's number and place, and those before it


class Letters(NamedTuple):
    """Words with no spaces, since a narrow cell breaks a word anywhere. `marks` tells where each began."""

    text: str
    marks: str

    @classmethod
    def of(cls, words: Words) -> Letters:
        said = [word for word in words if word not in BULLETS] or words  # alone in a cell, a bullet is a tick
        parts = _LOOSE_SPACE.sub("", " ".join(said)).split()
        marks = "".join(_WORD_START.ljust(len(part), _INSIDE) for part in parts)
        return cls("".join(parts), marks and _EITHER + marks[1:])


def joined(lines: Sequence[Words]) -> str:
    return "".join(Letters.of(line).text for line in lines)


class Ground:
    """Pieces of text end to end, and how much of each the lines have covered."""

    def __init__(self, pieces: Sequence[Words]) -> None:
        letters = list(map(Letters.of, pieces))
        self._text, self._marks = "".join(own.text for own in letters), "".join(own.marks for own in letters)
        self._edges = list(accumulate((len(own.text) for own in letters), initial=0))
        self._covered = bytearray(len(self._text))
        self._reached = 0

    def is_covered(self, piece: int) -> bool:
        return not self._bare(*self._edges[piece : piece + 2])

    def cover(self, page: Sequence[Words]) -> list[bool]:
        """Lay as much of a page as will go in order. Says for each line whether it found a place."""
        lines = list(map(Letters.of, page))
        is_laid, chain = [not line.text for line in lines], self._best_chain(lines, *self._window(lines))
        if chain:
            self._reached = chain[1]
        while chain:
            number, start, chain = chain
            self._covered[start : start + len(lines[number].text)] = b"\1" * len(lines[number].text)
            is_laid[number] = True
        return is_laid

    def _bare(self, start: int, end: int) -> int:
        return self._covered.count(0, start, end)

    def _window(self, lines: Sequence[Letters]) -> tuple[int, int]:
        """Around the page's longest lines, which are looked for after the page before, and then anywhere."""
        reach = _REACH * sum(len(line.text) for line in lines)
        longest = sorted(lines, key=lambda line: -len(line.text))[:_LANDMARKS]
        for low in (max(0, self._reached - reach), 0):
            if found := [at for line in longest if (at := next(self._places(line, low, None), None)) is not None]:
                return max(0, median_low(found) - reach), median_low(found) + reach
        return 0, 0

    def _places(self, line: Letters, low: int, high: int | None) -> Iterator[int]:
        """Where the line stands, with the same spaces, on text that is mostly bare."""
        start = low - 1
        while line.text and (start := self._text.find(line.text, start + 1, high)) >= 0:
            end = start + len(line.text)
            if 2 * self._bare(start, end) > len(line.text) and _agree(line.marks[1:], self._marks[start + 1 : end]):
                yield start

    def _best_chain(self, lines: Sequence[Letters], low: int, high: int) -> Chain:
        """The places, each after the one before, that cover most."""
        by_end: dict[int, tuple[float, Chain]] = {low: (0, None)}
        for number, line in enumerate(lines):
            ends = sorted(by_end)
            best_up_to = list(accumulate((by_end[end] for end in ends), _better))
            further = {}
            for start in self._places(line, low, high):
                score, chain = best_up_to[bisect_right(ends, start) - 1]
                score, chain = _better(by_end.get(start, (-1, None)), (score - _JUMP, chain))
                end = start + len(line.text)
                further[end] = score + self._bare(start, end), (number, start, chain)
            by_end |= {end: _better(by_end.get(end, own), own) for end, own in further.items()}
        return max(by_end.values(), key=itemgetter(0))[1]


def _better(one: tuple[float, Chain], other: tuple[float, Chain]) -> tuple[float, Chain]:
    return other if other[0] > one[0] else one


def _agree(own: str, theirs: str) -> bool:
    return own == theirs or all(other in (mark, _EITHER) for mark, other in zip(own, theirs, strict=True))
