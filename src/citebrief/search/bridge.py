"""From the words of a query to the terms that stand for them in each language, with weights that compare."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from citebrief.search.links import NO_MATCHES, Links, Matches, joined
from citebrief.search.query import PART_WEIGHT, Query, idf, readings, stray_stop_words
from citebrief.search.results import Concept
from citebrief.store.learning import is_mixed
from citebrief.store.snapshot import Snapshot
from citebrief.text.detection import language_of_question
from citebrief.text.ragged import Array
from citebrief.text.stems import stop_words
from citebrief.text.ties import uncovered
from citebrief.text.words import Word, find_words

_OWN_LANGUAGE_ODDS = 20  # that a word is in the language of the rest of its query
_FEW_PASSAGES = 30  # a language with fewer says little about which of its words are rare
# Strengths, where a tie has 1.
_NEIGHBOUR, _NEIGHBOUR_BESIDE_TIE, _PART, _COMPOUND = 0.95, 0.6, 0.7, 0.6
_ABROAD = 1.15  # a relevant text in another language often words things otherwise than the translations do


@dataclass(frozen=True)
class Translation:
    language: str
    words: list[Word]  # without stop words
    homes: Array  # each word's own term, or -1
    matches: Matches  # each pair of a word and a term once


class Bridge:
    """A collection in one language and without ties does not need it."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._links, self._codes = snapshot, Links(snapshot), list(snapshot.languages)
        self.needed = is_mixed(snapshot.languages) or bool(self._codes and snapshot.manifest.settings.ties)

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
        homes = table[(self._frequency(table, "passage") * odds).argmax(axis=0), np.arange(len(words))]
        rows, columns = (table >= 0).nonzero()
        matches = Matches(columns, table[rows, columns], np.ones(len(rows)))
        if self.needed:
            matches = joined(matches, self._translations(words, language, homes))
            matches = joined(matches, self._links.onward("compounds", matches, _COMPOUND))
        matches = matches.take(np.argsort(-matches.strengths, kind="stable"))
        firsts = np.unique(matches.columns * len(self._snapshot.vocabulary) + matches.terms, return_index=True)[1]
        return Translation(language, words, homes, matches.take(firsts))

    def weigh(self, text: str) -> Query:
        found = self.translate(list(find_words(text)))
        columns, terms, strengths = found.matches
        shares = np.full(len(found.words), PART_WEIGHT)
        shares[uncovered(found.words)] = 1
        strengths = shares[columns] * strengths
        order = np.argsort(-strengths, kind="stable")
        distinct, strongest = np.unique(terms[order], return_index=True)
        documents, passages = (
            np.bincount(distinct.searchsorted(terms), self._evened(found, strengths * self._rarity(found, level)))
            for level in ("document", "passage")
        )
        return Query(text, distinct, documents, passages, columns[order[strongest]], found.language)

    def concepts(self, text: str, language: str) -> list[Concept]:
        found = self.translate(list(find_words(text)))
        columns, terms, strengths = found.matches
        names, weights = self._snapshot.vocabulary.terms(terms), strengths * self._rarity(found, "passage")
        concepts = {}
        for column, word in enumerate(found.words):
            cells = np.flatnonzero(columns == column).tolist()
            stems = {names[cell][3:]: float(strengths[cell]) for cell in cells if names[cell][:2] == language}
            concepts[word.text] = Concept(word.text, float(weights[cells].max(initial=0)), stems)
        return list(concepts.values())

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
        asked, answered = (m.columns * len(self._codes) + self._language_rows[m.terms] for m in (learned, tied))
        learned.strengths[np.isin(asked, answered)] *= _NEIGHBOUR_BESIDE_TIE
        return joined(tied, learned, *links.look_alikes(words, language, spoken))

    def _rarity(self, found: Translation, level: str) -> Array:
        """The IDF of each term, but no more than its word's: a stray English word is rare in German, and would win."""
        if not len(found.matches.terms):
            return np.zeros(0)
        size = len(self._snapshot) if level == "document" else self._snapshot.first_passages[-1]
        of_words = self._frequency(found.homes, level)[found.matches.columns]
        return idf(np.maximum(self._frequency(found.matches.terms, level), of_words), size)

    def _evened(self, found: Translation, weights: Array) -> Array:
        """A language that only some of the query reaches is made up for the rest, in part."""
        languages = self._language_rows[found.matches.terms]
        reached = np.zeros((len(self._codes), len(found.words)))
        np.maximum.at(reached, (languages, found.matches.columns), weights)
        totals = reached.sum(axis=1)
        factors = np.where(np.array(self._codes) == found.language, 1, _ABROAD)[languages]
        evened: Array = weights * factors * np.sqrt((totals.max() / totals[languages]).clip(1, 4))
        return evened

    def _frequency(self, terms: Array, level: str) -> Array:
        """How many texts would hold each term if the whole collection were in its language."""
        vocabulary = self._snapshot.vocabulary
        counts = vocabulary.document_frequency if level == "document" else vocabulary.passage_frequency
        sizes = np.array(list(self._snapshot.languages.values()))
        scales = np.maximum(sizes.sum() / (sizes + _FEW_PASSAGES), 1)
        frequency: Array = counts[terms] * scales[self._language_rows[terms]] * (terms >= 0)
        return frequency

    @cached_property
    def _language_rows(self) -> Array:
        """The place of each term's language among the collection's."""
        rows = np.zeros(len(self._snapshot.vocabulary), int)
        for row, code in enumerate(self._codes):
            rows[self._snapshot.vocabulary.languages == code.encode()] = row
        return rows
