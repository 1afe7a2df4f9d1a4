"""One numbering for the terms of all segments."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from citebrief.store.segment import Segment
from citebrief.text.ragged import Array, find_sorted, offsets_of, runs
from citebrief.text.stems import keys_of


def passages_by_language(segments: Sequence[Segment]) -> dict[str, int]:
    """The commonest language first."""
    used = [segment["passage_languages"][segment["passage.lengths"] > 0] for segment in segments]
    counts = np.bincount(np.concatenate([np.zeros(0, "S2"), *used]).view("<u2"))
    codes = sorted(np.flatnonzero(counts).tolist(), key=lambda code: -counts[code])
    return {code.to_bytes(2, "little").decode(): int(counts[code]) for code in codes}


class Vocabulary:
    """Terms are numbered in the order of their keys, which the order of documents does not change."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self._segments = segments
        joined = np.concatenate([np.zeros(0, np.uint64), *(segment["keys"] for segment in segments)])
        self.keys = runs(np.sort(joined))[0]
        # The number here of each term of each segment: end to end, and a segment at a time.
        self.firsts = offsets_of([len(segment["keys"]) for segment in segments])
        self.all_numbers = self.keys.searchsorted(joined)
        self.numbers = [self.all_numbers[first:last] for first, last in pairwise(self.firsts.tolist())]

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, terms: Sequence[str]) -> Array:
        """The number of each term, or -1."""
        return find_sorted(self.keys, keys_of(terms))

    @cached_property
    def document_frequency(self) -> Array:
        """Zero for a stop word."""
        return self._total(np.diff(segment["document.offsets"]) for segment in self._segments)

    @cached_property
    def searchable(self) -> Array:
        """False for a stop word."""
        return self.document_frequency > 0

    @cached_property
    def passage_frequency(self) -> Array:
        return self._total(np.diff(segment["passage.offsets"]) for segment in self._segments)

    @cached_property
    def occurrences(self) -> Array:
        return self._total(segment["occurrences"] for segment in self._segments)

    @cached_property
    def languages(self) -> Array:
        """The code of each term's language, as bytes."""
        letters = np.zeros((len(self), 2), np.uint8)
        for segment, numbers in zip(self._segments, self.numbers, strict=True):
            letters[numbers] = segment["terms"][segment["terms.offsets"][:-1, None] + np.arange(2)]
        return letters.view("S2").ravel()

    def commonest(self, language: str) -> Array:
        """The terms of a language, without stop words, by falling use."""
        terms = np.flatnonzero((self.languages == language.encode()) & self.searchable)
        return terms[np.argsort(-self.occurrences[terms], kind="stable")]

    def terms(self, numbers: Array) -> list[str]:
        """Names such as `en:attack`: the language, then the stem."""
        return self._strings("terms", numbers)

    def words(self, numbers: Array) -> list[str]:
        """A common whole word for each term."""
        return self._strings("words", numbers)

    def _total(self, counts: Iterable[Array]) -> Array:
        total = np.zeros(len(self), np.int32)
        for numbers, count in zip(self.numbers, counts, strict=True):
            total[numbers] += count
        return total

    def _strings(self, table: str, numbers: Array) -> list[str]:
        homes, locals_ = self._homes[:, numbers].tolist()
        tables = [segment.strings(table) for segment in self._segments]
        return [tables[home][local] for home, local in zip(homes, locals_, strict=True)]

    @cached_property
    def _homes(self) -> Array:
        """The segment that uses each term most, and the term's number in it."""
        homes, most = np.zeros((2, len(self)), np.int32), np.full(len(self), -1)
        for home, (segment, numbers) in enumerate(zip(self._segments, self.numbers, strict=True)):
            uses = np.diff(segment["passage.offsets"])
            better = np.flatnonzero(uses > most[numbers])
            most[numbers[better]] = uses[better]
            homes[0, numbers[better]], homes[1, numbers[better]] = home, better
        return homes
