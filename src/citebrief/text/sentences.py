"""Sentence boundaries, as offsets into the text."""

import re
from collections.abc import Iterator

Span = tuple[int, int]

LINE = re.compile(r"\S(?:[^\n]*\S)?")
LIST_ITEM = re.compile(r"[-*•·▪●○◦–]\s|\(?\d{1,2}[.)]\s")
SPEAKER = re.compile(r"([^\W\d_][^:\n.,!?]{0,29}|(?:Mr|Mrs|Ms|Dr|Hon|Prof)\. [^:\n!?]{1,60}):[ \t]+(?=\S)")
# The splitter breaks after these now and then, though a name or a number always follows them.
UNFINISHED = re.compile(r"(?:\b(?:Dr|Mr|Mrs|Ms|Prof|St|Hon|vs|Fig|e\.g|i\.e|et al)|^\(?\d{1,2})\.$")
# What follows the false ends in `cp . /tmp`, `en_GB.UTF-8` and `"Why?" Ann asked.`
NO_BOUNDARY = re.compile(
    r"(?<= \. )/|(?<=\.)(?![A-Z][a-z]|[AI] |\[)[!-~]|(?<=[?!][\"”] )(?:[A-Z]\w+ ){1,2}(?:said|\w+ed)(?: \w+ly)?\."
)
WRAP_WIDTHS = range(45, 125)


def split_sentences(text: str, language: str = "en") -> list[Span]:
    """The start and end of each sentence, with no white space at either end."""
    from sentencex import get_sentence_boundaries

    spans: list[Span] = []
    for offset, stop in blocks(text):
        block = re.sub(r"\s", " ", text[offset:stop])
        joins = False
        for found in get_sentence_boundaries(language, block):
            if line := LINE.search(block, found["start_index"], found["end_index"]):
                start = offset + line.start()
                if joins or (line.start() > 0 and NO_BOUNDARY.match(block, line.start())):
                    start = spans.pop()[0]
                spans.append((start, offset + line.end()))
                joins = bool(UNFINISHED.search(line[0][-12:]))
    return spans


def blocks(text: str) -> Iterator[Span]:
    """Paragraphs, headings, list items and speaker turns: a sentence never crosses from one to the next."""
    lines = list(LINE.finditer(text))
    start = 0
    for n, line in enumerate(lines):
        if n + 1 == len(lines) or not wraps(line, lines[n + 1], [len(m[0]) for m in lines[max(0, n - 2) : n + 3]]):
            yield lines[start].start(), line.end()
            start = n + 1


def wraps(line: re.Match[str], following: re.Match[str], nearby_widths: list[int]) -> bool:
    """Whether a line was broken only because it reached the margin."""
    if line.string.count("\n", line.end(), following.start()) > 1 or LIST_ITEM.match(following[0]):
        return False
    if SPEAKER.match(following[0]) and not following[0][0].islower():
        return False
    if following[0][0].islower() and line[0][-1] != ":":
        return True
    margin = max(nearby_widths)
    next_word = following[0].split(maxsplit=1)[0]
    return margin in WRAP_WIDTHS and len(line[0]) + len(next_word) >= 0.9 * margin and line[0][-1] != ":"
