"""The numbers that a list shows."""

from collections.abc import Mapping

ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
STYLES = {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A"}
STYLES |= {"lower-roman": "i", "upper-roman": "I", "none": ""}


class Numbering:
    """Of one `ol`, `ul` or `dl`."""

    def __init__(self, tag: str, attributes: Mapping[str, str]) -> None:
        style = attributes.get("style", "").partition("list-style")[2].partition(";")[0]
        kind = next((kind for name, kind in STYLES.items() if name in style), attributes.get("type", "1"))
        self._kind = kind if tag == "ol" else ""
        self._step = -1 if "reversed" in attributes else 1
        self._next = whole_number(attributes.get("start"), 1)
        if self._step < 0 and "start" not in attributes:  # no number is better than a wrong one
            self._kind = ""

    def marker(self, attributes: Mapping[str, str]) -> str:
        """What opens the next item."""
        number = whole_number(attributes.get("value"), self._next)
        self._next = number + self._step
        return f"{_written(number, self._kind)}. " if self._kind else ""


def whole_number(value: str | None, default: int) -> int:
    return int(value) if value and len(value) < 10 and value.strip().isdecimal() else default


def _written(number: int, kind: str) -> str:
    if kind not in ("a", "A", "i", "I") or not 0 < number < 4000:
        return str(number)
    text = ""
    if kind in "aA":
        while number:
            number, letter = divmod(number - 1, 26)
            text = chr(ord("a") + letter) + text
    for letters, value in ROMAN.items():
        times, number = divmod(number, value)
        text += letters * times
    return text.upper() if kind.isupper() else text
