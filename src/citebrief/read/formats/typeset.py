"""A word processor's paragraphs and tables, whichever file they came from, as blocks."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby, takewhile
from typing import Literal

from citebrief.documents import Skipped
from citebrief.read import structure
from citebrief.read.clean import squeeze
from citebrief.read.draft import LONGEST_HEADING, Piece, document
from citebrief.read.formats.runs import Run, looks_of, text_of
from citebrief.read.model import Found
from citebrief.read.tables.model import MOST_HEADER_ROWS, Cell, Table, is_amount

Role = Literal["", "title", "code", "caption", "contents"]
PAGE_NUMBER = "\ufffc"  # stands for one in a header or footer, until the words around it are taken out
_PAGE_LABEL = re.compile(
    rf"(?:\b(?:p[aá]g(?:e|ina)?|pg?|seite|side?a?|str(?:ona|ana)?|стр|slide)\b[.:]? ?|- )?{PAGE_NUMBER}"
    rf"(?: ?(?:\w{{1,4}}|/) ?(?:{PAGE_NUMBER}|\d+\b)| -| \| p ?a ?g ?e\b)?",
    re.IGNORECASE,
)
_ROLES: dict[Role, re.Pattern[str]] = {
    "title": re.compile(r"title"),
    "code": re.compile(r"(?:source ?)?code(?: ?(?:block|listing|sample))?|.*preformatted.*|verbatim|macro(?: text)?"),
    "caption": re.compile(r"(?:table )?caption"),
    "contents": re.compile(r"(?:toc|contents) ?(?:\d|heading)|table of figures"),
}
_SECTION_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,3})*(?=[.)]? )")
_CLAUSE_NUMBER = re.compile(r"\d+(?:\.\d+)*\.? |[IVX]+\. |\w+ (?:\d+|[IVX]+)\b")
_HEADING_WORDS, _CLAUSE_WORDS = 14, 8


@dataclass
class Paragraph:
    """`heading` is the level that its style gives it, `depth` its depth in a list, and `label` its automatic number."""

    runs: list[Run] = field(default_factory=list)
    heading: int = 0
    depth: int = 0
    label: str = ""
    role: Role = ""
    continues_item: bool = False
    notes: list[Piece] = field(default_factory=list)


@dataclass
class Box:
    """A table's cell."""

    flow: "Flow"
    columns: int = 1
    rows: int = 1


@dataclass
class Grid:
    """A table. `header_rows` are marked as such, whereas a style may stress the first row of any table."""

    rows: list[list[Box]]
    header_rows: int = 0
    stresses_first_row: bool = False
    _above: dict[int, Box] = field(default_factory=dict)  # by the column in which each starts
    _placed: dict[int, Box] = field(default_factory=dict)
    _column: int = 0

    def add_row(self, is_header: bool) -> None:
        self.header_rows += is_header and self.header_rows == len(self.rows)
        self.rows.append([])
        self._above, self._placed, self._column = self._placed, {}, 0

    def add_cell(self, box: Box, joins_left: bool = False, joins_above: bool = False) -> None:
        """Word keeps a cell at each position that a merged cell covers, and marks it as joined."""
        if joins_above and self._column in self._above:
            self._placed[self._column] = self._above[self._column]
            self._above[self._column].rows += 1
        elif joins_left and self._placed:
            start = next(reversed(self._placed))
            self._placed[start].columns = max(self._placed[start].columns, self._column + box.columns - start)
        else:
            self._placed[self._column] = box
            self.rows[-1].append(box)
        self._column += box.columns


Flow = list[Paragraph | Grid | Piece]


def role_of(style_name: str) -> Role:
    """What the name of a paragraph's style says of it. Files hold the built-in names in English."""
    return next((role for role, names in _ROLES.items() if names.fullmatch(style_name.lower())), "")


def is_page_field(instruction: str) -> bool:
    """Whether one of Word's fields gives the page's number, or the number of pages."""
    return instruction.strip().upper().partition(" ")[0] in ("PAGE", "NUMPAGES", "SECTIONPAGES")


def read(doc_id: str, body: Flow, margins: Flow, title: str, date: str, has_hidden_text: bool) -> Found:
    """The document. What its headers and footers say stands first, so that it falls under no heading."""
    found = _with_headings(body)
    kept = margin_notes(margins)
    if found and found[0].kind == "heading":
        title = title or found[0].text[:LONGEST_HEADING]
    yield document(doc_id, kept + found, title, {"date": date, "header": " ".join(note.text for note in kept)})
    if has_hidden_text:
        yield Skipped(doc_id, "hidden text is left out", lost=False)


