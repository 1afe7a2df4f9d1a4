"""Who a "he" or a "she" is, where the text leaves no doubt."""

import re
from dataclasses import dataclass

from citebrief.brief.statements import Statement

NAME = r"[A-Z][a-z]+(?:[ -][A-Z][a-z]+){0,2}"
PAST = (
    "[a-z]{3,}ed|said|told|took|saw|went|came|felt|knew|made|found|got|gave|left|stood|sat|ran|held|began|thought|heard"
    "|shook|spoke|put|drew|fell|kept|lay|led|rose|swung|threw|brought|caught|read|spent|fought|wrote|met|became|paid"
)
ACTOR = re.compile(rf"(?<![\w'’.-])({NAME}) (?=(?:\w+ly )?(?:{PAST}|was|had|could|would|did|is|has)\b)")
PRONOUN = re.compile(r"\b(?:[Hh]e|[Ss]he|[Hh]is|[Hh]im|[Hh]er)\b(?!['’])")
# Someone without a name, whom the pronoun might mean just as well.
STRANGER = re.compile(
    r"\b(?:\w*man|\w*men|boy|girl|lady|guard|chief|captain|figure|voice|friend|wife|husband|son|daughter|child|fellow|king"
    r"|queen|alien|creature|boss|clerk|pilot|judge|nurse|other|someone|\w*(?:father|mother|brother|sister)"
    r"|(?:[Tt]he|[Aa]n?|his|her) (?:\w+ )?\w{3,}(?:or|ist|ant|ent|ian|er))\b"
)
OWN_PRONOUNS = {"he": "his|himself|he", "she": "her|herself|she"}
LOOK_BACK = 4  # sentences
SAMPLE = 50_000  # characters on either side


@dataclass(frozen=True)
class Naming:
    """A sentence's opening with the name in place of the pronoun, and the rest of it."""

    opening: str
    rest: str
    antecedent: Statement


def naming(statement: Statement) -> Naming | None:
    text = statement.standalone
    pronoun = PRONOUN.search(text)
    if not pronoun or pronoun[0].lower() in ("him", "her") or re.search(r'["“”]|\bhim\b', text):
        return None
    lead, word = text[: pronoun.start()], pronoun[0].lower()
    if STRANGER.search(lead) or any(is_name(name, statement) for name in re.findall(NAME, lead)):
        return None
    found = last_actor(statement, "she" if word == "she" else "he")
    if not found or any(part in text for part in found[0].split()):
        return None
    return Naming(lead + found[0] + "'s" * (word == "his"), text[pronoun.end() :].lstrip(), found[1])


def last_actor(statement: Statement, pronoun: str) -> tuple[str, Statement] | None:
    """The person who last did something, if nobody else who could be meant has been mentioned since."""
    before: Statement | None = statement
    for _ in range(LOOK_BACK):
        if not before or not (before := before.previous):
            return None
        told = narration(before)
        possible = candidates(before, pronoun)
        if STRANGER.search(told) or len(possible) > 1 or (told != before.body and not possible):
            return None
        if possible:
            has_a_rival = before.previous and set(candidates(before.previous, pronoun)) - set(possible)
            is_sure = possible[0] in ACTOR.findall(told) and gender(possible[0], before) == pronoun
            is_next = before is statement.previous and not statement.opens_block
            return (possible[0], before) if is_sure and (is_next or not has_a_rival) else None
    return None


def narration(statement: Statement) -> str:
    return re.sub(r'["“][^"“”]*["”]', " ", statement.body)


def candidates(statement: Statement, pronoun: str) -> list[str]:
    names = {name for name in re.findall(NAME, narration(statement)) if is_name(name, statement)}
    return [name for name in names if gender(name, statement) in (pronoun, None) and acts(name, statement)]


def surroundings(statement: Statement) -> str:
    return statement.document.text[max(0, statement.start - SAMPLE) : statement.end + SAMPLE]


def is_name(words: str, statement: Statement) -> bool:
    """The document gives it a capital in the middle of a sentence too."""
    return bool(re.search(rf"{re.escape(words)}\b(?<=[a-z,] .{{{len(words)}}})", surroundings(statement)))


def acts(name: str, statement: Statement) -> bool:
    """People do things, and places seldom do."""
    return bool(re.search(rf"{name}(?: (?:\w+ly )?(?:{PAST})\b|(?<=said {name}))", surroundings(statement)))


def gender(name: str, statement: Statement) -> str | None:
    """The pronoun that follows the name throughout the document."""
    text = surroundings(statement)
    counts = {p: len(re.findall(rf"{name}(?: [a-z]+,?){{1,6}} (?:{own})\b", text)) for p, own in OWN_PRONOUNS.items()}
    return next((pronoun for pronoun, count in counts.items() if count > 0.7 * sum(counts.values())), None)
