"""Sentences that look alike but disagree, which must not be taken for repeats."""

import re

from citebrief.brief.lines import Line

DIGITS = {
    **{
        word: str(n)
        for n, word in enumerate(re.findall(r"\w+", "two three four five six seven eight nine ten eleven twelve"), 2)
    },
    **{
        word: f"{n}0"
        for n, word in enumerate(re.findall(r"\w+", "twenty thirty forty fifty sixty seventy eighty ninety"), 2)
    },
}
OTHER_FIGURES = (
    "fifteen|hundred|thousand|million|billion|half|third|quarter|twice|january|february|april|june|july|august"
    "|september|october|november|december|monday|tuesday|wednesday|thursday|friday|saturday|sunday"
)
FIGURE = re.compile(rf"(?<![\w#-])\d+(?:[.,]\d+)*|\b(?:{'|'.join(DIGITS)}|{OTHER_FIGURES})\b")
NUMBERED_THING = re.compile(
    r"\b(?:type|stage|phase|step|level|order|ticket|figure|table|section|chapter|page|no\.) \d+"
)
NEGATION = re.compile(
    r"\b(?:no|not(?! only)|never|neither|nor|none|cannot|without|fail(?:s|ed)? to)\b|n['’]t\b", re.IGNORECASE
)
OPPOSITES = [
    (re.compile(rf"\b(?:{one})\b"), re.compile(rf"\b(?:{other})\b"))
    for one, other in [
        (
            r"increas\w+|rais\w+|ris(?:e|es|en|ing)|rose|gr[eo]w\w*|higher|more|up",
            r"decreas\w+|reduc\w+|lower\w*|fell|fall\w*|declin\w+|drop\w*|shr[aiu]nk|less|fewer|down",
        ),
        (r"improv\w+|better|benefi\w+|safe|effective|help\w*", r"wors\w+|harm\w*|unsafe|ineffective|dangerous"),
        (
            r"approv\w+|accept\w+|support\w*|allow\w*|permit\w*",
            r"reject\w+|oppos\w+|denie[ds]|ban\w*|prohibit\w*|forbid\w*",
        ),
        (r"succe\w+|passed|won|profit\w*", r"fail\w*|lost|loss\w*"),
    ]
]
ALIKE = 0.65


def disagree(one: Line, other: Line) -> bool:
    """The same claim with other figures, or turned round."""
    subjects = [{term for term in line.terms if not FIGURE.match(term)} for line in (one, other)]
    shared = len(subjects[0] & subjects[1])
    if shared < 2 or shared < ALIKE * max(map(len, subjects)):
        return False
    a, b = (NUMBERED_THING.sub("", (line.written or line.first.body).lower()) for line in (one, other))
    figures = [{DIGITS.get(figure, figure.replace(",", "")) for figure in FIGURE.findall(text)} for text in (a, b)]
    if figures[0] - figures[1] and figures[1] - figures[0]:
        return True
    leanings = [[bool(up.search(text)) - bool(down.search(text)) for up, down in OPPOSITES] for text in (a, b)]
    opposed = any(x * y < 0 for x, y in zip(*leanings, strict=True))
    return opposed != (bool(NEGATION.search(a)) != bool(NEGATION.search(b)))
