"""OpenDocument text and presentations, with changes accepted. Notes and comments follow their paragraph."""

import re
from collections.abc import Iterator

from citebrief.read.formats import deck, equations, prose, typeset
from citebrief.read.formats.deck import Slide
from citebrief.read.formats.flow import PAGE_NUMBER, Flow, FlowCell, FlowTable, Paragraph
from citebrief.read.formats.numbering import Series
from citebrief.read.formats.odf_styles import OUTLINE, OdfStyles
from citebrief.read.formats.package import Element, Package, attribute, integer, local_name, resolve
from citebrief.read.formats.runs import Look, Run, box
from citebrief.read.model import LOCKED, Content, Found, UnreadableError
from citebrief.read.tables.model import WIDEST_SPAN

UNREAD = frozenset(
    {"tracked-changes", "table-of-content", "alphabetical-index", "illustration-index", "table-index", "forms"}
    | {"notes", "number", "ruby-text", "title", "desc", "binary-data", "script"}
)
DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
FIELD = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
WHITE_SPACE = re.compile(r"[ \t\r\n]+")


def read(content: Content) -> Found:
    """One document, in which a presentation has a place for each slide."""
    package, manifest = Package(content.data), "META-INF/manifest.xml"
    if manifest in package.names and package.xml(manifest).find(".//{*}encryption-data") is not None:
        raise UnreadableError(LOCKED)
    root, shared = package.xml("content.xml"), [package.xml(name) for name in package.names & {"styles.xml"}]
    walk = _OdfWalk(package, root, OdfStyles([*shared, root]))
    if (slides := root.find("{*}body/{*}presentation")) is not None:
        yield from deck.read(content.id, walk.slides(slides), *package.properties())
        return
    body = walk.flow(root.find("{*}body"))
    margins = [
        part for page in _used_pages(root, shared) for part in _OdfWalk(package, page, OdfStyles(shared)).margins(page)
    ]
    yield from prose.read(content.id, body, margins, *package.properties(), walk.has_hidden_text)


def _used_pages(root: Element, shared: list[Element]) -> list[Element]:
    """The page styles that the text starts with or asks for, and those that follow them."""
    pages = {attribute(page, "name"): page for part in shared for page in part.iter("{*}master-page")}
    asked = (attribute(style, "master-page-name") for part in (root, *shared) for style in part.iter("{*}style"))
    names = list(dict.fromkeys([*list(pages)[:1], *asked]))
    for name in names:
        names += {attribute(pages.get(name), "next-style-name")} - set(names)
    return [pages[name] for name in names if name in pages]


