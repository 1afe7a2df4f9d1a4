"""What a reader reports, piece by piece, put together into a document with blocks and places."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from citebrief.documents import Block, BlockKind, Document, Place
from citebrief.read.clean import clean, one_line

LONGEST_HEADING = 200  # characters of it that the blocks below it carry


class Piece(NamedTuple):
    """A block that has no position yet. The fields are those of `Block`."""

    text: str
    kind: BlockKind = "paragraph"
    level: int = 0
    author: str | None = None
    columns: tuple[str, ...] = ()


class Outline:
    """Gives each block, in order, the path of headings above it."""

    def __init__(self, root: Sequence[str] = ()) -> None:
        self._path = tuple(root)
        self._levels = [-1] * len(root)

    def block(self, piece: Piece, start: int, end: int) -> Block:
        if piece.kind != "heading":
            return Block(piece.kind, start, end, self._path, piece.author, piece.level, piece.columns)
        self._levels = [*(level for level in self._levels if level < piece.level), piece.level]
        above = self._path[: len(self._levels) - 1]
        self._path = (*above, one_line(piece.text)[:LONGEST_HEADING])
        return Block("heading", start, end, above, piece.author, piece.level)


class Draft:
    """A document being put together. Each piece is cleaned as it is added, so the offsets stay true.

    `headings` stand above every block without being in the text, as a sheet's name does.
    """

    def __init__(self, headings: Sequence[str] = ()) -> None:
        self._outline = Outline(headings)
        self._parts: list[str] = []
        self._places: list[Place] = []
        self._blocks: list[Block] = []
        self._length = 0

    def add(self, pieces: Iterable[Piece], label: str = "", page: int | None = None) -> None:
        """Append blocks. A new `label` starts a place."""
        for piece in pieces:
            cleaned = clean(piece.text)
            if text := cleaned.strip():
                if piece.kind == "code":  # the first line keeps its indentation, as the others do
                    text = cleaned[: cleaned.index(text[0])].rpartition("\n")[2] + text
                start = self._append("\n\n", text, label, page)
                self._blocks.append(self._outline.block(piece, start, self._length))

    def extend(self, glue: str, text: str, label: str = "", page: int | None = None) -> None:
        """Go on with the last block, as a paragraph does on the next page."""
        if not self._blocks:
            self.add([Piece(text)], label, page)
        elif text := clean(text).rstrip():
            self._append(glue, text if glue == "\n" else text.lstrip(), label, page)
            self._blocks[-1] = self._blocks[-1]._replace(end=self._length)

    def document(self, doc_id: str, title: str = "", metadata: Mapping[str, str] | None = None) -> Document:
        """The finished document. Empty metadata is left out."""
        known = {key: one_line(value) for key, value in (metadata or {}).items() if value}
        return Document(doc_id, "".join(self._parts), one_line(title), known, tuple(self._places), tuple(self._blocks))

    def _append(self, glue: str, text: str, label: str, page: int | None) -> int:
        if self._parts:
            self._parts.append(glue)
            self._length += len(glue)
        start = self._length
        if label and not (self._places and (self._places[-1].label, self._places[-1].page) == (label, page)):
            self._places.append(Place(start, label, page))
        self._parts.append(text)
        self._length += len(text)
        return start


def document(
    doc_id: str, pieces: Iterable[Piece], title: str = "", metadata: Mapping[str, str] | None = None
) -> Document:
    """A document with no places."""
    draft = Draft()
    draft.add(pieces)
    return draft.document(doc_id, title, metadata)
