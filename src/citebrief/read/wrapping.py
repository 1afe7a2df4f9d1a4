"""Lines that were broken only to fit a width."""

import re
from collections.abc import Sequence

from citebrief.read.clean import squeeze

SENTENCE_END = re.compile(r"[.!?:。！？…][\"'”’)\]]{0,3}$")
UNSPACED = re.compile("[\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")


def glue(before: str, after: str) -> str:
    """What goes between two wrapped lines: nothing after "well-" or "/usr/", or in a script that has no spaces."""
    if (
        before[-1] in "-/"
        and (before[-2:-1].isalnum() or before.endswith("//"))
        and not after.startswith(("and ", "or "))
    ):
        return ""
    return "" if UNSPACED.match(before[-1]) and UNSPACED.match(after) else " "


def joined(lines: Sequence[str]) -> str:
    """Wrapped lines as one."""
    parts: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        parts += [glue(parts[-1], line), line] if parts else [line]
    return squeeze("".join(parts))


def ends_sentence(line: str) -> bool:
    """Whether a line closes with a full stop or its like."""
    return bool(SENTENCE_END.search(line[-4:]))


def hangs(line: str) -> bool:
    """Whether a line stops where no sentence or heading would: after a comma, or a word such as "of"."""
    last = line[-5:].rpartition(" ")[2]
    return line.endswith(",") or last in ("a", "an", "and", "at", "by", "for", "from", "of", "or", "the", "to", "with")
