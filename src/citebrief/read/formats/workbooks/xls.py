"""Excel 97 workbooks."""

import io
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import xlrd

from citebrief.read.formats.runs import Look, Run, text_of
from citebrief.read.formats.workbooks import numbers
from citebrief.read.model import LOCKED, UnreadableError
from citebrief.read.tables.sheet import Area, Sheet

_SHIFTS = {1: 1, 2: -1}
_BOLD = 700
_FIRST_CUSTOM_FORMAT = 164
_CURRENCY_FORMATS = (*range(5, 9), *range(41, 45))  # built in, but saved with the author's currency


def sheets(data: bytes) -> Iterator[Sheet]:
    """With the last computed value of each formula."""
    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise UnreadableError(LOCKED) from error
        raise
    looks = [
        Look(font.weight >= _BOLD, bool(font.struck_out), shift=_SHIFTS.get(font.escapement, 0), font=font.name)
        for font in book.font_list
    ]
    filtered = {name.scope for name in book.name_obj_list if name.name == "_FilterDatabase"}
    for source in book.sheets():
        sheet = Sheet(source.name, bool(source.visibility))
        for row in range(0 if sheet.is_hidden else source.nrows):
            styles = [book.xf_list[source.cell_xf_index(row, column)] for column in range(source.row_len(row))]
            cells = [_text(source, row, column, style, looks) for column, style in enumerate(styles)]
            sheet.add_row(row + 1, cells)
            if all(looks[style.font_index].bold for style, text in zip(styles, cells, strict=True) if text):
                sheet.stressed.add(row + 1)
        sheet.merged = [Area(top + 1, left, bottom, right - 1) for top, bottom, left, right in source.merged_cells]
        sheet.hidden_columns = {column for column, info in source.colinfo_map.items() if info.hidden}
        if source.number not in filtered:
            sheet.hidden_rows = {n + 1 for n, row in source.rowinfo_map.items() if row.hidden and not row.outline_level}
        for (row, column), note in source.cell_note_map.items():
            sheet.add_note(row + 1, column, note.text, note.author.strip())
        yield sheet


def _text(source: Any, row: int, column: int, style: Any, looks: list[Look]) -> str:
    kind, value, look = source.cell_type(row, column), source.cell_value(row, column), looks[style.font_index]
    if kind == xlrd.XL_CELL_TEXT:
        changes = [(0, style.font_index), *source.rich_text_runlist_map.get((row, column), ()), (len(value), 0)]
        return text_of(Run(value[start:end], looks[font]) for (start, font), (end, _) in pairwise(changes)).strip()
    if look.struck or value == "":
        return ""
    if kind == xlrd.XL_CELL_BOOLEAN:
        return numbers.truth(bool(value))
    if kind == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(value, ""))
    key, book = style.format_key, source.book
    is_saved = (key >= _FIRST_CUSTOM_FORMAT or key in _CURRENCY_FORMATS) and key in book.format_map
    return numbers.display(book.format_map[key].format_str if is_saved else key, bool(book.datemode))(value)
