"""Finding the units that both versions have: in place, moved, or divided differently."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence

from rapidfuzz.distance import Indel, Levenshtein

from citebrief.across.comparison.alignment import Alignment
from citebrief.across.comparison.printed import align_odd_bullets
from citebrief.across.comparison.units import Unit, Words, plain_row

_MOST_STARTS = 50  # places that are tried for a run that begins with a common word

WordsOf = Callable[[Sequence[Unit], int], Words]


def align_unchanged(alignment: Alignment) -> None:
    old, new = alignment.old, alignment.new
    sections = _grouped(range(len(old)), lambda n: old[n].section)
    for section, rights in _grouped(range(len(new)), lambda n: new[n].section).items():
        _align_section(alignment, list(sections.get(section, ())), list(rights))
    _align_moved(alignment, lambda unit: (unit.section, unit.key))
    _align_in_order(alignment, alignment.free_old(), alignment.free_new())
    _align_moved(alignment, lambda unit: unit.key)
    align_odd_bullets(alignment)
    _align_runs(alignment, _without_labels)
    _align_runs(alignment, _with_labels, _differently_labelled(alignment))
    _align_runs(alignment, plain_row)


def _grouped(numbers: Iterable[int], key: Callable[[int], Hashable]) -> dict[Hashable, deque[int]]:
    groups: dict[Hashable, deque[int]] = defaultdict(deque)
    for number in numbers:
        groups[key(number)].append(number)
    return groups


def _align_in_order(alignment: Alignment, lefts: list[int], rights: list[int]) -> list[list[tuple[int, int]]]:
    """Link the equal units of two sequences. Returns the runs of pairs in which one unit took the other's place."""
    ids: dict[Words, int] = {}
    before = [ids.setdefault(alignment.old[n].key, len(ids)) for n in lefts]
    after = [ids.setdefault(alignment.new[n].key, len(ids)) for n in rights]
    replaced = []
    for step in Levenshtein.opcodes(before, after):
        pairs = list(zip(lefts[step.src_start : step.src_end], rights[step.dest_start : step.dest_end], strict=False))
        if step.tag == "replace":
            replaced.append(pairs)
        elif step.tag == "equal":
            for left, right in pairs:
                alignment.link([left], [right])
    return replaced


def _align_section(alignment: Alignment, lefts: list[int], rights: list[int]) -> None:
    """Two values that traded places would pass for two moves, so an edit in place is settled before any move."""
    old, new = alignment.old, alignment.new
    replaced = _align_in_order(alignment, lefts, rights)
    olds, news = {old[n].key for n in lefts}, {new[n].key for n in rights}
    anywhere = alignment.old_keys, alignment.new_keys
    for pairs in replaced:
        for left, right in pairs:
            before, after = old[left], new[right]
            if "heading" in (before.block.kind, after.block.kind) or not _is_one_edit(before.key, after.key):
                continue
            if after.key not in anywhere[0] or before.key not in anywhere[1]:
                continue  # no move can hide this
            came_from_elsewhere = before.key not in news and after.key not in olds
            is_one_of_a_list = any(_is_one_edit(unit.key, before.key) for unit in old[max(left - 1, 0) : left + 2])
            if came_from_elsewhere or (len(pairs) == 1 and not is_one_of_a_list):
                alignment.link([left], [right], edited=True)


def _is_one_edit(before: Words, after: Words) -> bool:
    """Whether they differ in one place alone, and for less than half their length."""
    if Indel.normalized_similarity(before, after) < 0.5:
        return False
    edits = [step for step in Levenshtein.opcodes(before, after) if step.tag != "equal"]
    return bool(edits) and edits[-1].src_start - edits[0].src_end <= 1


def _align_moved(alignment: Alignment, key: Callable[[Unit], Hashable]) -> None:
    waiting = _grouped(alignment.free_old(), lambda n: key(alignment.old[n]))
    for right in alignment.free_new():
        if lefts := waiting.get(key(alignment.new[right])):
            alignment.link([lefts.popleft()], [right])


def _differently_labelled(alignment: Alignment) -> list[tuple[int, int]]:
    """Linked pairs beside a free unit. What one version took for a label may be that unit's last words."""
    return [
        (left, right)
        for left, right in alignment.to_new.items()
        if alignment.old[left].key == alignment.new[right].key
        and alignment.old[left].words != alignment.new[right].words
        and ((left and left - 1 not in alignment.to_new) or (right and right - 1 not in alignment.to_old))
    ]


def _align_runs(alignment: Alignment, words_of: WordsOf, linked: Sequence[tuple[int, int]] = ()) -> None:
    """Link runs of units that hold the same words, however they are divided. They may take in `linked` pairs whole."""
    olds = {n: words_of(alignment.old, n) for n in sorted([*alignment.free_old(), *(left for left, _ in linked)])}
    news = {n: words_of(alignment.new, n) for n in sorted([*alignment.free_new(), *(right for _, right in linked)])}
    starts = _grouped(olds, lambda n: olds[n][:1])
    for right in list(news):
        waiting = starts.get(news[right][:1], deque()) if right in news else deque()
        while waiting and waiting[0] not in olds:
            waiting.popleft()
        for left, _ in zip(waiting, range(_MOST_STARTS), strict=False):
            if olds.get(left, ())[: len(news[right])] != news[right][: len(olds.get(left, ()))]:
                continue
            runs = _equal_runs(olds, news, left, right)
            if runs and alignment.parts_no_link(*runs) and not _both_name_columns(alignment, words_of, *runs):
                alignment.link(*runs)
                for words, numbers in zip((olds, news), runs, strict=True):
                    for number in numbers:
                        del words[number]
                break


def _equal_runs(olds: dict[int, Words], news: dict[int, Words], left: int, right: int) -> tuple[range, range] | None:
    """The shortest runs from these two units that hold the same words."""
    ends, rests = [left, right], [list[str](), list[str]()]
    while ends[0] == left or ends[1] == right or any(rests):
        side = 0 if not rests[0] and (rests[1] or ends[0] == left) else 1
        if (words := (olds, news)[side].get(ends[side])) is None:
            return None
        ends[side] += 1
        rests[side] += words
        shared = min(map(len, rests))
        if rests[0][:shared] != rests[1][:shared]:
            return None
        rests = [rest[shared:] for rest in rests]
    return range(left, ends[0]), range(right, ends[1])


def _both_name_columns(alignment: Alignment, words_of: WordsOf, lefts: range, rights: range) -> bool:
    """Rows that name their columns are compared with the names, so a value that changed its column is seen."""
    sides = alignment.old[lefts.start : lefts.stop], alignment.new[rights.start : rights.stop]
    return words_of is plain_row and all(any(unit.block.columns for unit in side) for side in sides)


def _without_labels(units: Sequence[Unit], number: int) -> Words:
    return units[number].key


def _with_labels(units: Sequence[Unit], number: int) -> Words:
    return units[number].words
