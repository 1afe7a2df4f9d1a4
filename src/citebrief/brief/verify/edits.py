"""A sentence in its source's place, seen as edits to that source. It may drop words or exchange them, and no more.

An entailment model scores a moved, added or spliced phrase as high as a true one.
"""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from citebrief.brief.verify.clauses import BOUNDARY
from citebrief.brief.verify.qualifiers import HEDGE
from citebrief.brief.verify.wording import Wording, is_content, unlike
from citebrief.text.stems import stop_words

FURTHEST_MOVE = 3  # words that carry meaning: "lapses of short memory" may be "short memory lapses"
MOST_UNEVEN = 2  # such words, between a new phrase and the one that it replaces
# Small words that say who, or how things stand to each other. The model hardly tells "with you" from "from you".
RELATING_WORDS = tuple(sorted(stop_words("en") - {"a", "an", "the", "and", "is", "are", "was", "were"}))
BRACKET = re.compile(r"[()]")


class Word(NamedTuple):
    text: str
    stem: str
    sentence: int
    clause: int
    is_capital: bool


def is_plain_edit(sentence: Wording, sources: Sequence[Wording]) -> bool:
    own, theirs = words([sentence]), words(sources)
    gone = unlike(content(theirs), content(own))
    relations = set(RELATING_WORDS).difference(word.text for word in theirs)
    matcher = SequenceMatcher(None, [word.stem for word in theirs], [word.stem for word in own], autojunk=False)
    edits = [edit for edit in matcher.get_opcodes() if edit[0] != "equal"]
    # Words may move only from a phrase that loses none: "cancer that spread to the bone" is not "spread cancer".
    loose = [n for _, start, stop, *_ in edits if not content(theirs[start:stop]) & gone for n in range(start, stop)]
    for kind, start, stop, own_start, own_stop in edits:
        taken, put = theirs[start:stop], own[own_start:own_stop]
        movable = [*taken, *(theirs[n] for n in loose if is_near(theirs, n, start))]
        dropped, added = content(taken) & gone, unlike(content(put) - content(theirs), content(movable))
        if (
            unlike(content(put) & content(theirs), content(movable))
            or (hedges(put) & hedges(theirs)) - hedges(taken)
            or (added and (kind == "insert" or abs(len(dropped) - len(added)) > MOST_UNEVEN))
            or (not added and relations.intersection(word.text for word in put))
            or (dropped and is_alternative(taken) and not is_alternative(put) and own_stop < len(own))
            or (is_splice(theirs, start, stop) and is_one_clause(own, own_start - 1, own_stop))
        ):
            return False
    return True


def words(texts: Sequence[Wording]) -> list[Word]:
    clauses = [
        (sentence, Wording(clause))
        for sentence, text in enumerate(texts)
        for part in BRACKET.split(text.text)
        for clause in BOUNDARY.split(part)
    ]
    return [
        Word(word, stem, sentence, n, spelling[0].isupper())
        for n, (sentence, clause) in enumerate(clauses)
        for word, stem, spelling in zip(clause.words, clause.stems, clause.spellings, strict=True)
    ]


def content(some: Sequence[Word]) -> set[str]:
    return {word.stem for word in some if is_content(word.text)}


def hedges(some: Sequence[Word]) -> set[str]:
    return {word.text for word in some if HEDGE.fullmatch(word.text)}


def is_alternative(some: Sequence[Word]) -> bool:
    """A "personal or family history" need not be a "family history"."""
    return any(word.text == "or" for word in some)


def is_near(source: Sequence[Word], origin: int, gap: int) -> bool:
    """Whether the word at `origin` may move to stand before the one at `gap`."""
    first, last = (origin, gap - 1) if origin < gap else (gap, origin)
    return is_one_clause(source, first, last) and len(content(source[first:last])) <= FURTHEST_MOVE


def is_splice(source: Sequence[Word], start: int, stop: int) -> bool:
    """Whether leaving out a stretch joins two clauses, and breaks into one of them."""
    if start == 0 or stop == len(source) or is_one_clause(source, start - 1, stop):
        return False
    joined = (source[start - 1].clause, source[stop].clause)
    return any(is_content(word.text) and word.clause in joined for word in source[start:stop])


def is_one_clause(all_words: Sequence[Word], first: int, last: int) -> bool:
    return first >= 0 and last < len(all_words) and all_words[first].clause == all_words[last].clause
