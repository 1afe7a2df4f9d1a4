"""What lies over the cells of an Excel sheet: comments, tick boxes, charts and text boxes."""

from lxml import etree

from citebrief.read import marks
from citebrief.read.clean import one_line
from citebrief.read.formats import drawing, typeset
from citebrief.read.formats.package import Element, Package, attribute, integer
from citebrief.read.formats.runs import Look
from citebrief.read.formats.workbooks import xlsx_styles
from citebrief.read.tables.sheet import LAST_COLUMN, Sheet, position


def add(sheet: Sheet, package: Package, part: str) -> None:
    """Those of the sheet in `part`."""
    _add_comments(sheet, package, part)
    for name in package.related(part, "vmlDrawing"):
        # Excel writes HTML's unclosed <br> into these.
        root = etree.fromstring(package.part(name), etree.XMLParser(resolve_entities=False, recover=True))
        for control in [] if root is None else root.iterfind(".//{*}ClientData[@ObjectType]"):
            if control.get("ObjectType") in ("Checkbox", "Radio"):
                _add_tick_box(sheet, control)
    for name in package.related(part, "drawing"):
        links = package.relations(name)
        for element in package.xml(name).iter("{*}chart", "{*}relIds", "{*}sp"):
            body = element.find("{*}txBody")
            if attribute(element.find(".//{*}cNvPr"), "hidden") in drawing.TRUE or _is_stand_in(element):
                continue
            flow = drawing.graphic(element, package, links) if body is None else drawing.paragraphs(body)
            if pieces := typeset.pieces(flow):
                sheet.figures.append(("chart" if body is None else "text box", pieces))


def _is_stand_in(element: Element) -> bool:
    """What an older Excel shows in the place of a slicer or a new kind of chart."""
    return next(element.iterancestors("{*}Fallback"), None) is not None


def _add_comments(sheet: Sheet, package: Package, part: str) -> None:
    for name in package.related(part, "threadedComment"):
        lists = (package.xml(other) for other in sorted(package.names) if "/persons/" in other)
        people = {person.get("id"): person.get("displayName", "") for listed in lists for person in listed}
        for comment in package.xml(name).iterfind("{*}threadedComment"):
            author = people.get(comment.get("personId"), "")
            sheet.add_note(*position(comment.get("ref", "A1")), comment.findtext("{*}text") or "", author)
    threaded = set(sheet.notes)  # each has a copy among the older kind
    for root in map(package.xml, package.related(part, "comments")):
        authors = dict(enumerate(author.text or "" for author in root.iterfind("{*}authors/{*}author")))
        for comment in root.iterfind("{*}commentList/{*}comment"):
            cell, body = position(comment.get("ref", "A1")), comment.find("{*}text")
            if cell not in threaded and body is not None:
                words = xlsx_styles.seen(xlsx_styles.text(body), Look())
                sheet.add_note(*cell, words, authors.get(integer(comment.get("authorId")), ""))


def _add_tick_box(sheet: Sheet, control: Element) -> None:
    """Into the cell that it lies on. An anchor is a column and a row, each with an offset, for two corners."""
    anchor = [integer(part.strip()) for part in (control.findtext("{*}Anchor") or "").split(",")]
    shape = control.getparent()
    if len(anchor) == 8 and shape is not None and "visibility:hidden" not in shape.get("style", ""):
        row, column = (anchor[2] + anchor[6]) // 2 + 1, min(max(anchor[0], 0), LAST_COLUMN)
        label = "".join(str(words) for box in shape.iterfind("{*}textbox") for words in box.itertext())
        box = marks.tick_box((control.findtext("{*}Checked") or "").strip() == "1")
        under = sheet.text(row, column)
        sheet.put(row, column, one_line(f"{under} {box} {label}" if label.strip() else f"{box} {under}"))
