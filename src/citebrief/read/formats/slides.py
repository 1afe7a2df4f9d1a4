"""PowerPoint decks: each slide's text, tables, diagrams, chart titles and speaker notes."""

from collections.abc import Iterator

from citebrief.documents import Skipped
from citebrief.read.clean import in_short, squeeze
from citebrief.read.formats.package import Element, Package, local_name
from citebrief.read.model import Content, Found
from citebrief.read.unconverted import Draft, looks_like_header, table_paragraphs

DECK = "ppt/presentation.xml"
FURNITURE = frozenset({"sldNum", "dt", "ftr", "hdr", "sldImg"})
TITLES = ("title", "ctrTitle")
RELATED = ("ppt/diagrams/data", "ppt/charts/chart", "ppt/notesSlides/")


def read(content: Content) -> Found:
    """One document, with a place for each slide."""
    package = Package(content.data)
    title, date = package.properties()
    parts, draft, blank = package.relations(DECK), Draft(), []
    for number, entry in enumerate(package.xml(DECK).iterfind("{*}sldIdLst/{*}sldId"), 1):
        name = parts[next(str(value) for key, value in entry.items() if str(key).endswith("}id"))]
        linked = sorted(set(package.relations(name).values()) & package.names)
        related = [part for prefix in RELATED for part in linked if part.startswith(prefix)]
        paragraphs = [text for part in (name, *related) for text in _paragraphs(package.xml(part)) if text]
        if not paragraphs:
            blank.append(number)
        elif number == 1:
            title = title or paragraphs[0][:200]
        draft.add("\n\n".join(paragraphs), f"slide {number}", number)
    yield draft.document(content.id, title, {"date": date})
    if blank:
        yield Skipped(content.id, f"{in_short(blank, 'slide')}: no text")


def _paragraphs(element: Element) -> Iterator[str]:
    for child in sorted(element.iterchildren("{*}*"), key=lambda shape: _placeholder(shape) not in TITLES):
        tag = local_name(child)
        if tag == "p":
            yield squeeze("".join(run.text or " " for run in child.iter("{*}t", "{*}br")))
        elif tag == "tbl":
            rows = [[list(_paragraphs(cell)) for cell in row.iterfind("{*}tc")] for row in child.iterfind("{*}tr")]
            yield from table_paragraphs(rows, looks_like_header(rows))
        elif tag != "Fallback" and _placeholder(child) not in FURNITURE:
            yield from _paragraphs(child)


def _placeholder(shape: Element) -> str | None:
    found = shape.find("{*}nvSpPr/{*}nvPr/{*}ph") if local_name(shape) == "sp" else None
    return None if found is None else found.get("type")
