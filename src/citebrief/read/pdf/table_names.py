"""Which rows of a table name its columns, and how far each name reaches."""

import re
from collections.abc import Sequence
from itertools import compress, pairwise

from citebrief.read.pdf.page import Rule, TextLine
from citebrief.read.pdf.table_finding import rules_between
from citebrief.read.pdf.table_grid import Column, Join, Record
from citebrief.read.tables.headers import count_header_rows
from citebrief.read.wrapping import hangs

MOST_HEADER_ROWS = 12
SAMPLE_ROWS = 30
YEAR = re.compile(r"(?<![\d,.$])(?:19|20)\d\d(?![\d%]|[,.]\d)")
NUMERIC_DATE = re.compile(r"\d[-/.]\d\d?[-/.]\d")
FIGURE = re.compile(
    r"(?:[A-Z]{0,3}[$€£¥]|[-+−–(~<> ])*\d[\d,. ]*(?:[)%€x ]|pts?|bps|[a-zA-Z]{0,2}\b)*(?:\(\w\))*[*⁰¹²³⁴-⁹]*"
)


def is_figure(text: str) -> bool:
    """An amount, as opposed to a year, a date or a unit such as "$000", which may name a column."""
    return bool(FIGURE.fullmatch(text)) and not YEAR.search(text) and text[-1] != "," and text.strip("$€£¥() ") != "000"


def count_names(records: Sequence[Record], texts: Sequence[Sequence[str]], rules: Sequence[Rule]) -> int:
    """How many rows at the top are names: those above the figures, or else a first row that is set apart."""
    if len(records) < 2 or (
        any(text.endswith(":") for text in texts[0][:-1]) and not any(map(YEAR.search, texts[0][1:]))
    ):
        return 0
    bold = [all(line.bold for cell in record for line in cell) for record in records[: MOST_HEADER_ROWS + 1]]
    first = _first_figures(texts[:SAMPLE_ROWS])
    if bold[0] and not all(bold) and (first is None or first < bold.index(False) or all(texts[0])) and first != 0:
        return min(bold.index(False), first or 1)
    if first == 0:
        return int((bold[0] and not bold[1]) or (not texts[0][0] and all(texts[0][1:]) and all(texts[1])))
    if first is None:
        above, below = ([line for cell in record for line in cell] for record in records[:2])
        lowest = max(above, key=lambda line: line.y)
        is_underlined = any(rule.end > above[-1].left > rule.start for rule in rules_between(rules, lowest, below[0]))
        is_alone = len(rules_between(rules, below[0], next(cell for cell in records[-1] if cell)[0])) == 0
        if (is_underlined and is_alone and len(records) > 2) or (not texts[0][0] and all(texts[0][1:]) and texts[1][0]):
            return 1
        return count_header_rows(texts)
    count = 0
    for n, row in enumerate(texts[: min(first, MOST_HEADER_ROWS)]):
        is_named = count and all(any(above[m] for above in texts[:count]) for m, text in enumerate(row) if m and text)
        if is_named and row[0] and any(row[1:]) and _is_data(row, texts[:count]):
            break
        count = n + 1 if any(row[1:]) else count
    if (
        len(texts[0]) == 2
        and count
        and texts[0][0]
        and not _over_figures(texts[count:])
        and not YEAR.search(texts[0][1])
    ):
        return 0
    return count


def _first_figures(texts: Sequence[Sequence[str]]) -> int | None:
    """The first row that mostly has figures in the columns that mostly do."""
    marks = [[is_figure(text) if any(map(str.isalnum, text)) else None for text in row[1:]] for row in texts]
    numeric = [2 * column.count(True) >= column.count(False) and True in column for column in zip(*marks, strict=True)]
    rows = (list(compress(row, numeric)) for row in marks)
    return next((n for n, row in enumerate(rows) if True in row and row.count(True) >= row.count(False)), None)


def _is_data(row: Sequence[str], above: Sequence[Sequence[str]]) -> bool:
    """Whether a labelled row without figures, under names for all its columns, is already the table's body."""
    values = [text for text in row[1:] if text]
    if not any(character.isalnum() for text in values for character in text):
        return not any(character in "$€£¥%" for text in values for character in text) or "—" in "".join(values)
    has_years = any(YEAR.search(text) for names in above for text in names)
    return (
        not row[0].startswith("(")
        and any(names[0] for names in above)
        and (has_years or not any(map(YEAR.search, values)))
    )


def _over_figures(texts: Sequence[Sequence[str]]) -> bool:
    values = [row[-1] for row in texts if row[-1]]
    return len(values) > 1 and sum(map(is_figure, values)) > 0.7 * len(values)


def names_again(row: Sequence[str], figures: Sequence[str], header: Sequence[Sequence[str]]) -> bool:
    """Whether a row has words or years where a row before it had figures, and so starts another table."""
    pairs = [(text, above) for text, above in zip(row[1:], figures[1:], strict=True) if text]
    under_figures = all(is_figure(above) or not any(map(str.isalnum, above)) for _, above in pairs)
    are_names = all(YEAR.search(text) or (not row[0] and any(map(str.isalpha, text))) for text, _ in pairs)
    if not (pairs and under_figures and are_names):
        return False
    # A labelled row of dates, such as "Maturity", is data unless the names above it were dates of the same form.
    return (
        not row[0]
        or not any(map(NUMERIC_DATE.search, row[1:]))
        or any(NUMERIC_DATE.search(t) for r in header for t in r)
    )


