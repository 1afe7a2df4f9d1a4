"""A page of a PDF as a picture, with the places on it where quotations stand. Run this in a subprocess."""

import base64
import io
import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from rapidfuzz.distance import Prefix

from citebrief.documents import Document
from citebrief.errors import CitebriefError
from citebrief.progress import Progress
from citebrief.read import SourceFile, limits

WIDTH = 1400  # pixels
TALLEST = 3  # widths
SURROUNDINGS = 60  # characters on each side that tell a quotation from the same words elsewhere
SECONDS = 15
SHORTEST_MATCH = 12  # letters, where a quotation is found only in pieces
CHANGED = "The file has changed since it was indexed."


@dataclass(frozen=True)
class Highlight:
    """In fractions of the picture's width and height."""

    left: float
    top: float
    width: float
    height: float
    span: int  # which of those that were asked for, from 0


@dataclass(frozen=True)
class RenderedPage:
    page: int
    pages: int
    image: str  # a data: URL
    width: int
    height: int
    boxes: list[Highlight]


@dataclass(frozen=True)
class Quotation:
    letters: str
    earlier: int  # how often the page says the same before it
    span: int = 0
    before: str = ""
    after: str = ""


def letters(text: str) -> str:
    """What is left of text whatever its spacing, hyphens, ligatures and accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def quotations(document: Document, page: int, spans: Sequence[tuple[int, int]]) -> list[Quotation]:
    """The parts of the spans that lie on the page."""
    ends = [*(place.start for place in document.places[1:]), len(document.text)]
    found, before = [], ""
    for place, place_end in zip(document.places, ends, strict=False):
        if place.page == page:
            for number, (start, end) in enumerate(spans):
                start, end = max(start, place.start), min(end, place_end)
                if quoted := letters(document.text[start:end]):
                    above = before + letters(document.text[place.start : start])
                    after = letters(document.text[end : end + SURROUNDINGS])
                    found.append(Quotation(quoted, above.count(quoted), number, above[-SURROUNDINGS:], after))
            before += letters(document.text[place.start : place_end])
    return found


def render(file: SourceFile, number: int, quoted: Sequence[Quotation], _: Progress, width: int = WIDTH) -> RenderedPage:
    import pypdfium2 as pdfium

    limits.cap_memory(limits.MEMORY_BYTES)
    limits.allow(SECONDS)
    with Path(file.path).open("rb") as stream:
        status = os.fstat(stream.fileno())
        if (status.st_size, status.st_mtime_ns) != (file.size, file.mtime_ns):
            raise CitebriefError(CHANGED)
        try:
            pdf = pdfium.PdfDocument(stream)
            pdf.init_forms()
            if number > len(pdf):
                raise CitebriefError(f"The file ends at page {len(pdf)}.")
            page = pdf[number - 1]
            bitmap = page.render(scale=width * min(1 / page.get_width(), TALLEST / page.get_height()))
            boxes = list(_boxes(page, bitmap, quoted))
        except pdfium.PdfiumError as error:
            raise CitebriefError(f"Page {number} cannot be drawn: {error}") from error
        picture = io.BytesIO()
        bitmap.to_pil().save(picture, "PNG", compress_level=1)
        image = f"data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"
        return RenderedPage(number, len(pdf), image, bitmap.width, bitmap.height, boxes)


def _boxes(page: Any, bitmap: Any, quoted: Sequence[Quotation]) -> Iterator[Highlight]:
    import pypdfium2.raw as raw

    layer, converter = page.get_textpage(), bitmap.get_posconv(page)
    codes = (raw.FPDFText_GetUnicode(layer, index) for index in range(layer.count_chars()))
    pieces = [letters(chr(min(code, 0x10FFFF))) for code in codes]
    owners = [index for index, piece in enumerate(pieces) for _ in piece]
    for quotation in quoted:
        for start, end in _find(quotation, "".join(pieces)):
            first, last = owners[start], owners[end - 1]
            edges = [layer.get_charbox(index, loose=True) for index in range(first, last + 1) if pieces[index]]
            for left, bottom, right, top in _lines(edges):
                xs, ys = map(
                    sorted, zip(converter.to_bitmap(left, top), converter.to_bitmap(right, bottom), strict=True)
                )
                width, height = bitmap.width, bitmap.height
                size = (xs[1] - xs[0]) / width, (ys[1] - ys[0]) / height
                yield Highlight(xs[0] / width, ys[0] / height, *size, quotation.span)


def _find(quotation: Quotation, text: str) -> list[tuple[int, int]]:
    wanted = quotation.letters
    if starts := [found.start() for found in re.finditer(f"(?={re.escape(wanted)})", text)]:
        # Counting is not enough: the page also holds its running header, which the document's text does not.
        counted = starts[min(quotation.earlier, len(starts) - 1)]
        start = max(starts, key=lambda start: (_fit(quotation, text, start), start == counted))
        return [(start, start + len(wanted))]
    # The page draws it out of reading order, or around a footnote mark.
    matcher, found, left = SequenceMatcher(None, wanted, text, autojunk=False), [], [(0, len(wanted))]
    while left:
        low, high = left.pop()
        match = matcher.find_longest_match(low, high)
        if match.size >= SHORTEST_MATCH:
            found.append((match.b, match.b + match.size))
            left += [(low, match.a), (match.a + match.size, high)]
    return found if 2 * sum(end - start for start, end in found) >= len(wanted) else []


def _fit(quotation: Quotation, text: str, start: int) -> int:
    """How many letters on both sides of this place are those around the quotation."""
    end = start + len(quotation.letters)
    sides = [(quotation.before[::-1], text[:start][::-1]), (quotation.after, text[end:])]
    return sum(Prefix.similarity(*side) for side in sides)


def _lines(characters: Sequence[Sequence[float]]) -> list[Sequence[float]]:
    """Join the boxes of neighbouring characters, along lines that run either way."""
    lines: list[Sequence[float]] = []
    for box, before in zip(characters, [None, *characters], strict=False):
        if before and (_in_line(before, box, 0) or _in_line(before, box, 1)):
            line = lines.pop()
            box = (*map(min, line[:2], box[:2], strict=False), *map(max, line[2:], box[2:], strict=False))
        lines.append(box)
    return lines


def _in_line(one: Sequence[float], other: Sequence[float], axis: int) -> bool:
    across = 1 - axis
    size = max(one[across + 2] - one[across], other[across + 2] - other[across])
    shared = min(one[across + 2], other[across + 2]) - max(one[across], other[across])
    gap = max(one[axis], other[axis]) - min(one[axis + 2], other[axis + 2])
    return shared > size / 2 and gap < 2 * size
