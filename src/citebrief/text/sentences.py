"""Sentence boundaries, as offsets into the text."""

import re

from citebrief.read.structure import infer_blocks

Span = tuple[int, int]

LINE = re.compile(r"\S(?:[^\n]*\S)?")
# The splitter breaks after these now and then, though a name or a number always follows them.
UNFINISHED = re.compile(r"(?:\b(?:Dr|Mr|Mrs|Ms|Prof|St|Hon|vs|Fig|e\.g|i\.e|et al)|^\(?\d{1,3}(?:\.\d{1,3})*)\.$")
# What follows the false ends in `cp . /tmp`, `en_GB.UTF-8` and `"Why?" Ann asked.`
NO_BOUNDARY = re.compile(
    r"(?<= \. )/|(?<=\.)(?![A-Z][a-z]|[AI] |\[)[!-~]|(?<=[?!][\"”] )(?:[A-Z]\w+ ){1,2}(?:said|\w+ed)(?: \w+ly)?\."
)
# The splitter takes the "2016)" of several references for the numbers of a list, and then misses the real ends.
REFERENCE_END = re.compile(r"(\([^()]{2,400})\d\)")


def split_sentences(text: str, language: str = "en") -> list[Span]:
    """The start and end of each sentence, with no white space at either end. None crosses from a block to the next."""
    return [span for block in infer_blocks(text) for span in sentences_between(text, block.start, block.end, language)]


def sentences_between(text: str, start: int, end: int, language: str = "en") -> list[Span]:
    """The sentences of one block."""
    from sentencex import get_sentence_boundaries

    spans: list[Span] = []
    block, joins = REFERENCE_END.sub(r"\1_)", re.sub(r"\s", " ", text[start:end])), False
    for found in get_sentence_boundaries(language, block):
        if line := LINE.search(block, found["start_index"], found["end_index"]):
            first = start + line.start()
            if joins or (spans and NO_BOUNDARY.match(block, line.start())):
                first = spans.pop()[0]
            spans.append((first, start + line.end()))
            joins = bool(UNFINISHED.search(line[0][-12:]))
    return spans
