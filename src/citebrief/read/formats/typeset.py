"""A flow of paragraphs and tables as blocks."""

import re
from collections.abc import Sequence
from itertools import groupby, takewhile

from citebrief.read import structure
from citebrief.read.clean import squeeze
from citebrief.read.draft import LONGEST_HEADING, Piece
from citebrief.read.formats.flow import PAGE_NUMBER, Flow, FlowTable, Paragraph, is_bold, is_fixed_width
from citebrief.read.formats.runs import text_of
from citebrief.read.marks import COMMENT_BY
from citebrief.read.tables.model import MOST_HEADER_ROWS, Cell, CellTable, is_amount

CLAUSE_WORDS = 8  # a line of as many that ends as a sentence does is no heading
_PAGE_REFERENCE = re.compile(r"(?:[\s.]\d+|\t[ivxlc]+)$")
_PAGE_LABEL = re.compile(
    rf"(?:\b(?:p[aá]g(?:e|ina)?|pg?|seite|side?a?|str(?:ona|ana)?|стр|slide)\b[.:]? ?|- )?{PAGE_NUMBER}"
    rf"(?: ?(?:\w{{1,4}}|/) ?(?:{PAGE_NUMBER}|\d+\b)| -| \| p ?a ?g ?e\b)?",
    re.IGNORECASE,
)


def margin_notes(margins: Flow) -> list[Piece]:
    """Each line of the headers and footers once, without page numbers."""
    lines = (squeeze(_PAGE_LABEL.sub("", piece.text)).strip(" |·•–—-,;") for piece in pieces(margins))
    return [Piece(line, "note") for line in dict.fromkeys(lines) if any(map(str.isalnum, line)) and not _is_folio(line)]


def notes(flow: Flow, commenter: str | None = None) -> list[Piece]:
    """The text of a footnote, or of somebody's comment."""
    label = "" if commenter is None else f"{COMMENT_BY}{commenter or 'a reader'}: "
    return [Piece(label + piece.text, "note") for piece in pieces(flow)]


def pieces(flow: Flow, code_by_font: bool = True) -> list[Piece]:
    """What the file marks, with nothing guessed. Notes follow their paragraph or row."""
    found: list[Piece] = []
    for is_code, group in groupby(_with_captions_first(flow), _CodeFinder(code_by_font)):
        if is_code:
            lines = [part for part in group if isinstance(part, Paragraph)]
            listing = "\n".join(f"{line.label} " * bool(line.label) + text_of(line.runs) for line in lines)
            depth = found[-1].level if found and found[-1].kind == "item" else 0
            found += [Piece(listing.rstrip(), "code", depth), *(note for line in lines for note in line.notes)]
            continue
        for part in group:
            if isinstance(part, Paragraph):
                found += _paragraph(part) + part.notes
            else:
                found += _table(part) if isinstance(part, FlowTable) else [part]
    return found


def _is_folio(line: str) -> bool:
    return line.isdigit() and len(line) < 4


class _CodeFinder:
    """Tells, part by part, what belongs to a listing. A blank line goes with the line before it."""

    def __init__(self, by_font: bool) -> None:
        self._by_font = by_font
        self._is_code = False

    def __call__(self, part: Paragraph | FlowTable | Piece) -> bool:
        if not isinstance(part, Paragraph) or part.heading:
            self._is_code = False
        elif any(run.text.strip() for run in part.runs):
            by_font = self._by_font and (not part.depth or part.continues_item) and is_fixed_width(part)
            self._is_code = part.role == "code" or by_font
        return self._is_code


def _with_captions_first(flow: Flow) -> Flow:
    """A caption that stands under its table moves above it, where it introduces the rows."""
    ordered = list(flow)
    captions = [isinstance(part, Paragraph) and part.role == "caption" for part in flow] + [False]
    for n, part in enumerate(flow):
        if isinstance(part, FlowTable) and captions[n + 1] and not captions[n - 1]:
            ordered[n], ordered[n + 1], captions[n + 1] = flow[n + 1], part, False
    return ordered


