"""The four ways to write a table in reStructuredText."""

import csv
import re
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import pairwise

from citebrief.read.draft import Piece
from citebrief.read.formats.web.lists import whole_number
from citebrief.read.tables.model import Cell, CellTable

GRID_RULE = re.compile(r"\+(?:[-=]++\+)++")
SIMPLE_RULE = re.compile(r"=++(?: ++=++)++")
Parse = Callable[[list[str]], list[Piece]]


@dataclass
class _DrawnCell:
    lines: list[str]
    columns: int = 1
    rows: int = 1


def end(lines: list[str], start: int) -> int:
    """Where the table that is drawn from this line on ends, or 0 if there is none."""
    if GRID_RULE.fullmatch(lines[start]):
        return next((n for n in range(start, len(lines)) if not lines[n].startswith(("+", "|"))), len(lines))
    if SIMPLE_RULE.fullmatch(lines[start]):
        for n in range(start + 1, len(lines)):
            if SIMPLE_RULE.fullmatch(lines[n]) and not any(lines[n + 1 : n + 2]):
                return n + 1
        return len(lines)
    return 0


def drawn(lines: list[str], parse: Parse) -> CellTable:
    rows, header_rows = _grid(lines) if lines[0].startswith("+") else _simple(lines)
    return _table(rows, header_rows or None, parse)


def listed(directive: str, lines: list[str], options: Mapping[str, str], parse: Parse) -> CellTable:
    header_rows = whole_number(options.get("header-rows"), 0)
    if directive == "csv-table":
        header = [options["header"]] if "header" in options else []
        records = csv.reader([f"{line}\n" for line in (*header, *lines) if line], skipinitialspace=True)
        rows = [[_DrawnCell(value.split("\n")) for value in record] for record in records]
        return _table(rows, header_rows + len(header) or None, parse)
    return _table([[_DrawnCell(cell) for cell in _items(row)] for row in _items(lines)], header_rows or None, parse)


def _table(rows: list[list[_DrawnCell]], header_rows: int | None, parse: Parse) -> CellTable:
    return CellTable(
        [[Cell(parse(_dedented(box.lines)), box.columns, box.rows) for box in row] for row in rows], header_rows
    )


def _dedented(lines: list[str]) -> list[str]:
    return textwrap.dedent("\n".join(map(str.rstrip, lines))).split("\n")


def _items(lines: list[str]) -> list[list[str]]:
    items: list[list[str]] = []
    for line in _dedented(lines):
        if line[:2].rstrip() in ("*", "-", "+"):
            items.append([f" {line[1:]}"])
        elif items:
            items[-1].append(line)
    return items


def _grid(lines: list[str]) -> tuple[list[list[_DrawnCell]], int]:
    rules = [n for n, line in enumerate(lines) if line.startswith("+") or "+--" in line]
    edges = sorted({corner.start() for n in rules for corner in re.finditer(r"(?<=[-=])\+|^\+", lines[n])})
    rows: list[list[_DrawnCell]] = []
    above: dict[int, _DrawnCell] = {}
    header_rows = 0
    for top, bottom in pairwise(rules):
        header_rows = len(rows) if lines[top].startswith("+=") else header_rows
        band = lines[top + 1 : bottom]
        walls = [n for n, edge in enumerate(edges) if all(line[edge : edge + 1] == "|" for line in band)]
        if len(walls) < 2 or walls[-1] != len(edges) - 1:  # wide letters, or careless drawing, moved the bars
            rows.append(
                [_DrawnCell(list(cell)) for cell in zip(*(line.strip("|").split("|") for line in band), strict=False)]
            )
            continue
        rows.append([])
        for left, right in pairwise(walls):
            rule, *texts = (line[edges[left] + 1 : edges[right]] for line in (lines[top], *band))
            if rule.strip("-=+") and left in above:
                above[left].lines += [rule, *texts]
                above[left].rows += 1
            else:
                above[left] = _DrawnCell(texts, right - left)
                rows[-1].append(above[left])
    return rows, header_rows


def _simple(lines: list[str]) -> tuple[list[list[_DrawnCell]], int]:
    starts = [run.start() for run in re.finditer("=+", lines[0])]
    rows: list[list[_DrawnCell]] = []
    header_rows, is_new = 0, True
    for line, below in pairwise([*lines[1:], ""]):
        if line and not line.strip("-= "):
            header_rows, is_new = len(rows) if below and line[0] == "=" else header_rows, True
        elif line:
            is_spanned = below.startswith("--") and not below.strip("- ")
            firsts = [n for n, start in enumerate(starts) if not (n and is_spanned and below[start - 1 : start] == "-")]
            cuts = [*(starts[n] for n in firsts), None]
            texts = [line[left:right] for left, right in pairwise(cuts)]
            if is_new or texts[0].strip():
                rows.append([_DrawnCell([], right - left) for left, right in pairwise([*firsts, len(starts)])])
            for box, text in zip(rows[-1], texts, strict=False):
                box.lines.append(text)
            is_new = False
    return rows, header_rows
