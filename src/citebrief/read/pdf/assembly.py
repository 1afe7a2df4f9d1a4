"""From the lines of a file's pages to a document, with its blocks and a place for each page."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise

from citebrief.documents import Document, Place
from citebrief.read import structure
from citebrief.read.clean import one_line
from citebrief.read.draft import Draft, Piece
from citebrief.read.pdf.contents import remove_contents
from citebrief.read.pdf.headings import mark_headings
from citebrief.read.pdf.hyphens import Hyphens
from citebrief.read.pdf.lists import join_terms, mark_depths
from citebrief.read.pdf.page import Bookmark, Page, TextLine, body_size, letters
from citebrief.read.pdf.paragraphs import PrintedParagraph, paragraphs
from citebrief.read.pdf.running_headers import remove_running_headers
from citebrief.read.pdf.tables import PageTable

LONGEST_TITLE = 200
TYPEWRITTEN_SHARE = 0.7  # of the text in monospace, above which that is only the document's font
CODE_SIGNS, CODE_SIGN_SHARE = "{}[]=_<>;", 0.015
TITLE_NUMBER = re.compile(r"(?:(?i:chapter|appendix) \S+|[A-Z][.\d]*) (?=.)")
Part = tuple[str, str, int]  # what stands before it, a block's text on one page, and that page


def paged_document(
    doc_id: str, pages: list[Page], title: str = "", date: str = "", bookmarks: Sequence[Bookmark] = ()
) -> Document:
    """Join the pages into one document."""
    body = body_size(pages)
    header = remove_running_headers(pages, body)
    remove_contents(pages)
    _ignore_typewriting([line for page in pages for line in page.lines])
    hyphens = Hyphens(" ".join(line.text for page in pages for line in page.lines))
    blocks = paragraphs(pages, body, hyphens)
    join_terms(_paragraphs(blocks), body)
    mark_headings(_paragraphs(blocks), pages, bookmarks, body)
    mark_depths(_paragraphs(blocks))
    blocks = [block for block in blocks if isinstance(block, PageTable) or block.lines]
    parts = [_parts(block, hyphens) if isinstance(block, PrintedParagraph) else [] for block in blocks]
    pieces = _pieces(blocks, parts)
    has_labels = any(page.label for page in pages)
    labels = {page.number: _label(page, has_labels) for page in pages}
    title = title or _displayed_title(_paragraphs(blocks), body)
    notes = _said_once(pages, [piece.text for piece in pieces if piece.kind == "heading"])
    draft = Draft()
    for text, number in notes.items():
        draft.add([Piece(text, "note")] * (number == 1), labels[number], number)
    for block, piece, own in zip(blocks, pieces, parts, strict=True):
        if isinstance(block, PageTable):
            draft.add(block.pieces(), labels[block.page], block.page)
            continue
        later = sum(len(glue) + len(text) for glue, text, _ in own[1:])
        draft.add([piece._replace(text=piece.text[: len(piece.text) - later])], labels[own[0][2]], own[0][2])
        for glue, text, number in own[1:]:
            draft.extend(glue, text, labels[number], number)
    for text, number in notes.items():
        draft.add([Piece(text, "note")] * (number > 1), labels[number], number)
    return draft.document(doc_id, title or header, {"date": date, "header": header})


def drawn_document(doc_id: str, pages: list[Page]) -> Document:
    """Each line on its own, in the order that its page draws it."""
    texts = ["".join(f"{line.text}\n" for line in page.lines) for page in pages]
    starts = accumulate(map(len, texts), initial=0)
    places = tuple(Place(start, page.label, page.number) for page, start in zip(pages, starts, strict=False))
    return Document(doc_id, "".join(texts), places=places)


def _paragraphs(blocks: Sequence[PrintedParagraph | PageTable]) -> list[PrintedParagraph]:
    return [block for block in blocks if isinstance(block, PrintedParagraph) and block.lines]


def _ignore_typewriting(lines: list[TextLine]) -> None:
    text = "".join(line.text for line in lines if line.monospace)
    is_most = len(text) > TYPEWRITTEN_SHARE * sum(len(line.text) for line in lines)
    if is_most and sum(map(text.count, CODE_SIGNS)) < CODE_SIGN_SHARE * len(text):
        for line in lines:
            line.monospace, line.term = False, 0


def _pieces(blocks: Sequence[PrintedParagraph | PageTable], parts: Sequence[Sequence[Part]]) -> list[Piece]:
    """One for each block. A title alone does not show that the file marks its headings."""
    pieces = [
        Piece("".join(glue + text for glue, text, _ in own), block.kind, block.level)
        if isinstance(block, PrintedParagraph)
        else Piece("", "row")
        for block, own in zip(blocks, parts, strict=True)
    ]
    return structure.recognise(pieces, headings=sum(piece.kind == "heading" for piece in pieces) < 2)


def _parts(paragraph: PrintedParagraph, hyphens: Hyphens) -> list[Part]:
    lines = paragraph.lines
    if len(lines) == 1:
        return [("", lines[0].text, lines[0].page)]
    glues, texts = _listing(lines) if paragraph.kind == "code" else hyphens.mend(lines)
    parts = []
    for number, same in groupby(range(len(lines)), lambda n: lines[n].page):
        first_glue, *rest = (part for n in same for part in (glues[n], texts[n]))
        parts.append((first_glue, "".join(rest), number))
    return parts


def _listing(lines: Sequence[TextLine]) -> tuple[list[str], list[str]]:
    """What stands before each line of code, and the line with its indentation."""
    longest = max(lines, key=lambda line: len(line.text))
    pitch = max(longest.width / len(longest.text), 1)
    margins = {number: min(line.left for line in same) for number, same in groupby(lines, lambda line: line.page)}
    if max(margins.values()) - min(margins.values()) < 8 * pitch and all(
        abs((share := (margin - min(margins.values())) / pitch) - round(share)) < 0.1 for margin in margins.values()
    ):
        margins = dict.fromkeys(margins, min(margins.values()))  # the pages have one margin
    glues = ["\n\n" if a.page == b.page and b.y - a.y > 1.8 * b.size else "\n" for a, b in pairwise(lines)]
    return ["", *glues], [" " * round((line.left - margins[line.page]) / pitch) + line.text for line in lines]


def _said_once(pages: list[Page], headings: list[str]) -> dict[str, int]:
    """Each running header or stamp, with its first page, unless it only repeats a heading."""
    first: dict[str, int] = {}
    for page in pages:
        for text in page.asides:
            first.setdefault(text, page.number)
    said = sorted(map(_title_letters, headings)) if first else []
    return {text: number for text, number in first.items() if not _is_among(text, said)}


def _title_letters(heading: str) -> str:
    return letters(heading[number.end() :] if (number := TITLE_NUMBER.match(heading)) else heading)


def _is_among(header: str, titles: Sequence[str]) -> bool:
    """Whether a header is one of the sorted titles, or the start of one and an ellipsis."""
    own = _title_letters(header)
    nearest = titles[min(bisect_left(titles, own), len(titles) - 1)] if titles else ""
    return bool(own) and (nearest.startswith(own) if header.endswith(("…", "...")) else nearest == own)


def _label(page: Page, has_labels: bool) -> str:
    if label := one_line(page.label):
        return f"p. {label}"
    return f"PDF page {page.number}" if has_labels else f"p. {page.number}"


def _displayed_title(found: list[PrintedParagraph], body: float) -> str:
    largest = max((p.lines for p in found[:10] if p.lines[0].page == 1), key=lambda lines: lines[0].size, default=[])
    text = " ".join(line.text for line in largest)
    return text if largest and largest[0].size > 1.3 * body and 3 < len(text) <= LONGEST_TITLE else ""
