"""Web pages: everything that a visitor would read, less menus and the like.

Article extractors keep what they are sure of. This keeps all but what is sure to be furniture.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from lxml import etree

from citebrief.read.clean import decode, squeeze
from citebrief.read.dates import iso_date
from citebrief.read.model import Content, Found
from citebrief.read.unconverted import document, table_paragraphs

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
BLOCKS = HEADINGS | frozenset(
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form "  # noqa: SIM905
    "header hr legend li main nav ol p pre section summary table td text th title tr ul".split()
)
UNSEEN = frozenset({"script", "style", "template", "noscript", "select", "iframe", "annotation", "rt", "del", "strike"})
FURNITURE_ROLES = frozenset({"navigation", "banner", "contentinfo", "search", "menu", "menubar", "doc-toc"})
FURNITURE_NAME = re.compile(
    r"(?:^|[\s_-])(?:navheader|navfooter|headerlink|editsection|skip-link|cookie-?(?:banner|notice|consent|bar))(?:$|\s)"
)
MENU_NAME = re.compile(r"nav|menu|breadcrumb|sidebar|footer|share|social|related|\btoc|list-of-|pagination")
HIDDEN_STYLE = re.compile(r"display\s*:\s*none")
DATE_NAMES = frozenset({"article:published_time", "datepublished", "date", "dc.date", "dcterms.date", "citation_date"})
MENU_ITEM_CHARACTERS = 30


@dataclass(frozen=True)
class Page:
    """What a web page says."""

    paragraphs: list[str]
    title: str
    heading: str
    date: str


def read(content: Content) -> Found:
    """One document."""
    page = parse(decode(content.data))
    yield document(content.id, page.paragraphs, page.title or page.heading, {"date": page.date})


def parse(markup: str, quote_mark: str = "") -> Page:
    """Read a page. Each paragraph inside a blockquote gets `quote_mark` before it."""
    collector = _Collector(quote_mark)
    parser = etree.HTMLParser(target=collector, encoding="utf-8", huge_tree=True)  # type: ignore[arg-type]
    # XHTML's empty elements would, as HTML, swallow the rest of the page.
    markup = re.sub(r"<(?:title|script|style|iframe|textarea|a)\b[^<>]{0,500}/>", "", markup)
    parser.feed(f"{markup} ".encode(errors="replace"))
    parser.close()
    return Page(collector.paragraphs, collector.title, collector.heading, collector.date)


@dataclass
class _Element:
    """An open element, with the collector's counts at its start."""

    tag: str
    names: str
    dropped: bool
    is_link: bool
    paragraphs: int
    characters: int
    linked: int
    links: int
    rows: list[list[list[str]]] = field(default_factory=list)
    has_header: bool = False
    span: int = 1


