"""The lines of all pages, grouped into paragraphs, listings and tables in reading order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from citebrief.documents import BlockKind
from citebrief.read.marks import TICKED, UNTICKED
from citebrief.read.pdf.columns import regions
from citebrief.read.pdf.hyphens import Hyphens, breaks_address
from citebrief.read.pdf.justified import unstretched
from citebrief.read.pdf.page import Page, Row, TextLine, rows_of
from citebrief.read.pdf.right_to_left import LETTER
from citebrief.read.pdf.table_finding import CAPTION, MARKER, table_spans
from citebrief.read.pdf.tables import PageTable, tables_in
from citebrief.read.structure import BULLET, NUMBERED, SPEAKER
from citebrief.read.wrapping import ends_sentence, hangs

ORNAMENTS = re.compile("[☛✄-✒✙-✡][☛✄-✒✙-✡ ;]*")  # as which the corners of a drawn frame are read
UNWRAPPED_EMS = 32  # a line is wrapped at this width or beyond, unless its neighbours show otherwise
SMALL_PRINT = 0.93  # times the body's size
LARGER = 1.12  # as a heading's type is
FLOATS_PASSED = 12  # the most notes, captions and tables that a paragraph runs past


@dataclass(eq=False)
class PrintedParagraph:
    lines: list[TextLine]
    kind: BlockKind = "paragraph"
    level: int = 0


def paragraphs(pages: list[Page], body: float, hyphens: Hyphens) -> list[PrintedParagraph | PageTable]:
    """A paragraph may run on into the next column or page, past any footnotes and floats."""
    columns = list(_columns(pages, hyphens, body))
    lines = [line for column in columns for line in column if isinstance(line, TextLine)]
    steps = [(b.y - a.y) / a.size for a, b in pairwise(lines) if b.text[0].islower() and 0.8 < (b.y - a.y) / a.size < 3]
    leading = median(steps) if steps else 1.3
    found: list[PrintedParagraph | PageTable] = []
    for column in columns:
        notes = _first_footnote(column, body)
        current, carried = None, _interrupted(found)
        for n, line in enumerate(column):
            if isinstance(line, PageTable):
                found.append(line)
                current = None
            elif current and n != notes and _continues(current, line, leading):
                current.lines.append(line)
            elif carried and n < notes and (not n or _resumes(carried, line)) and _continues(carried, line, None):
                current, carried = carried, None
                current.lines.append(line)
            else:
                current = PrintedParagraph([line], "note" if n >= notes else "code" if line.monospace else "paragraph")
                found.append(current)
                carried = carried if _is_float(current, body) else None
    return found


def _columns(pages: list[Page], hyphens: Hyphens, body: float) -> Iterator[list[TextLine | PageTable]]:
    table: PageTable | None = None
    since: list[Row] = []  # the first rows after that table, small print aside
    for page in pages:
        for order, line in enumerate(page.lines):
            line.page, line.order = page.number, order
        for region in regions(page.lines):
            rows, done = unstretched(rows_of(region)), 0
            column: list[TextLine | PageTable] = []
            for start, end in table_spans(rows, page.rules):
                is_next = _may_go_on(since + rows[done:start], rows[start][0], body)
                if tables := tables_in(rows[start:end], page.rules, hyphens.join, table if is_next else None):
                    column += [*_whole_lines(rows[done:start]), *tables]
                    table, since, done = tables[-1], [], end
            since = (since + [row for row in rows[done:] if row[0].size > SMALL_PRINT * body])[:3]
            yield column + _whole_lines(rows[done:])


def _may_go_on(between: list[Row], first: TextLine, body: float) -> bool:
    """Whether rows may belong to the table before: no sentence or heading stands between them."""
    larger = LARGER * max(body, first.size)
    return len(between) < 3 and not any(row[-1].text.endswith(".") or row[-1].size > larger for row in between)


def _whole_lines(rows: list[Row]) -> list[TextLine]:
    lines = [row[0] if len(row) == 1 else _whole_line(row) for row in rows]
    lines = [line for line in lines if not ORNAMENTS.fullmatch(line.text)]
    edges = [(line.left, line.right) for line in lines]
    are_starts = [
        b.text[0].isupper() or not b.text[0].isalpha() or a.text[-1] == "." for a, b in pairwise(lines[:1] + lines)
    ]
    for n, line in enumerate(lines):
        first, low, high = n - 5 if n > 5 else 0, line.left - 4 * line.size, line.left + 4 * line.size
        aligned = [right for left, right in edges[first : n + 6] if low < left < high]
        edge = max(aligned if len(aligned) > 2 else [right for _, right in edges[first : n + 6]])
        if edge - line.right > line.size and sum(-1 < right - line.right < 1 for right in aligned) > 3:
            edge = line.right  # justified, and next to something wider
        if all(are_starts[first : n + 6]):  # nothing shows that these lines were wrapped
            edge = max(edge, line.left + UNWRAPPED_EMS * line.size)
        line.room = edge - line.right
    return lines


def _whole_line(row: Row) -> TextLine:
    """Code keeps its spaces. Other text that stands far apart is parted with a semicolon."""
    if any(LETTER.search(line.text) for line in row) != row[0].mirrored:  # against the direction of its page
        return replace(row[0], text=" ".join(line.text for line in reversed(row)), right=row[-1].right)
    first, main = row[0], max(row, key=lambda line: len(line.text))
    is_code = first.monospace and (all(line.monospace for line in row) or row[-1].text.startswith(("#", "//")))
    is_marked = bool(MARKER.fullmatch(first.text))
    parts = ["•" if first.text == "o" else first.text]
    for before, line in pairwise(row):
        gap = line.left - before.right
        if is_code:
            parts.append(" " * max(1, round(gap * len(first.text) / max(first.width, 1))))
        elif gap < 2 * line.size or before.text[-1] in ".:;,-" or (is_marked and before is first):
            parts.append(" ")
        else:
            parts.append(": " if len(row) == 2 and first.term == len(first.text) and not line.bold else "; ")
        parts.append(line.text)
    bold = all(line.bold for line in row[is_marked:])
    return replace(
        main, text="".join(parts), left=first.left, right=row[-1].right, bold=bold, monospace=is_code, term=first.term
    )


def _first_footnote(column: list[TextLine | PageTable], body: float) -> int:
    """Footnotes are in small type at the foot of a column, and the first starts with a mark or a number."""
    first = len(column)
    for n in reversed(range(1, len(column))):
        line = column[n]
        if isinstance(line, PageTable) or line.size > SMALL_PRINT * body:
            break
        mark = line.text.partition(" ")[0]
        if mark[0] in "⁰¹²³⁴⁵⁶⁷⁸⁹*∗†‡^" or (
            mark.isdigit() and len(mark) < 3 and not line.monospace and any(map(str.isalpha, line.text))
        ):
            first = n
    return first


def _is_float(block: PrintedParagraph | PageTable, body: float) -> bool:
    if isinstance(block, PageTable) or block.kind == "note":
        return True
    return bool(CAPTION.match(block.lines[0].text)) or (block.kind != "code" and block.lines[0].size < 0.9 * body)


def _interrupted(found: list[PrintedParagraph | PageTable]) -> PrintedParagraph | None:
    """The paragraph that the next column may go on with."""
    recent = found[-FLOATS_PASSED:]
    size = max(
        (block.lines[-1].size for block in recent if isinstance(block, PrintedParagraph) and len(block.lines) > 1),
        default=0,
    )
    for block in reversed(recent):
        if isinstance(block, PrintedParagraph) and not _is_float(block, size):
            is_last = all(
                isinstance(later, PrintedParagraph) and later.kind == "note"
                for later in recent[recent.index(block) + 1 :]
            )
            return block if is_last or (not ends_sentence(block.lines[-1].text) and len(block.lines) > 1) else None
    return None


def _resumes(paragraph: PrintedParagraph, line: TextLine) -> bool:
    """Whether a line below a float is in the middle of a sentence that was broken off."""
    return line.text[0].islower() and paragraph.lines[-1].width > 12 * line.size


def _continues(paragraph: PrintedParagraph, line: TextLine, leading: float | None) -> bool:
    """`leading` is the usual distance between lines, in ems, or None if `line` is in a later column."""
    before, text = paragraph.lines[-1], line.text
    size, step = before.size, line.y - before.y
    if paragraph.kind == "code":
        return line.monospace and abs(line.size - size) < 0.14 * size and (not leading or step < 2.9 * size)
    if abs(line.size - size) > 0.14 * size or (leading and step > (leading + 0.35) * size):
        return False
    if BULLET.match(text) or text[0] in (TICKED, UNTICKED) or (CAPTION.match(text) and not hangs(before.text)):
        return False
    first_word = len(text.partition(" ")[0]) if " " in text or text.isascii() else 1
    full = before.room < (first_word + 2) * 0.6 * size and before.right - before.left > 12 * size
    is_open = not ends_sentence(before.text) or breaks_address(before.text, text)
    if line.monospace:
        indent = line.left - before.left if leading else 0
        return full and is_open and before.room < 12 * size and indent < (0.5 + 2 * _is_item(paragraph)) * size
    if before.bold != line.bold and not (text[0].islower() and (full or hangs(before.text))):
        return full and is_open and not line.bold and len(paragraph.lines) > 1 and not paragraph.lines[0].bold
    if NUMBERED.match(text) or SPEAKER.match(text) or (paragraph.kind == "note" and not text[0].isalpha()):
        return full and hangs(before.text)
    if is_open:
        is_indented = leading and len(paragraph.lines) == 1 and before.term and line.left > before.left + size
        return (
            full
            or (text[0].islower() and not is_indented and not (line.term and before.term))
            or hangs(before.text)
            or before.text.endswith("-")
        )
    if text[0].islower() and full:  # after an abbreviation
        return not leading or before.left - line.left < 2.2 * size
    return bool(full and leading and (line.left < before.left + 0.6 * size or len(paragraph.lines) == 1))


def _is_item(paragraph: PrintedParagraph) -> bool:
    first = paragraph.lines[0].text
    return len(paragraph.lines) == 1 and bool(BULLET.match(first) or NUMBERED.match(first))
