"""What is asked, apart from how it is asked."""

import re
from dataclasses import dataclass
from functools import cached_property

from citebrief.errors import CitebriefError
from citebrief.strings import encodable
from citebrief.text import terms

LONGEST_QUESTION = 2000  # characters
MOST_PARTS = 5
_ASKS = r"(?:what|which|who|whom|whose|when|where|why|how)\b"
_AUXILIARY = r"(?:is|are|was|were|do|does|did|can|could|should|will|would|has|have)\b"
_TEXTS = (
    r"(?:story|novel|book|meeting|document|doc|file|folder|text|report|paper|article|transcript|note|thread|source)s?"
)
_THE_TEXT = re.compile(
    rf"\b(?:(?:of|in|throughout) )?(?:the|this|these|my|our) (?:whole |entire )?{_TEXTS}\b(?! of\b)", re.I
)
_LENGTH = re.compile(
    r"\b(?:in|with|using|write|give me)(?: about| around| roughly| under| at most| up to)?"
    r" (\d{2,4}) words\b(?: or (?:less|fewer))?"
    r"|\b(\d{2,4})[- ]word\b(?= (?:\w+ )?"
    r"(?:overview|summary|brief|essay|answer|report|introduction|explanation|description))",
    re.I,
)
_POLITE = re.compile(
    r"^\W*(?:please,? )?(?:(?:can|could|would) you (?:please )?)?(?:(?:tell|show) me (?=wh|how))?|,? please\W*$", re.I
)
_OVERVIEW = re.compile(
    rf"""^(?:(?:what\ can\ you\ |briefly\ )?(?:summari[sz]e|outline|recap|tell\ me\ (?:all\ |more\ )?about)
        | (?:(?:write|give|provide)(?:\ me)?\ )?(?:an?\ |the\ )?(?:\w+\ )?(?:overview|summary|introduction|information)
          (?:\ (?:of|on|about|to)\b|\W*$)
        | (?:write|give\ me)\ (?:an?\ \w+\ )?(?:on|about)\b
        | what\ (?:do|does|did)\ (?:the|this|these|my|our)\ {_TEXTS}\ (?:say|tell\ us)(?:\ (?:about|on))?\b
        | what\ (?:was|is)\ (?:said|discussed)(?:\ (?:about|on))?\b | tl;?dr\b)
        (?:\ the\ discussion(?:\ (?:about|on|of))?\b)?
        | \b(?:main|key)\ (?:points|ideas|topics|themes|takeaways)\b""",
    re.I | re.X,
)
_REQUEST = re.compile(r"(?i)\bhow (?:many|much)\b|\(s\)|\b(?:please|explain|describe)\b|^(?:identify|list|name)\b")
# What is in force comes first unasked. In "the current date", the word is part of a name.
_IN_FORCE = re.compile(r"(?<=the )(?:current|latest) (?=\w{3,} (?!(?:of|in|for|to)\b)\w{3,})|\bcurrently ", re.I)
_EXPLAIN = re.compile(r"^(?:briefly )?(?:describe|explain)\b", re.I)
_EXAMPLE = re.compile(
    r"(?:\b(?:and|please) )?\b(?:(?:show|give|include|provide)(?: me)?|with) (?:an? |some )?examples?\b(?: of\b|\W*$)",
    re.I,
)
# Every story has a setting, and every meeting an outcome, though neither may use the word.
_ASPECT = re.compile(
    r"\b(?:plot|settings?|set|takes? place|significance|role|relationship|themes?"
    r"|purpose|conclusions?|outcomes?|about|happens?)\b",
    re.I,
)
_EACH = re.compile(r"\b(?:(?:in|for|of|under|across|from) )?(?:each|every)(?: of (?:the|these|our|my))? (\w+)", re.I)
_EXHAUSTIVE = re.compile(
    r"\b(?:(?:list|name) (?:all|every)|count (?:the|all)|(?:what|which|who) are all)\b|^list\b", re.I
)
_FIGURE = re.compile(
    r"\b(?:how (?:many|much|long|old|far|often|big|soon)|^when|what (?:year|date|time|percent\w*)"
    r"|what\W+(?:\w+\W+){0,6}"
    r"(?:period|limit|cap|cost|price|fee|rate|amount|deadline|size|length|number|maximum|minimum|range|value))\b",
    re.I,
)
_OUTCOME = re.compile(r"\b(?:decid|decision|agree|settle|resolv|conclu|outcome|vote|final|chosen|chose)", re.I)
_BETWEEN_PARTS = re.compile(
    rf"(?<=[?]) +(?=\w)|(?<=？)|,? and (?={_ASKS} (?:\w+ )?{_AUXILIARY})|, and (?={_AUXILIARY})", re.I
)


