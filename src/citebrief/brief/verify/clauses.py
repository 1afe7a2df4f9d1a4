"""The part of a source that a sentence in its place has to say in full."""

import re
from collections import Counter
from collections.abc import Iterator

from citebrief.brief.verify.wording import Wording

ASIDE = re.compile(r"\([^()]*\)")
BOUNDARY = re.compile(r"(?<=[,;:])\s+|\s*[—–]\s*|\s+-\s+|\s+(?=(?:and|but|while|because|which|who|as|when|where)\b)")
TAKEN_UP = 1 / 3  # of a clause's words, or any one that no other clause has


def without_asides(source: str) -> str:
    return ASIDE.sub("", source)


def clauses_taken_up(sentence: Wording, source: Wording) -> str:
    """The source, less the clauses that the sentence leaves out altogether."""
    kept = [clause for clause, is_taken_up in marked_clauses(sentence, source) if is_taken_up]
    return f"{' '.join(' '.join(kept).split()).rstrip(',;:. ')}."


def takes_up_every_clause(sentence: Wording, source: Wording) -> bool:
    return all(is_taken_up for _, is_taken_up in marked_clauses(sentence, source))


def marked_clauses(sentence: Wording, source: Wording) -> Iterator[tuple[str, bool]]:
    """Each clause of the source, and whether the sentence takes it up."""
    clauses = list(map(Wording, BOUNDARY.split(without_asides(source.text))))
    holders = Counter(stem for clause in clauses for stem in clause.content)
    for clause in clauses:
        said = clause.content & sentence.content
        yield clause.text, len(said) >= TAKEN_UP * len(clause.content) or any(holders[stem] == 1 for stem in said)
