"""A table inside a document, as paragraphs that make sense when quoted alone."""

import re
from collections.abc import Sequence

Cell = Sequence[str]  # its paragraphs
LONG_CELL = 600
LONG_HEADER = 80
YEAR_OR_QUARTER = r"\b(?:(?:19|20)\d\d|[QH][1-4])\b"


def table_paragraphs(rows: Sequence[Sequence[Cell]], has_header: bool) -> list[str]:
    """One paragraph a row, each cell after its column's name. Cells that hold whole passages stay passages."""
    rows = [row for row in rows if any(any(cell) for cell in row)]
    names = [" ".join(cell) for cell in rows[0]] if has_header and len(rows) > 1 else []
    if sum(map(bool, names)) < 2 or max(map(len, names)) > LONG_HEADER:
        names = []
    paragraphs: list[str] = []
    for row in rows[1:] if names else rows:
        if sum(map(any, row)) == 1 or any(len(cell) > 1 and sum(map(len, cell)) > LONG_CELL for cell in row):
            paragraphs += [paragraph for cell in row for paragraph in cell]
        else:
            paragraphs.append(row_text([" ".join(" ".join(cell).split()) for cell in row], names))
    unused = [name for n, name in enumerate(names) if name and not any(_labelled(row, n) for row in rows[1:])]
    return [row_text(names), *paragraphs] if unused else paragraphs


def looks_like_header(rows: Sequence[Sequence[Cell]]) -> bool:
    """Whether an unmarked first row names the columns. Two columns are as often a form: a name, then its value."""
    names = [" ".join(cell) for cell in rows[0]] if rows else []
    is_value = (name.endswith((":", ".")) or re.search(r"\d", re.sub(YEAR_OR_QUARTER, "", name)) for name in names)
    return len(names) > 2 and all(names[1:]) and not any(is_value)


def row_text(cells: Sequence[str], names: Sequence[str] = ()) -> str:
    """A row as "Part: belt; Life: a year", or without names as "belt: a year" or "belt; a year; Ann"."""
    if not names and len(cells) == 2 and all(cells) and cells[0][-1] not in ".?!":
        return f"{cells[0].rstrip(':')}: {cells[1]}"
    labels = [name and f"{name.rstrip(':')}: " for name in names] + [""] * (len(cells) - len(names))
    parts = [label + cell for label, cell in zip(labels, cells, strict=False) if cell]
    return " ".join([part if part.endswith((":", ";")) else f"{part};" for part in parts[:-1]] + parts[-1:])


def _labelled(row: Sequence[Cell], column: int) -> bool:
    return column < len(row) and any(row[column]) and sum(map(any, row)) > 1
