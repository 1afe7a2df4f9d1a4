"""Slides, whichever file they came from, as one document with a place for each."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from citebrief.documents import Skipped
from citebrief.read import structure
from citebrief.read.clean import in_short, one_line
from citebrief.read.draft import LONGEST_HEADING, Draft, Piece
from citebrief.read.formats import typeset
from citebrief.read.formats.flow import Flow
from citebrief.read.model import Found
from citebrief.read.wrapping import ends_sentence

_TITLE_WORDS = 12


@dataclass
class Slide:
    title: Flow = field(default_factory=list)
    body: Flow = field(default_factory=list)
    footers: Flow = field(default_factory=list)
    notes: list[Piece] = field(default_factory=list)
    is_hidden: bool = False


def read(doc_id: str, slides: Iterable[Slide], title: str, date: str) -> Found:
    """The document. A footer is kept where it first stands."""
    draft, blank, hidden, titled = Draft(), [], [], set()
    footers: set[Piece] = set()
    for number, slide in enumerate(slides, 1):
        if slide.is_hidden:
            hidden.append(number)
            continue
        pieces = _pieces(slide)
        if not pieces:
            blank.append(number)
        elif pieces[0].kind == "heading":
            titled.add(number)
        if pieces and number == 1:
            title = title or pieces[0].text[:LONGEST_HEADING]
        fresh = [note for note in typeset.margin_notes(slide.footers) if note not in footers]
        footers.update(fresh)
        draft.add(pieces + fresh, f"slide {number}", number)
    document = draft.document(doc_id, title, {"date": date})
    blocks = (  # a slide with no title does not stand under that of the slide before it
        block if (place := document.place_at(block.start)) and place.page in titled else block._replace(headings=())
        for block in document.blocks
    )
    yield replace(document, blocks=tuple(blocks))
    if hidden:
        yield Skipped(doc_id, f"{in_short(hidden, 'slide')}: hidden", lost=False)
    if blank:
        yield Skipped(doc_id, f"{in_short(blank, 'slide')}: no text", lost=not document.text)


def _pieces(slide: Slide) -> list[Piece]:
    """Where no shape is the title, a short line that opens the slide is."""
    title = one_line(" ".join(piece.text for piece in typeset.pieces(slide.title)))
    body = [piece for piece in typeset.pieces(slide.body) if one_line(piece.text)]
    if not title and len(body) > 1 and body[0].kind == "paragraph":
        first = body[0].text
        if first[0].isalpha() and first.count(" ") < _TITLE_WORDS and not ends_sentence(first):
            title, body = first, body[1:]
    return [Piece(title, "heading", 1)] * bool(title) + structure.recognise(body, headings=False) + slide.notes
