"""Private keys that were pasted into a document. The key goes, and the document is read."""

import re
from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate

from citebrief.documents import Document

STAND_IN = "[private key left out]"
_LABEL = r"(?:[A-Z0-9]+\s){0,3}PRIVATE\sKEY(?:\sBLOCK)?"
_BASE64 = r"[A-Za-z0-9+/]"
_BREAK = r"(?:[\s>]|\\[rn]){1,40}"  # between lines, also in a quoted mail or a JSON string
# A full line of base 64 tells a key from a manual's placeholder. Without its last line, a key ends with its base 64.
KEY = re.compile(
    rf"(?:[-–—]{{1,5}} ?)?BEGIN\s{_LABEL}(?:(?!END\s|BEGIN\s).){{0,300}}?{_BASE64}{{48}}"
    rf"(?:(?:(?!BEGIN\s).){{0,16000}}?END\s{_LABEL}(?: ?[-–—]{{1,5}})?"
    rf"|{_BASE64}*(?:{_BREAK}{_BASE64}{{20,}})*(?:(?:{_BREAK}{_BASE64}+)?=+)?)"
    r"|Private-Lines: \d+\s.{40,16000}?Private-MAC: \w+"
    r"|AGE-SECRET-KEY-1[0-9A-Z]{58}",
    re.DOTALL,
)
_SIGNS = ("PRIVATE", "Private-Lines", "AGE-SECRET")


def has_key(text: str) -> bool:
    return any(sign in text for sign in _SIGNS) and KEY.search(text) is not None


def holds_key(document: Document) -> bool:
    return any(map(has_key, (document.text, document.title, *document.metadata.values())))


def without_keys(document: Document) -> Document:
    """Each key gives way to a few words, and the blocks and places move with their text."""
    spans = [match.span() for match in KEY.finditer(document.text)]
    starts = [start for start, _ in spans]
    saved = [0, *accumulate(end - start - len(STAND_IN) for start, end in spans)]

    def moved(offset: int) -> int:
        """An offset inside a key goes to the end of its stand-in."""
        passed = bisect_right(starts, offset - 1)
        return max(offset, spans[passed - 1][1]) - saved[passed] if passed else offset

    text = KEY.sub(STAND_IN, document.text)
    blocks = [
        block._replace(
            start=moved(block.start),
            end=moved(block.end),
            headings=tuple(KEY.sub(STAND_IN, heading) for heading in block.headings),
        )
        for block in document.blocks
    ]
    places = {moved(place.start): place for place in document.places}
    return replace(
        document,
        text=text,
        title=KEY.sub(STAND_IN, document.title),
        metadata={name: KEY.sub(STAND_IN, value) for name, value in document.metadata.items()},
        places=tuple(replace(place, start=start) for start, place in places.items() if start < len(text)),
        blocks=tuple(block for block in blocks if block.start < block.end),
    )
