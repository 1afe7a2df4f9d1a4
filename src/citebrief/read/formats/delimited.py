"""CSV and TSV files, whatever their separator."""

import csv
import io
import re
from collections import Counter

from citebrief.documents import Skipped
from citebrief.read.clean import decode, in_short
from citebrief.read.model import Content, Found
from citebrief.read.tables import grid
from citebrief.read.tables.roles import is_usual_name
from citebrief.read.tables.sheet import Sheet

SEPARATORS = "\t;|,"
DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)  # as Excel allows on the first line
SAMPLE_LINES = 200


def read(content: Content) -> Found:
    """A document for each row."""
    rows, unclosed, separator = split_table(decode(content.data), "\t" if content.suffix == ".tsv" else ",")
    sheet = Sheet()
    for number, cells in enumerate(rows, 1):
        sheet.add_row(
            number, [cell if cell.strip() else "" for cell in cells] if any(map(str.isspace, cells)) else cells
        )
    yield from grid.documents(content, sheet, separator)
    if unclosed:
        yield Skipped(content.id, f"{in_short(unclosed, 'row')}: a quote is never closed, so the file may be cut short")


def split_table(text: str, usual: str) -> tuple[list[list[str]], list[int], str]:
    """The rows, the numbers of those with an open quote, and the separator, which in doubt is `usual`."""
    csv.field_size_limit(2**31 - 1)
    lines = io.StringIO(text.replace("\0", ""), newline=None).readlines()
    declared = DECLARED.fullmatch(lines[0]) if lines else None
    if declared:
        del lines[0]
    separator = declared[1] if declared else _separator(lines[:SAMPLE_LINES], usual)
    return *_rows(lines, separator), separator


def _separator(lines: list[str], usual: str) -> str:
    """The separator that gives the most rows of one width, and a header that makes sense."""

    def fit(separator: str) -> tuple[bool, float, bool]:
        rows = [row for row in _rows(lines, separator)[0] if any(row)]
        named = any(len(row) > 1 and any(map(is_usual_name, row)) for row in rows[:5])
        widths = Counter(len(row) for row in rows if len(row) > 1)
        share = max(widths.values(), default=0) / max(1, len(rows))
        return named, share if share >= 0.5 or separator == usual else 0, separator == usual

    best = max(SEPARATORS, key=fit)
    has_one_name = bool(lines) and is_usual_name(lines[0]) and best not in lines[0]
    return "\x1f" if has_one_name and not fit(best)[0] and "\n" not in lines[1:2] else best


def _rows(lines: list[str], separator: str) -> tuple[list[list[str]], list[int]]:
    """The rows, and the numbers of those with an open quote. A stray quote never swallows the rows after it."""
    rows: list[list[str]] = []
    unclosed = []
    position = 0
    spaced = any(f'{separator} "' in line for line in lines[:SAMPLE_LINES])
    while position < len(lines):
        start = position
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, strict=True, skipinitialspace=spaced)
        try:
            for row in reader:
                rows.append(row)
                position = start + reader.line_num
        except csv.Error as error:
            plain = lines[position].rstrip("\n").split(separator)
            fits = bool(rows) and len(plain) == len(rows[-1])
            rows.append(plain if fits else next(csv.reader([lines[position]], delimiter=separator)))
            if "end of data" in str(error):
                unclosed.append(len(rows))
            position += 1
    return rows, unclosed
