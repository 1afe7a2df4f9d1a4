"""A table inside a document, as paragraphs that make sense when quoted alone."""

from collections.abc import Sequence

Cell = Sequence[str]  # its paragraphs
LONG_CELL = 600
LONG_HEADER = 80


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


def row_text(cells: Sequence[str], names: Sequence[str] = ()) -> str:
    """A row as "Part: gearbox; Interval: yearly", or without names as "gearbox; yearly"."""
    labels = [name and f"{name.rstrip(':')}: " for name in names] + [""] * (len(cells) - len(names))
    parts = [label + cell for label, cell in zip(labels, cells, strict=False) if cell]
    return " ".join([part if part.endswith((":", ";")) else f"{part};" for part in parts[:-1]] + parts[-1:])


def _labelled(row: Sequence[Cell], column: int) -> bool:
    return column < len(row) and any(row[column]) and sum(map(any, row)) > 1
