"""A sentence in its source's place, seen as edits to that source. It may drop words or exchange them, and no more.

An entailment model scores a moved, added or spliced phrase as high as a true one.
"""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from citebrief.brief.verify.clauses import BOUNDARY
from citebrief.brief.verify.wording import Wording, is_content, unlike

FURTHEST_MOVE = 2  # words that carry meaning: "lapses of short memory" may be "short memory lapses"
MOST_UNEVEN = 2  # such words, between a new phrase and the one that it replaces


class Word(NamedTuple):
    stem: str
    is_content: bool
    clause: int


def is_plain_edit(sentence: Wording, sources: Sequence[Wording]) -> bool:
    own, theirs = words([sentence]), words(sources)
    gone, new = unlike(content(theirs), content(own)), unlike(content(own), content(theirs))
    matcher = SequenceMatcher(None, [word.stem for word in theirs], [word.stem for word in own], autojunk=False)
    for kind, start, stop, own_start, own_stop in matcher.get_opcodes():
        if kind == "equal":
            continue
        dropped, put = content(theirs[start:stop]) & gone, content(own[own_start:own_stop])
        added, moved = put & new, unlike(put - new, content(around(theirs, start, stop)))
        if moved or (added and (kind == "insert" or abs(len(dropped) - len(added)) > MOST_UNEVEN)):
            return False
        if is_splice(theirs, start, stop) and is_one_clause(own, own_start - 1, own_stop):
            return False
    return True


def words(texts: Sequence[Wording]) -> list[Word]:
    clauses = [Wording(clause) for text in texts for clause in BOUNDARY.split(text.text)]
    return [
        Word(stem, is_content(word), n)
        for n, clause in enumerate(clauses)
        for word, stem in zip(clause.words, clause.stems, strict=True)
    ]


def content(some: Sequence[Word]) -> set[str]:
    return {word.stem for word in some if word.is_content}


def around(all_words: Sequence[Word], start: int, stop: int) -> list[Word]:
    """A stretch, and the words that may move into it."""
    before, after = ([word for word in side if word.is_content] for side in (all_words[:start], all_words[stop:]))
    return [*before[-1 - FURTHEST_MOVE :], *all_words[start:stop], *after[: 1 + FURTHEST_MOVE]]


def is_splice(source: Sequence[Word], start: int, stop: int) -> bool:
    """Whether leaving out a stretch joins two clauses, and breaks into one of them."""
    if start == 0 or stop == len(source) or is_one_clause(source, start - 1, stop):
        return False
    joined = (source[start - 1].clause, source[stop].clause)
    return any(word.is_content and word.clause in joined for word in source[start:stop])


def is_one_clause(all_words: Sequence[Word], first: int, last: int) -> bool:
    return first >= 0 and last < len(all_words) and all_words[first].clause == all_words[last].clause
