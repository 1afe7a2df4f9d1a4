"""Word documents as they would print with all changes accepted. Notes and comments follow their paragraph.

General converters drop non-breaking hyphens and flatten exponents, which turns "1-5" into "15" and 10^6 into "106".
"""

from collections.abc import Iterator

from citebrief.documents import Document, Skipped
from citebrief.read.formats import drawing, equations, prose, typeset, word_numbering
from citebrief.read.formats.fields import Fields
from citebrief.read.formats.flow import PAGE_NUMBER, Flow, FlowCell, FlowTable, Paragraph
from citebrief.read.formats.package import Element, Package, attribute, integer, is_on, local_name
from citebrief.read.formats.runs import Look, Run, box
from citebrief.read.formats.word_styles import WordStyles
from citebrief.read.model import Content, Found
from citebrief.read.readers import read_content, suffix_of

UNREAD = frozenset({"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "sectPr", "tcPr", "rt"})
CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "object": " "}
NOTES = ("footnote", "endnote", "comment")


def read(content: Content) -> Found:
    """One document and, where its pages hold nothing but pictures, one for each picture."""
    package = Package(content.data)
    title, date = package.properties()
    main = package.related("", "officeDocument")[0]
    root, walk = package.xml(main), _DocxWalk(package, main)
    body = walk.flow(root)
    margins = walk.margins(root)
    is_blank = True
    for found in prose.read(content.id, body, margins, title, date, walk.has_hidden_text):
        is_blank &= not isinstance(found, Document) or all(block.kind == "note" for block in found.blocks)
        yield found
    for number, part in enumerate(package.related(main, "image") if is_blank else [], 1):
        yield from read_content(Content(f"{content.id}#picture-{number}", suffix_of(part), package.part(part)))
    if root.find(".//{*}altChunk") is not None:
        yield Skipped(content.id, "holds another file that Word has yet to merge in: open it in Word and save it")


class _DocxWalk:
    def __init__(self, package: Package, main: str) -> None:
        def part(kind: str) -> Element | None:
            return next(map(package.xml, package.related(main, kind)), None)

        self.has_hidden_text = False
        self._package, self._links = package, package.relations(main)
        self._settings, self._styles = part("settings"), WordStyles(part("styles"))
        self._lists = word_numbering.lists(part("numbering"))
        parts = [found for kind in NOTES if (found := part(f"{kind}s")) is not None]
        self._notes = {(local_name(note), attribute(note, "id")): note for found in parts for note in found}
        self._fields = Fields()

    def flow(self, parent: Element) -> Flow:
        found: Flow = []
        carried: list[Run] = []
        for child in _children(parent, "p", "tbl"):
            if local_name(child) == "tbl":
                found.append(self._table(child))
                continue
            paragraph, asides = Paragraph(carried), Flow()
            style = self._styles.paragraph(settings := child.find("{*}pPr"))
            self._collect(child, style.look, paragraph, asides)
            mark = None if settings is None else settings.find("{*}rPr")
            is_deleted = mark is not None and any(local_name(change) in ("del", "moveFrom") for change in mark)
            if is_deleted and (following := child.getnext()) is not None and local_name(following) == "p":
                carried = paragraph.runs  # with its mark deleted, a paragraph runs on into the next
                found += [*paragraph.notes, *asides]
                continue
            is_seen = any(not run.look.hidden for run in paragraph.runs)
            if is_seen or not (is_deleted or self._styles.run(style.look, mark).hidden):
                paragraph.depth, paragraph.label = word_numbering.count(self._lists, style)
            paragraph.heading, paragraph.role, carried = style.heading, style.role, []
            found += [paragraph, *asides]
        return found

    def margins(self, root: Element) -> Flow:
        """The headers and footers that some page shows. A file keeps those that were switched off, too."""
        has_even = self._settings is not None and is_on(self._settings.find("{*}evenAndOddHeaders"))
        has_first = any(map(is_on, root.iter("{*}titlePg")))
        unused = {"even": not has_even, "first": not has_first}
        references = (*root.iter("{*}headerReference"), *root.iter("{*}footerReference"))
        parts = {self._links.get(attribute(r, "id")): r for r in references if not unused.get(attribute(r, "type"))}
        self._fields, self._links = Fields(in_margin=True), {}
        return [found for part in parts if part in self._package.names for found in self.flow(self._package.xml(part))]

    def _collect(self, parent: Element, look: Look, paragraph: Paragraph, asides: Flow) -> None:
        for child in parent.iterchildren("{*}*"):
            name = local_name(child)
            if name == "r":
                self._collect(child, self._styles.run(look, child.find("{*}rPr")), paragraph, asides)
            elif name in UNREAD:
                continue
            elif (run := self._run(child, name, look)) is not None:
                self.has_hidden_text |= look.hidden and bool(run.text.strip())
                if name == "fldChar" or self._fields.is_shown:
                    paragraph.runs.append(run)
            elif name.endswith("Reference"):
                note = self._notes.pop((name.removesuffix("Reference"), attribute(child, "id")), None)
                if note is not None and not (look.hidden or look.struck):
                    commenter = attribute(note, "author") if name == "commentReference" else None
                    paragraph.notes += typeset.notes(self.flow(note), commenter)
            elif name == "txbxContent":
                asides += [] if look.hidden else self.flow(child)
            elif name in ("chart", "relIds"):
                asides += [] if look.hidden else drawing.graphic(child, self._package, self._links)
            elif name != "sdt" or not _shows_prompt(child):
                self._collect(child, look, paragraph, asides)

    def _run(self, element: Element, name: str, look: Look) -> Run | None:
        """What an element shows, or None if that depends on its children."""
        match name:
            case "t":
                return Run(element.text or "", look)
            case "sym":
                return Run(chr(int(attribute(element, "char"), 16)), look._replace(font=attribute(element, "font")))
            case "textpath":  # a watermark
                return Run(f" {attribute(element, 'string')} ")
            case "oMath" | "oMathPara":
                return Run(equations.from_office(element), look._replace(font=""), is_equation=True)
            case "sdt" if (control := element.find("{*}sdtPr/{*}checkbox")) is not None:
                return box(is_on(control.find("{*}checked")), look)
            case "fldSimple" if self._fields.is_page_number(attribute(element, "instr")):
                return Run(PAGE_NUMBER)
            case "instrText":
                self._fields.instruct(element.text or "")
            case "fldChar":
                shown = self._fields.step(attribute(element, "fldCharType"))
                return _form_field(element, look) if len(element) else shown
        return Run(CHARACTERS[name], look._replace(font="")) if name in CHARACTERS else None

    def _table(self, table: Element) -> FlowTable:
        grid = FlowTable([], stresses_first_row=self._styles.stresses_first_row(table.find("{*}tblPr")))
        for row in _children(table, "tr"):
            if row.find("{*}trPr/{*}del") is not None:
                continue
            grid.add_row(is_on(row.find("{*}trPr/{*}tblHeader")))
            if indent := integer(attribute(row.find("{*}trPr/{*}gridBefore"))):
                grid.add_cell(FlowCell([], indent))
            for cell in _children(row, "tc"):
                span = integer(attribute(cell.find("{*}tcPr/{*}gridSpan")), 1)
                grid.add_cell(FlowCell(self.flow(cell), span), _continues(cell, "hMerge"), _continues(cell, "vMerge"))
        return grid


def _children(parent: Element, *names: str) -> Iterator[Element]:
    """The children of those names, however they are wrapped."""
    for child in parent.iterchildren("{*}*"):
        if (name := local_name(child)) in names:
            yield child
        elif name not in UNREAD:
            is_prompt = name == "sdt" and _shows_prompt(child)
            for inner in _children(child, *names):
                if is_prompt:  # a cell stays, to keep its column
                    inner[:] = inner.findall("{*}tcPr")
                yield inner


def _shows_prompt(control: Element) -> bool:
    """Whether a control is still empty, and shows "Click here to enter text"."""
    return is_on(control.find("{*}sdtPr/{*}showingPlcHdr"))


def _continues(cell: Element, merge: str) -> bool:
    setting = cell.find(f"{{*}}tcPr/{{*}}{merge}")
    return setting is not None and attribute(setting) != "restart"


def _form_field(mark: Element, look: Look) -> Run:
    """An older form's tick box or drop-down list keeps its state in its settings, not in the text."""
    for control in mark.iterfind("{*}ffData/*"):
        state = next(
            (found for name in ("checked", "result", "default") for found in control.iter(f"{{*}}{name}")), None
        )
        if local_name(control) == "checkBox":
            return box(is_on(state), look)
        if local_name(control) == "ddList":
            return Run("".join(map(attribute, control.findall("{*}listEntry")[integer(attribute(state)) :][:1])), look)
    return Run("")
