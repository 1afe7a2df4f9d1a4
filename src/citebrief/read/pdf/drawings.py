"""The lines and dots that a page draws: a table's rules, strokes through text, a list's bullets."""

import ctypes
from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from citebrief.read.pdf import native
from citebrief.read.pdf.frame import Frame
from citebrief.read.pdf.page import Box, Rule

THICKEST, LARGEST_DOT = 3.2, 7.0  # points
MOST_SEGMENTS = 2000  # a path with more is a picture
DEEPEST_FORM = 8


@dataclass
class Drawings:
    level: list[Rule] = field(default_factory=list)
    upright: list[Rule] = field(default_factory=list)
    dots: list[Box] = field(default_factory=list)

    def add(self, box: Box) -> bool:
        """Keep a shape if it is a rule or a dot."""
        left, top, right, bottom = box
        width, height = right - left, bottom - top
        if 2 < width < LARGEST_DOT and abs(width - height) < 0.15 * width:
            self.dots.append(box)
        elif height < THICKEST:
            if width > 2:
                self.level.append(Rule((top + bottom) / 2, left, right))
        elif width < THICKEST:
            self.upright.append(Rule((left + right) / 2, top, bottom))
        else:
            return False
        return True


def drawings_of(page: pdfium.PdfPage, frame: Frame) -> Drawings:
    """Each kind in order: level rules and dots from the top, upright rules from the left."""
    found, bounds = Drawings(), array("f", bytes(16))
    slots = range(bounds.buffer_info()[0], bounds.buffer_info()[0] + 16, 4)
    for path, outer in _paths(native.page_object, native.address(page.raw), raw.FPDFPage_CountObjects(page), None):
        native.object_bounds(path, *slots)
        if not found.add(frame.box(*(outer.on_rect(*bounds) if outer else bounds))):
            for box in _parts(path, outer, frame):
                found.add(box)
    return Drawings(_joined(found.level), _joined(found.upright), sorted(found.dots, key=lambda dot: dot.top))


def _paths(
    child: Callable[[int, int], int], parent: int, count: int, outer: pdfium.PdfMatrix | None, depth: int = 0
) -> Iterator[tuple[int, pdfium.PdfMatrix | None]]:
    for n in range(count):
        item = child(parent, n)
        kind = native.object_type(item)
        if kind == raw.FPDF_PAGEOBJ_PATH:
            yield item, outer
        elif kind == raw.FPDF_PAGEOBJ_FORM and depth < DEEPEST_FORM:
            inside = raw.FPDFFormObj_CountObjects(ctypes.cast(item, raw.FPDF_PAGEOBJECT))
            yield from _paths(native.form_object, item, inside, _matrix(item, outer), depth + 1)


def _matrix(item: int, outer: pdfium.PdfMatrix | None) -> pdfium.PdfMatrix:
    own = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(ctypes.cast(item, raw.FPDF_PAGEOBJECT), own)
    return pdfium.PdfMatrix.from_raw(own).multiply(outer) if outer else pdfium.PdfMatrix.from_raw(own)


def _parts(path: int, outer: pdfium.PdfMatrix | None, frame: Frame) -> Iterator[Box]:
    """The straight strokes of a path, or each shape that it fills."""
    handle, fill, stroke = ctypes.cast(path, raw.FPDF_PAGEOBJECT), ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(handle, fill, stroke)
    segments = raw.FPDFPath_CountSegments(handle)
    if segments > MOST_SEGMENTS or (not stroke.value and segments < 8):
        return
    matrix, x, y = _matrix(path, outer), ctypes.c_float(), ctypes.c_float()
    shapes: list[list[tuple[float, float]]] = [[]]
    for n in range(segments):
        segment = raw.FPDFPath_GetPathSegment(handle, n)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        shapes += [[]] if kind == raw.FPDF_SEGMENT_MOVETO else []
        shapes[-1].append(frame.point(*matrix.on_point(x.value, y.value)))
    for shape in filter(None, shapes):
        for points in pairwise(shape) if stroke.value else [shape]:
            across, down = zip(*points, strict=True)
            if min(max(across) - min(across), max(down) - min(down)) < (0.5 if stroke.value else THICKEST):
                yield Box(min(across), min(down), max(across), max(down))


def _joined(rules: list[Rule]) -> list[Rule]:
    """A rule that is drawn cell by cell, or word by word, as one."""
    joined: list[Rule] = []
    for rule in sorted(Rule(round(at * 2) / 2, start, end) for at, start, end in rules):
        if joined and rule.at == joined[-1].at and rule.start < joined[-1].end + 1:
            joined[-1] = Rule(rule.at, joined[-1].start, max(rule.end, joined[-1].end))
        else:
            joined.append(rule)
    return joined
