"""PDF files: lines of text with their positions, from the text layer or from OCR."""

import math
import threading
from collections.abc import Callable
from contextlib import closing, suppress

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from citebrief.documents import Skipped
from citebrief.errors import CitebriefError
from citebrief.read import limits
from citebrief.read.clean import in_short, real_title
from citebrief.read.dates import iso_date
from citebrief.read.model import CUT_SHORT, LOCKED, Content, Found, UnreadableError
from citebrief.read.pdf import ocr
from citebrief.read.pdf.assembly import drawn_document, paged_document
from citebrief.read.pdf.page import Bookmark, Page, TextLine
from citebrief.read.pdf.reading import read_text_layer

PDFIUM = threading.Lock()  # it is not thread-safe
STAMP_CHARACTERS = 200  # a scan may carry this much real text: a stamp, a page number
SCAN_SHARE = 0.5  # of the page, covered by pictures
OCR_DPI = 200
BLANK, CROPPED = "no text", "text outside the crop box is hidden, so it is not indexed"


def read(content: Content) -> Found:
    """One document, with a place for each page."""
    lost: dict[str, list[int]] = {}
    with PDFIUM, closing(_open(content.data)) as pdf:
        pdf.init_forms()  # before any page is loaded
        title, date = (_string(pdf.get_metadata_value, key) for key in ("Title", "CreationDate"))
        pages = [Page(index + 1, _string(pdf.get_page_label, index)) for index in range(len(pdf))]
        for page in pages:
            with suppress(pdfium.PdfiumError):  # it stays without lines, and is reported below
                if read_text_layer(pdf, page):
                    lost.setdefault(CROPPED, []).append(page.number)
            limits.note_progress()
        bookmarks = _bookmarks(pdf)
        sparse = [page for page in pages if _characters(page.lines) < STAMP_CHARACTERS and not content.as_drawn]
        for page in sparse:
            try:
                reason = _read_picture(pdf, page, among_text=len(sparse) < len(pages) / 2)
            except pdfium.PdfiumError:
                reason = "damaged"
            except CitebriefError as error:  # OCR is installed, but does not load
                reason = str(error)
            if reason:
                lost.setdefault(reason, []).append(page.number)
            limits.note_progress()
    if content.as_drawn:
        yield drawn_document(content.id, pages)
        return
    yield paged_document(content.id, pages, real_title(title), iso_date(date), bookmarks)
    for reason, numbers in lost.items():
        yield Skipped(content.id, f"{in_short(numbers, 'page')}: {reason}", lost=reason not in (BLANK, CROPPED))
    if b"%%EOF" not in content.data[-4096:]:
        yield Skipped(content.id, CUT_SHORT)


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableError(LOCKED) from error
        raise


def _string[Key](get: Callable[[Key], str], key: Key) -> str:
    try:
        return get(key)
    except UnicodeDecodeError:  # pypdfium2 decodes strictly, and programs cut titles in the middle of a character
        return ""


def _bookmarks(pdf: pdfium.PdfDocument) -> list[Bookmark]:
    found = []
    for entry in pdf.get_toc():
        target = entry.get_dest()
        if (index := target.get_index() if target else None) is not None:
            found.append(Bookmark(_string(pdfium.PdfBookmark.get_title, entry), entry.level + 1, index + 1))
    return found


def _read_picture(pdf: pdfium.PdfDocument, page: Page, among_text: bool) -> str:
    """Put a page with little or no text through OCR if it may be a scan. Returns the reason if its text is lost."""
    with closing(pdf[page.number - 1]) as source:
        objects = list(source.get_objects())
        covered = sum(_area(item) for item in objects if item.type == raw.FPDF_PAGEOBJ_IMAGE)
        if page.lines and covered < SCAN_SHARE * math.prod(source.get_size()):
            return ""
        if not objects:
            return BLANK
        if not ocr.is_installed():
            return ocr.MISSING
        scale = min(OCR_DPI / 72, ocr.LONGEST_SIDE / max(source.get_size()))
        picture = source.render(scale=scale, grayscale=True).to_pil()
        # OCR takes seconds, which a cover with only a logo is not worth.
        if not among_text or ocr.may_hold_text(picture):
            seen = ocr.recognize(picture, scale)
            if _characters(seen.lines) > 1.2 * _characters(page.lines):
                page.lines, page.height, page.rules = seen.lines, seen.height, []
            if seen.is_partial:
                return ocr.ILLEGIBLE
    return "" if page.lines else BLANK


def _area(item: pdfium.PdfObject) -> float:
    """A picture is a unit square under its own matrix and that of each form around it, which its bounds leave out."""
    matrix = item.get_matrix()
    return float(abs(matrix.a * matrix.d - matrix.b * matrix.c)) * (_area(item.container) if item.container else 1)


def _characters(lines: list[TextLine]) -> int:
    return sum(len(line.text) for line in lines)
