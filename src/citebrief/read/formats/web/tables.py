"""A table's rows as they are parsed, and whether it holds data or only lays out the page."""

from collections.abc import Mapping
from itertools import takewhile

from citebrief.read.draft import Piece
from citebrief.read.formats.web.lists import whole_number
from citebrief.read.tables.model import Cell, CellTable


class Rows:
    """Of one `table`."""

    def __init__(self, attributes: Mapping[str, str]) -> None:
        self._rows: list[list[Cell]] = []
        self._are_names: list[list[bool]] = []  # for each cell that holds something
        self._head = 0
        self._is_presentation = attributes.get("role") in ("presentation", "none")

    def start_row(self) -> None:
        self._rows.append([])
        self._are_names.append([])

    def end_head(self) -> None:
        self._head = self._head or len(self._rows)

    def add_cell(self, tag: str, attributes: Mapping[str, str], content: list[Piece]) -> None:
        if not self._rows:
            self.start_row()
        columns, rows = (whole_number(attributes.get(name), 1) for name in ("colspan", "rowspan"))
        self._rows[-1].append(Cell(content, columns, rows))
        self._are_names[-1] += [tag == "th"] if content else []

    def pieces(self) -> list[Piece]:
        header_rows = self._head or len(list(takewhile(all, self._are_names)))
        if header_rows < len(self._rows) and any(self._are_names[:header_rows]):
            return CellTable(self._rows, header_rows).pieces()
        if self._is_presentation or any(_is_laid_out(cell) for row in self._rows for cell in row):
            return [piece for row in self._rows for piece in _layout_row(row)]
        has_row_names = any(names and names[0] for names in self._are_names[:1])
        return CellTable(self._rows, 0 if has_row_names else None).pieces()


def _is_laid_out(cell: Cell) -> bool:
    return any(piece.kind in ("heading", "row") or "\n" in piece.text.strip() for piece in cell.content)


def _layout_row(row: list[Cell]) -> list[Piece]:
    """Cells of one line each still belong together, as a receipt's "Total" and its amount do."""
    if any(len(cell.content) > 1 or _is_laid_out(cell) for cell in row):
        return [piece for cell in row for piece in cell.content]
    return CellTable([row], 0).pieces()
