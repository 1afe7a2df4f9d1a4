"""A number as a spreadsheet displays it."""

import math
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cache, lru_cache
from typing import Any

from citebrief.read.clean import squeeze
from citebrief.read.tables.sheet import Shown

Display = Callable[[float], str]
# These built-in formats follow the viewer's country, so day and month have no order: they are given as ISO dates.
_BY_COUNTRY: dict[int, str | int] = {
    **dict.fromkeys([14, *range(27, 32), *range(34, 37), *range(50, 59)], "yyyy-mm-dd"),
    **dict.fromkeys([5, 6], 3),
    **dict.fromkeys([7, 8], 4),
    22: "yyyy-mm-dd hh:mm",
}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general', re.IGNORECASE)
_DOT = re.compile(r'("[^"]*"|\\.|\[[^\]]*\])|\.(?!0)')
_PROBE = re.compile(r"(\D*)1(,?)234,?567(,?00)?(?:\.(0+))?(\D*)")
_EXACT_BELOW = 1e12


def general(number: float) -> str:
    return f"{number:.15g}"


def truth(is_true: bool) -> str:
    return Shown.of(str(is_true).upper(), str(is_true).lower())


@lru_cache(maxsize=512)
def display(code: str | int, from_1904: bool = False) -> Display:
    """What shows numbers in a format, which is given by its code or by the number of a built-in one."""
    if code in (0, 49) or str(code).lower() in ("", "general", "@"):
        return general
    if isinstance(code, int):
        code = _BY_COUNTRY.get(code, code)
    pattern = _formatter(from_1904).get_table().get(code, "") if isinstance(code, int) else code
    letters = _LITERAL.sub("", pattern).lower()
    is_date = any(letter in letters for letter in "ymdhs")
    if is_date:  # ssf takes any bare dot for that of a fraction of a second
        code = _DOT.sub(lambda match: match[1] or r"\.", pattern)

    def exact(number: float) -> str:
        try:
            text: str = _formatter(from_1904).format(code, number if is_date else _off_the_half(number))
        except Exception:  # ssf raises anything at all on a code that it does not know
            text = "###"
        return (_moment(number, from_1904, letters) if is_date else general(number)) if "###" in text else squeeze(text)

    if is_date:
        return lru_cache(4096)(lambda number: Shown.of(exact(number), _moment(number, from_1904, letters)))
    quick = exact if re.search(r"\[[<>=]", pattern) else _quick(exact)
    return lru_cache(4096)(lambda number: Shown.of(quick(number), general(number)))


def _quick(exact: Display) -> Display:
    """ssf parses its format for each number. Most are digits between fixed signs, which one answer of its shows."""
    forms = {sign: _PROBE.fullmatch(exact(sign * 1234567)) for sign in (1, -1)}

    def quick(number: float) -> str:
        form = forms[1 if number > 0 else -1]
        if not form:
            return exact(number)
        before, comma, percent, decimals, after = form.groups("")
        size = abs(number) * (100 if percent else 1)
        if not 1 <= size < _EXACT_BELOW:
            return exact(number)
        return f"{before}{_off_the_half(size):{comma}.{len(decimals)}f}{after}"

    probes = (1, -1, 0.0126, 7.123456789, -98.7, 54321.987, 98765432101)
    return quick if all(quick(number) == exact(number) for number in probes) else exact


def _off_the_half(number: float) -> float:
    """A spreadsheet rounds 1.005 up, although the nearest binary number lies just below it."""
    return number if number == int(number) else number + math.copysign(2 * math.ulp(number), number)


def _moment(days: float, from_1904: bool, letters: str) -> str:
    """A date, a time or a length of time, in one spelling whatever its format."""
    try:
        length = timedelta(milliseconds=round(days * 86_400_000))
        moment = (datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30 + (days < 60))) + length
    except OverflowError:
        return general(days)
    if "[" in letters:
        return str(length)
    return str(moment.time()) if 0 <= days < 1 else str(moment).removesuffix(" 00:00:00")


@cache
def _formatter(from_1904: bool) -> Any:
    from ssf import SSF

    # Its locales fail with a current Babel, and would make the text depend on the computer.
    return SSF(date1904=from_1904, locale_support=False, errors="raise")
