"""Paragraphs and tables as word processors and slides hold them, whichever file they came from."""

import re
from dataclasses import dataclass, field
from typing import Literal

from citebrief.read.draft import Piece
from citebrief.read.formats.runs import Run, looks_of

Role = Literal["", "title", "code", "caption", "contents"]
PAGE_NUMBER = "\ufffc"  # stands for one in a header or footer, until the words around it are taken out
_ROLES: dict[Role, re.Pattern[str]] = {
    "title": re.compile(r"title"),
    "code": re.compile(r"(?:source ?)?code(?: ?(?:block|listing|sample))?|.*preformatted.*|verbatim|macro(?: text)?"),
    "caption": re.compile(r"(?:table )?caption"),
    "contents": re.compile(r"(?:toc|contents) ?(?:\d|heading)|table of figures"),
}


@dataclass
class Paragraph:
    """`heading` is the level that its style gives it, `depth` its depth in a list, and `label` its automatic number."""

    runs: list[Run] = field(default_factory=list)
    heading: int = 0
    depth: int = 0
    label: str = ""
    role: Role = ""
    continues_item: bool = False
    notes: list[Piece] = field(default_factory=list)


@dataclass
class FlowCell:
    """A table's cell."""

    flow: Flow
    columns: int = 1
    rows: int = 1


@dataclass
class FlowTable:
    """A table. `header_rows` are marked as such, whereas a style may stress the first row of any table."""

    rows: list[list[FlowCell]]
    header_rows: int = 0
    stresses_first_row: bool = False
    _above: dict[int, FlowCell] = field(default_factory=dict)  # by the column in which each starts
    _placed: dict[int, FlowCell] = field(default_factory=dict)
    _column: int = 0

    def add_row(self, is_header: bool) -> None:
        self.header_rows += is_header and self.header_rows == len(self.rows)
        self.rows.append([])
        self._above, self._placed, self._column = self._placed, {}, 0

    def add_cell(self, box: FlowCell, joins_left: bool = False, joins_above: bool = False) -> None:
        """Word keeps a cell at each position that a merged cell covers, and marks it as joined."""
        if joins_above and self._column in self._above:
            self._placed[self._column] = self._above[self._column]
            self._above[self._column].rows += 1
        elif joins_left and self._placed:
            start = next(reversed(self._placed))
            self._placed[start].columns = max(self._placed[start].columns, self._column + box.columns - start)
        else:
            self._placed[self._column] = box
            self.rows[-1].append(box)
        self._column += box.columns


Flow = list[Paragraph | FlowTable | Piece]


def role_of(style_name: str) -> Role:
    """What the name of a paragraph's style says of it. Files hold the built-in names in English."""
    return next((role for role, names in _ROLES.items() if names.fullmatch(style_name.lower())), "")


def is_fixed_width(paragraph: Paragraph) -> bool:
    looks = looks_of(paragraph.runs) or {run.look for run in paragraph.runs}
    return all(look.is_fixed_width for look in looks)


def is_bold(flow: Flow) -> bool:
    looks = looks_of(run for part in flow if isinstance(part, Paragraph) for run in part.runs)
    return bool(looks) and all(look.bold for look in looks)
