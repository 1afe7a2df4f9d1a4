"""The words and short phrases of a text that could name it, as the text spells them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from citebrief.text.characters import Characters
from citebrief.text.ragged import Array, offsets_of, run_bounds
from citebrief.text.stems import is_stop_term, name_terms
from citebrief.text.tokens import tokenize
from citebrief.text.words import is_unspaced

LONGEST = 3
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


class Phrases:
    """Each distinct run of up to three readable words in each text. In an unspaced script the words are pairs.

    A phrase is a row of `texts`, `terms`, `sizes` and `uses`. Terms are places in `names`, padded with -1. Single words
    come first, in the order of their texts and terms.
    """

    def __init__(self, texts: Sequence[str], language: str) -> None:
        self._text = "".join([f"{text}\n" for text in texts])
        self.names, terms, starts, ends, joined = _readable_words(self._text, language)
        owners = offsets_of([len(text) + 1 for text in texts]).searchsorted(starts, "right") - 1
        # How often each term ends a phrase, as a noun does and an adjective does not.
        self.ending_share = np.bincount(terms, ~joined, len(self.names)) / np.bincount(
            terms, None, len(self.names)
        ).clip(1)
        firsts, kinds = np.arange(len(terms)), owners
        places, uses = [], []
        for extra in range(LONGEST):
            codes = kinds * len(self.names) + terms[firsts + extra]
            order = codes.argsort(kind="stable")
            firsts, counts = firsts[order], np.diff(run_bounds(codes[order]))
            places.append(firsts)
            uses.append(counts)
            goes_on = joined[firsts + extra]
            firsts, kinds = firsts[goes_on], np.arange(len(counts)).repeat(counts)[goes_on]
        self.uses, firsts = np.concatenate(uses), np.concatenate(places)
        self.sizes = np.arange(1, LONGEST + 1).repeat(list(map(len, uses)))
        self._bounds = offsets_of(self.uses)
        self._starts, self._ends = starts[firsts], ends[firsts + self.sizes.repeat(self.uses) - 1]
        self.firsts = firsts[self._bounds[:-1]]  # the number of the word at which each is first used
        self.texts, steps = owners[self.firsts], np.arange(LONGEST)
        self.terms = np.where(steps < self.sizes[:, None], terms.take(self.firsts[:, None] + steps, mode="clip"), -1)

    def spelling(self, row: int) -> str:
        """The phrase's commonest form. It keeps its capitals only if it is seldom without."""
        used = slice(self._bounds[row], self._bounds[row + 1])
        spans = zip(self._starts[used].tolist(), self._ends[used].tolist(), strict=True)
        forms = [self._text[start:end] for start, end in spans]
        if forms.count(forms[0]) == len(forms):
            return forms[0]
        lowered = list(map(str.lower, forms))
        commonest = max(dict.fromkeys(lowered), key=lowered.count)
        cases = Counter(form for form in forms if form.lower() == commonest)
        usual = (form for form, count in cases.items() if count * 5 >= max(cases.values()))
        return min(usual, key=lambda form: sum(map(str.isupper, form)))


def _readable_words(text: str, language: str) -> tuple[list[str], Array, Array, Array, Array]:
    """The distinct terms; and for each word its term, its start and end, and whether the next one continues it."""
    characters = Characters.of(text)
    tokens = tokenize(characters)
    numbers: dict[str, int] = {}
    named = [numbers.setdefault(n, len(numbers)) if is_readable(n) else -1 for n in name_terms(tokens.words, language)]
    lone = np.array([len(word) == 1 and bool(is_unspaced(word)) for word in tokens.words], bool)
    kept = np.flatnonzero(~lone[tokens.ids])
    ends = tokens.starts[kept] + tokens.lengths[kept]
    kept = kept[np.diff(np.maximum.accumulate(ends), prepend=0) > 0]  # without the parts of an identifier
    terms, starts = np.array(named, np.int64)[tokens.ids[kept]], tokens.starts[kept]
    ends, readable = starts + tokens.lengths[kept], terms >= 0
    gaps, signs = starts[1:] - ends[:-1], characters.narrow[ends[:-1]]
    joined = np.zeros(len(terms), bool)
    joined[:-1] = readable[1:] & ((gaps < 0) | ((gaps == 1) & ((signs == ord(" ")) | (signs == ord("-")))))
    return list(numbers), terms[readable], starts[readable], ends[readable], joined[readable]
