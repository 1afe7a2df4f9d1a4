"""What is on a page, and where. `y` grows down the page, with the text upright."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple


@dataclass(slots=True, eq=False)
class TextLine:
    """Text on one baseline, with no wide gap in it."""

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool = False
    monospace: bool = False
    term: int = 0  # how many of its first characters are bold or monospace
    mirrored: bool = False  # with its page, which reads from the right
    page: int = 0
    order: int = 0  # in which the page draws it
    room: float = 0.0  # between its end and the edge of its column

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def overlaps(self, other: TextLine) -> bool:
        """Whether one is over the other, at any distance."""
        return self.left < other.right and other.left < self.right

    def aligns(self, other: TextLine) -> bool:
        """Whether they share a left edge, a right edge or a middle."""
        near = 0.4 * self.size
        return min(abs(self.left - other.left), abs(self.right - other.right), abs(self.middle - other.middle)) < near


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


class Rule(NamedTuple):
    """A level line at the height `at`, or an upright one at that distance from the left."""

    at: float
    start: float
    end: float


@dataclass
class Page:
    """`label` is its number as printed, where known."""

    number: int
    label: str = ""
    height: float = 0.0
    lines: list[TextLine] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)  # the level ones, from the top down
    asides: list[str] = field(default_factory=list)  # outside the flow of text: stamps, watermarks, running headers


class Bookmark(NamedTuple):
    title: str
    level: int
    page: int


Row = list[TextLine]


def rows_of(lines: Iterable[TextLine]) -> list[Row]:
    """The lines that share each baseline, from the top down and from the left."""
    rows: list[Row] = []
    reach = float("-inf")
    for line in sorted(lines, key=attrgetter("y")):
        if line.y < reach:
            rows[-1].append(line)
        else:
            rows.append([line])
            reach = line.y + 0.45 * line.size
    for row in rows:
        if len(row) > 1:
            row.sort(key=attrgetter("left"))
    return rows


def body_size(pages: list[Page]) -> float:
    """The size of type that most of the text is set in."""
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            sizes[line.size] += len(line.text)
    return sizes.most_common(1)[0][0] if sizes else 10.0


def letters(text: str) -> str:
    """What is left to compare when case, numbers and punctuation may differ."""
    return "".join(filter(str.isalpha, text)).lower()