def margin_notes(margins: Flow) -> list[Piece]:
    """Each line of the headers and footers once, without page numbers."""
    lines = (squeeze(_PAGE_LABEL.sub("", piece.text)).strip(" |·•–—-,;") for piece in pieces(margins))
    return [Piece(line, "note") for line in dict.fromkeys(lines) if any(map(str.isalnum, line)) and not _is_folio(line)]


def notes(flow: Flow, commenter: str | None = None) -> list[Piece]:
    """The text of a footnote, or of somebody's comment."""
    label = "" if commenter is None else f"Comment by {commenter or 'a reader'}: "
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
                found += _table(part) if isinstance(part, Grid) else [part]
    return found


def _is_folio(line: str) -> bool:
    return line.isdigit() and len(line) < 4


class _CodeFinder:
    """Tells, part by part, what belongs to a listing. A blank line goes with the line before it."""

    def __init__(self, by_font: bool) -> None:
        self._by_font = by_font
        self._is_code = False

    def __call__(self, part: Paragraph | Grid | Piece) -> bool:
        if not isinstance(part, Paragraph) or part.heading:
            self._is_code = False
        elif any(run.text.strip() for run in part.runs):
            by_font = self._by_font and (not part.depth or part.continues_item) and _is_fixed_width(part)
            self._is_code = part.role == "code" or by_font
        return self._is_code


def _is_fixed_width(paragraph: Paragraph) -> bool:
    looks = looks_of(paragraph.runs) or {run.look for run in paragraph.runs}
    return all(look.is_fixed_width for look in looks)


def _is_bold(flow: Flow) -> bool:
    looks = looks_of(run for part in flow if isinstance(part, Paragraph) for run in part.runs)
    return bool(looks) and all(look.bold for look in looks)


def _with_captions_first(flow: Flow) -> Flow:
    """A caption that stands under its table moves above it, where it introduces the rows."""
    ordered = list(flow)
    captions = [isinstance(part, Paragraph) and part.role == "caption" for part in flow] + [False]
    for n, part in enumerate(flow):
        if isinstance(part, Grid) and captions[n + 1] and not captions[n - 1]:
            ordered[n], ordered[n + 1], captions[n + 1] = flow[n + 1], part, False
    return ordered


def _paragraph(paragraph: Paragraph) -> list[Piece]:
    text = text_of(paragraph.runs).strip()
    if not text or paragraph.role == "contents":
        return []
    line = squeeze(f"{paragraph.label} {text}")
    # Contracts set whole clauses in heading styles, for the sake of their numbers.
    is_clause = len(line) > LONGEST_HEADING or (line[-1] in ".;:," and line.count(" ") >= _CLAUSE_WORDS)
    if (paragraph.heading or paragraph.role == "title") and not is_clause:
        return [Piece(line, "heading", paragraph.heading)]
    if paragraph.depth:
        return [Piece(line, "paragraph" if paragraph.continues_item else "item", paragraph.depth)]
    if "\n" not in text:
        return [Piece(line)]
    return structure.split("\n".join(map(squeeze, f"{paragraph.label} {text}".split("\n"))))


def _table(grid: Grid) -> list[Piece]:
    rows: list[list[Cell]] = []
    asides: list[list[Piece]] = []
    is_form = not grid.header_rows and _is_form(grid)
    for boxes in grid.rows:
        contents = [pieces(box.flow, code_by_font=len(boxes) == 1) for box in boxes]
        asides.append([piece for content in contents for piece in content if piece.kind == "note"])
        rows.append([])
        for box, content in zip(boxes, contents, strict=True):
            cell = Cell([piece for piece in content if piece.kind != "note"], box.columns, box.rows)
            if is_form and _is_bold(box.flow):
                cell = Cell.of(cell.text.rstrip(":") + ":", box.columns, box.rows)
            rows[-1].append(cell)
    # A title across the table names no column.
    top = int(len(rows) > 1 and len(rows[1]) > 1 and not any(cell.text for cell in rows[0][1:]))
    header_rows = 0 if is_form else max(grid.header_rows - top, 0) or _stressed_rows(grid, rows, top)
    by_row = [[piece for cell in row for piece in cell.content] for row in rows[:top]] + Table(
        rows[top:], header_rows
    ).pieces_by_row()
    return [piece for row, aside in zip(by_row, asides, strict=True) for piece in row + aside]


