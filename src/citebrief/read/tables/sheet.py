"""A sheet of any workbook or CSV file, as its reader found it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from citebrief.read.draft import Piece
from citebrief.read.marks import COMMENT_BY
from citebrief.read.model import UnreadableError

MOST_CELLS = 100_000_000
LAST_ROW, LAST_COLUMN = 1 << 20, 1 << 14


class Shown(str):
    """A value as it is displayed, "6.25%". Ids, dates and metadata come from what is `stored`, "0.0625"."""

    stored: str

    @classmethod
    def of(cls, text: str, stored: str) -> str:
        if not text or text == stored:
            return text
        shown = cls(text)
        shown.stored = stored
        return shown


def stored(value: str) -> str:
    return value.stored if type(value) is Shown else value


class Area(NamedTuple):
    """Its last row and column are included."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Sheet:
    """Rows count from 1 and columns from 0. A blank cell is "", and `rows` are in order."""

    name: str = ""
    is_hidden: bool = False
    rows: dict[int, list[str]] = field(default_factory=dict)
    merged: list[Area] = field(default_factory=list)
    stressed: set[int] = field(default_factory=set)  # rows that are bold throughout, or a declared table's header
    hidden_rows: set[int] = field(default_factory=set)  # by the author, not by a filter or a folded group
    hidden_columns: set[int] = field(default_factory=set)
    notes: dict[tuple[int, int], list[Piece]] = field(default_factory=dict)
    figures: list[tuple[str, Sequence[Piece]]] = field(default_factory=list)  # "chart" or "text box", with its blocks
    _cells: int = 0

    @cached_property
    def spans(self) -> dict[int, list[tuple[int, int]]]:
        """By row, the first and last column of each cell that is merged across."""
        spans: dict[int, list[tuple[int, int]]] = {}
        for area in self.merged:
            if area.right > area.left:
                spans.setdefault(area.top, []).append((area.left, area.right))
        return spans

    def add_row(self, number: int, cells: list[str]) -> None:
        """Keep a row, unless it is blank."""
        if any(cells):
            self.rows[number] = cells
            self._count(len(cells))

    def put(self, row: int, column: int, text: str) -> None:
        """Set one cell. A new row goes last, until `settle` puts it in its place."""
        cells = self.rows.setdefault(row, [])
        self._count(max(0, column + 1 - len(cells)))
        cells += [""] * (column + 1 - len(cells))
        cells[column] = text

    def text(self, row: int, column: int) -> str:
        cells = self.rows.get(row, ())
        return cells[column] if column < len(cells) else ""

    def add_note(self, row: int, column: int, text: str, author: str = "") -> None:
        if text := text.strip().removeprefix(f"{author}:").strip():
            label = f"{COMMENT_BY}{author}" if author else "Comment"
            self.notes.setdefault((row, column), []).append(Piece(f"{label}: {text}", "note"))

    def settle(self) -> tuple[list[int], list[int]]:
        """Repeat merged cells down their rows, and take out what is hidden. Returns the rows and columns it was in."""
        for top, left, bottom, _ in self.merged:
            if text := self.text(top, left):
                for row in filter(self.rows.__contains__, range(top + 1, bottom + 1)):
                    self.put(row, left, text)
        rows = sorted(self.hidden_rows & self.rows.keys())
        self.rows = {number: self.rows[number] for number in sorted(self.rows.keys() - self.hidden_rows)}
        columns = set()
        for cells in self.rows.values() if self.hidden_columns else ():
            for column in self.hidden_columns.intersection(range(len(cells))):
                if cells[column]:
                    columns.add(column)
                    cells[column] = ""
        for row, column in list(self.notes):
            if row in self.hidden_rows or column in self.hidden_columns:
                del self.notes[row, column]
        return rows, sorted(columns)

    def _count(self, cells: int) -> None:
        self._cells += cells
        if self._cells > MOST_CELLS:
            raise UnreadableError(f"sheet {self.name} has over {MOST_CELLS:,} cells: split the file")


def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


@lru_cache(maxsize=LAST_COLUMN)
def column_number(letters: str) -> int:
    """The inverse of `column_letters`."""
    number = 0
    for letter in letters.replace("$", "").upper()[:3]:
        number = 26 * number + ord(letter) - 64
    return number - 1


def position(reference: str) -> tuple[int, int]:
    """The row and the column of a cell such as "B7"."""
    letters = reference.rstrip("0123456789")
    return min(int(reference[len(letters) :] or 1), LAST_ROW), column_number(letters)
