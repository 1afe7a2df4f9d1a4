"""PowerPoint decks: each slide's text, tables, diagrams, charts, speaker's notes and comments."""

from collections.abc import Iterator
from functools import cache

from citebrief.read.draft import Piece
from citebrief.read.formats import deck, drawing, typeset
from citebrief.read.formats.deck import Slide
from citebrief.read.formats.package import Element, Package, attribute, local_name
from citebrief.read.model import Content, Found

TITLES = ("title", "ctrTitle")
FOOTERS = ("ftr", "hdr")
FURNITURE = ("sldNum", "dt", "sldImg")


def read(content: Content) -> Found:
    """One document, with a place for each slide."""
    package = Package(content.data)
    yield from deck.read(content.id, _Deck(package).slides(), *package.properties())


class _Deck:
    def __init__(self, package: Package) -> None:
        self._package, self._main = package, package.related("", "officeDocument")[0]
        self._template = cache(package.xml)
        people = [*package.related(self._main, "commentAuthors"), *package.related(self._main, "authors")]
        self._authors = {person.get("id"): person.get("name", "") for part in people for person in package.xml(part)}

    def slides(self) -> Iterator[Slide]:
        parts = self._package.relations(self._main)
        for entry in self._package.xml(self._main).iterfind("{*}sldIdLst/{*}sldId"):
            name = parts[next(str(value) for key, value in entry.items() if str(key).endswith("}id"))]
            slide = self._slide(name)
            for part in self._package.related(name, "notesSlide"):
                slide.notes += typeset.notes(self._slide(part).body)
            for part in self._package.related(name, "comments"):
                slide.notes += self._comments(self._package.xml(part))
            yield slide

    def _slide(self, name: str) -> Slide:
        root, links = self._package.xml(name), self._package.relations(name)
        if root.get("show") in ("0", "false"):
            return Slide(is_hidden=True)
        layouts = self._package.related(name, "slideLayout")
        masters = [master for layout in layouts for master in self._package.related(layout, "slideMaster")]
        templates = list(map(self._template, layouts + masters))
        slide = Slide()
        for shape in _shapes(root):
            kind, _ = _placeholder(shape)
            if local_name(shape) == "graphicFrame":
                for graphic in shape.iter("{*}tbl", "{*}chart", "{*}relIds"):
                    slide.body += drawing.graphic(graphic, self._package, links)
            elif kind not in FURNITURE:
                flow = slide.title if kind in TITLES else slide.footers if kind in FOOTERS else slide.body
                flow += drawing.paragraphs(shape.find("{*}txBody"), _inherited(shape, templates))
        return slide

    def _comments(self, part: Element) -> Iterator[Piece]:
        for comment in part.iter("{*}cm", "{*}reply"):
            flow = drawing.paragraphs(comment.find("{*}txBody")) + [
                Piece(t.text or "") for t in comment.iter("{*}text")
            ]
            yield from typeset.notes(flow, self._authors.get(comment.get("authorId"), ""))


def _shapes(parent: Element) -> Iterator[Element]:
    """Those that are shown, in the order in which PowerPoint reads them aloud."""
    for child in parent.iterchildren("{*}*"):
        name = local_name(child)
        if name == "Fallback" or attribute(child.find("*/{*}cNvPr"), "hidden") in drawing.TRUE:
            continue
        yield from [child] if name in ("sp", "graphicFrame") else _shapes(child)


def _placeholder(shape: Element) -> tuple[str, str]:
    """The type and the index of the layout's box that a shape fills, if it fills one."""
    found = shape.find("{*}nvSpPr/{*}nvPr/{*}ph")
    return ("", "") if found is None else (found.get("type", "body"), found.get("idx", "0"))


def _inherited(shape: Element, templates: list[Element]) -> list[Element]:
    """The list styles that a placeholder takes from its layout and its master. They hold its bullets."""
    kind, index = _placeholder(shape)
    if not (kind and templates) or kind in TITLES + FOOTERS:
        return []
    boxes = (box for box in templates[0].iter("{*}sp") if _placeholder(box)[1] == index)
    own = [style for box in boxes for style in box.iterfind("{*}txBody/{*}lstStyle")]
    return own + templates[-1].findall("{*}txStyles/{*}bodyStyle")
