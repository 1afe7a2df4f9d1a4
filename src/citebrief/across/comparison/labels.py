"""The numbers that only count a block, as "4.2" or "(b)" does, told from an amount that opens it."""

import re
from collections.abc import Sequence

from citebrief.documents import BlockKind

_ORDINAL = r"(?:\d{1,3}|[A-Z]|[IVX]{1,6})(?:\.\d{1,3})*"
_NAMED = r"(?i:annex|appendix|article|chapter|clause|exhibit|figure|part|schedule|section|step|table|§) ?"
_MARKUP = re.compile(r"(?:[-*+–]|#{1,6}|={2,6})\s+")
_LETTERED = re.compile(r"(?:\(?(?:[a-zA-Z]|[ivx]{1,6}|[IVX]{1,6})\)|(?:[a-z]|[ivx]{1,6})\.|[⁰¹²³⁴-⁹]+)\s+(?=\S)")
_CAPTION = re.compile(rf"{_NAMED}{_ORDINAL}(?:[.:]|\s[-–—])\s+(?=\S)")
_SECTION = re.compile(rf"{_NAMED}{_ORDINAL}(?:\s+|$)|{_ORDINAL}[.)]\s+(?=\S)|[A-Z](?:\.\d{{1,3}})+\s+(?=\S)")
_NUMBERED = re.compile(r"[(\[]?(?P<number>\d{1,3}(?:\.\d{1,3})*|[A-Z](?=\.))(?P<stop>[.)\]])?\s+(?=(?P<next>\S))")

Number = tuple[int, ...]


def label_lengths(blocks: Sequence[tuple[BlockKind, str]]) -> list[int]:
    """How many characters at the start of each block's text are a bullet, a number or a footnote's mark."""
    lengths, doubtful = [], []
    for position, (kind, text) in enumerate(blocks):
        start = markup.end() if kind in ("item", "heading") and (markup := _MARKUP.match(text)) else 0
        certain = _LETTERED.match(text, start) or _CAPTION.match(text, start)
        certain = certain or (_SECTION.match(text, start) if kind == "heading" else None)
        lengths.append(0 if kind == "code" else certain.end() if certain else start)
        if (found := _NUMBERED.match(text, start)) and _may_count(kind, found):
            doubtful.append((position, found, _number(found["number"])))
    numbers = [number for _, _, number in doubtful]
    known = set(numbers)
    for n, (position, found, number) in enumerate(doubtful):
        if found["stop"]:
            counts = number[-1] == 1 and found["number"] != "A"
            counts = counts or any((*number[:-1], number[-1] + step) in known for step in (-1, 1))
        else:  # "2.5 GB" is an amount, unless the numbers around it lead up to it or go on from it
            counts = _follows(numbers[n - 1] if n else (), number) or any(
                _follows(number, x) for x in numbers[n + 1 : n + 2]
            )
            counts = counts or (blocks[position][0] == "heading" and (*number[:-1], number[-1] - 1) in known)
        if counts:
            lengths[position] = max(lengths[position], found.end())
    return lengths


def _may_count(kind: BlockKind, found: re.Match[str]) -> bool:
    if kind in ("code", "row"):
        return False
    return bool(found["stop"]) or (
        not found["next"].islower() and ("." in found["number"] or kind in ("heading", "note"))
    )


def _number(text: str) -> Number:
    """Letters count apart from digits."""
    return (-1, ord(text) - ord("A") + 1) if text.isalpha() else tuple(map(int, text.split(".")))


def _follows(before: Number, number: Number) -> bool:
    """As 2.4, 2.3.1, 3 and 3.1 each follow 2.3."""
    padded = (*before, 0)
    return any(
        number[:depth] == padded[:depth] and number[depth] == padded[depth] + 1 and set(number[depth + 1 :]) <= {1}
        for depth in range(min(len(number), len(padded)))
    )
