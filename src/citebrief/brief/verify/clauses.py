"""The part of a source that a sentence in its place has to say in full."""

import re
from collections import Counter

from citebrief.brief.verify.wording import Wording

ASIDE = re.compile(r"\([^()]*\)")
BOUNDARY = re.compile(r"(?<=[,;:])\s+|\s*[—–]\s*|\s+-\s+|\s+(?=(?:and|but|while|because|which|who|as|when|where)\b)")
TAKEN_UP = 1 / 3  # of a clause's words, or any one that no other clause has


def without_asides(source: str) -> str:
    return ASIDE.sub("", source)


def clauses_taken_up(sentence: Wording, source: Wording) -> str:
    """The source, less the clauses that the sentence leaves out altogether."""
    clauses = list(map(Wording, BOUNDARY.split(without_asides(source.text))))
    holders = Counter(stem for clause in clauses for stem in clause.content)

    def is_taken_up(clause: Wording) -> bool:
        said = clause.content & sentence.content
        return len(said) >= TAKEN_UP * len(clause.content) or any(holders[stem] == 1 for stem in said)

    kept = [clause.text for clause in clauses if is_taken_up(clause)]
    return f"{' '.join(' '.join(kept).split()).rstrip(',;:. ')}."
