"""The lines of a PDF page, with their positions."""

import ctypes
import math
import re
from itertools import pairwise

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from citebrief.read.pdf.layout import Line

LINE = re.compile(r"[^\s\ufffe\x02](?:[^\r\n\ufffe\x02]*[^\s\ufffe\x02])?[\ufffe\x02]?")  # U+FFFE: a line-end hyphen
WORD = re.compile(r"\S+(?: \.(?!\S))*")  # a row of dots is one word
GAP_EMS = 0.9  # more than a space: the next column or cell
TIGHT_EMS = (0.13, 0.2)  # spaces this narrow are those of a squeezed line, and PDFium misses some
LETTER_PAIR = re.compile(r"[^\W\d_](?=[^\W\d_])")
INNER_SPACE = re.compile(r"(?<=\w\w) (?=\w\w)")


class TextLayer:
    """Lines in drawing order, split at wide gaps. Asking PDFium about single characters is slow, so few are asked."""

    def __init__(self, layer: pdfium.PdfTextPage, text: str, bounds: tuple[float, float, float, float]) -> None:
        self._handle, self._bounds = layer.raw, bounds
        self._boxes, self._matrix = (raw.FS_RECTF(), raw.FS_RECTF()), raw.FS_MATRIX()
        self._edges = [ctypes.c_double() for _ in range(4)]
        self._text = text
        self._indices: range | list[int] = range(len(text))
        if len(text) != layer.count_chars():  # PDFium counts in UTF-16, and leaves some characters out of the text
            units = 0
            self._indices = []
            for character in text:
                self._indices.append(raw.FPDFText_GetCharIndexFromTextIndex(self._handle, units))
                units += 2 if character > "\uffff" else 1
        self._spans = [match.span() for match in LINE.finditer(text)]
        self.turns = self._quarter_turns()
        self._cos, self._sin = ((1, 0), (0, 1), (-1, 0), (0, -1))[self.turns]

    def _quarter_turns(self) -> int:
        """How far the longest line is turned, anticlockwise."""
        if not self._spans:
            return 0
        start, _ = max(self._spans, key=lambda span: span[1] - span[0])
        raw.FPDFText_GetMatrix(self._handle, self._indices[start], self._matrix)
        return round(math.atan2(self._matrix.b, self._matrix.a) / (math.pi / 2)) % 4

    def lines(self) -> tuple[list[Line], float]:
        """The lines, and the page's height, both as seen with the text upright."""
        if not self._spans:
            return [], 0.0
        left, bottom, right, top = self._bounds
        page_top, page_bottom = sorted((self._down(left, bottom), self._down(right, top)))
        lines = []
        for start, end in self._spans:
            size, baseline = self._type_at(start, end)
            for first, last in self._pieces(start, end, size):
                text = self._spaced(first, last, size).replace("\ufffe", "-").replace("\x02", "-")
                lines.append(Line(text, *self._extent(first, last), baseline - page_top, size))
        return lines, page_bottom - page_top

    def _spaced(self, start: int, end: int, size: float) -> str:
        """A piece's text, with a space wherever two letters stand as far apart as its words do."""
        space = INNER_SPACE.search(self._text, (start + end) // 2, end) if self._cos == 1 else None
        width = self._gap(space.start() - 1, space.end()) if space else 0
        if not TIGHT_EMS[0] * size < width < TIGHT_EMS[1] * size:
            return self._text[start:end]
        pairs = LETTER_PAIR.finditer(self._text, start, end)
        cuts = [pair.end() for pair in pairs if abs(self._gap(pair.start(), pair.end()) - width) < 0.1 * width]
        return " ".join(self._text[first:last] for first, last in pairwise([start, *cuts, end]))

    def _gap(self, before: int, after: int) -> float:
        first, last = self._boxes
        raw.FPDFText_GetLooseCharBox(self._handle, self._indices[before], first)
        raw.FPDFText_GetLooseCharBox(self._handle, self._indices[after], last)
        return float(last.left - first.right)

    def _down(self, x: float, y: float) -> float:
        return x * self._sin - y * self._cos

    def _type_at(self, start: int, end: int) -> tuple[float, float]:
        """The size and baseline in the middle of a line, away from bullets and footnote marks."""
        middle = (start + end) // 2
        while self._text[middle].isspace():
            middle -= 1
        index, matrix = self._indices[middle], self._matrix
        raw.FPDFText_GetMatrix(self._handle, index, matrix)
        size = abs(raw.FPDFText_GetFontSize(self._handle, index)) * math.hypot(matrix.c, matrix.d)
        return size if size > 1 else 10.0, self._down(matrix.e, matrix.f)

    def _extent(self, start: int, end: int) -> tuple[float, float]:
        first, last = self._boxes
        raw.FPDFText_GetLooseCharBox(self._handle, self._indices[start], first)
        raw.FPDFText_GetLooseCharBox(self._handle, self._indices[end - 1], last)
        if self._cos == 1 and first.left <= last.left:
            return first.left, last.right
        corners = (corner for box in self._boxes for corner in ((box.left, box.top), (box.right, box.bottom)))
        edges = [x * self._cos + y * self._sin for x, y in corners]
        return min(edges), max(edges)

    def _pieces(self, start: int, end: int, size: float) -> list[tuple[int, int]]:
        if self._text.find(" ", start, end) < 0 or not self._may_have_gap(start, end, size):
            return [(start, end)]
        pieces: list[tuple[int, int]] = []
        before = (-math.inf, -math.inf)
        for word in WORD.finditer(self._text, start, end):
            extent = self._extent(*word.span())
            if max(extent[0] - before[1], before[0] - extent[1]) > GAP_EMS * size:
                pieces.append(word.span())
            else:
                pieces[-1] = (pieces[-1][0], word.end())
            before = extent
        return pieces

    def _may_have_gap(self, start: int, end: int, size: float) -> bool:
        first = self._indices[start]
        runs = raw.FPDFText_CountRects(self._handle, first, self._indices[end - 1] + 1 - first)
        left, top, right, bottom = self._edges
        reached, inked = math.inf, 0.0
        for run in range(runs):
            raw.FPDFText_GetRect(self._handle, run, left, top, right, bottom)
            if abs(left.value - reached) > GAP_EMS * size and run:
                return True
            reached, inked = right.value, inked + right.value - left.value
        return self._cos != 1 or inked > 0.62 * size * (end - start)
