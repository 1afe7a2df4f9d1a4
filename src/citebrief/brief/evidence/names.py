"""The names in a question, in whatever case they were typed."""

import re
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from citebrief.brief.question import Question
from citebrief.search import Searcher
from citebrief.search.query import readings
from citebrief.text.context import file_name
from citebrief.text.ragged import Array
from citebrief.text.stems import stem_words, stop_words
from citebrief.text.words import find_words

SAMPLED = 8  # passages that show how the collection writes a word
_TOKEN = re.compile(r"\w+(?:[-.]\w+)*")


@dataclass(frozen=True)
class Name:
    text: str  # as it was typed
    words: tuple[str, ...]  # as the index has them
    is_file: bool = False


def names_in(question: Question, searcher: Searcher) -> list[Name]:
    """Each file's name, identifier, and run of words that the question or the collection gives a capital."""
    text, language = question.subject, searcher.query_language(question.text)
    tokens = list(_TOKEN.finditer(text))
    names = [Name(token[0], _words(name), True) for token in tokens if (name := file_name(token[0]))]

    def is_name(token: re.Match[str]) -> bool:
        word = token[0]
        if file_name(word) or word.lower() in stop_words(language) or not any(map(str.isalpha, word)) or word == "s":
            return False
        # German gives every noun a capital.
        return is_identifier(word) or (language != "de" and (has_capital(token) or _is_capitalised(word, searcher)))

    runs: list[list[re.Match[str]]] = []
    for named, group in groupby(tokens, is_name):
        for n, token in enumerate(group if named else ()):
            if n and text[runs[-1][-1].end() : token.start()] == " ":
                runs[-1].append(token)
            else:
                runs.append([token])
    spelled = (text[run[0].start() : run[-1].end()] for run in runs)
    return names + [Name(name, _words(name)) for name in spelled]


def is_identifier(word: str) -> bool:
    return bool(re.search(r"^[A-Za-z]+-?\d", word))


def has_capital(token: re.Match[str]) -> bool:
    """One that says something: not at the start of a sentence, nor in a question where most words have one."""
    words = token.string.split()
    is_title_case = sum(map(str.islower, words)) < len(words) / 3
    opens = not token.start() or token.string[max(0, token.start() - 2)] in ".?!"
    return token[0][0].isupper() and not opens and not is_title_case


def terms_of_word(word: str, searcher: Searcher) -> Array:
    """Its term in each language of the collection that has it."""
    found = readings(searcher.snapshot, [word]).ravel()
    return np.asarray(found[found >= 0])


def _words(name: str) -> tuple[str, ...]:
    """An identifier stands for its parts."""
    found = [word for word in find_words(name) if word.text not in stop_words("en")]
    wholes = [word for word in found if word.whole]
    return tuple(word.text for word in found if word.whole or not any(w.start <= word.start < w.end for w in wholes))


def _is_capitalised(word: str, searcher: Searcher) -> bool:
    """Whether the collection never writes the word in lower case, and not only because it opens a sentence."""
    holders = searcher.passage_bm25.holders(terms_of_word(word.lower(), searcher))
    if not len(holders) or not word.isascii():
        return False
    root = re.escape(stem_words([word.lower()], "en")[0].rstrip("i"))
    use, uses, inside = re.compile(rf"(?<![\w@./]){root}(?![\w-]*[@/])", re.IGNORECASE), 0, 0
    for number in holders[:: -(-len(holders) // SAMPLED)].tolist():
        for found in use.finditer(searcher.snapshot.passage_text(number)):
            if found[0].islower():
                return False
            before = found.string[max(0, found.start() - 2) : found.start()]
            uses, inside = uses + 1, inside + (before[1:] == " " and (before[0].isalpha() or before[0] in ",-"))
    return inside > 0 or not uses  # with no use in the text, it is in a file's name or a title
