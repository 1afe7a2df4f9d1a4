"""The numbers before clauses and headings. A file holds only the rules, so they are counted here."""

import re
from collections.abc import Mapping
from string import ascii_lowercase
from typing import NamedTuple

from citebrief.read.formats import symbol_fonts
from citebrief.read.marks import TICKED, UNTICKED

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9}
_ROMAN |= {"v": 5, "iv": 4, "i": 1}
_LARGEST = 3999  # that is written in letters
_ALPHABETS = {
    "lowerLetter": ascii_lowercase,
    "upperLetter": ascii_lowercase.upper(),
    "russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "russianUpper": "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
}
_CARDINALS = "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen Sixteen"
_ORDINALS = "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth"
_SERIES = {
    "cardinalText": [*_CARDINALS.split(), "Seventeen", "Eighteen", "Nineteen", "Twenty"],
    "ordinalText": _ORDINALS.split(),
    "decimalEnclosedCircle": list("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"),
}
_COUNTING = ("chineseCounting", "chineseCountingThousand", "japaneseCounting", "taiwaneseCountingThousand")


class Level(NamedTuple):
    """The rule for one level of a list."""

    start: int
    form: str
    pattern: str  # "%1.%2", or the bullet
    font: str = ""
    restarts_after: int = 10  # the deepest level, from 1, whose next number starts this one again
    is_legal: bool = False  # every level's count is written in digits
    style: str = ""  # of the paragraphs that have this level


class Series(NamedTuple):
    """A list. Several may share their `counts`. Each of `restarts` applies once, when its level is next used."""

    levels: Mapping[int, Level]
    counts: dict[int, int]
    restarts: dict[int, int]

    def next(self, index: int) -> tuple[int, str]:
        """Count a paragraph at a level, from 0. Gives its depth, or 0 if nothing marks it, and its number."""
        levels, counts, restarts = self
        if index not in levels:
            return 0, ""
        level = levels[index]
        counts[index] = restarts.pop(index, counts.get(index, level.start - 1) + 1)
        for n, other in levels.items():
            if n < index and n not in counts:
                counts[n] = restarts.pop(n, other.start)
            elif n > index and index < other.restarts_after:
                counts.pop(n, None)
        if level.form == "bullet":
            return index + 1, bullet_label(level.pattern, level.font)

        def written(match: re.Match[str]) -> str:
            if (n := int(match[1]) - 1) not in levels:
                return ""
            form = "decimal" if level.is_legal and levels[n].form != "decimalZero" else levels[n].form
            return numeral(counts.get(n, levels[n].start), form)

        label = re.sub(r"%([1-9])", written, level.pattern).strip()
        return (index + 1, label) if label else (0, "")


def numeral(count: int, form: str) -> str:
    """`form` is Word's name for it. One that is not known, or that has run out, gives digits."""
    if form in ("none", "bullet"):
        return ""
    if not 0 < count <= _LARGEST:
        return str(count)
    if letters := _ALPHABETS.get(form):
        rounds, position = divmod(count - 1, len(letters))
        return letters[position] * (rounds + 1)
    if count <= len(series := _SERIES.get(form, [])):
        return series[count - 1]
    if form.endswith("Roman"):
        return _roman(count).upper() if form == "upperRoman" else _roman(count)
    if form in _COUNTING and count < 100:
        tens, units = divmod(count, 10)
        return ("  二三四五六七八九"[tens] + "十" * bool(tens) + " 一二三四五六七八九"[units]).strip()
    if form == "ordinal":
        return f"{count}{'th' if 10 < count % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(count % 10, 'th')}"
    return f"{count:02}" if form == "decimalZero" else str(count)


def bullet_label(bullet: str, font: str) -> str:
    """A bullet says nothing, unless it is a tick box."""
    if font.lower() == "wingdings" and bullet in ("q", "\uf071"):  # the shaded square is the gallery's ornament
        return ""
    shown = symbol_fonts.shown(bullet, font)
    return shown if shown in (TICKED, UNTICKED, "☑") else ""


def _roman(count: int) -> str:
    letters = ""
    for sign, value in _ROMAN.items():
        times, count = divmod(count, value)
        letters += sign * times
    return letters
