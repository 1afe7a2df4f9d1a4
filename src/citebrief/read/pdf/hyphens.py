"""Whether a hyphen at the end of a line belongs to the word."""

import gzip
import json
import re
from collections.abc import Container, Sequence
from functools import cache
from importlib.resources import files

from citebrief.read.pdf.page import TextLine
from citebrief.read.wrapping import glue

PUNCTUATION = "\"'“”‘’()[]{}.,;:!?"
BROKEN_END = re.compile(r"[\w-]{1,60}-$")
BROKEN_START = re.compile(r"[\w-]+")


class Hyphens:
    """Decides by how the document spells the word elsewhere, then by an English word list."""

    def __init__(self, text: str) -> None:
        self._words = {word.strip(PUNCTUATION) for word in set(text.lower().split())}

    def mend(self, lines: Sequence[TextLine]) -> tuple[list[str], list[str]]:
        """What stands before each wrapped line, and its text without a hyphen that only broke a word."""
        glues, texts = [""], [line.text for line in lines]
        for n in range(1, len(texts)):
            is_soft = texts[n - 1][-1] == "-" and self._is_soft(texts[n - 1], texts[n])
            glues.append("" if is_soft else glue(texts[n - 1], texts[n]))
            texts[n - 1] = texts[n - 1][:-1] if is_soft else texts[n - 1]
        return glues, texts

    def join(self, lines: Sequence[TextLine]) -> str:
        """Wrapped lines as one."""
        if len(lines) < 2:
            return lines[0].text if lines else ""
        return "".join(before + text for before, text in zip(*self.mend(lines), strict=True))

    def _is_soft(self, before: str, after: str) -> bool:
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
