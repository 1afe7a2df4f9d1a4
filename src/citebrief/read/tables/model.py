"""A table of any format, as rows that make sense when quoted alone: each value follows its column's full name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from citebrief.read.clean import one_line
from citebrief.read.draft import Piece
from citebrief.read.tables.headers import MOST_HEADER_ROWS, column_names, count_header_rows, is_amount, shared_name

__all__ = ["MOST_HEADER_ROWS", "WIDEST_SPAN", "Cell", "CellTable", "is_amount", "label", "row_cells", "row_piece"]

LONG_CELL = 600  # characters; a cell of several paragraphs beyond this is a page's layout, not a value
LONG_NAME = 120
WIDEST_SPAN = 64


@dataclass(frozen=True, eq=False)
class Cell:
    """What a cell holds, and how many columns and rows it covers. As in HTML, a covered position has no cell."""

    content: Sequence[Piece] = ()
    columns: int = 1
    rows: int = 1

    @classmethod
    def of(cls, text: str, columns: int = 1, rows: int = 1) -> Cell:
        return cls([Piece(text)] if text.strip() else [], columns, rows)

    @property
    def text(self) -> str:
        """On one line."""
        return one_line(" ".join(piece.text for piece in self.content))


@dataclass(frozen=True)
class CellTable:
    """`header_rows` is None where the format does not say which rows name the columns."""

    rows: Sequence[Sequence[Cell]]
    header_rows: int | None = None
    caption: str = ""

    def pieces(self) -> list[Piece]:
        """The caption, then a piece for each row."""
        return [piece for pieces in self.pieces_by_row() for piece in pieces]

    def pieces_by_row(self) -> list[list[Piece]]:
        """What each of `rows` gives. A header row gives nothing, unless one of its names is used by no value."""
        grid = self.grid()
        texts = [[cell.text for cell in row] for row in grid]
        top = len(list(takewhile(lambda row: not any(row), texts)))
        body = top + count_header_rows(texts[top:]) if self.header_rows is None else self.header_rows
        names = column_names(texts[:body]) if body < len(grid) else []
        if not any(names) or max(map(len, names)) > LONG_NAME * (body - top):
            names, body = [], 0
        found: list[list[Piece]] = [[] for _ in grid]
        used: set[int] = set()
        for n in range(body, len(grid)):
            firsts = [m for m, cell in enumerate(grid[n]) if texts[n][m] and (not m or cell is not grid[n][m - 1])]
            cells = [grid[n][m] for m in firsts]
            if firsts == [0] or (len(firsts) == 1 and not names) or any(map(_is_passage, cells)):
                found[n] = [piece for cell in cells if cell in self.rows[n] for piece in cell.content]
            elif firsts:
                used.update(firsts)
                values = [text * (m in firsts) for m, text in enumerate(texts[n])]
                found[n] = [row_piece(values, _names_in(grid[n], names))]
        if any(name and m not in used for m, name in enumerate(names)):
            found[top] = [Piece("; ".join(dict.fromkeys(filter(None, names))))]
        if self.caption and found:
            found[0].insert(0, Piece(self.caption))
        return found

    def grid(self) -> list[list[Cell]]:
        """A rectangle, in which a cell stands at every position that it covers."""
        placed: list[dict[int, Cell]] = [{} for _ in self.rows]
        for n, row in enumerate(self.rows):
            column = 0
            for cell in row:
                while column in placed[n]:
                    column += 1
                covered = range(column, column + min(max(cell.columns, 1), WIDEST_SPAN))
                for positions in placed[n : n + max(cell.rows, 1)]:
                    positions.update(dict.fromkeys(covered, cell))
        width = max((max(positions, default=-1) + 1 for positions in placed), default=0)
        return [[positions.get(column) or Cell() for column in range(width)] for positions in placed]


def label(name: str) -> str:
    """What stands before a value of the column."""
    return name and (f"{name} " if name[-1] in "?:" else f"{name}: ")


def row_piece(values: Sequence[str], names: Sequence[str] = ()) -> Piece:
    """A row as "Part: belt; Life: a year", or without names as "belt: a year" or "belt; a year; Ann"."""
    filled = list(filter(None, values))
    if not any(names) and len(filled) == 2 and filled[0][-1] not in ".?!":
        return Piece(f"{filled[0].rstrip(':')}: {filled[1]}", "row")
    labels = [*map(label, names), *[""] * (len(values) - len(names))]
    parts = [before + value for before, value in zip(labels, values, strict=False) if value]
    text = " ".join([part if part.endswith((":", ";")) else f"{part};" for part in parts[:-1]] + parts[-1:])
    return Piece(text, "row", columns=tuple(filter(None, names)))


def row_cells(text: str, columns: Sequence[str]) -> list[tuple[str, int, int]]:
    """The inverse of `row_piece`: each name with the span of its value. What opens the row unnamed has the name ""."""
    cells = [("", 0, len(text))]
    for name in columns:
        before, start, _ = cells[-1]
        if len(cells) == 1 and text.startswith(label(name)):
            cells = [("", 0, 0), (name, len(label(name)), len(text))]
        elif found := re.compile(f"[;:] {re.escape(label(name))}").search(text, start):
            cells[-1:] = [(before, start, found.start()), (name, found.end(), len(text))]
    return [cell for cell in cells if cell[2] > cell[1]]


def _names_in(row: Sequence[Cell], names: Sequence[str]) -> Sequence[str]:
    """A value has the names of all the columns that it spans. A label that opens the row, as "Total", has its own."""
    if all(cell.columns <= 1 for cell in row[1:]):
        return names
    pairs = list(zip(row, names, strict=False))
    return [
        name if cell is row[0] else shared_name([other for same, other in pairs if same is cell])
        for cell, name in pairs
    ]


def _is_passage(cell: Cell) -> bool:
    return len(cell.content) > 1 and (
        sum(len(piece.text) for piece in cell.content) > LONG_CELL
        or any(piece.kind in ("heading", "row") for piece in cell.content)
    )
