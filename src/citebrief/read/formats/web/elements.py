"""The elements of a page that are open."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

DEEPEST = 256  # only tags that are never closed nest deeper, and each level would go through all the text in it


@dataclass(slots=True)
class Element:
    """With the number of pieces and the counts at its start."""

    tag: str
    attributes: Mapping[str, str]
    names: str
    pieces: int
    counts: tuple[int, int, int]
    marker: str = ""
    closed_early: int = 0  # elements inside it whose ends are still to come

    @property
    def kind(self) -> str:
        return "link" if self.tag == "a" and "href" in self.attributes else self.tag


class OpenElements:
    """`inside` counts them by kind."""

    def __init__(self) -> None:
        self.stack: list[Element] = []
        self.inside: Counter[str] = Counter()

    def push(self, element: Element) -> None:
        self.stack.append(element)
        self.inside[element.kind] += 1

    def pop(self) -> None:
        self.inside[self.stack.pop().kind] -= 1

    def give_up(self) -> int:
        """How many must be closed early: most of them, and every table, so that what follows stands after its rows."""
        kept = next(n for n, element in enumerate(self.stack) if n and (element.tag == "table" or n == DEEPEST // 4))
        self.stack[kept - 1].closed_early += sum(1 + element.closed_early for element in self.stack[kept:])
        return len(self.stack) - kept
