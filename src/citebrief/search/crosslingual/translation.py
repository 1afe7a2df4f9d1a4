"""Query translation: from the words of a query to the terms that stand for them in each language."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from citebrief.search.bm25 import Level
from citebrief.search.crosslingual.balance import LanguageBalance
from citebrief.search.crosslingual.links import NO_MATCHES, LinkFollower, Matches, joined
from citebrief.search.query import PART_WEIGHT, Query, readings, stray_stop_words, weigh_as_typed
from citebrief.search.results import Concept
from citebrief.store.learning import is_mixed, main_languages
from citebrief.store.snapshot import Snapshot
from citebrief.text.detection import language_of_question
from citebrief.text.ragged import Array
from citebrief.text.stems import UNSPACED_LANGUAGES, stop_words
from citebrief.text.ties import uncovered
from citebrief.text.words import Word, find_words, is_unspaced
from citebrief.vectors.rarity import idf

_OWN_LANGUAGE_ODDS = 20  # that a word is in the language of the rest of its query
# Strengths, where a tie has 1.
_NEIGHBOUR, _NEIGHBOUR_BESIDE_TIE, _PART, _COMPOUND = 0.95, 0.6, 0.7, 0.6
_GRAM = 0.4  # a word with no spaces around it is matched by each of its characters and pairs, and its translation once


@dataclass(frozen=True)
class Translation:
    language: str
    words: list[Word]  # without stop words
    homes: Array  # each word's own term, or -1
    matches: Matches  # each pair of a word and a term once


class QueryTranslator:
    """A collection in one language and without ties needs it only for a query in another."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._links, self._codes = snapshot, LinkFollower(snapshot), list(snapshot.languages)
        self.balance = LanguageBalance(snapshot)
        self.needed = is_mixed(snapshot.languages) or bool(self._codes and snapshot.manifest.settings.ties)
        self._last: tuple[str, Translation] | None = None

    def language_of(self, words: Sequence[str]) -> str:
        """By stop words and script, and failing those by which languages of the collection use the words."""
        if evident := language_of_question(words, self._codes):
            return evident
        known = (self._readings(words) >= 0).sum(axis=1)
        english = known[self._codes.index("en")] if "en" in self._codes else len(words) / 2
        return self._codes[known.argmax()] if known.max(initial=0) > english else "en"

    def translate(self, words: Sequence[Word], language: str | None = None) -> Translation:
        """Every word is read in every language, so a wrong guess of the query's loses nothing but stop words."""
        texts = [word.text for word in words]
        language = language or self.language_of(texts)
        stray, stop = stray_stop_words(texts, self._codes), stop_words(language)
        words = [word for word, dropped in zip(words, stray, strict=True) if not dropped and word.text not in stop]
        if not words or not self._codes or not len(self._snapshot.vocabulary):
            return Translation(language, words, np.full(len(words), -1), NO_MATCHES)
        table = self._readings([word.text for word in words])
        odds = np.where(np.array(self._codes) == language, _OWN_LANGUAGE_ODDS, 1)[:, None]
        homes = table[(self.balance.frequency(table, "passage") * odds).argmax(axis=0), np.arange(len(words))]
        rows, columns = (table >= 0).nonzero()
        matches = Matches(columns, table[rows, columns], np.ones(len(rows)))
        if self._crosses(language):
            matches = joined(matches, self._translations(words, language, homes))
            matches = joined(matches, self._links.onward("compounds", matches, _COMPOUND))
        matches = matches.take(np.argsort(-matches.strengths, kind="stable"))
        firsts = np.unique(matches.columns * len(self._snapshot.vocabulary) + matches.terms, return_index=True)[1]
        return Translation(language, words, homes, matches.take(firsts))

    def weigh(self, text: str) -> Query:
        words = list(find_words(text))
        if not self.needed:
            texts = [word.text for word in words]
            table = readings(self._snapshot, texts)
            if self._is_familiar(texts, table) or not self._crosses(self.language_of(texts)):
                return Query(text, *weigh_as_typed(self._snapshot, words, table))
        found = self._translated(text)
        columns, terms, strengths = found.matches
        shares = np.full(len(found.words), PART_WEIGHT)
        shares[uncovered(found.words)] = 1
        grams = np.array([bool(is_unspaced(word.text)) for word in found.words], bool)
        strengths = shares[columns] * strengths * np.where(grams[columns] & (terms == found.homes[columns]), _GRAM, 1)
        order = np.argsort(-strengths, kind="stable")
        distinct, strongest = np.unique(terms[order], return_index=True)
        cells = distinct.searchsorted(terms)
        documents = np.bincount(cells, strengths * self._rarity(found, "document"))
        passages = np.bincount(cells, strengths * self._rarity(found, "passage"))
        return Query(text, distinct, documents, passages, columns[order[strongest]], found.language)

    def concepts(self, text: str, language: str) -> list[Concept]:
        found = self._translated(text)
        columns, terms, strengths = found.matches
        names, weights = self._snapshot.vocabulary.terms(terms), strengths * self._rarity(found, "passage")
        concepts = []
        for column, word in enumerate(found.words):
            cells = np.flatnonzero(columns == column).tolist()
            stems = {names[cell][3:]: float(strengths[cell]) for cell in cells if names[cell][:2] == language}
            concepts.append(Concept(word.text, float(weights[cells].max(initial=0)), stems))
        if language not in UNSPACED_LANGUAGES:
            concepts = _without_spare_grams(found.words, concepts)
        return list({concept.word: concept for concept in concepts}.values())

    def _is_familiar(self, words: Sequence[str], table: Array) -> bool:
        """A quick sign that a query is in the collection's main language: two stop words, or most words known."""
        if self._codes and len(stop_words(self._codes[0]).intersection(words)) > 1:
            return True
        return bool(np.count_nonzero(table[:1] >= 0) > len(words) / 2)

    def _translated(self, text: str) -> Translation:
        """The last is kept, since a brief asks for it many times."""
        last = self._last
        if last is None or last[0] != text:
            last = self._last = text, self.translate(list(find_words(text)))
        return last[1]

    def _crosses(self, language: str) -> bool:
        return self.needed or language not in main_languages(self._snapshot.languages)

    def _readings(self, words: Sequence[str]) -> Array:
        """Without those that are stop words."""
        table = readings(self._snapshot, words)
        known = table >= 0
        known[known] = self._snapshot.vocabulary.searchable[table[known]]
        return np.where(known, table, -1)

    def _translations(self, words: Sequence[Word], language: str, homes: Array) -> Matches:
        links, spoken = self._links, np.where(homes >= 0, self._snapshot.vocabulary.languages[homes], b"")
        own = Matches(np.arange(len(words)), homes, np.ones(len(words))).take(homes >= 0)
        parts = links.onward("parts", own, _PART)
        tied = joined(*links.tied(words, language, spoken == language.encode()), links.onward("ties", parts, 1))
        learned = links.onward("neighbours", joined(own, parts), _NEIGHBOUR)
        asked, answered = (m.columns * len(self._codes) + self.balance.language_rows[m.terms] for m in (learned, tied))
        learned.strengths[np.isin(asked, answered)] *= _NEIGHBOUR_BESIDE_TIE
        return joined(tied, learned, *links.look_alikes(words, language, spoken))

    def _rarity(self, found: Translation, level: Level) -> Array:
        """The IDF of each term, but no more than its word's: a stray English word is rare in German, and would win."""
        if not len(found.matches.terms):
            return np.zeros(0)
        of_words = self.balance.frequency(found.homes, level)[found.matches.columns]
        return idf(np.maximum(self.balance.frequency(found.matches.terms, level), of_words), self.balance.size(level))


def _without_spare_grams(words: Sequence[Word], concepts: Sequence[Concept]) -> list[Concept]:
    """In a script with no spaces, the pairs that have a translation are the words, and each other character is half."""
    pairs = [(w, c) for w, c in zip(words, concepts, strict=True) if c.stems or not (w.whole and is_unspaced(w.text))]
    outer = set(uncovered([word for word, _ in pairs]))
    return [
        replace(concept, weight=concept.weight / 2) if is_unspaced(word.text) and not word.whole else concept
        for number, (word, concept) in enumerate(pairs)
        if number in outer or not is_unspaced(word.text)
    ]
