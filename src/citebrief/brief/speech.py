"""Transcripts: who is speaking, and what they said without the stumbles."""

import re
from itertools import pairwise

from citebrief.text.sentences import Span

LABEL = re.compile(r"^[ \t]*((?:[^\W\d_a-z][^\s:!?]*)(?: [^\s:!?]+){0,11}):[ \t]+(?=\S)", re.MULTILINE)
NOT_A_PERSON = re.compile(
    "a|q|answer|question|note|notes|warning|caution|tip|example|error|important|source|from|to"
    "|cc|subject|date|sent|title|url|symptom|cause|solution|usage|returns|default|type"
)
NEXT_CELL = re.compile(r"; [^\s:;][^:;]{0,40}: ")
SAMPLE = 20_000
LONGEST_TURN = 20_000
HESITATION = re.compile(r"(?:, )?\b(?:[Uu][hm]+|[Ee]rm?|[Ee]h|[Mm]m+(?:-hmm)?|[Hh]m+)\b(?!-)(?: ?,)?")
FILLER = re.compile(r"(?:^|, )(?:you know|I mean|like) ?,|\bI mean\b(?! (?:that|by|to|it)\b)")
OPENER = re.compile(
    r"""^(?:(?: (?:okay|ok|oh|alright|so|and|but)\b(?!\ (?:far|many|much|long)\b)\ ?,? | (?:well|yeah|right|now)\ ?,
             | (?:well|yeah)(?=\ (?:I|we|you|it|the|that)\b) )\ *)+""",
    re.IGNORECASE | re.VERBOSE,
)
# "Twenty twenty" and "had had" are meant.
STUTTER = re.compile(
    r"\b(?!(?:had|no|not|one|two|three|four|five|six|seven|eight|nine|zero|\w+ty)\b)"
    r"((?:[a-z']+ ){0,2}[a-z']+)(?:,? \1\b(?!-|'t))+",
    re.IGNORECASE,
)
FALSE_START = re.compile(r"(?<![\w'’.-])([b-hj-z]|th|wh|sh|li) (?=\1[a-z])")
SPELLED_LETTER = re.compile(r"(?<![a-z])([A-Z])_(?=[A-Z]_|s?\b)")


def is_transcript(text: str) -> bool:
    """Most lines open with a label, and the labels take turns. Rows of a table have labels too."""
    lines = [line for line in text[:SAMPLE].split("\n") if line.strip()]
    opened = (LABEL.match(line) for line in lines if not NEXT_CELL.search(line))
    names = [found[1] for found in opened if found and not NOT_A_PERSON.fullmatch(found[1].lower())]
    changes = sum(a != b for a, b in pairwise(names))
    return 2 <= len(set(names)) <= 0.75 * len(names) and 2 * len(names) >= len(lines) and 3 * changes >= len(names)


def speaker_label(text: str, offset: int) -> Span | None:
    """The name that opens the turn in which `offset` lies."""
    line = offset
    while line >= max(0, offset - LONGEST_TURN):
        line = text.rfind("\n", max(0, offset - LONGEST_TURN), line) + 1
        if found := LABEL.match(text, line):
            return found.span(1)
        line -= 1
    return None


def trails_off(speech: str) -> bool:
    return bool(re.search(r"\b(?:and|but|or|the|an?|of|because|I|we)\.?$", speech))


def fluent(speech: str) -> str:
    speech = re.sub(r" (?=(?:'(?:s|re|ve|ll|d|m)|n't)\b)", "", speech)
    speech = " ".join(FILLER.sub(" ", HESITATION.sub(" ", speech)).split())
    speech = SPELLED_LETTER.sub(r"\1", STUTTER.sub(r"\1", FALSE_START.sub("", speech)))
    return re.sub(r" (?=[,.?!;])", "", OPENER.sub("", speech.lstrip(", "))).replace(",.", ".")
