"""Excel's XML workbooks."""

from collections.abc import Iterator
from contextlib import suppress

from citebrief.read import limits, marks
from citebrief.read.formats.package import Element, Package, attribute, integer, local_name
from citebrief.read.formats.workbooks import numbers, xlsx_overlays, xlsx_styles
from citebrief.read.formats.workbooks.xlsx_styles import Style, Text
from citebrief.read.tables.sheet import LAST_COLUMN, Area, Sheet, Shown, column_number, position

TRUE = ("1", "true")


def sheets(package: Package, part: str) -> Iterator[Sheet]:
    """Those of the workbook in `part`, with the last computed value of each formula."""
    root, links = package.xml(part), package.relations(part)
    from_1904 = attribute(root.find("{*}workbookPr"), "date1904") in TRUE
    strings = xlsx_styles.shared_strings(package, part)
    styles = {
        str(n): _CellReader(style, strings, from_1904) for n, style in enumerate(xlsx_styles.styles(package, part))
    }
    styles.setdefault("0", _CellReader(Style(), strings, from_1904))
    for entry in root.iterfind("{*}sheets/{*}sheet"):
        sheet = Sheet(entry.get("name", ""), entry.get("state", "visible") != "visible")
        if not sheet.is_hidden and (name := links.get(attribute(entry, "id"))):
            _fill(sheet, package, name, styles)
            xlsx_overlays.add(sheet, package, name)
        yield sheet


class _CellReader:
    """Reads the cells of one style."""

    def __init__(self, style: Style, strings: list[Text], from_1904: bool) -> None:
        self.is_bold = style.look.bold
        self._style, self._strings, self._from_1904 = style, strings, from_1904
        self._is_plain = xlsx_styles.seen("a2", style.look) == "a2"
        self._display: numbers.Display | None = None

    def text(self, cell: Element) -> str:
        kind, value = cell.get("t", "n"), cell[-1]
        if str(value.tag)[-2:] not in ("}v", "is"):
            found = next(cell.iterchildren("{*}v", "{*}is"), None)
            if found is None:
                return ""
            value = found
        content: Text = xlsx_styles.text(value) if len(value) else value.text or ""
        if isinstance(content, str) and content:
            if kind == "s":
                content = self._strings[int(content)]
            elif kind == "n":
                self._display = self._display or numbers.display(self._style.code, self._from_1904)
                with suppress(ValueError):  # some programs give text no type
                    return "" if self._style.look.struck else self._display(float(content))
            elif kind == "b" and not self._style.look.struck:
                if self._style.is_tick_box:
                    return Shown.of(marks.tick_box(content in TRUE), str(content in TRUE).lower())
                return numbers.truth(content in TRUE)
            elif kind == "str":
                content = xlsx_styles.unescaped(content)
            elif kind == "d":
                content = content.removesuffix("T00:00:00")
        if self._is_plain and isinstance(content, str):
            return content.strip()
        return xlsx_styles.seen(content, self._style.look)


def _fill(sheet: Sheet, package: Package, part: str, styles: dict[str, _CellReader]) -> None:
    number, filtered = 0, []
    for element in xlsx_styles.streamed(package.part(part), "row", "col", "mergeCell", "autoFilter", "sheetPr"):
        name = local_name(element)
        if name == "row":
            number = integer(element.get("r"), number + 1)
            _add_row(sheet, number, element, styles)
        elif name == "col" and element.get("hidden") in TRUE:
            last = min(integer(element.get("max")), LAST_COLUMN)
            sheet.hidden_columns.update(range(integer(element.get("min"), 1) - 1, last))
        elif name == "mergeCell":
            sheet.merged.append(_area(element))
        elif name == "autoFilter" or element.get("filterMode") in TRUE:
            filtered.append(_area(element).top)
    for table in map(package.xml, package.related(part, "table")):
        filtered.append(_area(table).top)
        if table.get("headerRowCount") != "0":
            sheet.stressed.add(_area(table).top)
    if filtered:  # a filter's range grows with its table, whatever the file says of its end
        first = min(filtered)
        sheet.hidden_rows = {row for row in sheet.hidden_rows if row < first}


def _add_row(sheet: Sheet, number: int, row: Element, styles: dict[str, _CellReader]) -> None:
    if number % 10_000 == 0:
        limits.note_progress()
    cells: list[str] = []
    column, is_bold, usual = -1, True, styles["0"]
    for cell in row:
        reference = cell.get("r")
        column = column_number(reference.rstrip("0123456789")) if reference else column + 1
        if len(cell) and (text := (style := styles.get(cell.get("s", "0"), usual)).text(cell)):
            if column != len(cells):
                cells += [""] * (column - len(cells))
            cells[column : column + 1] = (text,)
            is_bold = is_bold and style.is_bold
    sheet.add_row(number, cells)
    if cells and is_bold:
        sheet.stressed.add(number)
    if row.get("hidden") in TRUE and not integer(row.get("outlineLevel")):
        sheet.hidden_rows.add(number)


def _area(element: Element) -> Area:
    first, _, last = element.get("ref", "A1").partition(":")
    return Area(*position(first), *position(last or first))
