"""Which units of the old version stand for which of the new."""

from collections.abc import Sequence
from copy import copy

from citebrief.across.comparison.units import Unit


class Alignment:
    """Units are known by their positions. Those that are never linked were removed or added."""

    def __init__(self, old: Sequence[Unit], new: Sequence[Unit]) -> None:
        self.old, self.new = old, new
        self.old_keys, self.new_keys = {unit.key for unit in old}, {unit.key for unit in new}
        self.to_new: dict[int, int] = {}  # each leads to the last of the run that it is linked with
        self.to_old: dict[int, int] = {}
        self.edits: list[tuple[Sequence[int], Sequence[int]]] = []
        self.excused_old: set[int] = set()  # unchanged, though no unit of the other version stands for them
        self.excused_new: set[int] = set()

    def link(self, lefts: Sequence[int], rights: Sequence[int], edited: bool = False) -> None:
        self.to_new.update(dict.fromkeys(lefts, rights[-1]))
        self.to_old.update(dict.fromkeys(rights, lefts[-1]))
        if edited:
            self.edits.append((lefts, rights))

    def reversed(self) -> Alignment:
        """A view with the versions exchanged, in which to link unchanged units."""
        view = copy(self)
        view.old, view.old_keys, view.to_new = self.new, self.new_keys, self.to_old
        view.new, view.new_keys, view.to_old = self.old, self.old_keys, self.to_new
        return view

    def parts_no_link(self, lefts: range, rights: range) -> bool:
        """Whether each unit of the two runs is free, or linked within the other run."""
        sides = (lefts, self.to_new, rights), (rights, self.to_old, lefts)
        return all(links[n] in others for own, links, others in sides for n in own if n in links)

    def free_old(self) -> list[int]:
        return [n for n in range(len(self.old)) if n not in self.to_new and n not in self.excused_old]

    def free_new(self) -> list[int]:
        return [n for n in range(len(self.new)) if n not in self.to_old and n not in self.excused_new]
