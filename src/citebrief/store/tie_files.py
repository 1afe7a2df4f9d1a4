"""Files of tie words: tables with language codes in the header, and bilingual dictionaries as they are published."""

import csv
import re
from collections.abc import Iterator
from itertools import product
from os import PathLike
from pathlib import Path

from citebrief.errors import CitebriefError
from citebrief.read.limits import MEGABYTE
from citebrief.read.lists import HEADER_WITHIN, numbered_lines, read_text
from citebrief.text.stopwords import STOP_WORDS
from citebrief.text.ties import Tie

_LARGEST = 100 * MEGABYTE
_CODE = re.compile(r"([a-z]{2})(?:[-_][a-z]{2,4})?", re.IGNORECASE)
_NAMED_PAIR = re.compile(r"(?<![a-z])([a-z]{2})[-_]([a-z]{2})(?![a-z])", re.IGNORECASE)
_CEDICT = re.compile(r"(\S+) (\S+) \[[^\]]*\] /(.*)/")
_NOTES = re.compile(r"\{[^{}]*\}|\[[^\[\]]*\]|\([^()]*\)|<[^<>]*>")  # gender, field and usage

Line = tuple[int, str]


def read_ties(file: str | PathLike[str]) -> list[Tie]:
    """The ties of a file. A line that cannot be read is an error that names it."""
    path = Path(file).expanduser()
    numbered = numbered_lines(read_text(path, _LARGEST))
    lines = [(number, line) for number, line in numbered if not line.startswith("#")]
    if not lines:
        raise CitebriefError(f"{path} holds no ties.")
    if _CEDICT.match(lines[0][1]):
        return list(_cedict(path, lines))
    named = _NAMED_PAIR.search(path.name) or _NAMED_PAIR.search(numbered[0][1] if numbered[0] != lines[0] else "")
    pair = [code.lower() for code in named.groups()] if named else []
    for place, (_, line) in enumerate(lines[:HEADER_WITHIN]):
        if codes := _header(line, pair, is_first=not place):
            return list(_table(path, codes, lines[place + 1 :], _separator(line)))
    if not named:
        raise CitebriefError(
            f"{path}, line {lines[0][0]}: expected language codes, such as `en,es`. "
            "A dictionary with no header needs them in its name, such as en-es.txt."
        )
    return list(_dictionary(path, pair, lines, _separator(lines[0][1])))


def _separator(line: str) -> str:
    return next((sign for sign in (" :: ", "\t", ";", ",") if sign in line), " ")


def _header(line: str, named: list[str], is_first: bool) -> list[str]:
    """The language of each column, or "" for one of notes. Nothing, if the line is no header."""
    separator = _separator(line)
    found = map(_CODE.fullmatch, _cells(line.strip().rstrip(separator), separator))
    codes = [cell[1].lower() if cell else "" for cell in found]
    languages = [code for code in codes if code]
    is_plain = is_first and languages == codes
    # Two short words, such as "of" and "de", may as well be a tie.
    expected = {*STOP_WORDS, *(named or (codes if is_plain else ()))} if is_plain or not named else set(named)
    return codes if len(languages) > 1 and expected.issuperset(languages) and (is_plain or separator != " ") else []


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    quoted = separator in ",;" and '"' in line
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True)) if quoted else line.split(separator)
    return [cell.strip() for cell in cells]


def _table(path: Path, codes: list[str], lines: list[Line], separator: str) -> Iterator[Tie]:
    """A row with one cell filled in is a suggestion that was passed over."""
    languages = [code for code in codes if code]
    if len(set(languages)) < len(languages):
        raise CitebriefError(f"{path}: the header names a language twice. Give each translation a row of its own.")
    for number, line in lines:
        cells = _cells(line, separator)
        if len(cells) < 2 or any(cells[len(codes) :]):
            raise _malformed(path, (number, line), f"a cell for each of {', '.join(languages)}")
        if len(tie := {code: cell for code, cell in zip(codes, cells, strict=False) if code and cell}) > 1:
            yield tie


def _dictionary(path: Path, codes: list[str], lines: list[Line], separator: str) -> Iterator[Tie]:
    """MUSE has two words a line; dict.cc adds notes and further columns; Ding lists forms and synonyms."""
    for number, line in lines:
        cells = _cells(line, separator)
        if len(cells) < 2 or (len(cells) > 2 and separator != "\t"):
            raise _malformed(path, (number, line), f"a word in {codes[0]} and its translation in {codes[1]}")
        sides = [_senses(cell.partition(" | ")[0]) for cell in cells[:2]]
        yield from (dict(zip(codes, pair, strict=True)) for pair in product(*sides))


def _cedict(path: Path, lines: list[Line]) -> Iterator[Tie]:
    for line in lines:
        if not (entry := _CEDICT.match(line[1])):
            raise _malformed(path, line, "an entry of CC-CEDICT")
        senses = [sense for sense in _senses(entry[3].replace("/", ";")) if sense.isascii()]
        yield from ({"zh": word, "en": sense} for word in dict.fromkeys(entry.group(2, 1)) for sense in senses)


def _senses(text: str) -> list[str]:
    return [" ".join(sense.split()) for sense in _NOTES.sub("", text).split(";") if sense.strip()]


def _malformed(path: Path, line: Line, expected: str) -> CitebriefError:
    return CitebriefError(f"{path}, line {line[0]}: expected {expected}, and found {line[1][:60]!r}.")
