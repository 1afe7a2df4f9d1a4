"""Whether a hyphen at the end of a line belongs to the word."""

import gzip
import json
import re
from collections.abc import Container
from functools import cache
from importlib.resources import files

PUNCTUATION = "\"'“”‘’()[]{}.,;:!?"
BROKEN_END = re.compile(r"[\w-]{1,60}-$")
BROKEN_START = re.compile(r"[\w-]+")


class Hyphens:
    """Decides by how the document spells the word elsewhere, then by an English word list."""

    def __init__(self, text: str) -> None:
        self._words = {word.strip(PUNCTUATION) for word in set(text.lower().split())}

    def is_soft(self, before: str, after: str) -> bool:
        """Whether the hyphen that ends the line `before` is there only because the word goes on in `after`."""
        end, start = BROKEN_END.search(before.rpartition(" ")[2][-61:]), BROKEN_START.match(after)
        if not (end and start) or after.startswith(("and ", "or ", "und ", "oder ")):
            return False
        head, tail = end[0][:-1].rpartition("-")[2], start[0].partition("-")[0]
        if not (head.isalpha() and tail.isalpha()):
            return False
        closed, hyphenated = (head + tail).lower(), f"{head}-{tail}".lower()
        if (closed in self._words) != (hyphenated in self._words):
            return closed in self._words
        if tail[0].isupper() != head.isupper() or len(head) == 1:
            return False
        english = _english()
        return closed in english or not (head.lower() in english and tail.lower() in english and len(tail) > 1)


@cache
def _english() -> Container[str]:
    # The file, since building a SpellChecker from it takes longer than reading most PDFs.
    packed = files("spellchecker").joinpath("resources", "en.json.gz").read_bytes()
    words: Container[str] = json.loads(gzip.decompress(packed))
    return words
