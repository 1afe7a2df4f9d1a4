"""Rows to documents: which columns hold the id, the text, the title and the date."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from citebrief.documents import Skipped
from citebrief.read import limits
from citebrief.read.clean import UniqueNames, clean, in_short, one_line
from citebrief.read.dates import SERIAL, common_order, is_ambiguous, iso_date
from citebrief.read.draft import Draft, Piece
from citebrief.read.formats import plain
from citebrief.read.model import Columns, Content, Found
from citebrief.read.tables.model import is_amount, label, row_piece
from citebrief.read.tables.sheet import Shown
from citebrief.read.wrapping import UNSPACED

ID_NAMES = ("id", "key", "uuid", "ref", "reference", "no", "number")
TITLE_NAMES = ("title", "subject", "headline")
TEXT_NAMES = frozenset(
    {"text", "body", "content", "contents", "comment", "comments", "description", "message", "abstract", "review"}
    | {"feedback", "note", "notes", "summary", "answer", "response", "transcript", "details", "remarks"}
)
DATE_WORDS = ("date", "created", "published", "timestamp", "submitted", "sent", "opened", "time", "datum", "fecha")
PROSE_WORDS, LONG_PROSE_WORDS = 5, 15  # a column is prose from this many words on average, or in its longest cell
LONGEST_NOTE = 250  # characters; a longer cell is quoted by sentence, not with its row
LONGEST_METADATA = 200
LONGEST_ID = 200
_MADE_UP = re.compile(r"^column \d+$|~\d+$")


@dataclass(frozen=True)
class Table:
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


@dataclass(frozen=True)
class _Roles:
    id: str
    title: str
    date: str
    text: list[str]  # those that were asked for, or else the prose
    is_text_alone: bool  # whether the other columns stay out of a document's text


def name_key(name: str) -> str:
    """A column's name as lower-case words: "createdAt" and "Created_at" are both "created at"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())) or name


def is_usual_name(name: str) -> bool:
    """Whether this is what tables often call a column."""
    return len(name) < 20 and name_key(name) in {*ID_NAMES, *TITLE_NAMES, *TEXT_NAMES, "date", "name"}


def documents(content: Content, table: Table) -> Found:
    """A document for each row."""
    if not table.rows:
        return
    if missing := _missing(content.columns, table.names):
        known = ", ".join(table.names[:20])
        yield Skipped(content.id, f"{table.prefix}no column is named {one_line(missing)!r}: the columns are {known}")
        return
    roles = _roles(table, content.columns)
    order = common_order(_stored(row.get(roles.date, "")) for row in table.rows.values())
    headings = [*filter(None, [table.sheet]), *table.headings]
    blank, undated = [], []
    for number, row in table.rows.items():
        if number % 10_000 == 0:
            limits.note_progress()
        title, written = one_line(row.get(roles.title, "")), _stored(row.get(roles.date, ""))
        pieces = _text_pieces(row, roles.text) if roles.is_text_alone else _row_pieces(row, table)
        if not content.columns.text:
            pieces += table.notes.get(number, ())
        if not (pieces or title):
            blank.append(number)
            continue
        date = iso_date(written, order)
        if written and not date and (is_ambiguous(written) or content.columns.date):
            undated.append(number)
        name = table.ids.take(one_line(_stored(row.get(roles.id, "")))[:LONGEST_ID] or f"{table.unit}-{number}")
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


def _row_pieces(row: dict[str, str], table: Table) -> list[Piece]:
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


def _is_remark(cell: str, name: str, table: Table) -> bool:
    """Whether a cell that has a row to itself is a label or a footnote, which its column's name does not describe."""
    return not _given(name) or (name == next(filter(_given, table.names)) and not is_amount(cell))


def _stored(value: str) -> str:
    return value.stored if type(value) is Shown else value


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


def _metadata(row: dict[str, str], roles: _Roles, date: str) -> dict[str, str]:
    metadata = {}
    for name, value in row.items():
        is_text = name in roles.text and (
            len(roles.text) == 1 or len(value) > LONGEST_METADATA or not _is_telling(name)
        )
        if not (is_text or name in (roles.id, roles.title) or (name == roles.date and date)):
            metadata["date as written" if name == "date" else name] = _stored(value)
    return metadata | {"date": date} if date else metadata


def _named(wanted: str | None, names: Sequence[str]) -> str:
    if wanted is None or wanted in names:
        return wanted or ""
    return next((name for name in names if name_key(name) == name_key(clean(wanted))), "")


def _missing(columns: Columns, names: Sequence[str]) -> str:
    """A column that was asked for and is not there. Of several text columns one will do, since files differ."""
    text = () if any(_named(name, names) for name in columns.text) else columns.text
    return next((name for name in (*text, columns.id, columns.date) if name and not _named(name, names)), "")


def _roles(table: Table, columns: Columns) -> _Roles:
    values: defaultdict[str, list[str]] = defaultdict(list)
    for row in table.rows.values():
        for name, value in row.items():
            values[name].append(_stored(value))
    text = list(dict.fromkeys(filter(None, (_named(name, table.names) for name in columns.text))))
    keys = {name: name_key(name) for name in table.names if values[name] and name not in text}
    ids = [name for wanted in ID_NAMES for name, key in keys.items() if key == wanted]
    ids += [name for name, key in keys.items() if key.rpartition(" ")[2] in ("id", "key") or key == "docid"]
    unique = (name for name in ids if keys[name] == "id" or len(set(values[name])) == len(table.rows))
    row_id = _named(columns.id, table.names) or next(unique, "")
    title = next((name for wanted in TITLE_NAMES for name, key in keys.items() if key == wanted), "")
    dates = [name for name, key in keys.items() if key == "date"]
    dates += [name for word in DATE_WORDS for name, key in keys.items() if word in key.split()]
    # Under "response time" or "sent", five digits are an amount and not a spreadsheet's count of days.
    dates = [name for name in dates if "date" in keys[name].split() or not SERIAL.match(values[name][0])]
    dates += [name for name in keys if not values[name][0].replace(".", "", 1).isdigit()]
    date = _named(columns.date, table.names) or next((name for name in dates if _holds_dates(values[name])), "")
    free = [name for name in keys if name not in (row_id, title, date)]
    if text:
        return _Roles(row_id, title, date, text, is_text_alone=True)
    prose = [name for name in free if _is_text_name(keys[name], values[name]) or _is_prose(values[name])]
    content = [name for name in keys if name not in (row_id, title) and name not in table.metadata_only]
    return _Roles(row_id, title, date, prose, is_text_alone=len(content) == 1 and content[0] in prose)


def _is_text_name(key: str, values: list[str]) -> bool:
    return key.rpartition(" ")[2] in TEXT_NAMES and (key == "text" or any(map(_has_words, values)))


def _has_words(value: str) -> bool:
    return " " in value or not value.isascii()


def _holds_dates(values: list[str]) -> bool:
    sample = values[:: len(values) // 200 + 1]
    return sum(len(value) <= 40 and bool(iso_date(value, "day first")) for value in sample) > len(sample) / 2


def _is_prose(values: list[str]) -> bool:
    words = [len(value) // 2 if UNSPACED.match(value) else value.count(" ", 0, 500) + 1 for value in values]
    return sum(words) >= PROSE_WORDS * len(words) or max(words) >= LONG_PROSE_WORDS
