"""How well the ties serve a collection: which of them it does not use, and which it lacks."""

from collections.abc import Mapping
from dataclasses import dataclass

from citebrief.search.searcher import Searcher
from citebrief.store.learning import main_languages
from citebrief.store.snapshot import Snapshot
from citebrief.text.stems import is_native
from citebrief.text.ties import LONGEST_PHRASE, terms_of_sides
from citebrief.text.words import Word

_CANDIDATES = 3  # words looked at in each language, for each that is suggested
_GUESS = 0.3  # the least strength of a guess that is worth showing


@dataclass(frozen=True)
class TieWord:
    language: str
    word: str


@dataclass(frozen=True)
class Suggestion:
    """A word that is worth tying."""

    language: str
    word: str
    passages: int
    guesses: Mapping[str, str]  # for each language that it has no sure match in: the likeliest, or ""


def unknown_tie_words(snapshot: Snapshot) -> list[TieWord]:
    """The words and phrases of the ties that the documents do not use."""
    sides = terms_of_sides(snapshot.manifest.settings.ties)
    names = list({name for terms in sides.values() for name in terms})
    known = {name for name, term in zip(names, snapshot.vocabulary.find(names), strict=True) if term >= 0}
    return [
        TieWord(*side) for side, terms in sides.items() if len(terms) > LONGEST_PHRASE or not known.issuperset(terms)
    ]


def suggest_ties(searcher: Searcher, k: int, language: str | None = None) -> list[Suggestion]:
    """The words that are used most and matched least surely in the other languages."""
    snapshot, vocabulary = searcher.snapshot, searcher.snapshot.vocabulary
    codes = main_languages(snapshot.languages)
    ranked = []
    for code in codes if language is None else {language} & set(codes):
        terms = vocabulary.commonest(code)
        pairs = zip(terms.tolist(), vocabulary.words(terms[: 20 * k + 500]), strict=False)
        for term, word in [pair for pair in pairs if _is_word(pair[1], code)][: _CANDIDATES * k + 50]:
            found = searcher.translator.translate([Word(word, 0, len(word))], code)
            gain, guesses = 0.0, {}
            for other in (other for other in codes if other != code and found.words):
                strengths = found.matches.strengths * (vocabulary.languages[found.matches.terms] == other.encode())
                if (surest := strengths.max(initial=0)) < 1:
                    gain += (1 - surest) * vocabulary.passage_frequency[term] * searcher.space.idf[term]
                    guesses[other] = (
                        vocabulary.words(found.matches.terms[[strengths.argmax()]])[0] if surest > _GUESS else ""
                    )
            if guesses:
                ranked.append((gain, Suggestion(code, word, int(vocabulary.passage_frequency[term]), guesses)))
    return [suggestion for _, suggestion in sorted(ranked, key=lambda pair: -pair[0])[: max(k, 0)]]


def _is_word(word: str, language: str) -> bool:
    """Numbers, single letters and borrowed names need no translation."""
    return len(word) > 1 and word[0].isalpha() and is_native(word, language)
