"""OpenDocument, RTF and the older Office formats, with changes accepted and each note after its paragraph."""

import re
from collections.abc import Iterable

import anydoc

from citebrief.documents import Skipped
from citebrief.read.clean import squeeze
from citebrief.read.formats import odf, rtf
from citebrief.read.formats.package import Package, is_package
from citebrief.read.model import CUT_SHORT, LOCKED, Content, Found, UnreadableError
from citebrief.read.unconverted import document, looks_like_header, table_paragraphs, unwrap

RTF_DELETION = re.compile(rb"\{(?:\\[a-z]++-?\d*+|\s)*?\\deleted\b(?:\\.|[^{}\\])*+\}", re.DOTALL)


def read(content: Content) -> Found:
    """One document."""
    if content.data.lstrip().startswith(b"{\\rtf"):
        yield from rtf.read(content)
        return
    if content.suffix in (".odt", ".odp"):
        yield from odf.read(content)
        return
    title, date = Package(content.data).properties() if is_package(content.data) else ("", "")
    try:
        parsed = anydoc.to_document(_without_deletions(content.data))
    except anydoc.EncryptedError as error:
        raise UnreadableError(LOCKED) from error
    except anydoc.ResourceLimitError as error:
        raise UnreadableError(f"too large or too deeply nested ({error}): split the file") from error
    walk = _Walk(parsed)
    paragraphs = walk.body()
    opening = parsed.blocks[0] if parsed.blocks else None
    heading = paragraphs[0] if paragraphs and opening and opening.kind == "heading" else ""
    yield document(content.id, paragraphs, title or heading, {"date": date})
    if content.data.startswith(b"{\\rtf") and not content.data.rstrip(b"\0\x1a \r\n").endswith(b"}"):
        yield Skipped(content.id, CUT_SHORT)


def _without_deletions(data: bytes) -> bytes:
    """The parser accepts tracked changes in every format but RTF."""
    return RTF_DELETION.sub(b"", data) if data.startswith(b"{\\rtf") and b"\\deleted" in data else data


class _Walk:
    def __init__(self, parsed: anydoc.Document) -> None:
        self._parsed = parsed
        self._notes = {note.id: note.blocks for note in parsed.notes}
        self._cited: list[str] = []

    def body(self) -> list[str]:
        paragraphs: list[str] = []
        for block in self._parsed.blocks:
            paragraphs += self._blocks([block])
            while self._cited:
                paragraphs += self._blocks(self._notes.pop(self._cited.pop(0), []))
        return paragraphs + self._blocks(block for blocks in self._notes.values() for block in blocks)

    def _blocks(self, blocks: Iterable[anydoc.Block]) -> list[str]:
        paragraphs: list[str] = []
        for block in blocks:
            if block.content is not None:
                text = self._inlines(block.content)
                paragraphs += unwrap(text.split("\n")) if "\n" in text else [squeeze(text)]
            elif block.list is not None:
                paragraphs += self._blocks(inner for item in block.list.items for inner in item.blocks)
            elif block.table is not None:
                paragraphs += self._table(block.table)
            else:
                paragraphs += [*self._blocks(block.blocks or []), block.text or ""]
        return list(filter(None, paragraphs))

    def _table(self, table: anydoc.Table) -> list[str]:
        grid = table.grid
        rows = [[self._blocks(slot.cell.blocks) if slot.cell else [] for slot in row] for row in grid]
        for cells, row in zip(rows, grid, strict=True):
            for column, slot in enumerate(row):  # a cell merged down the rows holds for each of them
                if slot.origin_row is not None and slot.origin_col == column:
                    cells[column] = rows[slot.origin_row][column][:1]
        return table_paragraphs(rows, looks_like_header(rows))

    def _inlines(self, inlines: list[anydoc.Inline]) -> str:
        parts = []
        for inline in inlines:
            if inline.style and inline.style.strike:
                continue
            if inline.kind == "note_ref":
                self._cited.append(inline.note_id or "")
            parts.append("\n" if inline.kind == "line_break" else inline.text or self._inlines(inline.content or []))
        return "".join(parts)