@dataclass(frozen=True)
class Question:
    text: str  # complete in itself, and without the words of the request. Empty for a summary
    asked: str = ""  # as the user put it
    words: int | None = None  # the length that it asks for
    is_overview: bool = False
    wants_example: bool = False
    corrections: tuple[tuple[str, str], ...] = ()  # each word as it was typed, and as it was taken

    @cached_property
    def subject(self) -> str:
        """The words to search for: none is left of "What is the plot of the story?"."""
        text = _ASPECT.sub(" ", _THE_TEXT.sub(" ", self.text)) if self.is_about_the_text else self.text
        return " ".join(_REQUEST.sub(" ", text).split())

    @cached_property
    def terms(self) -> list[str]:
        return list(dict.fromkeys(terms([self.subject])[0]))

    @property
    def is_about_the_text(self) -> bool:
        return bool(_THE_TEXT.search(self.text))

    @property
    def is_summary(self) -> bool:
        """It asks what the documents say, about nothing in particular."""
        return not self.terms and (self.is_overview or self.is_about_the_text)

    @property
    def is_broad(self) -> bool:
        """No one passage need answer it: it asks for an overview, or for a length and no single fact."""
        is_fact = self.wants_figure or bool(re.match("(?i)when|where", self.text))
        return self.is_overview or self.is_about_the_text or (bool(self.words) and not is_fact)

    @property
    def is_exhaustive(self) -> bool:
        return bool(_EXHAUSTIVE.search(self.asked))

    @property
    def wants_figure(self) -> bool:
        return bool(_FIGURE.search(self.text))

    @property
    def wants_reason(self) -> bool:
        return bool(re.search(r"(?i)\bwhy\b|\breasons?\b", self.text))

    @property
    def is_yes_or_no(self) -> bool:
        return bool(re.match(f"(?i){_AUXILIARY}", self.text))

    @property
    def wants_outcome(self) -> bool:
        return bool(_OUTCOME.search(self.text))

    @property
    def wants_list(self) -> bool:
        return self.is_exhaustive or bool(re.match(r"(?i)(?:what|which) (?:\w+ ){0,3}(?:are|were)\b", self.text))

    @property
    def wants_steps(self) -> bool:
        return bool(re.search(r"(?i)\bhow (?:do|can|to|should|would)\b|\bsteps\b", self.text))

    def for_each(self) -> tuple[str, Question] | None:
        """Of "What is the fee in each contract?": the noun, and the question to put to each."""
        found = _EACH.search(self.text)
        return found and (found[1], Question(_tidy(_EACH.sub(" ", self.text, count=1)), self.asked))


SUMMARY = Question("", is_overview=True)


def checked_question(question: str) -> str:
    if not isinstance(question, str) or not question.strip():
        raise CitebriefError("The question is empty.")
    if len(question) > LONGEST_QUESTION:
        raise CitebriefError(f"The question has {len(question):,} characters, and the limit is {LONGEST_QUESTION:,}.")
    return " ".join(encodable(question).split())


def parse_question(asked: str) -> Question:
    length = _LENGTH.search(asked)
    text = _POLITE.sub(
        "", _tidy(_LENGTH.sub(lambda found: "write" * found[0].lower().startswith(("write", "give")), asked))
    )
    text, overviews = _OVERVIEW.subn(" ", text)
    text, examples = _EXAMPLE.subn(" ", _IN_FORCE.sub("", text))
    is_overview = bool(overviews or length or (_EXPLAIN.match(text) and _THE_TEXT.search(text)))
    words = max(1, int(length[1] or length[2])) if length else None
    return Question(_tidy(text), asked, words, is_overview, bool(examples))


def split_question(asked: str) -> list[str]:
    """The questions inside this one. A later one may lean on those before it."""
    parts = [part.strip() for part in _BETWEEN_PARTS.split(asked) if part.strip()]
    are_questions = all(parse_question(part).terms and re.search(f"(?i)^{_ASKS}|[?？]$", part) for part in parts)
    return parts if 1 < len(parts) <= MOST_PARTS and are_questions else [asked]


def _tidy(text: str) -> str:
    return re.sub(r" (?=[?,])", "", " ".join(text.split())).strip(",;: ")
