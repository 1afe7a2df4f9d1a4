"""A page's text as runs: stretches in one font on one baseline, in the order drawn."""

import math
import re
from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, count, groupby, pairwise, repeat
from operator import ne, or_, sub

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from citebrief.read.pdf import native
from citebrief.read.pdf.fonts import IN_EITHER_FONT, Font, font_at
from citebrief.read.pdf.frame import Frame

WORD = re.compile(r"[^\s\ufffe\x02]++[\ufffe\x02]?+|[\ufffe\x02]")  # U+FFFE and U+0002: a hyphen at a line's end
WIDE_SPACE = 4.5  # points; runs part here, so that a line can be parted between them
TIGHT_EMS = (0.13, 0.2)  # spaces this narrow are those of a squeezed line, and PDFium misses some
LETTER_PAIR = re.compile(r"[^\W\d_](?=[^\W\d_])")
APART_EMS = 0.38
SAMPLED_WORDS = 15


@dataclass(slots=True)
class GlyphRun:
    text: str
    left: float
    right: float
    y: float
    size: float
    font: Font
    start: int  # among the page's characters
    end: int
    spaced: bool  # a space stands before it
    apart: bool = False  # a gap does that no space accounts for, as between a table's cells


class TextLayer:
    """Asking PDFium about every character is slow, so only the ends of words are asked about."""

    def __init__(self, layer: pdfium.PdfTextPage, bounds: tuple[float, float, float, float]) -> None:
        self._handle = native.pointer(native.address(layer.raw))
        self._matrix = array("f", bytes(24))
        self._into_matrix = native.pointer(self._matrix.buffer_info()[0])
        self.text: str = layer.get_text_range(errors="replace")
        if len(self.text) != layer.count_chars():  # PDFium counts in UTF-16, and leaves some characters out
            codes = (raw.FPDFText_GetUnicode(layer.raw, n) for n in range(layer.count_chars()))
            self.text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
        self._words = list(map(re.Match.span, WORD.finditer(self.text)))
        self._sample = [start for start, _ in self._words[:: len(self._words) // SAMPLED_WORDS + 1]]
        self.frame = Frame(bounds, self._quarter_turns())
        self.text = IN_EITHER_FONT.sub(lambda code: self._drawn(layer, code.start()), self.text)

    def runs(self) -> tuple[list[GlyphRun], list[str]]:
        """The upright runs, and the text of what stands at another angle."""
        if not self._words:
            return [], []
        starts, ends, objects = self._words_by_object()
        lefts, rights = self._lefts(starts), self._rights([end - 1 for end in ends])
        gaps = [0.0, *map(sub, lefts[1:], rights, strict=False)]
        cuts = compress(
            count(), map(or_, map(WIDE_SPACE.__lt__, gaps), map(ne, objects, [0, *objects], strict=False), strict=False)
        )
        text, handle, matrix, frame = self.text, self._handle, self._matrix, self.frame
        into, cos, sin, top = self._into_matrix, frame.cos, frame.sin, frame.top
        fonts: dict[int, Font] = {}
        sizes: dict[float, float] = {}
        character_matrix, font_size, font_of = native.character_matrix, native.font_size, native.font_of
        draws_spaces = self._draws_spaces()
        runs: list[GlyphRun] = []
        slanted: list[list[int]] = []
        for first, last in pairwise([*cuts, len(starts)]):
            start, end = starts[first], ends[last - 1]
            character_matrix(handle, start, into)
            a, b, c, d, e, f = matrix
            if abs(b * cos - a * sin) > 0.3 * (a * cos + b * sin):
                if slanted and start - slanted[-1][1] < 3:
                    slanted[-1][1] = end
                else:
                    slanted.append([start, end])
                continue
            scaled = font_size(handle, start) * (d * cos - c * sin)
            size = sizes.get(scaled) or sizes.setdefault(scaled, round(abs(scaled), 1) if abs(scaled) > 1 else 10.0)
            key = font_of(objects[first])
            font = fonts.get(key) or fonts.setdefault(key, font_at(key))
            is_tight = last - first > 2 and TIGHT_EMS[0] * size < gaps[last - 1] < TIGHT_EMS[1] * size
            words = self._respaced(start, end, gaps[last - 1]) if is_tight else text[start:end]
            words = font.shown(words) if font.symbols else words
            y, spaced = e * sin - f * cos - top, text[start - 1] in " \xa0\t"
            apart = draws_spaces and gaps[first] > APART_EMS * size and native.is_generated(handle, start - 1) == 1
            runs.append(GlyphRun(words, lefts[first], rights[last - 1], y, size, font, start, end, spaced, apart))
        return runs, [text[start:end] for start, end in slanted]

    def characters(self, run: GlyphRun) -> list[GlyphRun]:
        """A run for each of a run's characters, spaces aside."""
        text = self.text
        indices = [n for n in range(run.start, run.end) if not text[n].isspace()]
        return [
            GlyphRun(run.font.shown(text[n]), left, right, run.y, run.size, run.font, n, n + 1, text[n - 1] == " ")
            for n, left, right in zip(indices, self._lefts(indices), self._rights(indices), strict=True)
        ]

    def _drawn(self, layer: pdfium.PdfTextPage, index: int) -> str:
        native.character_matrix(self._handle, index, self._into_matrix)
        _, _, c, d, x, y = self._matrix
        size = abs(native.font_size(self._handle, index)) * math.hypot(c, d) or 1
        glyph, baseline = self.frame.box(*layer.get_charbox(index)), self.frame.point(x, y)[1]
        font = font_at(native.font_of(native.text_object(self._handle, index)))
        width, height = glyph.right - glyph.left, glyph.bottom - glyph.top
        return font.drawn(self.text[index], width, height, (baseline - glyph.top) / size)

    def _quarter_turns(self) -> int:
        """How far most of the text is turned, anticlockwise."""
        turns: Counter[int] = Counter()
        for start in self._sample:
            native.character_matrix(self._handle, start, self._into_matrix)
            turns[round(math.atan2(self._matrix[1], self._matrix[0]) / (math.pi / 2)) % 4] += 1
        return max(turns, key=turns.__getitem__, default=0)

    def _draws_spaces(self) -> bool:
        """Browsers and word processors do. TeX only leaves gaps, for which PDFium makes spaces up."""
        spaces = [start - 1 for start in self._sample if self.text[start - 1] == " "]
        return 5 * sum(not native.is_generated(self._handle, n) for n in spaces) > len(spaces)

    def _objects(self, indices: Sequence[int]) -> list[int]:
        return list(map(native.text_object, repeat(self._handle), indices))

    def _words_by_object(self) -> tuple[list[int], list[int], list[int]]:
        """Where the words start and end, and what draws them. One that changes font or baseline is parted there."""
        starts, ends = map(list, zip(*self._words, strict=True))
        objects = self._objects(starts)
        lasts = list(
            compress(count(), map(ne, objects, [*objects[1:], 0], strict=False))
        )  # of the words that start in one object
        ending = self._objects([ends[n] - 1 for n in lasts])
        for n in reversed([n for n, key in zip(lasts, ending, strict=True) if key != objects[n]]):
            parts = [(key, len(list(same))) for key, same in groupby(self._objects(range(starts[n], ends[n])))]
            edges = [starts[n]]
            for _, length in parts:
                edges.append(edges[-1] + length)
            starts[n : n + 1], ends[n : n + 1], objects[n : n + 1] = edges[:-1], edges[1:], [key for key, _ in parts]
        return starts, ends, objects

    def _lefts(self, indices: Sequence[int]) -> list[float]:
        return self._sides(indices, -self.frame.turns % 4)

    def _rights(self, indices: Sequence[int]) -> list[float]:
        return self._sides(indices, (2 - self.frame.turns) % 4)

    def _sides(self, indices: Sequence[int], side: int) -> list[float]:
        sides = native.box_sides(self._handle, indices, side)
        return sides if self.frame.turns < 2 else [-x for x in sides]

    def _respaced(self, start: int, end: int, space: float) -> str:
        """Text with a space wherever two letters stand as far apart as its words do."""
        lefts, rights = self._lefts(range(start, end)), self._rights(range(start, end))
        pairs = (pair.end() for pair in LETTER_PAIR.finditer(self.text, start, end))
        cuts = [n for n in pairs if abs(lefts[n - start] - rights[n - start - 1] - space) < 0.1 * space]
        return " ".join(self.text[first:last] for first, last in pairwise([start, *cuts, end]))
