"""A sentence's words, as the checks compare them."""

import re
from dataclasses import dataclass
from functools import cached_property

from citebrief.text.stems import stem_words, stop_words
from citebrief.text.words import normal_form

TOKEN = re.compile(r"(?:(?<![\w)%])[-−](?=\d))?\d+(?:[.,:]\d+)*|[^\W\d_]+|[%‰$£€¥₹°<>≤≥~]")
CONTRACTED_NOT = re.compile(r"\b(?:(can)(?:not|['’]t)|(\w+)n['’]t)\b", re.IGNORECASE)
CLITIC = re.compile(r"(?<=\w) ?['’](?:s|d|ll|m|re|ve)\b")
PER_CENT = re.compile(r"\bper ?cent\b")
ROOT_LETTERS = 4  # words that begin alike count as one: "treated" and "treatment"


@dataclass(frozen=True)
class Wording:
    text: str

    @cached_property
    def spellings(self) -> list[str]:
        """Words, numbers and signs, in order."""
        text = CONTRACTED_NOT.sub(r"\1\2 not", CLITIC.sub("", self.text))
        return TOKEN.findall(PER_CENT.sub("%", text))

    @cached_property
    def words(self) -> list[str]:
        """In lower case."""
        return [normal_form(word).replace("−", "-") for word in self.spellings]

    @cached_property
    def stems(self) -> list[str]:
        return stem_words(self.words, "en")

    @cached_property
    def content(self) -> set[str]:
        """The stems of the words that carry meaning."""
        return {stem for word, stem in zip(self.words, self.stems, strict=True) if is_content(word)}

    @cached_property
    def content_in_order(self) -> list[str]:
        return [stem for stem in self.stems if stem in self.content]

    def content_after(self, place: int) -> str | None:
        """The stem of the first word after a place that carries meaning."""
        return next((self.stems[n] for n in range(place + 1, len(self.words)) if is_content(self.words[n])), None)


def is_content(word: str) -> bool:
    return word not in stop_words("en") and (word[-1].isdigit() or (len(word) > 1 and word.isalpha()))


def roots(stems: set[str]) -> set[str]:
    return {stem[:ROOT_LETTERS] for stem in stems}


def unlike(stems: set[str], known: set[str]) -> set[str]:
    theirs = roots(known)
    return {stem for stem in stems if stem[:ROOT_LETTERS] not in theirs}
