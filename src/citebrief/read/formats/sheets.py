"""Workbooks: the rows of every sheet, with the last computed value of each formula."""

from datetime import datetime, time
from io import BytesIO

import python_calamine

from citebrief.read.clean import UniqueNames, one_line
from citebrief.read.formats.package import Package, is_package
from citebrief.read.model import LOCKED, Content, Found, UnreadableError
from citebrief.read.tables import grid


def read(content: Content) -> Found:
    """A document for each row."""
    if is_package(content.data):
        Package(content.data)  # refuses a locked or oversized workbook
    try:
        book = python_calamine.load_workbook(BytesIO(content.data))
    except python_calamine.PasswordError as error:
        raise UnreadableError(LOCKED) from error
    names = UniqueNames()
    for sheet in book.sheets_metadata:
        if sheet.typ == python_calamine.SheetTypeEnum.WorkSheet:
            rows = book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(skip_empty_area=False)
            cells = ([_text(cell) for cell in row] if row.count("") < len(row) else [] for row in rows)
            yield from grid.documents(content, cells, names.take(one_line(sheet.name)))


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return str(cell).lower() if isinstance(cell, bool) else str(cell)