def _is_form(grid: Grid) -> bool:
    """Whether bold labels and plain values take turns along every row."""
    rows = [row for row in grid.rows if len(row) > 1]
    return bool(rows) and all(
        len(row) % 2 == 0 and all(_is_bold(box.flow) != n % 2 for n, box in enumerate(row)) for row in rows
    )


def _stressed_rows(grid: Grid, rows: Sequence[Sequence[Cell]], top: int) -> int | None:
    """How many rows stand out as the header, if any do."""
    first = [cell.text for row in rows[top : top + 1] for cell in row]
    if len(first) < 2 or any(text.endswith(":") for text in first) or (len(first) == 2 and is_amount(first[1])):
        return None
    flows = ([part for box in row for part in box.flow] for row in grid.rows[top : top + MOST_HEADER_ROWS + 1])
    bold = len(list(takewhile(_is_bold, flows)))
    is_stressed = 0 < bold < min(len(rows) - top, MOST_HEADER_ROWS + 1) or (grid.stresses_first_row and not top)
    if not is_stressed:
        return None
    count = 1
    while count < min(MOST_HEADER_ROWS, len(rows) - top - 1) and _is_divided(rows[top + count - 1], count < bold):
        count += 1
    return count


def _is_divided(row: Sequence[Cell], next_is_bold: bool) -> bool:
    """Whether the names of a header row go on in the next."""
    return any(cell.rows > 1 or (cell.columns > 1 and next_is_bold) for cell in row)


def _with_headings(body: Flow) -> list[Piece]:
    """Where no style marks a heading, bold lines do. Where none is bold either, they are guessed from the words."""
    paragraphs = [part for part in body if isinstance(part, Paragraph) and part.role != "contents"]
    is_marked = any(paragraph.heading for paragraph in paragraphs)
    if not is_marked:
        body = [line for part in body for line in _with_bold_headings(part)]
        is_marked = sum(isinstance(part, Paragraph) and part.heading > 0 for part in body) > 1
    found = pieces(body, code_by_font=not _is_typewritten(paragraphs))
    titles = set() if is_marked else set(_clause_titles(found))
    offered = [piece._replace(kind="paragraph") if n in titles else piece for n, piece in enumerate(found)]
    guessed = structure.recognise(offered, headings=not is_marked)
    found = [found[n] if n in titles and piece.kind != "heading" else piece for n, piece in enumerate(guessed)]
    # The title ranks with the outermost headings, so that a citation does not repeat it before each.
    top = min((piece.level for piece in found if piece.kind == "heading" and piece.level), default=1)
    return [piece._replace(level=top) if piece.kind == "heading" and not piece.level else piece for piece in found]


def _with_bold_headings(part: Paragraph | Grid | Piece) -> Flow:
    """A short bold line is a heading, also where a line break is all that parts it from its text."""
    if not isinstance(part, Paragraph) or part.role or (part.depth and not part.label):
        return [part]
    first = list(takewhile(lambda run: run.text != "\n", part.runs))
    if not _is_bold([Paragraph(first)]):
        return [part]
    line = squeeze(f"{part.label} {text_of(first)}")
    number = _SECTION_NUMBER.match(line)
    is_sentence = line[-1] in ".!,;" and not (number and line.count(" ") < _CLAUSE_WORDS // 2)
    is_labelled_value = ": " in line and not _CLAUSE_NUMBER.match(line)
    if is_sentence or is_labelled_value or line.count(" ") >= _HEADING_WORDS:
        return [part]
    level = number[0].count(".") + 1 if number else part.depth or structure.UNNUMBERED_LEVEL
    return [Paragraph(first, level, label=part.label), Paragraph(part.runs[len(first) :], notes=part.notes)]


def _clause_titles(found: Sequence[Piece]) -> Iterable[int]:
    """The numbered items that may be titles: each has text under it, and does not follow another of its list."""
    for n, piece in enumerate(found[:-1]):
        if piece.kind == "item" and _CLAUSE_NUMBER.match(piece.text):
            before, after = (found[m].kind == "item" and found[m].level <= piece.level for m in (max(n - 1, 0), n + 1))
            if not after and not (n and before and found[n - 1].level == piece.level):
                yield n


def _is_typewritten(paragraphs: Sequence[Paragraph]) -> bool:
    """A document that is all in a fixed-width font is no listing."""
    sizes = [(sum(len(run.text) for run in part.runs), _is_fixed_width(part)) for part in paragraphs]
    return sum(size for size, is_fixed in sizes if is_fixed) > 0.9 * sum(size for size, _ in sizes)
