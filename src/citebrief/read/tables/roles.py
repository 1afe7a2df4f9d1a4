"""Which columns of a table hold the id, the text, the title and the date."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from citebrief.read.clean import clean
from citebrief.read.dates import SERIAL, iso_date
from citebrief.read.model import Columns
from citebrief.read.tables.sheet import stored
from citebrief.read.wrapping import UNSPACED

ID_NAMES = ("id", "key", "uuid", "ref", "reference", "no", "number")
TITLE_NAMES = ("title", "subject", "headline")
TEXT_NAMES = frozenset(
    {"text", "body", "content", "contents", "comment", "comments", "description", "message", "abstract", "review"}
    | {"feedback", "note", "notes", "summary", "answer", "response", "transcript", "details", "remarks"}
)
DATE_WORDS = ("date", "created", "published", "timestamp", "submitted", "sent", "opened", "time", "datum", "fecha")
COUNTED_WORDS = frozenset({"sent", "opened", "time"})
PROSE_WORDS, LONG_PROSE_WORDS = 5, 15  # a column is prose from this many words on average, or in its longest cell


@dataclass(frozen=True)
class Roles:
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


def _named(wanted: str | None, names: Sequence[str]) -> str:
    if wanted is None or wanted in names:
        return wanted or ""
    return next((name for name in names if name_key(name) == name_key(clean(wanted))), "")


def missing_column(columns: Columns, names: Sequence[str]) -> str:
    """A column that was asked for and is not there. Of several text columns one will do, since files differ."""
    text = () if any(_named(name, names) for name in columns.text) else columns.text
    return next((name for name in (*text, columns.id, columns.date) if name and not _named(name, names)), "")


def find_roles(
    names: Sequence[str], rows: Collection[dict[str, str]], columns: Columns, metadata_only: frozenset[str]
) -> Roles:
    values: defaultdict[str, list[str]] = defaultdict(list)
    for row in rows:
        for name, value in row.items():
            values[name].append(stored(value))
    text = list(dict.fromkeys(filter(None, (_named(name, names) for name in columns.text))))
    keys = {name: name_key(name) for name in names if values[name] and name not in text}
    ids = [name for wanted in ID_NAMES for name, key in keys.items() if key == wanted]
    ids += [name for name, key in keys.items() if key.rpartition(" ")[2] in ("id", "key") or key == "docid"]
    unique = (name for name in ids if keys[name] == "id" or len(set(values[name])) == len(rows))
    row_id = _named(columns.id, names) or next(unique, "")
    title = next((name for wanted in TITLE_NAMES for name, key in keys.items() if key == wanted), "")
    dates = [name for name, key in keys.items() if key == "date"]
    dates += [name for word in DATE_WORDS for name, key in keys.items() if word in key.split()]
    # Under "response time" or "sent", five digits are an amount and not a spreadsheet's count of days.
    counted = [name for name in dates if COUNTED_WORDS & (words := set(keys[name].split())) and "date" not in words]
    dates = [name for name in dates if name not in counted or not SERIAL.match(values[name][0])]
    dates += [name for name in keys if not values[name][0].replace(".", "", 1).isdigit()]
    date = _named(columns.date, names) or next((name for name in dates if _holds_dates(values[name])), "")
    free = [name for name in keys if name not in (row_id, title, date)]
    if text:
        return Roles(row_id, title, date, text, is_text_alone=True)
    prose = [name for name in free if _is_text_name(keys[name], values[name]) or _is_prose(values[name])]
    content = [name for name in keys if name not in (row_id, title) and name not in metadata_only]
    return Roles(row_id, title, date, prose, is_text_alone=len(content) == 1 and content[0] in prose)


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
