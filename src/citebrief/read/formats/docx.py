"""Word documents as they would print with all changes accepted. Notes and comments follow their paragraph.

General converters drop non-breaking hyphens and flatten exponents, which turns "1-5" into "15" and 10^6 into "106".
"""

from collections.abc import Iterator

from citebrief.documents import Skipped
from citebrief.read.formats.package import Element, Package, local_name
from citebrief.read.model import Content, Found
from citebrief.read.readers import read_content, suffix_of
from citebrief.read.unconverted import document, looks_like_header, table_paragraphs, unwrap

UNREAD = frozenset({"del", "moveFrom", "Fallback", "pPr", "rPr", "sectPr", "rt"})
CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "f": " "}
NOTES = ("footnote", "endnote", "comment")
OFF = ("0", "false", "off")


def read(content: Content) -> Found:
    """One document or, where it holds nothing but pictures, one for each picture."""
    package = Package(content.data)
    title, date = package.properties()
    main = next(part for part in package.relations("").values() if "document" in part.lower())
    related = sorted(set(package.relations(main).values()) & package.names)
    root = package.xml(main)
    walk = _Walk([package.xml(part) for part in related if any(f"/{kind}s" in part for kind in NOTES)])
    paragraphs = walk.blocks(root)
    margins = [package.xml(part) for part in related if "/header" in part or "/footer" in part]
    header = " ".join(dict.fromkeys(text for part in margins for text in walk.blocks(part) if not text.isdigit()))
    opening = _value(root.find("{*}body/{*}p/{*}pPr/{*}pStyle")) in ("Title", "Heading1")
    title = title or (paragraphs[0][:200] if paragraphs and opening else "")
    yield document(content.id, paragraphs, title, {"date": date, "header": header})
    if not paragraphs:
        for number, part in enumerate((part for part in related if "/media/" in part), 1):
            yield from read_content(Content(f"{content.id}#picture-{number}", suffix_of(part), package.part(part)))
    if root.find(".//{*}altChunk") is not None:
        yield Skipped(content.id, "holds another file that Word has yet to merge in: open it in Word and save it")


class _Walk:
    def __init__(self, note_parts: list[Element]) -> None:
        self._notes = {(local_name(note), _value(note, "id")): note for part in note_parts for note in part}
        self._asides: list[Element] = []  # notes and text boxes met in the current paragraph

    def blocks(self, parent: Element) -> list[str]:
        found: list[str] = []
        for child in parent.iterchildren("{*}*"):
            name = local_name(child)
            if name == "p":
                found += self._paragraph(child)
            elif name == "tbl":
                found += self._table(child)
            elif name not in UNREAD:
                found += self.blocks(child)
        return found

    def _paragraph(self, paragraph: Element) -> list[str]:
        if _value(paragraph.find("{*}pPr/{*}pStyle")).startswith("TOC"):
            return []
        pieces: list[str] = []
        self._collect(paragraph, pieces)
        found = unwrap("".join(pieces).split("\n"))
        asides, self._asides = self._asides, []
        for aside in asides:
            label = f"Comment by {_value(aside, 'author') or 'a reader'}: " if local_name(aside) == "comment" else ""
            found += [label + text for text in self.blocks(aside)]
        return found

    def _collect(self, parent: Element, pieces: list[str]) -> None:
        for child in parent.iterchildren("{*}*"):
            name = local_name(child)
            if name == "t":
                pieces += [child.text] if child.text else []
            elif name == "txbxContent":
                self._asides.append(child)
            elif name.endswith("Reference"):
                note = self._notes.pop((name.removesuffix("Reference"), _value(child, "id")), None)
                self._asides += [] if note is None else [note]
            elif name == "rPr":  # the first child of a run
                style = {local_name(setting): _value(setting) for setting in child}
                if any(style.get(kind, "0") not in OFF for kind in ("vanish", "strike", "dstrike")):
                    return
                if style.get("vertAlign") == "superscript" and pieces and pieces[-1][-1].isdigit():
                    pieces += ["^"] if (parent.findtext("{*}t") or "").lstrip("-−")[:1].isdigit() else []
            elif name not in UNREAD:
                pieces += CHARACTERS.get(name, "")
                self._collect(child, pieces)

    def _table(self, table: Element) -> list[str]:
        rows: list[list[list[str]]] = []
        for row in _children(table, "tr"):
            cells: list[list[str]] = [[] for _ in range(_count(row.find("{*}trPr/{*}gridBefore"), 0))]
            for cell in _children(row, "tc"):
                merge, above = cell.find("{*}tcPr/{*}vMerge"), rows[-1][len(cells) :] if rows else []
                continued = merge is not None and _value(merge) != "restart"
                cells.append(above[0][:1] if continued and above else self.blocks(cell))
                cells += [[] for _ in range(_count(cell.find("{*}tcPr/{*}gridSpan"), 1) - 1)]
            rows.append(cells)
        declared = table.find("{*}tr/{*}trPr/{*}tblHeader") is not None
        return table_paragraphs(rows, declared or looks_like_header(rows))


def _children(parent: Element, name: str) -> Iterator[Element]:
    """The children of that name, those wrapped in content controls too."""
    for child in parent.iterchildren("{*}*"):
        if local_name(child) == name:
            yield child
        elif local_name(child) in ("sdt", "sdtContent", "customXml"):
            yield from _children(child, name)


def _value(element: Element | None, name: str = "val") -> str:
    attributes = [] if element is None else element.items()
    return next((str(value) for key, value in attributes if str(key).endswith(f"}}{name}")), "")


def _count(element: Element | None, default: int) -> int:
    return min(int(_value(element) or default), 64)
