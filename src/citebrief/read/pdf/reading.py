"""One page of a PDF read from its text layer, its drawings and its annotations."""

import re
from contextlib import closing

import pypdfium2 as pdfium

from citebrief.read.pdf import right_to_left
from citebrief.read.pdf.accents import with_accents
from citebrief.read.pdf.annotations import annotations_of
from citebrief.read.pdf.drawings import drawings_of
from citebrief.read.pdf.forms import fill_in
from citebrief.read.pdf.lines import lines_of, readable
from citebrief.read.pdf.page import Page
from citebrief.read.pdf.text_layer import TextLayer
from citebrief.read.pdf.visibility import unstruck, within_crop

UNMAPPED = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")


def read_text_layer(pdf: pdfium.PdfDocument, page: Page) -> bool:
    """Fill in the page. Returns whether text outside its crop box was left out."""
    with closing(pdf[page.number - 1]) as source:
        with closing(source.get_textpage()) as text:
            layer = TextLayer(text, source.get_bbox())
            if source.get_rotation() == 90 * layer.frame.turns:
                return _read(source, layer, page)
        # PDFium orders the text as the page is shown, and scrambles it if that is sideways or upside down.
        shown = source.get_rotation()
        source.set_rotation(90 * layer.frame.turns)
        try:
            with closing(source.get_textpage()) as text:
                return _read(source, TextLayer(text, source.get_bbox()), page)
        finally:
            source.set_rotation(shown)


def _read(source: pdfium.PdfPage, layer: TextLayer, page: Page) -> bool:
    if len(UNMAPPED.findall(layer.text)) > 0.3 * len(layer.text):  # its fonts do not say which letters they draw
        return False
    frame = layer.frame
    runs, slanted = layer.runs()
    shown = within_crop(runs, layer, frame.box(*source.get_mediabox()))
    drawings, (fields, struck) = drawings_of(source, frame), annotations_of(source, frame)
    runs = with_accents(runs if shown is None else shown, layer)
    runs = unstruck(runs, layer, drawings.level, struck)
    if is_leftward := right_to_left.LETTER.search(layer.text):
        runs = right_to_left.in_reading_order(runs, layer)
    page.lines = fill_in(lines_of(runs, drawings), fields)
    page.height, page.rules, page.asides = (
        frame.visible.bottom,
        drawings.level,
        list(filter(None, map(readable, slanted))),
    )
    if is_leftward:
        right_to_left.mirror(page)
    return shown is not None