class _OdfWalk:
    def __init__(self, package: Package, root: Element, styles: OdfStyles) -> None:
        self.has_hidden_text = False
        self._package, self._styles = package, styles
        self._controls = {attribute(c, "id"): c for c in root.iterfind(".//{*}forms//{*}form/*")}
        self._counts: dict[str, dict[int, int]] = {}  # of each list, by its id, and of each style's latest list
        self._hides_page_numbers = False

    def flow(self, parent: Element | None) -> Flow:
        return [] if parent is None else [part for child in parent.iterchildren("{*}*") for part in self._block(child)]

    def margins(self, page: Element) -> Flow:
        self._hides_page_numbers = True
        return [part for margin in page if attribute(margin, "display") != "false" for part in self.flow(margin)]

    def slides(self, parent: Element) -> Iterator[Slide]:
        self._hides_page_numbers = True
        footers = {attribute(found, "name"): found.text or "" for found in parent.iterfind("{*}footer-decl")}
        for page in parent.iterfind("{*}page"):
            slide = Slide(is_hidden=self._styles.hides_slide(attribute(page, "style-name")))
            slide.footers.append(Paragraph([Run(footers.get(attribute(page, "use-footer-name"), ""))]))
            for shape in page.iterchildren("{*}*"):
                flow = {"title": slide.title, "footer": slide.footers}.get(attribute(shape, "class"), slide.body)
                flow += self._block(shape)
            spoken = (shape for shape in page.iterfind("{*}notes/*") if attribute(shape, "class") in ("notes", ""))
            slide.notes += typeset.notes([part for shape in spoken for part in self._block(shape)])
            yield slide

    def _block(self, element: Element) -> Flow:
        if attribute(element, "class") in ("page-number", "date-time"):
            return []
        if attribute(element, "display") == "none":
            self.has_hidden_text = True
            return []
        match local_name(element):
            case "p" | "h":
                return self._paragraph(element, is_listed=False)
            case "list":
                return self._list(element, self._series(element), 0)
            case "table":
                return [self._table(element)]
            case "annotation":
                return [*typeset.notes(self.flow(element), element.findtext("{*}creator") or "")]
            case "object" if (embedded := self._embedded(element)) is not None:
                if local_name(embedded) == "math":
                    return [Paragraph([Run(equations.from_mathml(embedded), is_equation=True)])]
                return _OdfWalk(self._package, embedded, OdfStyles([embedded])).chart(embedded)
        return [] if local_name(element) in UNREAD else self.flow(element)

    def chart(self, root: Element) -> Flow:
        """Its titles, and the table of its values."""
        parts = (part for chart in root.iterfind("{*}body/{*}chart") for part in chart.iter("{*}title", "{*}table"))
        return [found for part in parts for found in self._block(part) or self.flow(part)]

    def _embedded(self, reference: Element) -> Element | None:
        name = resolve("", f"{attribute(reference, 'href')}/content.xml")
        return self._package.xml(name) if name in self._package.names else reference.find("{*}math")

    def _paragraph(self, element: Element, is_listed: bool) -> Flow:
        style = self._styles.paragraph(attribute(element, "style-name"))
        paragraph, asides = Paragraph(heading=style.heading, role=style.role), Flow()
        if local_name(element) == "h" and style.role != "title":
            paragraph.heading = integer(attribute(element, "outline-level"), 1)
            if style.list_id and not is_listed and attribute(element, "is-list-header") != "true":
                series = Series(self._styles.levels(OUTLINE), self._counts.setdefault(OUTLINE, {}), {})
                paragraph.depth, paragraph.label = _count(series, paragraph.heading - 1, element)
        self._collect(element, style.look, paragraph, asides)
        return [paragraph, *asides]

    def _series(self, element: Element) -> Series:
        first = next(element.iter("{*}p", "{*}h"), None)
        name = attribute(element, "style-name") or self._styles.paragraph(attribute(first, "style-name")).list_id
        name = "" if name == OUTLINE else name
        goes_on = attribute(element, "continue-numbering") == "true"
        earlier = attribute(element, "continue-list") or name * goes_on
        counts = self._counts.get(earlier, {}) if earlier else {}
        self._counts[attribute(element, "id")] = self._counts[name] = counts
        return Series(self._styles.levels(name), counts, {})

    def _list(self, element: Element, series: Series, index: int) -> Flow:
        found: Flow = []
        for item in element.iterchildren("{*}list-item", "{*}list-header"):
            for n, child in enumerate(item.iterchildren("{*}p", "{*}h", "{*}list")):
                if local_name(child) == "list":
                    found += self._list(child, series, index + 1)
                    continue
                parts = self._paragraph(child, is_listed=True)
                if isinstance(paragraph := parts[0], Paragraph):
                    if n or local_name(item) == "list-header":
                        paragraph.depth, paragraph.continues_item = index + 1, True
                    else:
                        paragraph.depth, paragraph.label = _count(series, index, item)
                        styled = self._styles.paragraph(attribute(child, "style-name")).style_depth
                        paragraph.depth = paragraph.depth and max(paragraph.depth, styled)
                found += parts
        return found

    def _collect(self, parent: Element, look: Look, paragraph: Paragraph, asides: Flow) -> None:
        def add(text: str | None) -> None:
            if text:
                self.has_hidden_text |= look.hidden and bool(text.strip())
                paragraph.runs.append(Run(WHITE_SPACE.sub(" ", text), look))

        add(parent.text)
        for child in parent.iterchildren("{*}*"):
            name = local_name(child)
            if (run := self._run(child, name, look)) is not None:
                paragraph.runs.append(run)
            elif name == "note":
                is_seen = not (look.hidden or look.struck)
                paragraph.notes += typeset.notes(self.flow(child.find("{*}note-body"))) if is_seen else []
            elif name == "annotation":
                paragraph.notes += typeset.pieces(self._block(child))
            elif name != "a" and str(child.tag).startswith(DRAWING):
                match self._block(child):
                    case [Paragraph(runs=[Run(is_equation=True) as equation]), *_]:
                        paragraph.runs.append(equation._replace(look=look._replace(font="")))
                    case drawn:
                        asides += drawn
            elif name not in UNREAD or child.tag == f"{FIELD}title":
                style = attribute(child, "style-name") if name == "span" else ""
                self._collect(child, self._styles.span(style, look), paragraph, asides)
            add(child.tail)

    def _run(self, element: Element, name: str, look: Look) -> Run | None:
        """What an element shows, or None if that depends on its children."""
        match name:
            case "s":
                return Run(" " * min(integer(attribute(element, "c"), 1), 200), look)
            case "tab" | "line-break":
                return Run("\t" if name == "tab" else "\n", look)
            case "page-number" | "page-count" if self._hides_page_numbers:
                return Run(PAGE_NUMBER)
            case "hidden-text" if attribute(element, "is-hidden") == "true":
                self.has_hidden_text = True
                return Run("")
            case "placeholder":
                return Run("")
            case "content-control" if attribute(element, "showing-place-holder") == "true":
                return Run("")
            case "fieldmark":
                return _form_field(element, look)
            case "control" if (control := self._controls.get(attribute(element, "control"))) is not None:
                return _control(control, look)
        return None

    def _table(self, table: Element) -> FlowTable:
        grid = FlowTable([], stresses_first_row=attribute(table, "use-first-row-styles") == "true")
        for row, is_header in _rows(table):
            grid.add_row(is_header)
            for cell in row.iterfind("{*}table-cell"):
                columns, rows, copies = (
                    integer(attribute(cell, f"number-{count}"), 1)
                    for count in ("columns-spanned", "rows-spanned", "columns-repeated")
                )
                grid.rows[-1] += [FlowCell(self.flow(cell), columns, rows)] * min(copies, WIDEST_SPAN)
        return grid


