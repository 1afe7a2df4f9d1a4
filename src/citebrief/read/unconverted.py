"""For the readers that still report bare paragraphs."""

from collections.abc import Mapping, Sequence

from citebrief.documents import Document
from citebrief.read import draft, structure
from citebrief.read.draft import Piece
from citebrief.read.formats import plain
from citebrief.read.tables.model import Cell, Table, row_piece


class Draft(draft.Draft):
    def add(self, text: str, label: str = "", page: int | None = None, glue: str = "\n\n") -> None:  # type: ignore[override]
        if glue == "\n\n" or not self._blocks:
            super().add(map(Piece, text.split("\n\n")), label, page)
        else:
            self.extend(glue, text, label, page)


def document(doc_id: str, texts: Sequence[str], title: str = "", metadata: Mapping[str, str] | None = None) -> Document:
    return draft.document(doc_id, structure.recognise([Piece(text) for text in texts if text]), title, metadata)


def paragraphs(text: str) -> list[str]:
    return [piece.text for piece in plain.pieces(text)]


def unwrap(lines: list[str]) -> list[str]:
    return [piece.text for piece in structure.recognise(structure.split("\n".join(lines)))]


def table_paragraphs(rows: Sequence[Sequence[Sequence[str]]], has_header: bool) -> list[str]:
    table = Table([[Cell(list(map(Piece, cell))) for cell in row] for row in rows], 1 if has_header else None)
    return [piece.text for piece in table.pieces()]


def looks_like_header(rows: object) -> bool:
    return False


def row_text(cells: Sequence[str], names: Sequence[str] = ()) -> str:
    return row_piece(cells, names).text
