"""Negations, hedges, bounds and conditions: small words that an entailment model lets a writer drop."""

import re
from collections.abc import Sequence

from citebrief.brief.verify.clauses import clauses_taken_up
from citebrief.brief.verify.names_and_numbers import numbers
from citebrief.brief.verify.wording import Wording, is_content

NEGATION = re.compile(r"\b(?:not(?! only)|no|never|neither|nor|none|nothing|nobody|without|unable)\b")
HEDGE = re.compile(
    r"\b(?:may(?! \d)|might|can(?! not)|could|possibl[ey]|probably|perhaps|likely|alleged(?:ly)?|reportedly"
    r"|apparently|perceived|seem\w*|(?:appear\w*|thought|believed)(?= to\b))\b"
)
SOFTENER = re.compile(rf"{HEDGE.pattern}|\b(?:suggest\w*|potential\w*|allow\w*|permit\w*|entitled|able)\b")
SHORT_OF_FACT = re.compile(rf"{SOFTENER.pattern}|\b(?:help|aim|focuss?|attempt|tend|try|tri)(?:e?s|ed|ing|ful)?\b")
USUALLY = re.compile(r"\b(?:usually|often|sometimes|typically|generally|commonly|mostly|occasionally|rarely|seldom)\b")
NOT_ALWAYS = re.compile(rf"{USUALLY.pattern}|{SOFTENER.pattern}|\b(?:most|many|some|common|mainly|primarily|frequent)")
BY_DEFAULT, DEFAULT = re.compile(r"\bby default\b"), re.compile(r"\bdefault")
CONDITION = re.compile(
    r"\b(?:unless|except|provided (?:that|they|it|you)|only (?:if|when)|subject to"
    r"|(?<!as )(?<!even )if(?! necessary))\b"
)
CONDITIONAL = re.compile(rf"{CONDITION.pattern}|\b(?:when|where|whether|once|until|without|provided|depending)\b")
# With no comma, it says which ones are meant: "staff who have served five years".
RESTRICTION = re.compile(r"(\w+) (?:who|whose|(?:that|which) (?:is|are|was|were|has|have|had|do|does)) ([^,;:.]+)")
# How many, and in what order. A stop list hides them from every other check.
QUANTIFIERS, SEQUENCE = {"all", "both", "each", "every", "always", "only"}, {"only", "before", "after", "until"}
NEGATION_REACH = 4  # words that carry meaning
BOUNDS = {
    "upper": re.compile(
        r"\b(?:up to|at most|(?:no|not) more than|(?:less|fewer) than|under|below|within|maximum of)$|[<≤]$"
    ),
    "lower": re.compile(r"\b(?:at least|(?:no|not) (?:less|fewer) than|more than|over|above|minimum of)$|[>≥]$"),
}


def keeps_qualifiers(sentence: Wording, sources: Sequence[Wording]) -> bool:
    own = " ".join(sentence.words)
    theirs = [" ".join(source.words) for source in sources]
    if NEGATION.search(own) and not any(map(NEGATION.search, theirs)):
        return False
    if any(map(CONDITION.search, theirs)) and not CONDITIONAL.search(own):
        return False
    for mark, kept in ((NEGATION, NEGATION), (HEDGE, SOFTENER), (USUALLY, NOT_ALWAYS), (BY_DEFAULT, DEFAULT)):
        if not kept.search(own) and any(sentence.content & always_after(mark, source) for source in sources):
            return False
    if any(moves_negation(sentence, source) or drops_restriction(sentence, source) for source in sources):
        return False
    their_bounds = [bound for source in sources for bound in bounds(source)]
    return all(
        (value, bound) in their_bounds or (bound and (value, None) in their_bounds) or value not in dict(their_bounds)
        for value, bound in bounds(sentence)
    )


def adds_a_scope(sentence: Wording, evidence: Wording) -> bool:
    return bool((QUANTIFIERS | SEQUENCE).intersection(sentence.words).difference(evidence.words))


def drops_a_limit(sentence: Wording, sources: Sequence[Wording]) -> bool:
    """Whether a clause that it takes up has lost its "only" or its "would"."""
    said = {word for source in sources for word in Wording(clauses_taken_up(sentence, source)).words}
    return not said & {"only", "would"} <= set(sentence.words)


def keeps_every_qualifier(sentence: Wording, clauses: Wording) -> bool:
    """For a sentence in the place of these clauses: one hedge does not stand for two, nor "every" for "after"."""
    own, theirs = (len(SHORT_OF_FACT.findall(" ".join(text.words))) for text in (sentence, clauses))
    return own >= theirs and SEQUENCE.intersection(clauses.words) <= set(sentence.words)


def moves_negation(sentence: Wording, source: Wording) -> bool:
    """Whether it denies a word of the source that stands far from any denial there."""
    denied = {sentence.content_after(place) for place, word in enumerate(sentence.words) if NEGATION.fullmatch(word)}
    marked = [
        None if NEGATION.fullmatch(word) else stem
        for word, stem in zip(source.words, source.stems, strict=True)
        if is_content(word) or NEGATION.fullmatch(word)
    ]
    denials = [place for place, stem in enumerate(marked) if stem is None]
    near = {stem for place in denials for stem in marked[max(0, place - 2) : place + 1 + NEGATION_REACH]}
    return bool(denials and (denied & source.content) - near)


def drops_restriction(sentence: Wording, source: Wording) -> bool:
    """Whether it says of all what the source says of some."""
    for found in RESTRICTION.finditer(source.text):
        noun, opening = Wording(found[1]).content, Wording(" ".join(found[2].split()[:4])).content
        later = Wording(source.text[found.start(2) :]).content - Wording(source.text[: found.start(2)]).content
        if noun & sentence.content and opening and not opening & sentence.content and later & sentence.content:
            return True
    return False


def always_after(mark: re.Pattern[str], source: Wording) -> set[str]:
    """The words that the source uses only straight after a mark: "cause", in "may cause"."""
    text = " ".join(source.words)
    governed = [source.content_after(text.count(" ", 0, found.end())) for found in mark.finditer(text)]
    return {stem for stem in governed if stem and governed.count(stem) == source.stems.count(stem)}


def bounds(text: Wording) -> list[tuple[str, str | None]]:
    """Each number, and the kind of limit that it is, if any."""
    found = []
    for place, value in numbers(text).items():
        before = " ".join(text.words[max(0, place - 4) : place]).rstrip(" $£€¥₹")
        matches = {match.start(): kind for kind, pattern in BOUNDS.items() if (match := pattern.search(before))}
        found.append((value, matches[min(matches)] if matches else None))
    return found
