"""The numbers that a list shows."""

from collections.abc import Mapping

from citebrief.read.formats.numbering import numeral

FORMS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
STYLES = {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A"}
STYLES |= {"lower-roman": "i", "upper-roman": "I", "none": ""}


class ListCounter:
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
        return f"{numeral(number, FORMS.get(self._kind, 'decimal'))}. " if self._kind else ""


def whole_number(value: str | None, default: int) -> int:
    return int(value) if value and len(value) < 10 and value.strip().isdecimal() else default
