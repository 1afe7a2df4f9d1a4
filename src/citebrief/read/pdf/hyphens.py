"""Words that are broken at the end of a line, and whether a hyphen there belongs to the word."""

import re
from collections.abc import Sequence

from citebrief.read.english import english_words
from citebrief.read.pdf.page import TextLine
from citebrief.read.wrapping import glue

PUNCTUATION = "\"'“”‘’()[]{}.,;:!?"
BROKEN_END = re.compile(r"[\w-]{1,60}-$")
ADDRESS_START, ADDRESS_REST = re.compile(r"https?:|ftp:|www\."), re.compile(r"(?!https?:|www\.)[\w%~-]*[./=][\w/]")
WORD = re.compile(r"[^\W\d_]+")
SHORTEST_CUT = 9  # characters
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
            glues.append("" if is_soft or breaks_address(texts[n - 1], texts[n]) else glue(texts[n - 1], texts[n]))
            texts[n - 1] = texts[n - 1][:-1] if is_soft else texts[n - 1]
        return glues, texts

    def join(self, lines: Sequence[TextLine]) -> str:
        """The wrapped lines of a cell as one."""
        if len(lines) < 2:
            return lines[0].text if lines else ""
        glues, texts = self.mend(lines)
        for n in range(1, len(texts)):
            glues[n] *= not _is_cut(texts[n - 1], texts[n])
        return "".join(before + text for before, text in zip(glues, texts, strict=True))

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
        english = english_words()
        return closed in english or not (head.lower() in english and tail.lower() in english and len(tail) > 1)


def breaks_address(before: str, after: str) -> bool:
    """Whether a web address that ends one line goes on in the next."""
    if before[-1] not in ".:_?=&#" or not ADDRESS_START.search(before.rpartition(" ")[2]):
        return False
    return bool(ADDRESS_REST.match(after))


def _is_cut(before: str, after: str) -> bool:
    """Whether a word that was wider than its cell was cut with no hyphen."""
    if not (before[-1].islower() and after[0].islower()):
        return False
    head, tail = WORD.findall(before)[-1].lower(), WORD.findall(after)[0]
    is_long = len(before.rpartition(" ")[2] + tail) >= SHORTEST_CUT
    return is_long and head + tail in english_words() and head not in english_words()
