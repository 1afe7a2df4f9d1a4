"""Rows to documents."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from citebrief.documents import Skipped
from citebrief.read import limits
from citebrief.read.clean import UniqueNames, clean, in_short, one_line
from citebrief.read.dates import common_order, is_ambiguous, iso_date
from citebrief.read.draft import Draft, Piece
from citebrief.read.formats import plain
from citebrief.read.model import Content, Found
from citebrief.read.tables.model import is_amount, label, row_piece
from citebrief.read.tables.roles import TEXT_NAMES, Roles, find_roles, missing_column, name_key
from citebrief.read.tables.sheet import stored

LONGEST_NOTE = 250  # characters; a longer cell is quoted by sentence, not with its row
LONGEST_METADATA = 200
LONGEST_ID = 200
_MADE_UP = re.compile(r"^column \d+$|~\d+$")


@dataclass(frozen=True)
class RecordTable:
    """Rows by their number in the file. Each maps column names to values that are not blank."""

    names: Sequence[str]
    rows: dict[int, dict[str, str]]
    unit: str = "row"
    sheet: str = ""
    title: str = ""
    metadata_only: frozenset[str] = frozenset()  # names that the file itself sets apart from its content
    headings: Sequence[str] = ()  # above every row
    sections: Mapping[int, str] = field(default_factory=dict)  # a further heading for some
    notes: Mapping[int, list[Piece]] = field(default_factory=dict)
    ids: UniqueNames = field(default_factory=UniqueNames)  # the tables of a sheet share theirs

    @property
    def prefix(self) -> str:
        """What goes before a row's number in a citation or a message."""
        return f"sheet {self.sheet}, " if self.sheet else ""


def documents(content: Content, table: RecordTable) -> Found:
    """A document for each row."""
    if not table.rows:
        return
    if missing := missing_column(content.columns, table.names):
        known = ", ".join(table.names[:20])
        yield Skipped(content.id, f"{table.prefix}no column is named {one_line(missing)!r}: the columns are {known}")
        return
    roles = find_roles(table.names, table.rows.values(), content.columns, table.metadata_only)
    order = common_order(stored(row.get(roles.date, "")) for row in table.rows.values())
    headings = [*filter(None, [table.sheet]), *table.headings]
    blank, undated = [], []
    for number, row in table.rows.items():
        if number % 10_000 == 0:
            limits.note_progress()
        title, written = one_line(row.get(roles.title, "")), stored(row.get(roles.date, ""))
        pieces = _text_pieces(row, roles.text) if roles.is_text_alone else _row_pieces(row, table)
        if not content.columns.text:
            pieces += table.notes.get(number, ())
        if not (pieces or title):
            blank.append(number)
            continue
        date = iso_date(written, order)
        if written and not date and (is_ambiguous(written) or content.columns.date):
            undated.append(number)
        name = table.ids.take(one_line(stored(row.get(roles.id, "")))[:LONGEST_ID] or f"{table.unit}-{number}")
        doc_id = f"{content.id}#{table.sheet}/{name}" if table.sheet else f"{content.id}#{name}"
        draft = Draft([*headings, table.sections[number]] if number in table.sections else headings)
        draft.add(pieces or [Piece(title)], f"{table.prefix}{table.unit} {number}")
        yield draft.document(doc_id, title or table.title, _metadata(row, roles, date))
    if blank:
        yield Skipped(content.id, f"{table.prefix}{in_short(blank, table.unit)}: no text in {', '.join(roles.text)}")
    if undated:
        example = one_line(table.rows[undated[0]][roles.date])[:40]
        problem = "could be day first or month first" if is_ambiguous(example) else "is not a date"
        advice = f"read without a date, since {example!r} in {roles.date} {problem}: write dates as YYYY-MM-DD"
        yield Skipped(content.id, f"{table.prefix}{in_short(undated, table.unit)}: {advice}")


def _row_pieces(row: dict[str, str], table: RecordTable) -> list[Piece]:
    """Every column: the short cells as a row, then the long ones as prose."""
    names = [name for name in row if name not in table.metadata_only]
    short = [name for name in names if len(row[name]) <= LONGEST_NOTE]
    if len(names) == 1 and (
        len(table.names) == 1 or (table.unit == "row" and _is_remark(row[names[0]], names[0], table))
    ):
        return _text_pieces(row, names)
    pieces = [row_piece([one_line(row[name]) for name in short], list(map(_given, short)))] if short else []
    if len(short) < len(names):
        pieces += [piece for name in names if len(row[name]) > LONGEST_NOTE for piece in _prose(row[name], name)]
    return pieces


def _is_remark(cell: str, name: str, table: RecordTable) -> bool:
    """Whether a cell that has a row to itself is a label or a footnote, which its column's name does not describe."""
    return not _given(name) or (name == next(filter(_given, table.names)) and not is_amount(cell))


def _text_pieces(row: dict[str, str], names: list[str]) -> list[Piece]:
    return [piece for name in names if name in row for piece in _prose(row[name], name if len(names) > 1 else "")]


def _prose(cell: str, name: str) -> list[Piece]:
    """The paragraphs of a cell, after its column's name if that says what they are about."""
    text = clean(cell).strip()
    pieces = plain.pieces(text) if "\n" in text else [Piece(text)] if text else []
    if not (pieces and _is_telling(name)):
        return pieces
    if pieces[0].kind != "paragraph":
        return [Piece(label(name), columns=(name,)), *pieces]
    return [Piece(label(name) + pieces[0].text, columns=(name,)), *pieces[1:]]


@lru_cache(maxsize=1024)
def _given(name: str) -> str:
    """A column's name as the file has it: not one made up for want of any, and without the mark of a repeat."""
    return _MADE_UP.sub("", name)


@lru_cache(maxsize=1024)
def _is_telling(name: str) -> bool:
    return bool(_given(name)) and name_key(name) not in TEXT_NAMES


def _metadata(row: dict[str, str], roles: Roles, date: str) -> dict[str, str]:
    metadata = {}
    for name, value in row.items():
        is_text = name in roles.text and (
            len(roles.text) == 1 or len(value) > LONGEST_METADATA or not _is_telling(name)
        )
        if not (is_text or name in (roles.id, roles.title) or (name == roles.date and date)):
            metadata["date as written" if name == "date" else name] = stored(value)
    return metadata | {"date": date} if date else metadata
