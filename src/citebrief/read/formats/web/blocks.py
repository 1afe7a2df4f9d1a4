"""From a parser's events to pieces. Unlike a tree, a stream of events has no limit on depth."""

from collections.abc import Callable, Mapping

from citebrief.read.clean import squeeze
from citebrief.read.dates import iso_date
from citebrief.read.draft import Piece
from citebrief.read.formats.web import boilerplate, inline, shapes
from citebrief.read.formats.web.boilerplate import Counts
from citebrief.read.formats.web.elements import DEEPEST, Element, OpenElements
from citebrief.read.formats.web.lists import ListCounter
from citebrief.read.formats.web.styles import Stylesheet
from citebrief.read.formats.web.tables import Rows
from citebrief.read.structure import CONTENTS

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
LISTS = frozenset({"ol", "ul", "dl"})
BLOCKS = (HEADINGS | LISTS).union(
    "address article aside blockquote body caption center dd details div dt fieldset figcaption figure footer form "  # noqa: SIM905
    "header hr legend li main p pre section summary table td text th thead title tr".split()
)
CONTENT_TAGS = ("article", "main", "section", "blockquote")
DATE_NAMES = frozenset({"article:published_time", "datepublished", "date", "dc.date", "dcterms.date", "citation_date"})


class Blocks:
    """A target for lxml's parser.

    `unwrap` parts text at the line ends of its source, which HTML ignores. Each piece of a blockquote gets
    `quote_mark` before it. Without `menus`, no block is left out for consisting of links. `linked` gives the
    text of a stylesheet from its address.
    """

    def __init__(
        self,
        unwrap: Callable[[str], list[Piece]] | None = None,
        quote_mark: str = "",
        menus: bool = True,
        linked: Callable[[str], str] | None = None,
    ) -> None:
        self.pieces: list[Piece] = []
        self.title = self.date = ""
        self.hides_text = False
        self._unwrap, self._quote_mark, self._has_menus = unwrap, quote_mark, menus
        self._linked_css, self._styles, self._inline = linked, Stylesheet(), inline.InlineText()
        self._open = OpenElements()
        self._inside = self._open.inside
        self._lists: list[ListCounter] = []
        self._tables: list[Rows] = []
        self._terms: list[int] = []  # for each open list, where a term that awaits its definition stands
        self._css: list[str] = []
        self._dropped: list[str] = []  # why each open element that is not shown is not
        self._characters = self._linked = self._links = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in ("meta", "time") and not self.date:
            self.date = _date(attributes)
        elif tag == "link" and self._linked_css and attributes.get("rel") == "stylesheet":
            self._styles.add(self._linked_css(attributes.get("href", "")))
        if self._dropped or tag == "style":
            is_text = tag != "style" and tag not in boilerplate.UNSEEN
            self._dropped.append(self._dropped[-1] if is_text else tag)
            return
        names = f"{attributes.get('class', '')} {attributes.get('id', '')}".lower() if attributes else ""
        effects = self._styles.effects(tag, attributes)
        if tag in BLOCKS:
            self._flush()
            if len(self._open.stack) > DEEPEST and (tag == "table" or not self._tables):
                for _ in range(self._open.give_up()):
                    self._close_last()
        if boilerplate.is_boilerplate(tag, attributes, names):
            self._dropped.append("boilerplate")
        elif effects.get("hidden") and not boilerplate.is_folded(tag, attributes, names):
            self._dropped.append("hidden")
        else:
            element = Element(tag, attributes, names, len(self.pieces), (self._characters, self._linked, self._links))
            self._inline.open(tag, attributes, effects)
            self._enter(element)

    def data(self, text: str) -> None:
        if not self._dropped:
            self._inline.add(text)
            size = len(text.strip())
            self._characters += size
            self._linked += size if self._inside["link"] and not self._tables else 0
        elif self._dropped[-1] == "style":
            self._css.append(text)
        elif self._dropped[-1] == "hidden" and text.strip():
            self.hides_text = True

    def end(self, tag: str) -> None:
        if self._dropped:
            if self._dropped.pop() == "style":
                self._styles.add("".join(self._css))
                self._css.clear()
        elif self._open.stack[-1].closed_early:
            self._open.stack[-1].closed_early -= 1
        else:
            self._close_last()

    def close(self) -> None:
        self._flush()

    def _close_last(self) -> None:
        element = self._open.stack[-1]
        self._inline.close(element.tag, element.attributes)
        if element.tag in BLOCKS:
            self._flush()
        self._open.pop()
        if element.tag in BLOCKS:
            self._leave(element)

    def _enter(self, element: Element) -> None:
        tag = element.tag
        self._open.push(element)
        if tag == "a":
            self._links += "href" in element.attributes
        elif tag in LISTS:
            self._lists.append(ListCounter(tag, element.attributes))
            self._terms.append(-1)
        elif tag == "li" and self._lists:
            element.marker = self._lists[-1].marker(element.attributes)
        elif tag == "table":
            self._tables.append(Rows(element.attributes))
        elif tag == "tr" and self._tables:
            self._tables[-1].start_row()

    def _flush(self) -> None:
        text, bold = self._inline.take()
        if not text or text.isspace():
            return
        level = len(self._lists)
        if self._inside["pre"]:
            self.pieces.append(Piece(text.replace(inline.BREAK, "\n"), "code", level))
            return
        may_head = bold and not (level or self._tables or self._inside["figure"] or shapes.is_caption(self._names()))
        for line in inline.lines(text):
            for piece in self._unwrap(line) if self._unwrap and "\n" in line else [Piece(squeeze(line))]:
                if may_head and piece.text in bold:
                    self.pieces.append(shapes.bold_line(piece))
                elif piece.text:
                    self.pieces.append(piece._replace(level=level) if level else piece)

    def _names(self) -> str:
        return self._open.stack[-1].names if self._open.stack else ""

    def _leave(self, element: Element) -> None:
        """Give the pieces of a block the shape that it calls for."""
        tag, start, level = element.tag, element.pieces, len(self._lists)
        if tag in HEADINGS:
            self.pieces += shapes.heading(self._take(start), int(tag[1]))
            return
        if tag == "title":
            text = " ".join(piece.text for piece in self._take(start))
            self.title = self.title or ("" if self._inside["svg"] else text)
        elif tag in LISTS:
            del self._lists[-1], self._terms[-1]
        elif tag == "li" and len(self.pieces) > start:
            self.pieces[start] = shapes.item(self.pieces[start], element.marker, max(level, 1))
        elif tag == "summary":
            self.pieces += map(shapes.question, self._take(start))
        elif tag in ("dt", "dd") and level:
            self._define(tag, start, level)
        elif tag in ("td", "th") and self._tables:
            self._tables[-1].add_cell(tag, element.attributes, self._take(start))
        elif tag == "thead" and self._tables:
            self._tables[-1].end_head()
        elif tag == "table":
            self.pieces += self._tables.pop().pieces()
        elif tag == "blockquote" and self._quote_mark and not shapes.is_indent(element.attributes):
            self.pieces += [piece._replace(text=self._quote_mark + piece.text) for piece in self._take(start)]
        if element.attributes and shapes.is_footnote(element.attributes):
            self.pieces += shapes.notes(self._take(start))
        elif (start or tag == "aside") and shapes.is_box(tag, element.attributes):
            self.pieces += shapes.box(self._take(start))
        if self._has_menus and (self._linked > element.counts[1] or tag == "footer"):
            self._drop_if_menu(element)

    def _define(self, tag: str, start: int, level: int) -> None:
        has_term = self._terms[-1] == start - 1 >= 0 and len(self.pieces) >= start
        if tag == "dt":
            self.pieces += shapes.term(self._take(start - has_term), level)
            self._terms[-1] = len(self.pieces) - 1 if len(self.pieces) > start - has_term else -1
            return
        if has_term:
            self.pieces[start - 1 : start + 1] = shapes.defined(*self.pieces[start - 1 : start + 1])
        self._terms[-1] = -1

    def _drop_if_menu(self, element: Element) -> None:
        characters, linked, links = element.counts
        counts = Counts(self._characters - characters, self._linked - linked, self._links - links)
        if boilerplate.is_menu(element.tag, element.names, counts, any(self._inside[tag] for tag in CONTENT_TAGS)):
            self._take(element.pieces)
            if self.pieces and self.pieces[-1].text.lower() in CONTENTS:
                self.pieces.pop()
            self._characters, self._linked, self._links = element.counts

    def _take(self, start: int) -> list[Piece]:
        taken = self.pieces[start:]
        del self.pieces[start:]
        return taken


def _date(attributes: Mapping[str, str]) -> str:
    is_date = any(attributes.get(key, "").lower() in DATE_NAMES for key in ("name", "property", "itemprop"))
    return iso_date(attributes.get("content") or attributes.get("datetime", "")) if is_date else ""
