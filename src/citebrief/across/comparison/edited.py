"""Pairing the units that were edited. Each new one is tried against a few old ones, so the cost is linear."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from rapidfuzz.distance import Indel, LCSseq

from citebrief.across.comparison.alignment import Alignment
from citebrief.across.comparison.units import Unit, Words

_ALIKE_NEARBY, _ALIKE_ELSEWHERE = 0.4, 0.65  # the share of words that an edited unit keeps
_NEARBY = 3  # units
_NEARNESS = 0.15  # what it is worth to stand in the expected place, or in the same section
_RARE_WORDS, _MOST_HOLDERS = 4, 12
_SHORT = 3  # words; so few may all be replaced
_KEPT = 0.6  # of a neighbour's words, if it was split from the edited unit or joined to it


def align_edited(alignment: Alignment) -> None:
    pairs = []
    for _, left, right in sorted(_candidates(alignment), key=lambda candidate: -candidate[0]):
        if left not in alignment.to_new and right not in alignment.to_old:
            alignment.link([left], [right])
            pairs.append(([left], [right]))
    for lefts, rights in pairs:
        while _extend(alignment, lefts, rights):
            alignment.link(lefts, rights)
        alignment.link(lefts, rights, edited=True)


def _content(unit: Unit) -> Words:
    return tuple(word.casefold() for word in unit.key if word[0].isalnum())


def _candidates(alignment: Alignment) -> Iterator[tuple[float, int, int]]:
    """Pairs that are alike enough, with their worth: those near the expected place, and those that share rare words."""
    olds = {number: _content(alignment.old[number]) for number in alignment.free_old()}
    holders = defaultdict(list)
    for number, words in olds.items():
        for word in set(words):
            holders[word].append(number)
    expected = -1
    for right, unit in enumerate(alignment.new):
        expected = alignment.to_old.get(right, expected + 1)
        if right in alignment.to_old:
            continue
        words = _content(unit)
        rare = sorted((holders[word] for word in dict.fromkeys(words) if word in holders), key=len)[:_RARE_WORDS]
        near = range(expected - _NEARBY, expected + _NEARBY + 1)
        for left in sorted(olds.keys() & {*near, *chain.from_iterable(found[:_MOST_HOLDERS] for found in rare)}):
            likeness = Indel.normalized_similarity(olds[left], words)
            in_section = bool(unit.section) and alignment.old[left].section == unit.section
            least = _ALIKE_NEARBY if left in near or in_section else _ALIKE_ELSEWHERE
            is_short = max(len(olds[left]), len(words)) <= _SHORT
            if likeness >= least or (is_short and left == expected and _fills_gap(alignment, left, right)):
                yield likeness + _NEARNESS * (in_section + 1 / (1 + abs(left - expected))), left, right


def _fills_gap(alignment: Alignment, left: int, right: int) -> bool:
    is_last = (left + 1, right + 1) == (len(alignment.old), len(alignment.new))
    same_kind = alignment.old[left].block.kind == alignment.new[right].block.kind
    return same_kind and (is_last or alignment.to_old.get(right + 1) == left + 1)


def _extend(alignment: Alignment, lefts: list[int], rights: list[int]) -> bool:
    """Take in one free neighbour whose words the other side holds, if there is any."""
    sides = (alignment.old, lefts, alignment.to_new), (alignment.new, rights, alignment.to_old)
    for (units, own, linked), (other_units, others, _) in (sides, sides[::-1]):
        theirs = _joined(other_units, others)
        shared = LCSseq.similarity(_joined(units, own), theirs)
        for number in (own[0] - 1, own[-1] + 1):
            if 0 <= number < len(units) and number not in linked and units[number].document is units[own[0]].document:
                gain = LCSseq.similarity(_joined(units, sorted([*own, number])), theirs) - shared
                if gain > _KEPT * len(_content(units[number])):
                    own[:] = sorted([*own, number])
                    return True
    return False


def _joined(units: Sequence[Unit], numbers: Sequence[int]) -> list[str]:
    return [word for number in numbers for word in _content(units[number])]
