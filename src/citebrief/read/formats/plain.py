"""Plain text: paragraphs are unwrapped, and tables drawn with bars are read by row."""

import re
from itertools import pairwise

from citebrief.read import structure
from citebrief.read.clean import clean, decode
from citebrief.read.draft import Piece, document
from citebrief.read.model import Content, Found
from citebrief.read.tables.model import Cell, CellTable
from citebrief.read.wrapping import joined

BARRED_LINES = re.compile(r"(?:^[ \t]*[|+].*(?:\n|\Z)){3,}", re.MULTILINE)
GRID_RULE = re.compile(r"[+|][+|: ]*+[-=][-=+|: ]*+")


def read(content: Content) -> Found:
    """One document."""
    yield document(content.id, pieces(clean(decode(content.data))))


def pieces(text: str, headings: bool = True) -> list[Piece]:
    """The blocks of clean text. Without `headings`, none is guessed from a line's shape."""
    found: list[Piece] = []
    position = 0
    for barred in BARRED_LINES.finditer(text):
        lines = [line.strip() for line in barred[0].splitlines()]
        if any(map(GRID_RULE.fullmatch, lines)):
            found += structure.split(text[position : barred.start()]) + _drawn_table(lines).pieces()
            position = barred.end()
    return structure.recognise(structure.without_contents(found + structure.split(text[position:])), headings)


def _drawn_table(lines: list[str]) -> CellTable:
    """Where rules part the rows, a cell may run over several lines."""
    inner_rules = sum(bool(GRID_RULE.fullmatch(line)) for line in lines[1:-1])
    rows: list[list[list[str]]] = []
    for above, line in pairwise(["+--+", *lines]):
        if GRID_RULE.fullmatch(line):
            continue
        cells = [cell.strip() for cell in line.strip("|").split("|")]
        if inner_rules < 2 or GRID_RULE.fullmatch(above) or len(cells) != len(rows[-1]):
            rows.append([[] for _ in cells])
        for parts, cell in zip(rows[-1], cells, strict=True):
            parts += [cell] if cell.strip("-=") or len(cell) < 3 else []
    return CellTable([[Cell.of(joined(parts)) for parts in row] for row in rows], 1 if inner_rules else None)
