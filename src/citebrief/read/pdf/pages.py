"""From the lines of a file's pages to running text, with a place for each page."""

from itertools import groupby, pairwise

from citebrief.documents import Document
from citebrief.read.clean import one_line
from citebrief.read.pdf.hyphens import Hyphens
from citebrief.read.pdf.layout import Line, Page, body_size, paragraphs
from citebrief.read.pdf.running_headers import remove_furniture
from citebrief.read.structure import BULLET
from citebrief.read.unconverted import Draft
from citebrief.read.wrapping import glue

LONGEST_TITLE = 200


def paged_document(doc_id: str, pages: list[Page], title: str = "", date: str = "") -> Document:
    """Join the pages into one document."""
    for page in pages:
        for line in page.lines:
            line.text = one_line(line.text[:-1] + "-" if line.text.endswith("\xad") else line.text)
        page.lines = [line for line in page.lines if line.text]
    body = body_size(pages)
    header = remove_furniture(pages, body)
    has_labels = any(page.label for page in pages)
    labels = {page.number: _label(page, has_labels) for page in pages}
    found = paragraphs(pages, body)
    hyphens = Hyphens(" ".join(line.text for paragraph in found for line in paragraph))
    draft = Draft()
    for paragraph in found:
        glues = iter(["\n\n", *(_join(before, after, hyphens) for before, after in pairwise(paragraph))])
        if bullet := BULLET.match(paragraph[0].text):
            paragraph[0].text = paragraph[0].text[0 if paragraph[0].text[2:3].isdigit() else bullet.end() :]
        for number, lines in groupby(paragraph, key=lambda line: line.page):
            first_glue, *parts = (part for line in lines for part in (next(glues), line.text))
            draft.add("".join(parts), labels[number], number, first_glue)
    return draft.document(doc_id, title or _displayed_title(found, body) or header, {"date": date, "header": header})


def _label(page: Page, has_labels: bool) -> str:
    if label := one_line(page.label):
        return f"p. {label}"
    return f"PDF page {page.number}" if has_labels else f"p. {page.number}"


def _join(before: Line, after: Line, hyphens: Hyphens) -> str:
    """What goes between two lines. A hyphen that only broke a word is taken off `before`."""
    if before.text.endswith("-") and hyphens.is_soft(before.text, after.text):
        before.text = before.text[:-1]
        return ""
    return glue(before.text, after.text)


def _displayed_title(found: list[list[Line]], body: float) -> str:
    largest = max((p for p in found[:10] if p[0].page == 1), key=lambda p: p[0].size, default=[])
    text = " ".join(line.text for line in largest)
    return text if largest and largest[0].size > 1.3 * body and 3 < len(text) <= LONGEST_TITLE else ""
