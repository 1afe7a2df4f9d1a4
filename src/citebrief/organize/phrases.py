"""The words and short phrases of a text that could name it, as the text spells them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

from citebrief.text.stems import is_stop_term, name_terms
from citebrief.text.words import Word, find_words, is_unspaced

Terms = tuple[str, ...]
_LONGEST = 3
# Searchable, and no name for anything.
_FILLERS = """able ago already although always another anyone anything around back came come could dear done either else
    even ever every get gets getting give go goes going got hello hi keep keeps know let like made make many may maybe
    mr mrs ms much need never often ok one please really regards said say says see seems since something still sure
    take tell thank thanks thing things think though told tried trying two us use used using want way well went
    without wrote writes yes yet"""
_EMPTY = frozenset(name_terms(_FILLERS.split(), "en"))


def is_readable(term: str) -> bool:
    """Not a number, a single character or a filler."""
    return len(term) > 4 and not is_stop_term(term) and term not in _EMPTY and term[3].isalpha()


@lru_cache(maxsize=1 << 16)
def _readable_term(word: str, language: str) -> str:
    (term,) = name_terms([word], language)
    return term if is_readable(term) else ""


def find_phrases(text: str, language: str) -> list[tuple[Terms, str]]:
    """Each run of up to three readable words, in order. In an unspaced script the words are overlapping pairs."""
    words = _whole_words(text)
    found: list[tuple[Terms, str]] = []
    run = 0
    terms = [_readable_term(word.text, language) for word in words]
    for last, word in enumerate(words):
        if not terms[last]:
            run = 0
            continue
        before = words[last - 1]
        joined = run and (word.start < before.end or text[before.end : word.start] in (" ", "-"))
        run = min(run + 1, _LONGEST) if joined else 1
        for first in range(last, last - run, -1):
            found.append((tuple(terms[first : last + 1]), text[words[first].start : word.end]))
    return found


def spellings(found: Iterable[tuple[Terms, str]]) -> dict[Terms, str]:
    """The commonest form of each phrase. It keeps its capitals only if it is seldom without."""
    forms: dict[Terms, list[str]] = defaultdict(list)
    for terms, spelling in found:
        forms[terms].append(spelling)
    return {terms: used[0] if len(used) == 1 else _usual(used) for terms, used in forms.items()}


def _usual(forms: list[str]) -> str:
    commonest = Counter(map(str.lower, forms)).most_common(1)[0][0]
    cases = Counter(form for form in forms if form.lower() == commonest)
    usual = (form for form, count in cases.items() if count * 5 >= max(cases.values()))
    return min(usual, key=lambda form: sum(map(str.isupper, form)))


def _whole_words(text: str) -> list[Word]:
    words: list[Word] = []
    for word in find_words(text):
        is_part = words and words[-1].whole and word.end <= words[-1].end
        if not is_part and (word.whole or word.text.isascii() or not is_unspaced(word.text)):
            words.append(word)
    return words
