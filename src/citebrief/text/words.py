"""The rules that turn text into words: identifiers, clitics, and scripts that use no spaces."""

import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import regex

_UNSPACED = r"[[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ーｰﾞﾟ]&&[\p{L}\p{N}]]"
_LETTER = rf"[[\p{{L}}\p{{Nd}}]--{_UNSPACED}]"
# A lowered digit is part of its word, so that "CO2" finds CO₂. A raised one is not.
_RUN = rf"{_LETTER}[{_LETTER}\p{{M}}₀-₉\u00ad\u200c\u200d]*+(?:(?:\+\+|#)(?<!\d#)(?![\p{{L}}--{_UNSPACED}]))?"
_COMPOUND = regex.compile(rf"(?V1)((?:{_UNSPACED}[\p{{M}}ﾞﾟ]*+)++)|{_RUN}(?:(?:[\-‐‑.'’]|_++){_RUN})*+")
_PART = regex.compile(rf"(?V1){_RUN}")
_CHARACTER = regex.compile(r".[\p{M}ﾞﾟ]*+")
_IDENTIFIER = regex.compile(r"[\d_]")
_INITIALS = regex.compile(r"\p{L}(?:\.\p{L})+")
_PIECE = regex.compile(r"[^-‐‑.](?:[^-‐‑.]|\.(?!\p{L}\p{L}))*+")  # between hyphens, and stops that lack a space
_POSSESSIVE = regex.compile(r"(?r)(?:['’][sS])+$")
_CLITIC = regex.compile(r"(?ir)(?:n['’]t|['’](?:d|ll|m|re|ve))$")
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}])\p{M}+|(?<=е)\u0308")
_PLAIN_SIGNS = str.maketrans("‐‑’", "--'", "\u00ad\u200c\u200d")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_LONG_ELISIONS = frozenset({"qu", "jusqu", "lorsqu", "un", "all", "dall", "dell", "nell", "sull"})
is_unspaced = regex.compile(rf"(?V1){_UNSPACED}").match
is_mark = regex.compile(r"[\p{M}ﾞﾟ]").match
may_be_in_word = regex.compile(r"[\p{L}\p{N}\p{M}‐‑’\u00ad\u200c\u200d]").match


class Word(NamedTuple):
    """A word in lower case, and where it stands. A whole (an identifier, a pair of characters) overlaps its parts."""

    text: str
    start: int
    end: int
    whole: bool = False


def find_words(text: str) -> Iterator[Word]:
    """The words of a text, in order of their starts."""
    for found in _COMPOUND.finditer(text):
        compound, (start, end) = found[0], found.span()
        if found[1]:
            yield from _characters_and_pairs(text, start, end)
        elif compound.isalnum():
            yield Word(normal_form(compound), start, end)
        elif _IDENTIFIER.search(compound):
            yield from _parts(text, start, end)
        else:
            for piece in _PIECE.finditer(text, start, end):
                yield from _parts(text, *piece.span())


def without_accents(word: str) -> str:
    """The word as it is typed on a keyboard that has no accents."""
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word))).translate(_PLAIN_LETTERS)


def normal_form(word: str) -> str:
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFKC", word).casefold().translate(_PLAIN_SIGNS)


def _parts(text: str, start: int, end: int) -> Iterator[Word]:
    if possessive := _POSSESSIVE.match(text, start, end):
        end = possessive.start()
    if clitic := _CLITIC.match(text, start, end):
        if clitic[0][0] in "nN":
            yield Word("not", start, end)
            return
        end = clitic.start()
    if _INITIALS.fullmatch(text, start, end):
        yield Word(normal_form(text[start:end]).replace(".", ""), start, end)
        return
    parts = list(_PART.finditer(text, start, end))
    if len(parts) > 1 and _IDENTIFIER.search(text, start, end):
        yield Word(normal_form(text[start:end]), start, end, whole=True)
    for part in parts:
        word = normal_form(part[0])
        elided = part.end() < end and text[part.end()] in "'’" and (len(word) == 1 or word in _LONG_ELISIONS)
        yield Word(word + "'" * elided, *part.span())


def _characters_and_pairs(text: str, start: int, end: int) -> Iterator[Word]:
    previous = None
    for found in _CHARACTER.finditer(text, start, end):
        character = Word(normal_form(found[0]), *found.span())
        if previous:
            yield Word(previous.text + character.text, previous.start, character.end, whole=True)
        yield character
        previous = character