def _rows(parent: Element) -> Iterator[tuple[Element, bool]]:
    for child in parent.iterchildren("{*}table-row", "{*}table-rows", "{*}table-header-rows", "{*}table-row-group"):
        if local_name(child) == "table-row":
            yield child, local_name(parent) == "table-header-rows"
        else:
            yield from _rows(child)


def _count(series: Series, index: int, element: Element) -> tuple[int, str]:
    if start := attribute(element, "start-value"):
        series.restarts[index] = integer(start)
    return series.next(index)


def _form_field(mark: Element, look: Look) -> Run:
    """One of Word's, as LibreOffice saves it."""
    settings = [(attribute(setting, "name"), attribute(setting, "value")) for setting in mark]
    if attribute(mark, "type").endswith("FORMCHECKBOX"):
        return box(("Checkbox_Checked", "true") in settings, look)
    entries = [value for name, value in settings if name == "Dropdown_ListEntry"]
    return Run("".join(entries[integer(dict(settings).get("Dropdown_Selected")) :][:1]), look)


def _control(control: Element, look: Look) -> Run:
    if local_name(control) in ("checkbox", "radio"):
        is_ticked = attribute(control, "current-state") == "checked" or attribute(control, "current-selected") == "true"
        return Run(f"{box(is_ticked, look).text}{attribute(control, 'label')} ", look)
    chosen = (attribute(option, "label") for option in control if attribute(option, "current-selected") == "true")
    value = "" if local_name(control) == "password" else attribute(control, "current-value") or ", ".join(chosen)
    return Run(f" {value} ", look)
