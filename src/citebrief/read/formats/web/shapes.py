"""What an element makes of the pieces inside it: a heading, an item, a definition, a note or a titled box."""

from collections.abc import Mapping

from citebrief.read.draft import Piece
from citebrief.read.structure import UNNUMBERED_LEVEL

BOXES = frozenset({"admonition", "alert", "callout", "caution", "important", "note", "sidebar", "tip", "warning"})
FOOTNOTES = frozenset(
    f"{prefix}{name}{plural}" for prefix in ("", "doc-") for name in ("footnote", "endnote") for plural in ("", "s")
)
LONGEST_BOLD_HEADING = 120
BOX_TITLE_WORDS = 8


def heading(pieces: list[Piece], level: int) -> list[Piece]:
    """An unclosed heading holds what follows it, which stays as it is."""
    count = len(pieces) if len(pieces) <= 3 and all(piece.kind != "row" for piece in pieces) else 1
    text = " ".join(piece.text for piece in pieces[:count])
    return [Piece(text, "heading", level), *pieces[count:]] if text else []


def bold_line(piece: Piece) -> Piece:
    """A line that is all bold is a heading, unless it is a sentence that is stressed."""
    is_heading = len(piece.text) <= LONGEST_BOLD_HEADING and not piece.text.endswith((".", "!", ",", "。"))
    return Piece(piece.text, "heading", UNNUMBERED_LEVEL) if is_heading else piece


def is_caption(names: str) -> bool:
    return "title" in names.split() or "caption" in names


def question(piece: Piece) -> Piece:
    """A FAQ's question is a heading. Any other label of a fold is not, since it heads only what it folds."""
    if piece.text.endswith(("?", "？")):
        return Piece(piece.text, "heading", UNNUMBERED_LEVEL + 1)
    return Piece(piece.text) if piece.kind == "heading" and piece.level == UNNUMBERED_LEVEL else piece


def item(first: Piece, marker: str, level: int) -> Piece:
    if first.kind == "heading":
        return first._replace(text=marker + first.text)
    return Piece(marker + first.text, "item", level) if first.kind == "paragraph" else first


def term(pieces: list[Piece], level: int) -> list[Piece]:
    """Several terms may share a definition."""
    return [question(Piece(", ".join(piece.text for piece in pieces), "item", level))] if pieces else []


def defined(name: Piece, first: Piece | None = None) -> list[Piece]:
    """A term and the first paragraph of its definition are one item."""
    if first and name.kind == "item" and first.kind == "paragraph":
        return [name._replace(text=f"{name.text.rstrip(':')}: {first.text}")]
    return [name, first] if first else [name]


def is_indent(attributes: Mapping[str, str]) -> bool:
    """Mail programs indent with a blockquote that has no bar beside it."""
    style = attributes.get("style", "").replace(" ", "")
    return "border:none" in style and "border-left" not in style and attributes.get("type") != "cite"


def is_footnote(attributes: Mapping[str, str]) -> bool:
    return not FOOTNOTES.isdisjoint(" ".join(attributes.get(key, "") for key in ("class", "role", "epub:type")).split())


def notes(pieces: list[Piece]) -> list[Piece]:
    return [Piece(piece.text, "note") if piece.kind in ("paragraph", "item") else piece for piece in pieces]


def is_box(tag: str, attributes: Mapping[str, str]) -> bool:
    return tag == "aside" or ("class" in attributes and not BOXES.isdisjoint(attributes["class"].lower().split()))


def box(pieces: list[Piece]) -> list[Piece]:
    """The title of a box, such as "Note", opens its text. As a heading it would head the rest of the section."""
    if len(pieces) < 2:
        return pieces
    title = pieces[0]
    is_label = title.kind == "paragraph" and title.text.rstrip(":").isalpha()
    if not is_label and (title.kind != "heading" or (title.level < 3 and " " in title.text)):
        return pieces
    return (
        labelled(title.text, pieces[1:])
        if title.text.count(" ") < BOX_TITLE_WORDS
        else [Piece(title.text), *pieces[1:]]
    )


def labelled(label: str, pieces: list[Piece]) -> list[Piece]:
    if pieces and pieces[0].kind == "paragraph":
        return [pieces[0]._replace(text=f"{label.rstrip(':')}: {pieces[0].text}"), *pieces[1:]]
    return [Piece(label), *pieces]