class _Collector:
    """A parser target, which unlike a tree has no limit on depth."""

    def __init__(self, quote_mark: str) -> None:
        self.paragraphs: list[str] = []
        self.title = self.heading = self.date = ""
        self._quote_mark = quote_mark
        self._open: list[_Element] = []
        self._tables: list[_Element] = []
        self._inside = dict.fromkeys(("a", "pre", "blockquote", "article", "main", "section"), 0)
        self._text: list[str] = []
        self._dropping = self._characters = self._linked = self._links = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        names = f"{attributes.get('class', '')} {attributes.get('id', '')}".lower()
        if tag in ("meta", "time"):
            self._note_date(attributes)
        if tag in BLOCKS and not self._dropping:
            self._flush()
        elif tag == "br" and not self._dropping:
            self._text.append("\n" if self._inside["pre"] else "\u2028")
        elif tag == "sup" and self._text and self._text[-1][-1:].isdigit():
            self.data("^")  # 10<sup>6</sup> is not 106
        dropped, is_link = self._is_furniture(tag, attributes, names), tag == "a" and "href" in attributes
        counts = len(self.paragraphs), self._characters, self._linked, self._links
        element = _Element(tag, names, dropped, is_link, *counts)
        self._open.append(element)
        self._dropping += dropped
        self._links += is_link
        if tag in self._inside and (tag != "a" or is_link):
            self._inside[tag] += 1
        if tag == "table":
            self._tables.append(element)
        elif tag == "tr" and self._tables:
            self._tables[-1].rows.append([])
        elif tag in ("td", "th") and attributes.get("colspan", "").isdecimal():
            element.span = int(attributes["colspan"][:2])

    def data(self, text: str) -> None:
        if not self._dropping:
            self._text.append(text)
            size = len(text.strip())
            self._characters += size
            self._linked += size if self._inside["a"] and not self._tables else 0

    def end(self, tag: str) -> None:
        element = self._open.pop()
        if tag in BLOCKS and not self._dropping:
            self._flush()
        self._dropping -= element.dropped
        if tag in self._inside and (tag != "a" or element.is_link):
            self._inside[tag] -= 1
        if tag == "title":
            text = " ".join(self._take(element))
            in_drawing = bool(self._open) and self._open[-1].tag not in ("head", "body", "html")
            self.title = self.title or ("" if in_drawing else text)
        elif tag in HEADINGS and not self.heading:
            self.heading = " ".join(self.paragraphs[element.paragraphs :])
        elif tag in ("td", "th") and self._tables and self._tables[-1].rows:
            table = self._tables[-1]
            if len(table.rows) == 1 and (taken := self.paragraphs[element.paragraphs :]):
                table.has_header = tag == "th" and bool(taken) and (table.has_header or not any(table.rows[0]))
            table.rows[-1] += [self._take(element), *([] for _ in range(element.span - 1))]
        elif tag == "table":
            self.paragraphs += table_paragraphs(self._tables.pop().rows, element.has_header)
        if tag in BLOCKS and self._is_menu(element):
            self._take(element)
            self._characters, self._linked, self._links = element.characters, element.linked, element.links

    def close(self) -> None:
        self._flush()

    def _take(self, element: _Element) -> list[str]:
        taken = self.paragraphs[element.paragraphs :]
        del self.paragraphs[element.paragraphs :]
        return taken

    def _flush(self) -> None:
        text = "".join(self._text)
        self._text.clear()
        if not text.strip():
            return
        if self._inside["pre"]:
            found = [text.strip()]
        else:  # a line break inside a sentence is only a wrap
            text = re.sub(r"(?<=[\w,])\u2028\s{0,80}(?=[a-zß-ÿ])", " ", text)
            found = [line for line in map(squeeze, text.split("\u2028")) if line]
        self.paragraphs += [self._quote_mark + line for line in found] if self._inside["blockquote"] else found

    def _note_date(self, attributes: Mapping[str, str]) -> None:
        if any(attributes.get(key, "").lower() in DATE_NAMES for key in ("name", "property", "itemprop")):
            self.date = self.date or iso_date(attributes.get("content") or attributes.get("datetime", ""))

    def _is_furniture(self, tag: str, attributes: Mapping[str, str], names: str) -> bool:
        if tag in UNSEEN or tag == "nav":
            return True
        if not attributes or tag in ("html", "body", "main", "article"):
            return False
        if attributes.get("role") in FURNITURE_ROLES or FURNITURE_NAME.search(names):
            return True
        folded = any(word in names for word in ("tab", "panel", "collaps", "accordion", "answer", "content"))
        return not folded and ("hidden" in attributes or bool(HIDDEN_STYLE.search(attributes.get("style", ""))))

    def _is_menu(self, element: _Element) -> bool:
        characters, linked = self._characters - element.characters, self._linked - element.linked
        links = self._links - element.links
        in_content = self._inside["article"] or self._inside["main"] or self._inside["section"]
        if element.tag == "footer" and not (in_content or self._inside["blockquote"]):
            return characters < 300 or linked > characters / 2
        if element.tag in HEADINGS or element.tag == "body" or linked <= characters / 2:
            return False
        if element.tag in ("header", "aside") or MENU_NAME.search(element.names):
            return not (in_content and element.tag == "header")
        short_links = links >= 2 and linked > 0.85 * characters and linked < MENU_ITEM_CHARACTERS * links
        return short_links and element.tag in ("ul", "div") and not in_content
