"""Excel's binary workbooks, of which calamine gives the values and the merged cells, but no styles."""

from collections.abc import Iterator
from datetime import datetime
from io import BytesIO

import python_calamine

from citebrief.read.formats.workbooks import numbers
from citebrief.read.tables.sheet import Area, Sheet


def sheets(data: bytes) -> Iterator[Sheet]:
    """With the last computed value of each formula."""
    book = python_calamine.load_workbook(BytesIO(data))
    for entry in book.sheets_metadata:
        sheet = Sheet(entry.name, entry.visible != python_calamine.SheetVisibleEnum.Visible)
        if entry.typ == python_calamine.SheetTypeEnum.WorkSheet and not sheet.is_hidden:
            source = book.get_sheet_by_name(entry.name, load_merged_cells=True)
            for number, row in enumerate(source.to_python(skip_empty_area=False), 1):
                sheet.add_row(number, list(map(_text, row)) if row.count("") < len(row) else [])
            for (top, left), (bottom, right) in source.merged_cell_ranges:
                sheet.merged.append(Area(top + 1, left, bottom + 1, right))
        yield sheet


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return numbers.truth(cell)
    if isinstance(cell, datetime):
        return str(cell).removesuffix(" 00:00:00")
    return numbers.general(cell) if isinstance(cell, float) else str(cell).strip()