def column_names(
    header: Sequence[Record], body: Sequence[Record], columns: Sequence[Column], rules: Sequence[Rule], join: Join
) -> list[str]:
    """Each column's full name. A name in an upper row goes to all the columns that it stands over."""
    names = [""] * len(columns)
    has_values = [any(record[m] for record in body) for m in range(len(columns))]
    tiers = [tier for record in header for tier in _tiers(record, has_values, rules)]
    for record in reversed(tiers):
        row = list(map(join, record))
        is_lowest = not any(names[1:])
        upper = [m for m, text in enumerate(row) if m and text and (is_lowest or names[m] or not has_values[m])]
        spread = ["" if m in upper else text for m, text in enumerate(row)]
        for m, reach in zip(upper, _reaches(upper, record, names, columns, rules), strict=True):
            for k in reach:
                spread[k] = spread[k] or row[m]
        names = [
            below if text == below else f"{text} {below}".strip() for text, below in zip(spread, names, strict=True)
        ]
    if hangs(names[0]) and all(map(YEAR.search, names[1:])):  # "Year ended June 30," in the corner
        return ["", *(f"{names[0]} {name}" for name in names[1:])]
    return names


def _tiers(record: Record, has_values: Sequence[bool], rules: Sequence[Rule]) -> list[Record]:
    """A name that is centred beside two rows of names ties them into one record, whose upper row is taken off here."""
    lines = [line for cell in record for line in cell]
    bottom = max(line.y - 0.9 * line.size for line in lines)
    are_lifted = [
        bool(cell) and cell[0].y < bottom and (_are_apart(cell[0], cell[1], rules) if cell[1:] else not filled)
        for cell, filled in zip(record, has_values, strict=True)
    ]
    if not any(are_lifted):
        return [record]
    return [
        [cell[:n] for cell, n in zip(record, are_lifted, strict=True)],
        [cell[n:] for cell, n in zip(record, are_lifted, strict=True)],
    ]


def _are_apart(above: TextLine, below: TextLine, rules: Sequence[Rule]) -> bool:
    is_ruled = any(rule.start < above.middle < rule.end for rule in rules_between(rules, above, below))
    return is_ruled or not above.aligns(below)


def _reaches(
    own: list[int], record: Record, below: list[str], columns: Sequence[Column], rules: Sequence[Rule]
) -> list[list[int]]:
    named = [m for m in range(1, len(columns)) if below[m]]
    if not own or set(named) <= set(own):
        alone = len(own) == 1 and not named and record[own[0]][0].text.startswith("(")  # the units
        return [list(range(1, len(columns)))] if alone else [[m] for m in own]
    underlined = [_underlined(record[m][-1], columns, rules) for m in own]
    if all(underlined) and sum(map(len, underlined)) == len({m for reach in underlined for m in reach}):
        return underlined
    groups = _repeating(named, below)
    if len(groups) == len(own) > 1 and all(len(group) > 1 for group in groups):
        return groups
    nearest: list[list[int]] = [[] for _ in own]
    for k in named:
        middle = (columns[k].left + columns[k].right) / 2
        distances = [0 if m == k else abs(record[m][-1].middle - middle) for m in own]
        # A year goes with the name over the years beside it, though the name over "Change" may be nearer.
        alike = [n for n, m in enumerate(own) if all(YEAR.search(text) for text in below[min(m, k) : max(m, k) + 1])]
        nearest[min(alike if k not in own and alike else range(len(own)), key=distances.__getitem__)].append(k)
    repeated = len({below[m] for m in named}) < len(named)
    return [_plausible(m, near, record[m][-1], below, columns, repeated) for m, near in zip(own, nearest, strict=True)]


def _underlined(line: TextLine, columns: Sequence[Column], rules: Sequence[Rule]) -> list[int]:
    for rule in rules:
        if line.y < rule.at < line.y + line.size and columns[0].right < rule.start < line.middle < rule.end:
            return [m for m, column in enumerate(columns) if rule.start < (column.left + column.right) / 2 < rule.end]
    return []


def _repeating(named: list[int], below: list[str]) -> list[list[int]]:
    """The columns in groups that each start with the same name, as in "Amount, %, Amount, %"."""
    starts = [n for n, m in enumerate(named) if below[m] == below[named[0]]]
    groups = [named[start:end] for start, end in pairwise([*starts, len(named)])]
    return [*groups[:-1], groups[-1][: max(map(len, groups[:-1] or groups))]]


def _plausible(
    own: int, near: list[int], line: TextLine, below: list[str], columns: Sequence[Column], repeated: bool
) -> list[int]:
    """Of the columns nearest to a name, those that it can be meant for. It may be only the first line of one name."""
    dated = [m for m in near if YEAR.search(below[m])]
    if own in dated or (dated and (not below[own] or hangs(line.text))):
        return near if repeated else dated
    is_spanning = not below[own] or sum(columns[m].shared(line) > 0 for m in near) > 1
    if repeated and below.count(below[own]) > 1 and not YEAR.search(line.text):
        return [m for m in near if below.count(below[m]) > 1]
    return (near or [own]) if is_spanning or repeated or YEAR.search(line.text) or line.text[0] == "(" else [own]
