"""Tie words: what the user says means the same in several languages."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations

from citebrief.errors import CitebriefError
from citebrief.text.stems import is_stop_term, name_terms
from citebrief.text.words import Word, find_words

Tie = Mapping[str, str]  # a word or phrase in each of two or more languages
Terms = tuple[str, ...]  # a word or phrase as the index names it, without stop words
LONGEST_PHRASE = 5  # terms; a longer entry is a definition, not a translation


def checked(ties: Iterable[Tie]) -> tuple[Tie, ...]:
    """The ties with their codes in lower case, or an error that names the first bad one."""
    result = []
    for number, tie in enumerate(ties, 1):
        sides = tie.items() if isinstance(tie, Mapping) else ()
        well_typed = all(is_language_code(code) and isinstance(text, str) for code, text in sides)
        clean = {code.lower(): text.strip() for code, text in sides if text.strip()} if well_typed else {}
        if len(clean) < 2:
            raise CitebriefError(f'Tie {number} is {tie!r}. Write a tie as {{"en": "attack", "es": "ataque"}}.')
        result.append(clean)
    return tuple(result)


def is_language_code(code: object) -> bool:
    return isinstance(code, str) and len(code) == 2 and code.isascii() and code.isalpha()


def starter_ties(languages: Iterable[str]) -> list[Tie]:
    """Unicode CLDR's names for everyday things and for countries, in those of the languages that it covers."""
    import emoji

    codes = sorted(set(languages) & set(emoji.LANGUAGES))
    if len(codes) < 2:
        return []
    emoji.config.load_language(codes)
    entries = [entry for entry in emoji.EMOJI_DATA.values() if entry["en"].count("_") < 2]
    return [{code: entry[code].strip(":").replace("_", " ") for code in codes if code in entry} for entry in entries]


def uncovered(words: Sequence[Word]) -> list[int]:
    """The positions of the words that are not part of an identifier or of a pair of characters."""
    covered = {position for word in words if word.whole for position in range(word.start, word.end)}
    return [number for number, word in enumerate(words) if word.whole or word.start not in covered]


def terms_of_sides(ties: Sequence[Tie]) -> dict[tuple[str, str], Terms]:
    """The terms of each language and text in the ties."""
    spelled: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for language, text in dict.fromkeys(side for tie in ties for side in tie.items()):
        words = list(find_words(text))
        spelled[language][text] = [words[number].text for number in uncovered(words)]
    result = {}
    for language, texts in spelled.items():
        distinct = list({word for words in texts.values() for word in words})
        names = dict(zip(distinct, name_terms(distinct, language), strict=True))
        for text, spellings in texts.items():
            result[language, text] = tuple(names[word] for word in spellings if not is_stop_term(names[word]))
    return result


def translations(ties: Sequence[Tie]) -> dict[Terms, list[Terms]]:
    """What each side is tied to: directly, or through a third language where no tie is direct."""
    sides = terms_of_sides(ties)
    direct: dict[Terms, dict[Terms, None]] = defaultdict(dict)
    for tie in ties:
        usable = [sides[side] for side in sorted(tie.items()) if 0 < len(sides[side]) <= LONGEST_PHRASE]
        for source, target in permutations(usable, 2):
            direct[source][target] = None
    result = {}
    for source, targets in direct.items():
        reached = {phrase[0][:2] for phrase in (source, *targets)}
        further = {far: None for target in targets for far in direct[target] if far[0][:2] not in reached}
        result[source] = [*targets, *further]
    return result
