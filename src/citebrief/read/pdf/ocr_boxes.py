"""What OCR made of each box of text: whether to believe it, and where it stands on the upright page."""

import cmath
import re
import unicodedata
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from citebrief.read.pdf.page import TextLine, rows_of

LEAST_SCORE, LEAST_PAGE_SCORE, SURE_SCORE = 0.5, 0.85, 0.9
LEAST_FILL = 0.75  # characters read for each of a box's heights; print has about two
LINE_ASPECT = 4  # a shorter box says too little about its script or its slope
ILLEGIBLE_SHARE, ILLEGIBLE_ASPECT = 0.15, 10  # of the boxes' length, and the least that is worth a report
# The model knows most letters of Greek and Vietnamese, and drops those with accents while it stays sure of itself.
HALF_KNOWN = re.compile("[α-ω]{3}|[ơưƠƯ]")


class Quad(NamedTuple):
    """A box at any angle. Its corners are x + yj, clockwise from where its text starts."""

    corners: tuple[complex, ...]

    @property
    def width(self) -> float:
        return max(abs(self.corners[1] - self.corners[0]), 1)

    @property
    def height(self) -> float:
        return max(abs(self.corners[3] - self.corners[0]), 1)

    @property
    def aspect(self) -> float:
        return self.width / self.height

    def turned(self, turns: int) -> Quad:
        """The same box, for text that is turned by so many quarters clockwise."""
        return Quad(self.corners[turns:] + self.corners[:turns])


class ReadBox(NamedTuple):
    box: Quad
    text: str
    score: float

    @property
    def characters(self) -> int:
        """Those of Chinese and Japanese count twice, and spaces not at all."""
        return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in self.text if c != " ")

    @property
    def merit(self) -> float:
        return self.characters * self.score**2


def legible(read: Sequence[ReadBox]) -> tuple[list[ReadBox], bool]:
    """The boxes to keep, and whether the others hold text.

    The score alone does not tell. In a script that it does not know, the model reads the stops and the digits, is
    sure of them, and leaves most of the box unread.
    """
    is_half_known = sum(line.box.aspect for line in read if HALF_KNOWN.search(line.text)) > 0.3 * _length(read)
    kept = [
        line
        for line in read
        if line.score >= LEAST_SCORE
        and line.characters > LEAST_FILL * line.box.aspect * (line.box.aspect > LINE_ASPECT)
        and (line.text.isascii() or not is_half_known)
    ]
    is_doubtful = sum(line.score * line.box.aspect for line in kept) < LEAST_PAGE_SCORE * _length(kept)
    unread = _length(read) - _length(kept) * (not is_doubtful)
    if unread < max(ILLEGIBLE_ASPECT, ILLEGIBLE_SHARE * _length(read)):
        return kept, False
    # What is left of such a page may be look-alikes, as "CCCP" is.
    return [line for line in kept if line.score > SURE_SCORE and line.characters > 1.3 * line.box.aspect], True


def _length(read: Sequence[ReadBox]) -> float:
    return sum(line.box.aspect for line in read)


def placed(read: Sequence[ReadBox], size: complex, turns: int, scale: float) -> list[TextLine]:
    """The lines row by row, with the page upright and a scanner's skew taken out."""
    if not read:
        return []
    upright = (-1j) ** turns
    slopes = (
        cmath.phase((box.corners[1] - box.corners[0]) * upright) for box, _, _ in read if box.aspect > LINE_ASPECT
    )
    level = upright * cmath.rect(1, -median([slope for slope in slopes if abs(slope) < 0.5] or [0]))
    middle = complex(abs((size * upright).real), abs((size * upright).imag)) / 2
    usual = median(box.height for box, _, _ in read)
    lines = []
    for box, text, _ in read:
        corners = [((corner - size / 2) * level + middle) / scale for corner in box.corners]
        across = [corner.real for corner in corners]
        # A box's height depends on the letters in it, so only a clear difference counts as another size of type.
        type_size = max(0.8 * (box.height if box.height > 1.5 * usual else usual) / scale, 1)
        lines.append(TextLine(text, min(across), max(across), sum(corners).imag / 4, type_size))
    return [line for row in rows_of(lines) for line in row]
