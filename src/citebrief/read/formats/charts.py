"""A chart in an Office file, as its title and the table of the values that it draws."""

from functools import cache
from typing import Any

from citebrief.read.clean import one_line
from citebrief.read.draft import Piece
from citebrief.read.formats.package import Element, attribute, integer, is_on, local_name
from citebrief.read.tables.model import Cell, CellTable

Points = dict[int, str]


def pieces(part: Element) -> list[Piece]:
    """The title of a DrawingML chart part, those of its axes, and a row for each category.

    The values are the copies that the chart keeps. One that keeps none gives only its titles.
    """
    title = _words(part.find("{*}chart/{*}title"))
    axes = {name: _words(part.find(f".//{{*}}{name}Ax/{{*}}title")) for name in ("cat", "date")}
    across = axes["cat"] or axes["date"]
    units = [_words(axis) for axis in part.iterfind(".//{*}valAx/{*}title")]
    from_1904 = is_on(part.find("{*}date1904"))
    tables: dict[tuple[tuple[int, str], ...], list[tuple[str, Points]]] = {}  # series that share their categories
    for series in part.iter("{*}ser"):
        data = {local_name(child): child for child in series}
        categories = _points(data.get("cat", data.get("xVal")), from_1904)
        name = _words(data.get("tx"))
        columns = tables.setdefault(tuple(categories.items()), [])
        columns.append((name, _points(data.get("val", data.get("yVal")), from_1904)))
        if "bubbleSize" in data:
            columns.append((f"{name} size", _points(data["bubbleSize"], from_1904)))
    rows = [row for labels, columns in tables.items() for row in _table(across, dict(labels), columns).pieces()]
    return [Piece(text) for text in (title, *units, "" if rows else across) if text] + rows


def _table(across: str, categories: Points, columns: list[tuple[str, Points]]) -> CellTable:
    columns = [(across, categories), *columns]
    used = sorted({index for _, values in columns[1:] for index in values})
    rows = [[Cell.of(values.get(index, "")) for _, values in columns] for index in used]
    return CellTable([[Cell.of(name) for name, _ in columns], *rows] if rows else [], 1)


def _words(title: Element | None) -> str:
    lines = [] if title is None else title.iter("{*}p", "{*}v")
    return one_line(" ".join("".join(t.text or " " for t in line.iter("{*}t", "{*}v", "{*}br")) for line in lines))


def _points(source: Element | None, from_1904: bool) -> Points:
    """Each point as it is displayed. Where categories have levels, an outer one holds until the next."""
    if source is None:
        return {}
    code = source.findtext(".//{*}formatCode") or ""
    inner, *outer = [
        {
            integer(attribute(point, "idx")): _shown(text, point.get("formatCode", code), from_1904)
            for point in level.iter("{*}pt")
            if (text := point.findtext("{*}v"))
        }
        for level in source.findall(".//{*}lvl") or [source]
    ]
    for level in outer:
        group = ""
        for index in sorted(inner):
            group = level.get(index, group)
            inner[index] = f"{group} {inner[index]}"
    return inner


def _shown(text: str, code: str, from_1904: bool) -> str:
    try:
        number = float(text)
    except ValueError:
        return text
    if not code:
        return text
    return f"{number:.15g}" if code == "General" else str(_formatter(from_1904).format(code, number))


@cache
def _formatter(from_1904: bool) -> Any:
    from ssf import SSF

    return SSF(date1904=from_1904, locale_support=False, errors="ignore")
