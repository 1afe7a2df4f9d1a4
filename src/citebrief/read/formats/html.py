"""Web pages: everything that a visitor would read, less menus and the like.

Article extractors keep what they are sure of. This keeps all but what is sure to be boilerplate.
"""

import re
from dataclasses import dataclass

from lxml import etree

from citebrief.documents import Skipped
from citebrief.read import structure
from citebrief.read.clean import decode_markup, one_line
from citebrief.read.draft import Piece, document
from citebrief.read.formats.web.blocks import Blocks
from citebrief.read.model import Content, Found

# XHTML's empty elements would, as HTML, swallow the rest of the page.
EMPTY_ELEMENT = re.compile(r"<(?:title|script|style|iframe|textarea|a)\b[^<>]{0,500}/>")


@dataclass(frozen=True)
class WebPage:
    """What a web page says. `heading` is the first that it marks."""

    pieces: list[Piece]
    title: str
    heading: str
    date: str
    hides_text: bool

    def recognised(self) -> list[Piece]:
        """The pieces, with typed bullets and speakers, and headings if the page marks none."""
        return structure.recognise(self.pieces, headings=not self.heading)


def read(content: Content) -> Found:
    """One document."""
    page = parse(decode_markup(content.data))
    yield document(content.id, page.recognised(), page.title or page.heading, {"date": page.date})
    if page.hides_text:
        yield hidden_text(content.id)


def hidden_text(path: str) -> Skipped:
    return Skipped(path, "text that its author hid is left out", lost=False)


def parse(markup: str, blocks: Blocks | None = None) -> WebPage:
    """Read a page into `blocks`."""
    blocks = blocks or Blocks()
    parser = etree.HTMLParser(target=blocks, encoding="utf-8", huge_tree=True)  # type: ignore[arg-type]
    parser.feed(f"{EMPTY_ELEMENT.sub('', markup)} ".encode(errors="replace"))
    parser.close()
    marked = [piece for piece in blocks.pieces if piece.kind == "heading" and piece.level < structure.UNNUMBERED_LEVEL]
    pieces = blocks.pieces
    if marked and one_line(marked[0].text) == one_line(blocks.title):
        pieces = _headed_by(marked[0], pieces)
    return WebPage(pieces, blocks.title, marked[0].text if marked else "", blocks.date, blocks.hides_text)


def _headed_by(name: Piece, pieces: list[Piece]) -> list[Piece]:
    """A reference page sets its name no larger than "Description" and "Examples", which belong under it."""
    others = {piece.level for piece in pieces if piece.kind == "heading" and piece is not name}
    shift = 1 in others
    return [
        piece._replace(level=1 if piece is name else piece.level + shift) if piece.kind == "heading" else piece
        for piece in pieces
    ]
