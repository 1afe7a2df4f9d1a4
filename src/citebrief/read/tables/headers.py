"""Which rows of a table name its columns, and each column's full name. A merged cell's text is repeated."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

Texts = Sequence[Sequence[str]]
MOST_HEADER_ROWS = 4
SAMPLE_ROWS = MOST_HEADER_ROWS + 20
LONGEST_NAME = 25  # words, unless it is a survey's question
LONGEST_UNIT = 12  # characters
_NO_AMOUNT = frozenset({"-", "–", "—", "?", "n/a", "nil", "tbc", "tbd"})
_YEAR = r"(?:19|20)\d\d(?:[-/–]\d{2,4})?$"
_AMOUNT = re.compile(rf"(?!{_YEAR}|\d\d?\.\d\d?\.\d{{4}}$)[-+−(]?[$€£¥]? ?[-−(]?\d[\d., ]*\)? ?[%$€£¥]?\)?")
_DAY = re.compile(r"\d{1,4}[-/. ](?:\d\d?|[^\W\d]{3,9})[-/. ]\d{1,4}")
_RUN = re.compile(rf"(^{_YEAR})|(\d+)|[^\W\d_]+")


def is_amount(text: str) -> bool:
    """As opposed to a year or a date, which may name a column."""
    return bool(_AMOUNT.fullmatch(text))


def is_figure(text: str) -> bool:
    """An amount, or what is written for want of one."""
    return text.lower() in _NO_AMOUNT or is_amount(text)


def count_header_rows(texts: Texts, expected: bool = False) -> int:
    """How many unmarked rows name the columns. Where a header is `expected`, only what speaks against it counts.

    Two columns are as often a form: a name, then its value.
    """
    texts = texts[:SAMPLE_ROWS]
    if len(texts) < 2 or len(texts[0]) < 2:
        return 0
    if not may_be_names(texts[0]):
        return int(_is_scale(texts))
    if has_stray_date(texts):
        return 0
    count = header_depth(texts)
    names, body = column_names(texts[:count]), texts[count:]
    columns = [list(filter(None, column)) for column in zip(*body, strict=True)]
    is_pairs = sum(bool(name or column) for name, column in zip(names, columns, strict=True)) <= 2
    if is_over_amounts(names, body) and (expected or not is_pairs or len(body) > 1):
        return count
    if count == 1 and (_is_like_its_columns(names, columns) or (is_pairs and _is_form(columns))):
        return 0
    with_digits = [name for name in names if any(map(str.isdigit, name))]
    if is_pairs:  # "address1" is a name, and "INV-7" a value
        return count if expected and all(map(str.isidentifier, with_digits)) else 0
    return count if expected or (all(names[1:]) and not with_digits) else 0


def header_depth(texts: Texts) -> int:
    """How many rows a header has that starts in the first: a name that spans columns is divided in the next."""
    count = 1
    while count < min(MOST_HEADER_ROWS, len(texts) - 1) and may_be_names(texts[count]) and any(texts[count][1:]):
        above, row, below = texts[count - 1 : count + 2]
        names = column_names(texts[:count])
        completes = any(text and not name for name, text in zip(names[1:], row[1:], strict=True))
        stands_out = not row[0] or row[0] == above[0] or any(map(is_figure, below))
        if not (stands_out and (completes or has_span(above) or _is_units(row, texts[count + 1 :]))):
            break
        count += 1
    return count


def column_names(header: Texts) -> list[str]:
    """Each column's name from the top down, as "2024 Sales"."""
    rows = [*(_spread(upper, lower) for upper, lower in pairwise(header)), *header[-1:]]
    columns = ([part for part in parts if part.strip("-–—")] for parts in zip(*rows, strict=True))
    return [" ".join(dict.fromkeys(parts)).rstrip(":") for parts in columns]


def shared_name(names: Sequence[str]) -> str:
    """That of a value which is merged across columns: "Sat, Sun"."""
    return ", ".join(dict.fromkeys(filter(None, names)))


def may_be_names(texts: Sequence[str]) -> bool:
    """No amount or sentence is a name, and nor is a label that has its value beside it."""
    filled = list(filter(None, texts))
    if any(map(is_amount, filled)) or is_labelled(filled):
        return False
    is_prose = any(text.count(" ") >= (3 if text.endswith((".", "!")) else LONGEST_NAME) for text in filled)
    return not is_prose or (len(filled) > 2 and any(text.endswith("?") for text in filled))


