"""Dates as people and programs write them, to ISO 8601. Day and month are never guessed."""

import calendar
import re
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Literal

Order = Literal["day first", "month first"]
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
YEAR_FIRST = re.compile(r"(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)(?!\d)")
COMPACT = re.compile(r"(?:D:)?((?:19|20)\d\d)(\d\d)(\d\d)(?:$|T|\d{6}(?!\d)|\d{4}(?!\d))")
NUMERIC = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4}|\d\d)(?![\d.])")
DAY_MONTH = re.compile(r"(?:[a-z]{3,9},? )?(\d\d?)(?:st|nd|rd|th|\.)?[- ]([a-z]{3,9})\.?,?[- ](\d{4}|\d\d)(?![\d:])")
MONTH_DAY = re.compile(r"(?:[a-z]{3,9},? )?([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?,? (?:[\d:]{8} (?:\S+ )??)?(\d{4})")
EPOCH = re.compile(r"(\d{10})(?:\d{3}|\.\d+)?$")
SERIAL = re.compile(r"([2-6]\d{4})(?:\.\d+)?$")


def iso_date(value: str, order: Order | None = None) -> str:
    """The day that `value` starts with as YYYY-MM-DD, or "" if it has none, or one that `order` does not settle."""
    value = value.strip()[:60]
    if match := YEAR_FIRST.match(value) or COMPACT.match(value):
        return _day(match[1], int(match[2]), int(match[3]))
    if match := NUMERIC.match(value):
        first, second = int(match[1]), int(match[3])
        order = _own_order(value) or order
        if order is None and first != second:
            return ""
        return _day(match[4], second, first) if order == "day first" else _day(match[4], first, second)
    if (match := DAY_MONTH.match(value.lower())) and match[2][:3] in MONTHS:
        return _day(match[3], MONTHS.index(match[2][:3]) + 1, int(match[1]))
    if (match := MONTH_DAY.match(value.lower())) and match[1][:3] in MONTHS:
        return _day(match[3], MONTHS.index(match[1][:3]) + 1, int(match[2]))
    if match := EPOCH.match(value):
        return (date(1970, 1, 1) + timedelta(seconds=int(match[1]))).isoformat()
    if match := SERIAL.match(value):  # days, as spreadsheets count them
        return (date(1899, 12, 30) + timedelta(days=int(match[1]))).isoformat()
    return ""


def common_order(values: Iterable[str]) -> Order | None:
    """The order of day and month in a column, if some of its values show it and none disagree."""
    orders = {_own_order(value) for value in values} - {None}
    return orders.pop() if len(orders) == 1 else None


def is_ambiguous(value: str) -> bool:
    """Whether `value` is one day when read day first, and another when read month first."""
    return iso_date(value, "day first") != iso_date(value, "month first")


def _own_order(value: str) -> Order | None:
    match = NUMERIC.match(value)
    if not match:
        return None
    if int(match[3]) > 12:
        return "month first"
    return "day first" if int(match[1]) > 12 or match[2] == "." else None


def _day(year: str, month: int, day: int) -> str:
    full = int(year) if len(year) == 4 else int(year) + (2000 if int(year) < 69 else 1900)
    valid = full > 0 and 1 <= month <= 12 and 1 <= day <= calendar.monthrange(full, month)[1]
    return date(full, month, day).isoformat() if valid else ""