def _paragraph(paragraph: Paragraph) -> list[Piece]:
    text = text_of(paragraph.runs).strip()
    if not text or (paragraph.role == "contents" and _is_contents(text)):
        return []
    line = squeeze(f"{paragraph.label} {text}")
    # Contracts set whole clauses in heading styles, for the sake of their numbers.
    is_clause = len(line) > LONGEST_HEADING or (line[-1] in ".;:," and line.count(" ") >= CLAUSE_WORDS)
    if (paragraph.heading or paragraph.role == "title") and not is_clause:
        return [Piece(line, "heading", paragraph.heading)]
    if paragraph.depth:
        return [Piece(line, "paragraph" if paragraph.continues_item else "item", paragraph.depth)]
    if "\n" not in text:
        return [Piece(line)]
    return structure.split("\n".join(map(squeeze, f"{paragraph.label} {text}".split("\n"))))


def _is_contents(text: str) -> bool:
    """Whether a line in the style of a table of contents is part of one. Authors borrow the style for other text."""
    return text.lower() in structure.CONTENTS or bool(_PAGE_REFERENCE.search(text[-12:]))


def _table(grid: FlowTable) -> list[Piece]:
    rows: list[list[Cell]] = []
    asides: list[list[Piece]] = []
    is_form = not grid.header_rows and _is_form(grid)
    for boxes in grid.rows:
        contents = [pieces(box.flow, code_by_font=len(boxes) == 1) for box in boxes]
        asides.append([piece for content in contents for piece in content if piece.kind == "note"])
        rows.append([])
        for box, content in zip(boxes, contents, strict=True):
            cell = Cell([piece for piece in content if piece.kind != "note"], box.columns, box.rows)
            if is_form and is_bold(box.flow):
                cell = Cell.of(cell.text.rstrip(":") + ":", box.columns, box.rows)
            rows[-1].append(cell)
    # A title across the table names no column.
    top = int(len(rows) > 1 and len(rows[1]) > 1 and not any(map(str.isalnum, "".join(c.text for c in rows[0][1:]))))
    header_rows = 0 if is_form else max(grid.header_rows - top, 0) or _stressed_rows(grid, rows, top)
    by_row = [[piece for cell in row for piece in cell.content] for row in rows[:top]] + CellTable(
        rows[top:], header_rows
    ).pieces_by_row()
    return [piece for row, aside in zip(by_row, asides, strict=True) for piece in row + aside]


def _is_form(grid: FlowTable) -> bool:
    """Whether bold labels and plain values take turns along every row."""
    rows = [row for row in grid.rows if len(row) > 1]
    return bool(rows) and all(
        len(row) % 2 == 0 and all(is_bold(box.flow) != n % 2 for n, box in enumerate(row)) for row in rows
    )


def _stressed_rows(grid: FlowTable, rows: Sequence[Sequence[Cell]], top: int) -> int | None:
    """How many rows stand out as the header, if any do."""
    first = [cell.text for row in rows[top : top + 1] for cell in row]
    if len(first) < 2 or any(text.endswith(":") for text in first) or (len(first) == 2 and is_amount(first[1])):
        return None
    flows = ([part for box in row for part in box.flow] for row in grid.rows[top : top + MOST_HEADER_ROWS + 1])
    bold = len(list(takewhile(is_bold, flows)))
    is_stressed = 0 < bold < min(len(rows) - top, MOST_HEADER_ROWS + 1) or (grid.stresses_first_row and not top)
    if not is_stressed:
        return None
    count = 1
    while count < min(MOST_HEADER_ROWS, len(rows) - top - 1) and _is_divided(rows[top + count - 1], count < bold):
        count += 1
    return count


def _is_divided(row: Sequence[Cell], nextis_bold: bool) -> bool:
    """Whether the names of a header row go on in the next."""
    return any(cell.rows > 1 or (cell.columns > 1 and nextis_bold) for cell in row)
