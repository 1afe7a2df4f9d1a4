"""Sentences that look alike but disagree, which must not be taken for repeats."""

import re

from citebrief.brief.evidence.sentences import SourceSentence
from citebrief.read.structure import NUMBERED

ALIKE = 0.65
_UNITS = "two three four five six seven eight nine ten eleven twelve"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_DIGITS = {
    word: str(n * scale) for scale, words in ((1, _UNITS), (10, _TENS)) for n, word in enumerate(words.split(), 2)
}
_FIGURE = re.compile(
    rf"(?<![\w#.-])\d+(?:[.,]\d+)*|\b(?:{'|'.join(_DIGITS)}|fifteen|hundred|thousand|million|billion|half)\b"
)
_NEGATION = re.compile(r"\b(?:no|not(?! only)|never|neither|nor|none|cannot)\b|n['’]t\b")
_UP = re.compile(r"\b(?:increas|rais|ris[ei]|rose\b|higher|more\b|improv|allow|permit|approv|accept)")
_DOWN = re.compile(r"\b(?:decreas|reduc|lower|fell\b|fall|less\b|fewer|wors|prohibit|forbid|reject)")


def figures_in(text: str) -> set[str]:
    """Without the number of the clause itself."""
    number = NUMBERED.match(text)
    found = _FIGURE.findall(text[number.end() if number else 0 :].lower())
    return {_DIGITS.get(figure, figure.replace(",", "")) for figure in found}


def disagree(one: SourceSentence, other: SourceSentence) -> bool:
    """The same claim with other figures, or turned round."""
    subjects = [{term for term in sentence.terms if not _FIGURE.match(term)} for sentence in (one, other)]
    shared = len(subjects[0] & subjects[1])
    if shared < 2 or shared < ALIKE * max(map(len, subjects)):
        return False
    ours, theirs = figures_in(one.text), figures_in(other.text)
    if ours - theirs and theirs - ours:
        return True
    texts = one.text.lower(), other.text.lower()
    first, second = (bool(_UP.search(text)) - bool(_DOWN.search(text)) for text in texts)
    return (first * second < 0) != (bool(_NEGATION.search(texts[0])) != bool(_NEGATION.search(texts[1])))
