"""The source's own words, joined into a claim that it does not make. An entailment model passes most of these."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, product

from citebrief.brief.verify.clauses import ASIDE, clauses_taken_up
from citebrief.brief.verify.form import AUXILIARY
from citebrief.brief.verify.names_and_numbers import numbers
from citebrief.brief.verify.wording import Wording

CONTRAST = re.compile(r", (?:but|whereas|while|although|though)\b")
FAR_APART = 4  # words that carry meaning
PERSONS = (["he"], ["she"], ["he", "him", "his"], ["she", "her", "hers"])
SUBJECT_WORDS = 5  # with its verb
CLAUSE_BREAK = re.compile(r"[,;]|\b(?:and|but|because|whereas|while|although|though)\b")


def moves_a_number(sentence: Wording, cited: Sequence[Wording], asked: Wording) -> bool:
    """Whether a number has left what it counts: it comes from a heading, or is all that one source gives."""
    figures = set(numbers(sentence).values())
    if figures.difference(*(numbers(text).values() for text in [*cited, asked])):
        return True
    for source in cited if len(cited) > 1 else ():
        own = (sentence.content & source.content).difference(*(s.content for s in cited if s is not source))
        if own and all(stem[-1].isdigit() for stem in own):
            return True
    return False


def invents_a_purpose(sentence: Wording, cited: Sequence[Wording], asked: Wording) -> bool:
    """Whether it says "to reset", where only the question or a heading speaks of resetting as an aim."""

    def aims(text: Wording) -> set[str]:
        return {stem for word, stem in zip(text.words, text.stems[1:], strict=False) if word == "to"} & text.content

    theirs = set().union(*map(aims, cited))
    known = set().union(*(source.content for source in cited))
    opening = {sentence.stems[1]} if sentence.words[0] == "to" else set()
    borrowed = (aims(sentence) & asked.content) - known
    return bool(borrowed or opening - theirs)


def swaps_the_subject(sentence: Wording, source: Wording) -> bool:
    """A heading's name may stand for "the film", and not for "the beach scenes"."""
    verb = AUXILIARY.search(" ".join(source.words[:SUBJECT_WORDS]))
    subject = Wording(verb.string[: verb.start()] if verb else "").content
    return len(subject) > 1 and not subject <= sentence.content and sentence.content_after(-1) not in source.content


def joins_as_asked(sentence: Wording, evidence: Wording, asked: Wording) -> bool:
    """Whether it puts two of the question's words together that the source keeps far apart, as in "stop a package"."""
    own, theirs = sentence.content_in_order, evidence.content_in_order
    places = {stem: [n for n, other in enumerate(theirs) if other == stem] for stem in asked.content & evidence.content}
    return any(
        min(abs(a - b) for a, b in product(places[first], places[second])) >= FAR_APART
        for first, second in pairwise(own)
        if first in places and second in places
    )


def adds_a_person(sentence: Wording, evidence: Wording) -> bool:
    """A "he" or "her" that the source lacks has taken a name's place, and may now mean someone else."""
    return any(not set(sentence.words).isdisjoint(same) and set(evidence.words).isdisjoint(same) for same in PERSONS)


def drops_a_person(sentence: Wording, cited: Sequence[Wording]) -> bool:
    """Whether it tells what "he" or "she" did as another's deed, and cites no earlier sentence that says who."""
    doers = {"he", "she"}.intersection(Wording(clauses_taken_up(sentence, cited[0])).words)
    return not doers <= set(sentence.words)


def repeats_a_word(sentence: Wording, evidence: Wording, asked: Wording) -> bool:
    """A word that stands more often than in the evidence makes a second claim, or replaces a pronoun by a guess."""
    theirs = (sentence.content & evidence.content) - asked.content
    return any(sentence.stems.count(stem) > evidence.stems.count(stem) for stem in theirs)


def invents_an_aside(sentence: Wording, evidence: Wording) -> bool:
    """What stands in brackets is read as a gloss or a full name, which the source's running text need not be."""
    own, theirs = (Wording(" ".join(ASIDE.findall(text.text))).content for text in (sentence, evidence))
    return not own <= theirs


def stutters(sentence: Wording, evidence: Wording) -> bool:
    """Whether it says a phrase twice that the evidence says at most once."""
    own, theirs = (Counter(pairwise(text.content_in_order)) for text in (sentence, evidence))
    return any(count > max(theirs[pair], 1) for pair, count in own.items())


def crosses_a_contrast(sentence: Wording, source: Wording) -> bool:
    """Whether one clause ends on a word from one side of the source's "but", and is mostly the other side's."""
    sides = [Wording(side).content for side in CONTRAST.split(source.text, maxsplit=1)]
    if len(sides) == 1:
        return False
    for clause in map(Wording, CLAUSE_BREAK.split(sentence.text)):
        last = clause.content_in_order[-1:]
        for own, other in (sides, sides[::-1]):
            if (own - other).intersection(last) and len(clause.content & (other - own)) > len(
                clause.content & (own - other)
            ):
                return True
    return False
