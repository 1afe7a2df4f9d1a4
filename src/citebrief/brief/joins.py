"""Pairs of sentences that can be told as one, with neither changing its meaning."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import combinations

from citebrief.brief.coherence import RELATIONAL
from citebrief.brief.conflicts import disagree
from citebrief.brief.lines import Line
from citebrief.brief.people import is_name
from citebrief.brief.statements import Statement
from citebrief.brief.subjects import ADVERB, AUXILIARIES, VERBS, Clause
from citebrief.text import terms

LONGEST = 40  # words
NEAR = 1500  # characters within which "the study" is still the same study
# After one of these, whatever is added could be read as a part of that clause, that denial or that person's claim.
LEAVES_OPEN = re.compile(
    r"\b(?:that|which|who|when|where|if|unless|because|but|while|whether|(?<!such )as|so|no|not|never"
    r"|sa(?:ys?|id)|according|claim\w*|believe\w*|th(?:inks?|ought))\b|[;:\"“”]|n['’]t|, and (?:it|they|he|she)\b",
    re.IGNORECASE,
)
LINKS = [
    (re.compile(r"(?:However|Nevertheless|But|Yet),? (?!if\b|when\b)"), "but"),
    (re.compile(r"(?:Therefore|Thus|As a result|Consequently|So), "), "so"),
    (re.compile(r"(?:In addition,|Additionally,|Moreover,|Furthermore,|Also,|And) "), "and"),
    (re.compile(rf"This (?={ADVERB}(?:(?!is\b|was\b)(?:{AUXILIARIES})|(?=\w+s )(?:{VERBS})) )"), "which"),
    (re.compile(r"(?=(?:It|They|He|She|His|Her|Their|Its|These|Those)\b)"), "and"),
]
NO_CLAUSE = re.compile(r'["“”;]|\b(?:said|says|but|however)\b')
COMMON_OPENER = re.compile(r"(?:It|They|He|She|His|Her|Their|Its|These|Those|This|The|An?|There)\b")


@dataclass(frozen=True)
class Join:
    first: Statement
    second: Statement
    lead: str  # the first sentence, and the word that links it to the second
    rest: str  # what is told of the second
    antecedents: tuple[Statement, ...] = ()


def joins(statements: Sequence[Statement], clauses: Mapping[Statement, Clause], topic: Set[str]) -> Iterator[Join]:
    """No sentence is in two of them."""
    offered = {statement.key for statement in statements}
    neighbours = [(s.previous, s) for s in statements if s.previous and (s.leans or s.previous.key in offered)]
    shared = (by_subject(a, b, clauses, topic) for a, b in combinations(clauses, 2))
    taken: set[tuple[str, int]] = set()
    for join in filter(None, [*shared, *(by_link(a, b, clauses.get(a)) for a, b in neighbours)]):
        if not {join.first.key, join.second.key} & taken and len(f"{join.lead} {join.rest}".split()) <= LONGEST:
            taken |= {join.first.key, join.second.key}
            yield join


def by_subject(a: Statement, b: Statement, clauses: Mapping[Statement, Clause], topic: Set[str]) -> Join | None:
    """ "X is this" and "X does that" make "X is this and does that"."""
    subject = clauses[a].subject
    if subject.lower() != clauses[b].subject.lower():
        return None
    is_near = a.document.id == b.document.id and abs(b.start - a.start) < NEAR and a.heading == b.heading
    if is_near and (RELATIONAL.search(subject) or not is_name(subject, a)):
        is_near = "\n" not in a.document.text[min(a.end, b.end) : max(a.start, b.start)]  # in one paragraph
    # Far apart, only the question's own topic is sure to be the same thing in both, and events have no known order.
    named = set(terms([RELATIONAL.sub(" ", subject)])[0])
    is_topic = 3 * len(topic & named) >= max(len(topic), 1) and not re.match("(?:The|An?) ", subject)
    is_timeless = not any(re.match(r"(?:\w+ed|was|were|had)\b", clauses[s].predicate) for s in (a, b))
    said, added = map(set, terms([clauses[a].predicate, clauses[b].predicate]))
    if (
        not (is_near or (is_topic and is_timeless))
        or 2 * len(said & added) > len(added)
        or disagree(Line((a,)), Line((b,)))
    ):
        return None
    for first, second in [sorted((a, b), key=lambda s: s.start)] if is_near else [(a, b), (b, a)]:
        lead = opening_of(first, clauses[first])
        if lead and not re.search(r"\b(?:sa(?:ys?|id)|according)\b", second.body):
            comma = "," * bool(re.search(r",| and | or ", clauses[first].predicate))
            named_in = dict.fromkeys(clauses[s].antecedent for s in (first, second))
            cited = tuple(s for s in named_in if s is not None and s.key != first.key)
            return Join(first, second, f"{lead}{comma} and", clauses[second].predicate, cited)
    return None


def by_link(first: Statement, second: Statement, clause: Clause | None) -> Join | None:
    """A sentence that leans on the one before it, by a connective or a pronoun, becomes a clause of that one."""
    lead = opening_of(first, clause)
    if not lead or second.opens_block or second.label or not first.is_prose or NO_CLAUSE.search(second.body):
        return None
    for pattern, link in LINKS:
        if found := pattern.match(second.body):
            rest = second.body[found.end() :]
            rest = rest[0].lower() + rest[1:] if COMMON_OPENER.match(rest) else rest
            cited = (clause.antecedent,) if clause and clause.antecedent else ()
            return Join(first, second, f"{lead}, {link}", rest, cited) if rest else None
    return None


def opening_of(statement: Statement, clause: Clause | None) -> str | None:
    """The sentence without its full stop, if more can safely follow."""
    text = f"{clause.subject} {clause.predicate}" if clause and clause.antecedent else statement.standalone
    return text[:-1] if re.search(r"[a-z\d)]{2}\.$", text) and not LEAVES_OPEN.search(text) else None