def is_record(row: Sequence[str], previous: Sequence[str]) -> bool:
    """Whether a row that has no amounts still goes on from the previous one: it lacks some, or shares a value."""
    shares = any(text and text == above for text, above in zip(row, previous, strict=False))
    return any(map(is_figure, row)) or (shares and any(map(is_amount, previous)))


def has_stray_date(texts: Texts) -> bool:
    """Whether the first row has one date, and no amounts under it. Dates that name columns come in a series."""
    dates = [n for n, text in enumerate(texts[0]) if _DAY.fullmatch(text)]
    return len(dates) == 1 and not _is_amounts([row[dates[0]] for row in texts[1:]])


def is_labelled(filled: Sequence[str]) -> bool:
    """Whether labels and values take turns, as in "Ship:", "Tern"."""
    labels = [text.endswith(":") for text in filled]
    return any(labels[::2]) and not any(labels[1::2])


def is_grouping(upper: Sequence[str], lower: Sequence[str]) -> bool:
    """Whether labels that are not merged, as in a CSV file, each cover a group of the names under them."""
    if has_span(upper):
        return False
    labels = [n for n, text in enumerate(upper) if text and lower[n]]
    are_spaced = all(n + 1 < len(upper) and lower[n + 1] and not upper[n + 1] for n in labels)
    return has_repeats(lower) or (are_spaced and bool(labels))


def is_over_amounts(names: Sequence[str], body: Texts) -> bool:
    """Whether some name stands above a column of amounts."""
    return any(name and _is_amounts(column) for name, column in zip(names, zip(*body, strict=True), strict=False))


def has_span(texts: Sequence[str]) -> bool:
    return any(left and left == right for left, right in pairwise(texts))


def has_repeats(texts: Sequence[str]) -> bool:
    filled = list(filter(None, texts))
    return len(set(filled)) < len(filled)


def _spread(upper: Sequence[str], lower: Sequence[str]) -> Sequence[str]:
    if not is_grouping(upper, lower):
        return upper
    spread = list(upper)
    for is_named, group in groupby(range(len(lower)), lambda n: bool(lower[n])):
        run = list(group)
        current = upper[run[-1]] if run[0] and not any(upper[n] for n in run[:-1]) else ""
        for n in run if is_named else ():
            spread[n] = current = upper[n] or current
    return spread


def _is_amounts(column: Sequence[str]) -> bool:
    return any(map(is_amount, column)) and sum(map(is_figure, column)) > 0.8 * sum(map(bool, column))


def _is_units(row: Sequence[str], body: Texts) -> bool:
    """Whether a row has only a short word over each column of amounts, as "mm" and "(kg)"."""
    units = [n for n, text in enumerate(row) if text and not is_figure(text)]
    return bool(units) and all(len(row[n]) <= LONGEST_UNIT and _is_amounts([other[n] for other in body]) for n in units)


def _is_scale(texts: Texts) -> bool:
    """Numbers name the columns where only their row has no label, as the weeks or the weights of a grid do."""
    corner, *names = texts[0]
    return not corner and len(names) > 1 and all(map(is_amount, names)) and all(row[0] for row in texts[1:])


def _shape(text: str) -> str:
    """That of "Ann Lee" is "A A", of "INV-17" "A-9", and of "2024" "Y"."""
    return _RUN.sub(lambda run: "Y" if run[1] else "9" if run[2] else "A" if run[0][0].isupper() else "a", text[:60])


def _is_like_its_columns(row: Sequence[str], columns: Texts) -> bool:
    """Whether a row is one more record: it has the dates, codes, addresses or full names that the others have."""
    fits, resembles = True, False
    for text, column in zip(row, columns, strict=True):
        if text and column:
            shape, shapes = _shape(text), list(map(_shape, column))
            is_usual = shapes.count(shape) >= 0.8 * len(shapes)
            if (is_usual and any(mark in shape for mark in "9Y")) or ("@" in text and "@" in column[0]):
                return True
            fits = fits and shape in shapes
            resembles = resembles or text in column or (is_usual and shape.startswith("A A"))
    return fits and resembles


def _is_form(columns: Texts) -> bool:
    """A column holds values of one kind, whereas a form has an amount here and a name there."""
    filled = list(filter(None, columns))
    if len(filled) != 2 or has_repeats(filled[0]) or len(filled[0]) >= SAMPLE_ROWS - 1:
        return False
    return 0 < sum(text[0].isdigit() or is_amount(text) for text in filled[1]) <= 0.8 * len(filled[1])
