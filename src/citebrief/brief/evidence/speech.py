"""English speech: its stumbles, and the words with which a meeting takes up a subject, decides, or hands out a task."""

import math
import re

from citebrief.read.english import english_words
from citebrief.text.words import find_words

COMMON = 150_000  # uses in the English word list. "Okay" has more, and names no subject
RARE = 5_000
_STUMBLE = re.compile(r"\{\w+\}|(?:, )?\b(?:[Uu]+[hm]+|[Ee]rm?|[Mm]m+(?:-hmm)?|[Hh]mm+)\b(?![-'’\w])(?: ?,)?")
_STAMMER = re.compile(r"(?i)\b(?!(?:had|that|very|no)\b)([a-z]+(?:'[a-z]+)?(?: [a-z]+(?:'[a-z]+)?){0,2})(?:,? \1\b)+")
_LOOSE = re.compile(r" (?=[,.?!;:](?: |$)|'(?:s|re|ll|ve|d|m)\b|n't\b)")
_OPENS_A_SUBJECT = re.compile(
    r"(?i)\b(?:(?:first|second|third|next|last|final) (?:item|topic|point|question)|item \d|on the agenda"
    r"|(?:move|moving|turn|turning) (?:on )?to|(?:to|['’]ll) (?:talk about|discuss))\b"
)
_DECIDES = re.compile(
    r"(?i)\b(?:(?:we(?:['’]ve| have)?|is|was|['’]s) (?:\w+ )?"
    r"(?:decided|agreed|settled|approved|carried|resolved|rejected)"
    r"|let(?:['’]s| us) (?:go|stick|use|keep|drop|make)|we(?:['’]ll| will|['’]re going to|['’]re gonna)"
    r" (?:go|stick|use|keep|drop|have|make)|(?:so|then),? (?:we|it is) (?!could|might|can|have|had|were|are|should))"
)
_ASSIGNS = re.compile(
    r"\b(?:(?:I|[Yy]ou|(?!It|That|This|There|They|What)[A-Z]\w+)(?:['’]ll| will| is to|['’]re going to|['’]re gonna)"
    r"(?! be\b(?! \w+ing)| see\b| have\b)|[Pp]lease \w+ the|by (?:\w+day|next \w+|\d\d? [A-Z]\w+))\b"
)
_ASIDE = re.compile(
    r"(?i)\b(?:yeah|okay|well,|oh|you know|I mean|I think|I guess|like,|kind of|sort of|something|stuff)"
)
_PROPOSES = re.compile(r"(?i)\b(?:propos\w+|suggest\w*|maybe|perhaps|could|might|would|if|offer|what about)\b")


def fluent(text: str) -> str:
    """Without hesitations and stammers."""
    text = _LOOSE.sub("", " ".join(_STUMBLE.sub("", text).split())).lstrip(",. ")
    text = _STAMMER.sub(r"\1", text)
    return text[:1].upper() + text[1:] if text.split(" ")[0].islower() else text


def stumbles(text: str) -> int:
    """The false starts and asides that `fluent` cannot take out: broken words, and talk about the talk."""
    broken = [
        w
        for w in text.split()
        if w.isalpha()
        and w.islower()
        and w != "a"
        and (len(w) == 1 or (len(w) < 4 and english_words().get(w, 0) < 20_000))
    ]
    return 2 * len(broken) + len(_ASIDE.findall(text))


def refers_back(text: str) -> bool:
    return bool(re.search(r"\b(?:that|this|it)[,.!]", text))


def opens_a_subject(text: str) -> bool:
    return bool(_OPENS_A_SUBJECT.search(text))


def proposes(text: str) -> bool:
    return bool(_PROPOSES.search(text))


def decides(text: str) -> bool:
    return bool(_DECIDES.search(text)) and not proposes(text) and not text.endswith("?")


def assigns(text: str) -> bool:
    return bool(_ASSIGNS.search(text)) and not proposes(text) and not text.endswith("?")


def subject_words(text: str) -> set[str]:
    known, words = english_words(), (word.text for word in find_words(text))
    return {word.removesuffix("s") for word in words if len(word) > 2 and known.get(word, 0) < COMMON}


def rarity(text: str) -> float:
    """Of its rarest word, in English at large."""
    uses = min((english_words().get(word, 0) for word in subject_words(text)), default=COMMON)
    return math.log(COMMON / min(max(uses, RARE), COMMON))
