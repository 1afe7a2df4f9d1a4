"""Steps from the terms of a query to others: along stored links, and by spelling."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from citebrief.store.snapshot import Snapshot
from citebrief.text.ragged import Array, find_sorted, ranges
from citebrief.text.stems import keys_of, name_terms, stem_words
from citebrief.text.ties import LONGEST_PHRASE, uncovered
from citebrief.text.words import Word

_ALIKE, _SAME = 0.3, 0.8  # likeness of spelling: the least that counts, and what counts in full
_MOST_SPELLINGS = 30_000  # of a language, the commonest first


class Matches(NamedTuple):
    """Positions of words in a query, a term for each, and how surely it stands for the word."""

    columns: Array
    terms: Array
    strengths: Array

    def take(self, rows: Array) -> Matches:
        return Matches(*(column[rows] for column in self))


NO_MATCHES = Matches(np.zeros(0, int), np.zeros(0, int), np.zeros(0))


def joined(*parts: Matches) -> Matches:
    return Matches(*map(np.concatenate, zip(NO_MATCHES, *parts, strict=True)))


class LinkFollower:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._spelled: dict[str, tuple[Array, Any]] = {}

    def onward(self, table: str, matches: Matches, share: float) -> Matches:
        """Where a table's links lead from the terms of some matches."""
        rows, terms, strengths = self._follow(table, self._snapshot.vocabulary.keys[matches.terms])
        return Matches(matches.columns[rows], terms, share * matches.strengths[rows] * strengths)

    def tied(self, words: Sequence[Word], language: str, settled: Array) -> Iterator[Matches]:
        """The ties of words and phrases. One that is not `settled` in `language` is read in every other, too."""
        texts, outer = [word.text for word in words], uncovered(words)
        spans = [[number] for number in range(len(words))]
        spans += [outer[at : at + n] for n in range(2, LONGEST_PHRASE + 1) for at in range(len(outer) - n + 1)]
        unsettled = set(np.flatnonzero(~settled).tolist())
        for code in self._tie_languages:
            names = name_terms(texts, code)
            wanted = [span for span in spans if code == language or unsettled.intersection(span)]
            hits, terms, strengths = self._follow("ties", keys_of(" ".join(names[n] for n in span) for span in wanted))
            # The terms of a phrase are dealt out among the words that it translates.
            columns = [wanted[hit][turn % len(wanted[hit])] for turn, hit in enumerate(hits.tolist())]
            yield Matches(np.array(columns, int), terms, strengths)

    def look_alikes(self, words: Sequence[Word], language: str, homes: Array) -> Iterator[Matches]:
        """The stem that is spelled most like each word, in each language but the query's and the word's own."""
        others = [code for code in self._snapshot.languages if code != language]
        if not others:
            return
        from citebrief.vectors.spelling import letter_grams, likeness

        grams = letter_grams(stem_words([word.text for word in words], language))
        for code in others:
            terms, spellings = self._spellings(code)
            scores = likeness(grams, spellings)
            best = scores.max(axis=1)
            found = Matches(np.arange(len(words)), terms[scores.argmax(axis=1)], np.where(best > _SAME, 1, best**2))
            yield found.take((best > _ALIKE) & (homes != code.encode()))

    def _follow(self, table: str, keys: Array) -> Matches:
        """The links from each key to terms that the index has."""
        links = self._snapshot.vectors
        if f"{table}.sources" not in links:
            return NO_MATCHES
        starts, ends = (links[f"{table}.sources"].searchsorted(keys, side) for side in ("left", "right"))
        rows = ranges(starts, ends - starts)
        terms = find_sorted(self._snapshot.vocabulary.keys, links[f"{table}.targets"][rows])
        found = Matches(np.arange(len(keys)).repeat(ends - starts), terms, links[f"{table}.strengths"][rows])
        return found.take(terms >= 0)

    @cached_property
    def _tie_languages(self) -> list[str]:
        return sorted(set(self._snapshot.languages).union(*self._snapshot.manifest.settings.ties))

    def _spellings(self, language: str) -> tuple[Array, Any]:
        from citebrief.vectors.spelling import letter_grams

        if language not in self._spelled:
            vocabulary = self._snapshot.vocabulary
            terms = vocabulary.commonest(language)[:_MOST_SPELLINGS]
            self._spelled[language] = terms, letter_grams([name[3:] for name in vocabulary.terms(terms)]).T.tocsr()
        return self._spelled[language]
