"""The styles and the strings of an Excel workbook."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import NamedTuple

from lxml import etree

from citebrief.read.formats.package import Element, Package, attribute, integer, is_on
from citebrief.read.formats.runs import Look, Run, text_of

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_SHIFTS = {"superscript": 1, "subscript": -1}
Text = str | list[tuple[str, Look | None]]  # or runs; one without a look has its cell's


class Style(NamedTuple):
    code: str | int = 0
    look: Look = Look()
    is_tick_box: bool = False


def styles(package: Package, workbook: str) -> list[Style]:
    """By the number that a cell gives."""
    found = []
    for root in map(package.xml, package.related(workbook, "styles")):
        codes = {integer(e.get("numFmtId")): e.get("formatCode", "") for e in root.iterfind("{*}numFmts/{*}numFmt")}
        looks = dict(enumerate(map(_look, root.iterfind("{*}fonts/{*}font"))))
        for style in root.iterfind("{*}cellXfs/{*}xf"):
            number, look = integer(style.get("numFmtId")), looks.get(integer(style.get("fontId")), Look())
            found.append(Style(codes.get(number, number), look, style.find(".//{*}xfComplement") is not None))
    return found


def shared_strings(package: Package, workbook: str) -> list[Text]:
    parts = package.related(workbook, "sharedStrings")
    return [text(item) for part in parts for item in streamed(package.part(part), "si")]


def streamed(data: bytes, *names: str) -> Iterator[Element]:
    """Each element of those names, which is emptied once it has been seen."""
    tags = [f"{{*}}{name}" for name in names]
    for _, element in etree.iterparse(BytesIO(data), tag=tags, resolve_entities=False, huge_tree=True):
        yield element
        element.clear()


def text(item: Element) -> Text:
    """Without the pronunciation that Japanese text may carry."""
    if len(item) == 1 and not len(item[0]):
        return unescaped(item[0].text or "")
    runs: list[tuple[str, Look | None]] = [(unescaped(item.findtext("{*}t") or ""), None)]
    for run in item.iterfind("{*}r"):
        font = run.find("{*}rPr")
        runs.append((unescaped(run.findtext("{*}t") or ""), None if font is None else _look(font)))
    return runs


def seen(content: Text, look: Look) -> str:
    """What a cell in `look` shows of its text."""
    runs = [(content, None)] if isinstance(content, str) else content
    return text_of(Run(words, own or look) for words, own in runs).strip()


def unescaped(words: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), words) if "_x" in words else words


def _look(font: Element) -> Look:
    name = attribute(font.find("{*}name")) or attribute(font.find("{*}rFont"))
    shift = _SHIFTS.get(attribute(font.find("{*}vertAlign")), 0)
    return Look(bold=is_on(font.find("{*}b")), struck=is_on(font.find("{*}strike")), shift=shift, font=name)
