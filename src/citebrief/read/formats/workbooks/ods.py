"""OpenDocument workbooks, which keep each cell's text as it is displayed."""

from collections.abc import Iterator

from citebrief.read import limits
from citebrief.read.formats.package import Element, Package, attribute, integer, local_name
from citebrief.read.formats.runs import Look, Run, text_of
from citebrief.read.formats.workbooks import numbers
from citebrief.read.model import LOCKED, UnreadableError
from citebrief.read.tables.sheet import LAST_COLUMN, LAST_ROW, Area, Sheet, Shown

_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_SPACES = {"s": " ", "tab": " ", "line-break": "\n"}


def sheets(package: Package) -> Iterator[Sheet]:
    """With the last computed value of each formula."""
    if "META-INF/manifest.xml" in package.names and b"encryption-data" in package.part("META-INF/manifest.xml"):
        raise UnreadableError(LOCKED)
    root = package.xml("content.xml")
    styles = _OdsStyles([*map(package.xml, package.names & {"styles.xml"}), root])
    for table in root.iterfind("{*}body/{*}spreadsheet/{*}table"):
        sheet = Sheet(attribute(table, "name"), attribute(table, "style-name") in styles.hidden)
        if not sheet.is_hidden:
            _fill(sheet, table, styles)
        yield sheet


class _OdsStyles:
    def __init__(self, roots: list[Element]) -> None:
        self._styles = {attribute(style, "name"): style for root in roots for style in root.iterfind("*/{*}style")}
        self._looks: dict[tuple[str, Look], Look] = {}
        self.hidden = {
            name
            for name, style in self._styles.items()
            if attribute(style.find("{*}table-properties"), "display") == "false"
        }

    def look(self, name: str, outer: Look) -> Look:
        if (name, outer) not in self._looks:
            self._looks[name, outer] = look = outer  # a style may name itself as its parent
            if (style := self._styles.get(name)) is not None:
                look, own = self.look(attribute(style, "parent-style-name"), outer), style.find("{*}text-properties")
                if weight := attribute(own, "font-weight"):
                    look = look._replace(bold=weight == "bold" or integer(weight) >= 600)
                if line := attribute(own, "text-line-through-style"):
                    look = look._replace(struck=line != "none")
                if height := attribute(own, "text-position").partition(" ")[0].strip("%0"):
                    look = look._replace(shift=-1 if height.startswith(("sub", "-")) else 1)
                self._looks[name, outer] = look._replace(font=attribute(own, "font-name") or look.font)
        return self._looks[name, outer]


def _fill(sheet: Sheet, table: Element, styles: _OdsStyles) -> None:
    defaults: list[str] = []
    for column in table.iter(f"{_TABLE}table-column"):
        repeats = min(_count(column, "number-columns-repeated"), LAST_COLUMN - len(defaults))
        if column.get(f"{_TABLE}visibility") == "collapse":
            sheet.hidden_columns.update(range(len(defaults), len(defaults) + repeats))
        defaults += [attribute(column, "default-cell-style-name")] * repeats
    number = 1
    for row in table.iter(f"{_TABLE}table-row"):
        if number % 10_000 == 0:
            limits.note_progress()
        cells, is_bold = _cells(sheet, number, row, styles, defaults)
        is_hidden = row.get(f"{_TABLE}visibility") == "collapse" and not any(
            True for _ in row.iterancestors(f"{_TABLE}table-row-group")
        )
        repeats = _count(row, "number-rows-repeated")
        for copy in range(number, min(number + repeats, LAST_ROW + 1)) if cells else ():
            sheet.add_row(copy, cells.copy())
            if is_bold:
                sheet.stressed.add(copy)
            if is_hidden:
                sheet.hidden_rows.add(copy)
        number += repeats


def _cells(sheet: Sheet, number: int, row: Element, styles: _OdsStyles, defaults: list[str]) -> tuple[list[str], bool]:
    """The texts of a row, and whether all are bold. Its comments and merged cells go into the sheet."""
    cells: list[str] = []
    column, is_bold = 0, True
    for cell in row:
        repeats = min(_count(cell, "number-columns-repeated"), LAST_COLUMN - column)
        if cell.tag == f"{_TABLE}table-cell" and (len(cell) or cell.get(f"{_OFFICE}value-type")):
            name = cell.get(f"{_TABLE}style-name") or (defaults[column] if column < len(defaults) else "")
            look = styles.look(name, Look())
            if text := _value(cell, look, styles):
                cells += [""] * (column - len(cells)) + [text] * repeats
                is_bold = is_bold and look.bold
            high, wide = _count(cell, "number-rows-spanned"), _count(cell, "number-columns-spanned")
            if high * wide > 1:
                sheet.merged.append(Area(number, column, min(number + high - 1, LAST_ROW), column + wide - 1))
            for note in cell.iterchildren(f"{_OFFICE}annotation"):
                sheet.add_note(number, column, _words(note, Look(), styles), note.findtext("{*}creator") or "")
        column += repeats
    return cells, is_bold


def _value(cell: Element, look: Look, styles: _OdsStyles) -> str:
    text, number = _words(cell, look, styles), cell.get(f"{_OFFICE}value")
    stored = numbers.general(float(number)) if number else cell.get(f"{_OFFICE}boolean-value", "")
    stored = stored or cell.get(f"{_OFFICE}date-value", "").replace("T", " ").removesuffix(" 00:00:00")
    if not (look.struck or len(cell)):
        return stored
    return Shown.of(text, stored or text)


def _words(parent: Element, look: Look, styles: _OdsStyles) -> str:
    return "\n".join(text_of(_runs(line, look, styles)) for line in parent.iterchildren("{*}p")).strip()


def _runs(parent: Element, look: Look, styles: _OdsStyles) -> Iterator[Run]:
    yield Run(parent.text or "", look)
    for child in parent:
        yield Run(_SPACES.get(local_name(child), ""), look)
        yield from _runs(child, styles.look(attribute(child, "style-name"), look), styles)
        yield Run(child.tail or "", look)


def _count(element: Element, name: str) -> int:
    return max(1, integer(element.get(_TABLE + name), 1))
