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
    r"""^\W*(?:please\ )?(?:(?:what\ )?(?:can|could)\ you\ )?(?:briefly\ )?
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
# Every story has a setting, and every meeting an outcome, though neither may use the word.
ASPECT = re.compile(
    r"\b(?:(?:main|key|major|physical|social|different|various) (?:and )?)*"
    r"(?:plot|settings?|set|takes? place|characters?|characteristics|traits?|roles?|significance"
    r"|importance|relationships?|themes?|purpose|conclusions?|outcomes?|tells? us)\b",
    re.IGNORECASE,
)
EXHAUSTIVE = re.compile(
    r"\b(?:how many|(?:list|name) (?:all|every|each)|count (?:the|all)|(?:what|which|who) are all)\b|^list\b",
    re.IGNORECASE,
)
ASKS_FOR_A_FACT = re.compile(
    r"\W*(?:(?:in|on|by|at) )?(?:when|how (?:many|much|long|old|far|tall|big|large)|who(?! (?:is|are|was|were)\b)"
    r"|wh(?:at|ich) (?:year|date|day|percent\w*|city|country|company|team|kind|type)|where (?:did|was|were)"
    r"|what (?:is|was|are|were) the (?:names?|date|number|price|cost|dose|size) of)\b",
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
        text = ASPECT.sub(" ", THE_TEXT.sub(" ", self.text)) if self.is_about_the_text else self.text
        return " ".join(FRAME.sub(" ", text.replace("(s)", "")).split())

    @cached_property
    def terms(self) -> list[str]:
        return list(dict.fromkeys(terms([self.subject])[0]))

    @property
    def is_broad(self) -> bool:
        """It asks what the documents say, about nothing in particular."""
        return not self.terms and (not self.text or self.subject != " ".join(self.text.split()))

    @property
    def is_about_the_text(self) -> bool:
        return bool(THE_TEXT.search(self.text))

    @property
    def names_an_aspect(self) -> bool:
        return bool(ASPECT.search(THE_TEXT.sub(" ", self.text)))

    @property
    def wants_a_summary(self) -> bool:
        return self.is_broad and not self.names_an_aspect

    @property
    def asks_for_a_fact(self) -> bool:
        return bool(ASKS_FOR_A_FACT.match(self.text))

    @property
    def asks_for_examples(self) -> bool:
        return self.is_exhaustive or bool(
            re.match(r"\W*(?:what|which)\b(?! (?:is|was|did|does)\b)", self.text, re.IGNORECASE)
        )

    @property
    def is_exhaustive(self) -> bool:
        return bool(EXHAUSTIVE.search(self.text))

    def names(self, word: str) -> bool:
        """Whether the question gives the word as a name or an identifier."""
        is_title_case = sum(map(str.islower, self.text.split())) < len(self.text.split()) / 3
        is_capital = (
            word[0].isupper() and not is_title_case and not re.search(rf"(?:^|[.?!] ){re.escape(word)}", self.text)
        )
        # Short acronyms are often spelled out in the documents.
        return (is_capital and not (word.isupper() and len(word) < 5)) or bool(re.search(r"[A-Za-z]-?\d", word))

    def parts(self) -> list["Question"]:
        """The questions inside this one, each made complete with the topic of the first."""
        first, *others = [part.strip() for part in BETWEEN_PARTS.split(self.text) if part.strip()] or [""]
        others = [part for part in others if Question(part).terms]
        if not 0 < len(others) < MOST_PARTS or not Question(first).terms or not re.search(f"{ASKS}|[?？]", first, re.I):
            return [self]
        about = topic(Question(first).subject)
        return [Question(first, first), *(Question(completed(part, about), part) for part in others)]


def topic(subject: str) -> str:
    """The name in a question, or else the content words after its last "of" or "for", or else its first ones."""
    if names := re.findall(r"(?<=\w )[A-Z][\w-]+(?: [A-Z][\w-]+)*", subject):
        return str(names[0])
    words = re.findall(r"[\w'’-]+", re.split(r"\b(?:of|for)\b(?= \w)", subject)[-1])
    is_content = dict(zip(words, map(bool, terms(words)), strict=True))
    run = next((list(run) for content, run in groupby(words, is_content.__getitem__) if content), words)
    if len(run) > 1 and re.fullmatch("what|who", words[0], re.IGNORECASE) and words[1] == run[0]:
        return " ".join(run[1:])  # "what causes asthma"
    is_passive = len(run) > 1 and re.fullmatch(r"\w+ed|built|made|sold|paid|held|found|born", run[-1])
    return " ".join(run[:-1] if is_passive else run)


def completed(part: str, about: str) -> str:
    if PRONOUN.search(part):
        return PRONOUN.sub(lambda pronoun: about, part, count=1)
    return f"{part.rstrip('?')} of {about}?" if len(Question(part).terms) == 1 and part.isascii() else part
