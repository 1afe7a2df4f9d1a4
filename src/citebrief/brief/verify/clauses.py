"""The part of a source that a sentence in its place has to say in full."""

import re

from citebrief.brief.verify.wording import Wording

ASIDE = re.compile(r"\([^()]*\)")
BOUNDARY = re.compile(r"(?<=[,;:])\s+|\s*[—–]\s*|\s+-\s+|\s+(?=(?:and|but|while|because|which|who|as|when|where)\b)")
TAKEN_UP = 1 / 3  # of a clause's words


def without_asides(source: str) -> str:
    return ASIDE.sub("", source)


def clauses_taken_up(sentence: Wording, source: Wording) -> str:
    """The source, less the clauses that the sentence leaves out altogether."""
    clauses = map(Wording, BOUNDARY.split(without_asides(source.text)))
    kept = [c.text for c in clauses if len(c.content & sentence.content) >= TAKEN_UP * len(c.content)]
    return f"{' '.join(' '.join(kept).split()).rstrip(',;:. ')}."
