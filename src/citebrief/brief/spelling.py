"""Slips of the keyboard, corrected against the collection's own words.

Only one slip is forgiven, and only in what is no English word: any other word is absent, not misspelt.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from string import ascii_lowercase

from citebrief.brief.question import Question
from citebrief.read.english import english_words
from citebrief.search import Searcher
from citebrief.text.stems import name_terms

SHORTEST = 5
SHORTEST_NAME = 8  # Marta is not Maria
LONGEST = 30
SHORTEST_HALF, EVERYDAY = 3, 200_000  # letters, and uses in the English word list
_WORD = re.compile(rf"(?<![\w./-])[A-Za-z][a-z]{{{SHORTEST - 1},{LONGEST}}}(?![\w/-]|\.\w)")


def corrected(question: Question, searcher: Searcher) -> Question:
    if searcher.query_language(question.text) != "en":
        return question
    unknown = {concept.word for concept in searcher.equivalents(question.subject, "en") if not concept.stems}
    corrections: dict[str, str] = {}
    for found in _WORD.finditer(question.text):
        word = found[0].lower()
        if word not in unknown or word in english_words():
            continue
        is_name = found[0] != word and found.start() > 0
        meant = _meant(word, searcher) or (None if is_name else _parted(word))
        if meant and (len(word) >= SHORTEST_NAME or not is_name or sorted(word) == sorted(meant)):
            corrections[found[0]] = meant if found[0] == word else meant.capitalize()
    text = _WORD.sub(lambda found: corrections.get(found[0], found[0]), question.text)
    return replace(question, text=text, corrections=tuple(corrections.items()))


def _meant(word: str, searcher: Searcher) -> str | None:
    vocabulary, edits = searcher.snapshot.vocabulary, list(dict.fromkeys(_edits(word)))
    numbers = vocabulary.find(name_terms(edits, "en"))
    known = (numbers >= 0).nonzero()[0]
    options = []
    for n, spelling in zip(known.tolist(), vocabulary.words(numbers[known]), strict=True):
        # A stem alone is too loose a match: the edit must give a real word, or the collection's own.
        if edits[n] in english_words() or spelling in (edits[n], edits[n].removesuffix("s")):
            is_swap = sorted(edits[n]) == sorted(word)
            options.append((is_swap, int(vocabulary.occurrences[numbers[n]]), edits[n] == spelling, edits[n]))
    return max(options)[-1] if options else None


def _parted(word: str) -> str | None:
    """The two everyday words of "everytime", whose slip is a lost space."""
    uses = english_words()
    halves = [(word[:cut], word[cut:]) for cut in range(SHORTEST_HALF, len(word) - SHORTEST_HALF + 1)]
    return next((" ".join(pair) for pair in halves if all(uses.get(half, 0) >= EVERYDAY for half in pair)), None)


def _edits(word: str) -> Iterator[str]:
    """Each word that is one slip away. The first letter is seldom the wrong one."""
    for cut in range(1, len(word) + 1):
        head, tail = word[:cut], word[cut:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]
