"""From the words of a query to the terms that stand for them in each language."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from citebrief.search.query import PART_WEIGHT, Query, idf, readings, stray_stop_words
from citebrief.store.learning import is_mixed
from citebrief.store.snapshot import Snapshot
from citebrief.text.detection import language_of_question
from citebrief.text.ragged import Array, find_sorted, ranges
from citebrief.text.stems import keys_of, name_terms, stem_words, stop_words
from citebrief.text.ties import LONGEST_PHRASE, uncovered
from citebrief.text.words import Word, find_words

_OWN_LANGUAGE_ODDS = 20  # that a word is in the language of the rest of its query
_FEW_PASSAGES = 30  # a language with fewer says little about which of its words are rare
_NEIGHBOUR = 0.95  # the strength of the surest
_LOOK_ALIKE = 0.8
_SPELLED = 2.0
_BESIDE_TIE = 0.6
_MAKE_UP = 0.5
_ABROAD = 1.15
_PART, _COMPOUND = 0.7, 0.6

Cells = tuple[Array, Array, Array]  # the position of a word in the query, a term, and how surely it stands for the word


@dataclass(frozen=True)
class Translation:
    language: str
    words: list[Word]  # without stop words
    homes: Array  # each word's own term, or -1
    columns: Array  # the three of `Cells`, with each pair of a word and a term once
    terms: Array
    strengths: Array


def _joined(*parts: Cells) -> Cells:
    columns, terms, strengths = map(np.concatenate, zip(*parts, strict=True))
    return columns, terms, strengths


class Bridge:
    """Ties, learned neighbours and look-alikes. A collection in one language and without ties does not need it."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.needed = is_mixed(snapshot.languages) or bool(snapshot.languages and snapshot.manifest.settings.ties)
        self._codes = list(snapshot.languages)

    def language_of(self, words: Sequence[str]) -> str:
        """By stop words and script, and failing those by which languages of the collection use the words."""
        if evident := language_of_question(words, self._codes):
            return evident
        known = (self._readings(words) >= 0).sum(axis=1)
        english = known[self._codes.index("en")] if "en" in self._codes else len(words) / 2
        return self._codes[known.argmax()] if known.max(initial=0) > english else "en"

    def translate(self, words: Sequence[Word], language: str | None = None) -> Translation:
        snapshot, texts = self._snapshot, [word.text for word in words]
        language = language or self.language_of(texts)
        stray = stray_stop_words(texts, self._codes)
        words = [
            word for word, stop in zip(words, stray, strict=True) if not (stop or word.text in stop_words(language))
        ]
        if not words or not self._codes:
            return Translation(language, list(words), np.full(len(words), -1), *np.zeros((3, 0), int))
        table = self._readings([word.text for word in words])
        odds = np.where(np.array(self._codes) == language, _OWN_LANGUAGE_ODDS, 1)[:, None]
        uses = self._frequency(table, "passage") * odds
        homes = table[uses.argmax(axis=0), np.arange(len(words))]
        rows, columns = (table >= 0).nonzero()
        spelled = _joined(
            (columns, table[rows, columns], np.ones(len(rows))), *self._look_alikes(words, language, homes)
        )
        own = (np.arange(len(words)), homes, np.ones(len(words)))
        parts = self._onward("parts", own, _PART)
        tied = _joined(*self._tied(words, language, homes), self._onward("ties", parts, 1))
        columns, terms, strengths = self._onward("neighbours", _joined(own, parts), _NEIGHBOUR)
        # A tie is better evidence than anything learned.
        answered = np.isin(self._groups(columns, terms), self._groups(*tied[:2]))
        cells = _joined(spelled, tied, (columns, terms, strengths * np.where(answered, _BESIDE_TIE, 1)))
        abroad = self._language_rows[cells[1]] != self._language_rows[homes][cells[0]]
        abroad |= snapshot.vocabulary.languages[cells[1]] != language.encode()
        compounds = self._onward("compounds", (cells[0], np.where(abroad, cells[1], -1), cells[2]), _COMPOUND)
        columns, terms, strengths = _joined(cells, compounds)
        order = np.argsort(-strengths, kind="stable")
        kept = order[np.unique((columns * len(snapshot.vocabulary) + terms)[order], return_index=True)[1]]
        return Translation(language, list(words), homes, columns[kept], terms[kept], strengths[kept])

    def weigh(self, text: str) -> Query:
        found = self.translate(list(find_words(text)))
        shares = np.full(len(found.words), PART_WEIGHT)
        shares[uncovered(found.words)] = 1
        strengths = shares[found.columns] * found.strengths
        order = np.argsort(-strengths, kind="stable")
        terms, strongest = np.unique(found.terms[order], return_index=True)
        documents, passages = (
            np.bincount(terms.searchsorted(found.terms), self._evened(found, strengths * self.rarity(found, level)))
            for level in ("document", "passage")
        )
        return Query(text, terms, documents, passages, found.columns[order[strongest]], found.language)

    def _readings(self, words: Sequence[str]) -> Array:
        """Without those that are stop words."""
        table = readings(self._snapshot, words)
        return np.where(self._snapshot.vocabulary.searchable[table], table, -1)

    def _groups(self, columns: Array, terms: Array) -> Array:
        """A number for each pair of a word and a language."""
        groups: Array = columns * len(self._codes) + self._language_rows[terms]
        return groups

    def _onward(self, table: str, cells: Cells, share: float) -> Cells:
        columns, terms, strengths = cells
        hits, targets, links = self._follow(table, self._snapshot.vocabulary.keys[terms] * (terms >= 0))
        return columns[hits], targets, share * strengths[hits] * links

    def rarity(self, found: Translation, level: str) -> Array:
        """The IDF of each term, but no more than its word's: a stray English word is rare in German, and would win."""
        size = len(self._snapshot) if level == "document" else self._snapshot.first_passages[-1]
        frequency = np.maximum(self._frequency(found.terms, level), self._frequency(found.homes, level)[found.columns])
        return idf(frequency, size)

    def _evened(self, found: Translation, weights: Array) -> Array:
        """A language that only some of the query reaches is made up for the rest, in part."""
        languages = self._language_rows[found.terms]
        reached = np.zeros((len(self._codes), len(found.words)))
        np.maximum.at(reached, (languages, found.columns), weights)
        totals = reached.sum(axis=1)
        evened: Array = (
            weights
            * (totals.max() / totals[languages]).clip(1, 4) ** _MAKE_UP
            * np.where(np.array(self._codes)[languages] == found.language, 1, _ABROAD)
        )
        return evened

    def _frequency(self, terms: Array, level: str) -> Array:
        """How many texts would hold each term if the whole collection were in its language."""
        vocabulary = self._snapshot.vocabulary
        counts = vocabulary.document_frequency if level == "document" else vocabulary.passage_frequency
        frequency: Array = counts[terms] * self._scales[self._language_rows[terms]] * (terms >= 0)
        return frequency

    @cached_property
    def _scales(self) -> Array:
        sizes = np.array(list(self._snapshot.languages.values()))
        scales: Array = np.maximum(sizes.sum() / (sizes + _FEW_PASSAGES), 1)
        return scales

    @cached_property
    def _language_rows(self) -> Array:
        languages = self._snapshot.vocabulary.languages
        rows: Array = (languages[:, None] == np.array(self._codes, "S2")).argmax(axis=1)
        return rows

    @cached_property
    def _tie_languages(self) -> list[str]:
        return sorted({code for tie in self._snapshot.manifest.settings.ties for code in tie})

    def _tied(self, words: Sequence[Word], language: str, homes: Array) -> Iterator[Cells]:
        """A word that is not known in the query's language may be read in any language of the ties."""
        texts, outer = [word.text for word in words], uncovered(words)
        spans = [[number] for number in range(len(words))]
        spans += [outer[at : at + n] for n in range(2, LONGEST_PHRASE + 1) for at in range(len(outer) - n + 1)]
        settled = (homes >= 0) & (self._snapshot.vocabulary.languages[homes] == language.encode())
        for code in self._tie_languages:
            names = name_terms(texts, code)
            wanted = [span for span in spans if code == language or not settled[span].all()]
            hits, terms, strengths = self._follow("ties", keys_of(" ".join(names[n] for n in span) for span in wanted))
            # The terms of a phrase are dealt out among the words that it translates.
            columns = [wanted[hit][turn % len(wanted[hit])] for turn, hit in enumerate(hits.tolist())]
            yield np.array(columns, int), terms, strengths

    def _follow(self, table: str, keys: Array) -> Cells:
        """The links from each key to terms that the index has."""
        links, vocabulary = self._snapshot.vectors, self._snapshot.vocabulary
        if f"{table}.sources" not in links:
            return np.zeros(0, int), np.zeros(0, int), np.zeros(0)
        starts, ends = (links[f"{table}.sources"].searchsorted(keys, side) for side in ("left", "right"))
        rows = ranges(starts, ends - starts)
        terms = find_sorted(vocabulary.keys, links[f"{table}.targets"][rows])
        known = terms >= 0
        return np.arange(len(keys)).repeat(ends - starts)[known], terms[known], links[f"{table}.strengths"][rows][known]

    def _look_alikes(self, words: Sequence[Word], language: str, homes: Array) -> Iterator[Cells]:
        """The stem of each other language that is spelled most like the word."""
        from citebrief.vectors.spelling import letter_grams, likeness

        grams = letter_grams(stem_words([word.text for word in words], language))
        for code, (terms, spellings) in self._spellings.items():
            if code != language and len(terms):
                scores = likeness(grams, spellings)
                best = scores.max(axis=1)
                columns = np.flatnonzero(
                    (best > 0) & ((homes < 0) | (self._snapshot.vocabulary.languages[homes] != code.encode()))
                )
                yield (
                    columns,
                    terms[scores.argmax(axis=1)[columns]],
                    np.where(best[columns] > _LOOK_ALIKE, 1, best[columns] ** _SPELLED),
                )

    @cached_property
    def _spellings(self) -> dict[str, tuple[Array, Any]]:
        from citebrief.vectors.spelling import letter_grams

        vocabulary, result = self._snapshot.vocabulary, {}
        for code in self._codes:
            terms = np.flatnonzero((vocabulary.languages == code.encode()) & vocabulary.searchable)
            terms = terms[np.argsort(-vocabulary.passage_frequency[terms], kind="stable")[:30_000]]
            result[code] = terms, letter_grams([name[3:] for name in vocabulary.terms(terms)]).T.tocsr()
        return result
