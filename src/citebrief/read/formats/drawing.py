"""Text in DrawingML, the markup of slides and of every Office file's diagrams."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from citebrief.read.formats import charts, equations, symbol_fonts
from citebrief.read.formats.flow import PAGE_NUMBER, Flow, FlowCell, FlowTable, Paragraph
from citebrief.read.formats.numbering import bullet_label, numeral
from citebrief.read.formats.package import Element, Package, attribute, integer, local_name
from citebrief.read.formats.runs import Look, Run

TRUE = ("1", "true")
FORMS = {"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman"}
PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}


def graphic(element: Element, package: Package, links: Mapping[str, str]) -> Flow:
    """A table, or the chart or SmartArt diagram that an element refers to."""
    name = local_name(element)
    if name == "tbl":
        return [_table(element)]
    if (part := links.get(attribute(element, "id" if name == "chart" else "dm"), "")) not in package.names:
        return []
    if name == "chart":
        return [*charts.pieces(package.xml(part))]
    return [found for body in package.xml(part).iterfind(".//{*}pt/{*}t") for found in paragraphs(body)]


def paragraphs(body: Element | None, inherited: Sequence[Element] = ()) -> Flow:
    """Those of one shape. `inherited` are the list styles of its layout and its master, the nearest first."""
    if body is None:
        return []
    found: Flow = []
    styles = [*body.iterfind("{*}lstStyle"), *inherited]
    counts: Counter[tuple[int, str, int]] = Counter()
    for element in body.iterfind("{*}p"):
        own = element.findall("{*}pPr")
        depth = integer(own[0].get("lvl") if own else "") + 1
        settings = own + [level for style in styles for level in style.iterfind(f"{{*}}lvl{depth}pPr")]
        look = Look()
        for level in reversed(settings):
            look = _look(look, level.find("{*}defRPr"))
        paragraph = Paragraph(list(_runs(element, look)))
        found.append(paragraph)
        if not any(run.text.strip() for run in paragraph.runs):
            continue
        bullet = _first(settings, "buNone", "buChar", "buAutoNum", "buBlip")
        series = (depth, attribute(bullet, "type"), integer(attribute(bullet, "startAt"), 1))
        counts = Counter({key: count for key, count in counts.items() if key[0] < depth or key == series})
        if bullet is not None and local_name(bullet) != "buNone":
            counts[series] += 1
            paragraph.depth = depth
            paragraph.label = (
                _number(series[1], series[2] + counts[series] - 1)
                if series[1]
                else bullet_label(attribute(bullet, "char"), attribute(_first(settings, "buFont"), "typeface"))
            )
    return found


def _table(element: Element) -> FlowTable:
    rows = [
        [
            FlowCell(
                paragraphs(cell.find("{*}txBody")), integer(cell.get("gridSpan"), 1), integer(cell.get("rowSpan"), 1)
            )
            for cell in row.iterfind("{*}tc")
            if cell.get("hMerge") not in TRUE and cell.get("vMerge") not in TRUE
        ]
        for row in element.iterfind("{*}tr")
    ]
    return FlowTable(rows, stresses_first_row=attribute(element.find("{*}tblPr"), "firstRow") in TRUE)


def _first(settings: Sequence[Element], *names: str) -> Element | None:
    return next((found for level in settings for found in level if local_name(found) in names), None)


def _number(scheme: str, count: int) -> str:
    pattern = next((pattern for ending, pattern in PUNCTUATION.items() if scheme.endswith(ending)), "{}")
    return pattern.format(numeral(count, FORMS.get(scheme[:7], "decimal")))


def _runs(parent: Element, inherited: Look) -> Iterator[Run]:
    for child in parent.iterchildren("{*}*"):
        match local_name(child):
            case "fld" if child.get("type") == "slidenum":
                yield Run(PAGE_NUMBER)
            case "r" | "fld":
                text = child.findtext("{*}t") or ""
                if font := attribute(child.find("{*}rPr/{*}sym"), "typeface"):
                    text = symbol_fonts.shown_if_private(text, font)
                yield Run(text, _look(inherited, child.find("{*}rPr")))
            case "br":
                yield Run("\n")
            case "m":
                yield Run(equations.from_office(child.find("*")), is_equation=True)
            case "AlternateContent" | "Choice":
                yield from _runs(child, inherited)


def _look(look: Look, settings: Element | None) -> Look:
    if settings is None:
        return look
    if bold := settings.get("b"):
        look = look._replace(bold=bold in TRUE)
    if strike := settings.get("strike"):
        look = look._replace(struck=strike != "noStrike")
    if baseline := settings.get("baseline"):
        height = float(baseline.rstrip("%"))
        look = look._replace(shift=(height > 0) - (height < 0))
    return look._replace(font=attribute(settings.find("{*}latin"), "typeface") or look.font)
