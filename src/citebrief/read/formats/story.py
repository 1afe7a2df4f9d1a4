"""RTF and Word 97 keep no tree: paragraphs, ends of cells and ends of rows follow one another. This rebuilds it."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from citebrief.read.formats.flow import Flow, FlowCell, FlowTable

SAME_EDGE = 60  # twips; cells' edges that are nearer than this are one column's


class CellRule(NamedTuple):
    right_edge: int
    joins_left: bool = False
    joins_above: bool = False


class _StoryRow(NamedTuple):
    cells: list[tuple[Flow, CellRule]]
    is_header: bool


@dataclass
class _OpenTable:
    rows: list[_StoryRow] = field(default_factory=list)
    cells: list[Flow] = field(default_factory=list)
    cell: Flow = field(default_factory=list)


class Story:
    """The body, a note or a header. `depth` is how many tables a thing is inside."""

    def __init__(self) -> None:
        self._open = [_OpenTable()]  # the first stands for the page

    def add(self, parts: Flow, depth: int = 0) -> None:
        self._reach(depth).cell += parts

    def end_cell(self, depth: int) -> None:
        table = self._reach(depth)
        table.cells.append(table.cell)
        table.cell = []

    def end_row(self, depth: int, rules: list[CellRule], is_header: bool) -> None:
        table = self._reach(depth)
        if len(rules) < len(table.cells):
            rules = [CellRule(2 * SAME_EDGE * n) for n in range(len(table.cells))]
        table.rows.append(_StoryRow(list(zip(table.cells, rules, strict=False)), is_header))
        table.cells = []

    def flow(self) -> Flow:
        return self._reach(0).cell

    def _reach(self, depth: int) -> _OpenTable:
        depth = max(0, min(depth, 32))
        while len(self._open) > depth + 1:
            table = self._open.pop()
            unfinished = [part for cell in (*table.cells, table.cell) for part in cell]
            self._open[-1].cell += [_grid(table.rows), *unfinished]
        self._open += [_OpenTable() for _ in range(len(self._open), depth + 1)]
        return self._open[-1]


def _grid(rows: list[_StoryRow]) -> FlowTable:
    """Where rows differ in their number of cells, a cell spans the columns whose edges it covers."""
    edges: list[int] = []
    for edge in sorted({rule.right_edge for row in rows for _, rule in row.cells}):
        edges += [edge] if not edges or edge - edges[-1] > SAME_EDGE else []
    is_regular = len({len(row.cells) for row in rows}) == 1
    grid = FlowTable([])
    for row in rows:
        grid.add_row(row.is_header)
        column = 0
        for flow, rule in row.cells:
            span = 1 if is_regular else max(bisect_right(edges, rule.right_edge) - column, 1)
            grid.add_cell(FlowCell(flow, span), rule.joins_left, rule.joins_above)
            column += span
    return grid
