"""What kind of answer a question asks for."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from citebrief.text import terms

ASKS = r"(?:what|which|who|whom|whose|when|where|why|how)\b"
AUXILIARY = r"(?:is|are|was|were|do|does|did|can|could|should|will|would|has|have)\b"
BETWEEN_PARTS = re.compile(
    rf"(?<=[?;]) +(?=\w)|(?<=？)|(?<!when)(?<!how)(?<!where),? and (?={ASKS} \w+ \w)|, and (?={AUXILIARY})"
    rf"|, (?=(?:what|how|why) (?:\w+ )?{AUXILIARY})",
    re.IGNORECASE,
)
PRONOUN = re.compile(r"\b(?:he|she|it|they|him|her|them|his|its|their)\b", re.IGNORECASE)
# Words that frame a request, and say nothing of its subject.
FRAME = re.compile(
    r"""^\W*(?:please\ )?(?:(?:can|could)\ you\ )?(?:briefly\ )?
        (?:summari[sz]e|describe|explain|outline|recap|compare|list|name|tell\ me|give\ me|give)\b
    | \b(?:(?:short|brief)\ )?(?:summary|overview|gist|information)(?=\ (?:of|on|about)\b|\W*$)
    | \b(?:main|key)\ (?:points?|ideas?|topics?|themes?|findings|takeaways)\b | \btl;?dr\b
    | \b(?:discuss(?:ed|ion|ing)?|talk(?:ed|ing)?\ about|sa(?:y|id)|think\ (?:of|about)|happen(?:s|ed)?|throughout)\b
    | \bhow\ (?:many|much)\b | \bmention(?:s|ed)?\b""",
    re.IGNORECASE | re.VERBOSE,
)
THE_TEXT = re.compile(
    r"\b(?:plot of )?(?:the|this|these|my|our) (?:whole |entire )?"
    r"(?:story|novel|book|meetings?|documents?|docs|files?|folder|texts?|reports?|papers?|articles?|transcripts?|notes)\b",
    re.IGNORECASE,
)
EXHAUSTIVE = re.compile(
    r"\b(?:how many|(?:list|name) (?:all|every|each)|count (?:the|all)|(?:what|which|who) are all)\b|^list\b",
    re.IGNORECASE,
)
ASKS_FOR_A_FACT = re.compile(
    r"\W*(?:(?:in|on|by|at) )?(?:when|how (?:many|much|long|old|far|tall|big|large)|who(?! (?:is|are|was|were)\b)"
    r"|wh(?:at|ich) (?:year|date|day|percent\w*))\b",
    re.IGNORECASE,
)
MOST_PARTS = 5


@dataclass(frozen=True)
class Question:
    text: str  # complete in itself; empty for a summary
    asked: str = ""  # as the user put it, if it is a part of a longer question

    @cached_property
    def subject(self) -> str:
        """The words to search for: none is left of "summarise the meeting"."""
        return " ".join(FRAME.sub(" ", THE_TEXT.sub(" ", self.text)).split())

    @cached_property
    def terms(self) -> list[str]:
        return list(dict.fromkeys(terms([self.subject])[0]))

    @property
    def is_broad(self) -> bool:
        """It asks what the documents say, about nothing in particular."""
        return not self.terms and (not self.text or self.subject != " ".join(self.text.split()))

    @property
    def is_about_the_text(self) -> bool:
        """ "What is the setting of the story?" has an answer, though its words are not in the story."""
        return bool(THE_TEXT.search(self.text)) and len(self.terms) <= 3 and not self.asks_for_a_fact

    @property
    def asks_for_a_fact(self) -> bool:
        return bool(ASKS_FOR_A_FACT.match(self.text))

    @property
    def is_exhaustive(self) -> bool:
        return bool(EXHAUSTIVE.search(self.text))

    def parts(self) -> list["Question"]:
        """The questions inside this one, each made complete with the topic of the first."""
        first, *others = [part.strip() for part in BETWEEN_PARTS.split(self.text) if part.strip()] or [""]
        others = [part for part in others if Question(part).terms]
        if not 0 < len(others) < MOST_PARTS or not Question(first).terms or not re.search(f"{ASKS}|[?？]", first, re.I):
            return [self]
        about = topic(Question(first).subject)
        return [Question(first, first), *(Question(completed(part, about), part) for part in others)]


def topic(subject: str) -> str:
    """The name in a question, or else its last run of content words, less a verb that opens or closes it."""
    if names := re.findall(r"(?<=\w )[A-Z][\w-]+(?: [A-Z][\w-]+)*", subject):
        return str(names[0])
    words = re.findall(r"[\w'’-]+", subject)
    is_content = dict(zip(words, map(bool, terms(words)), strict=True))
    run = [list(run) for content, run in groupby(words, is_content.__getitem__) if content][-1:] or [words]
    kept = run[0][1:] if len(run[0]) > 1 and words[1:2] == run[0][:1] else run[0]
    passive = len(kept) > 1 and re.fullmatch(r"\w+ed|built|made|sold|paid|held|found|born", kept[-1])
    return " ".join(kept[:-1] if passive else kept)


def completed(part: str, about: str) -> str:
    if PRONOUN.search(part):
        return PRONOUN.sub(lambda pronoun: about, part, count=1)
    return f"{part.rstrip('?')} of {about}?" if len(Question(part).terms) == 1 and part.isascii() else part
