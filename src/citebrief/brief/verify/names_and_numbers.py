"""Names, numbers and units must be the source's own. An entailment model reads them too loosely."""

import re

from citebrief.brief.verify.form import LEAD_IN
from citebrief.brief.verify.wording import Wording, is_content

RUN, FIGURE = re.compile(r"[^\W_]+"), re.compile(r"\d+")
COUNTS = """two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"""
DIGITS = dict(zip(COUNTS.split(), map(str, [*range(2, 20), *range(20, 100, 10)]), strict=True))
SCALES = frozenset({"%", "‰", "hundred", "thousand", "million", "billion", "trillion", "k", "m", "bn"})
CURRENCIES = frozenset("$£€¥₹")
UNIT_REACH = 4  # words: "90 (ninety) calendar days"


def has_their_names(sentence: str, evidence: str) -> bool:
    """Every word with a capital, or with digits among its letters, is in the evidence.

    Nothing shows whether the first word is a name, so it must be there too, if only as a stem.
    """
    first, *rest = RUN.findall(sentence)
    is_word = first.isalpha() and first[1:].islower()
    is_common = first.lower() in DIGITS or LEAD_IN.fullmatch(first)
    if is_word and not is_common and not Wording(first).content <= Wording(evidence).content:
        return False
    words = rest if is_word or not is_content(first.lower()) else [first, *rest]
    names = [word for word in words if word != word.lower() or not (word.isalpha() or word.isdigit())]
    return {name.casefold() for name in names} <= set(RUN.findall(evidence.casefold()))


def has_their_numbers(sentence: Wording, evidence: Wording) -> bool:
    """Each number stands somewhere in the evidence with the same sign, scale, currency and unit."""
    theirs = numbers(evidence)
    units = {unit(evidence, place) for place in theirs}
    return all(
        any(
            value == their_value and same_measure(sentence, place, evidence, their_place, units)
            for their_place, their_value in theirs.items()
        )
        for place, value in numbers(sentence).items()
    )


def has_their_digits(sentence: str, evidence: str) -> bool:
    """A reader who looks for a figure in the quote must find it there."""
    return set(FIGURE.findall(sentence)) <= set(FIGURE.findall(evidence))


def numbers(text: Wording) -> dict[int, str]:
    """By place."""
    return {
        place: DIGITS.get(word, word.replace(",", ""))
        for place, word in enumerate(text.words)
        if word in DIGITS or word[-1].isdigit()
    }


def same_measure(ours: Wording, place: int, theirs: Wording, their_place: int, units: set[str | None]) -> bool:
    if marks(ours, place) != marks(theirs, their_place):
        return False
    own = unit(ours, place)
    if own is None or own in theirs.stems[max(0, their_place - 1) : their_place + 1 + UNIT_REACH]:
        return True
    # The word after a number may be no unit at all ("in 1987 sailings began"). Then it is the source's, and counts
    # nothing there.
    return unit(theirs, their_place) is None if own not in theirs.content else own not in units


def marks(text: Wording, place: int) -> set[str]:
    """The currency before a number, and the scale after it."""
    before, after = text.words[max(0, place - 1) : place], text.words[place + 1 : place + 2]
    return {*CURRENCIES.intersection(before), *SCALES.intersection(after)}


def unit(text: Wording, place: int) -> str | None:
    following = text.words[place + 1 : place + 3]
    skipped = int(bool(following) and (following[0] in SCALES or following[0] == "°"))
    word = following[skipped] if len(following) > skipped else "the"
    is_unit = word.isalpha() and (is_content(word) or word in "cfgklmsvw")
    return text.stems[place + 1 + skipped] if is_unit else None
