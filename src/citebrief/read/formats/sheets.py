"""Workbooks, known by their content: programs often save one kind under the extension of another."""

from collections.abc import Iterator

from citebrief.read.clean import UniqueNames, one_line
from citebrief.read.formats.package import Package, is_package
from citebrief.read.formats.workbooks import ods, xlsb, xlsx
from citebrief.read.model import Content, Found
from citebrief.read.tables import grid
from citebrief.read.tables.sheet import Sheet


def read(content: Content) -> Found:
    """A document for each row."""
    names = UniqueNames()
    for sheet in _sheets(content.data):
        sheet.name = names.take(one_line(sheet.name))
        yield from grid.documents(content, sheet)


def _sheets(data: bytes) -> Iterator[Sheet]:
    if not is_package(data):
        from citebrief.read.formats.workbooks import xls

        return xls.sheets(data)
    package = Package(data)
    if "META-INF/manifest.xml" in package.names or "content.xml" in package.names:
        return ods.sheets(package)
    part = next(iter(package.related("", "officeDocument")), "xl/workbook.xml")
    return xlsb.sheets(data) if part.endswith(".bin") else xlsx.sheets(package, part)
