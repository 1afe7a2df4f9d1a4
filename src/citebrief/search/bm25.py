"""BM25 (Robertson and Zaragoza, 2009) over documents or passages."""

from collections import defaultdict
from itertools import pairwise
from typing import Literal

import numpy as np

from citebrief.store.learning import is_mixed
from citebrief.store.snapshot import Snapshot
from citebrief.text.ragged import Array, find_sorted, offsets_of
from citebrief.text.stems import UNSPACED_LANGUAGES

Level = Literal["document", "passage"]
K1, B = 1.5, 0.65
_SAMPLING = 64
_GRAMS_IN_A_TERM = 4.5  # characters and pairs, for each term of the same text in English


def length_norms(lengths: Array) -> Array:
    """What a term's count is weighed against: more in a text that is longer than the others."""
    norms: Array = K1 * (1 - B) + lengths.astype(np.float32) * (K1 * B * len(lengths) / max(int(lengths.sum()), 1))
    return norms


def _evened(snapshot: Snapshot, level: Level) -> Array:
    """Lengths in words, so that text indexed by characters and their pairs does not count as longer."""
    lengths = snapshot.joined("passage.lengths", np.int32).astype(np.float32)
    lengths[np.isin(snapshot.passage_languages, [code.encode() for code in UNSPACED_LANGUAGES])] /= _GRAMS_IN_A_TERM
    return lengths if level == "passage" else np.add.reduceat(lengths, snapshot.document_passages[:-1])


class Bm25:
    """Weights are worked out at query time, since the statistics change whenever any segment does."""

    def __init__(self, snapshot: Snapshot, level: Level) -> None:
        lengths = snapshot.joined(f"{level}.lengths", np.int32)
        all_norms = length_norms(_evened(snapshot, level) if is_mixed(snapshot.languages) else lengths)
        firsts = snapshot.first_documents if level == "document" else snapshot.first_passages
        self._size = len(all_norms)
        norms = np.split(all_norms, firsts[1:-1])
        self._postings = [
            (first, segment[f"{level}.offsets"], segment[f"{level}.rows"], segment[f"{level}.counts"], own)
            for first, segment, own in zip(firsts, snapshot.segments, norms, strict=False)
        ]
        # Each segment's terms are shifted past those before, so that one search finds a term in all of them.
        vocabulary = snapshot.vocabulary
        self._shifts, self._firsts = np.arange(len(self._postings)) * (len(vocabulary) + 1), vocabulary.firsts[:-1]
        self._shifted = vocabulary.all_numbers + self._shifts.repeat(np.diff(vocabulary.firsts))

    def _local(self, terms: Array) -> Array:
        """Each term's number (a column) in each segment (a row), or a negative number."""
        found = find_sorted(self._shifted, (self._shifts[:, None] + terms).ravel())
        return np.asarray(found.reshape(len(self._shifts), len(terms)) - self._firsts[:, None])

    def scores(self, terms: Array, weights: Array, senses: Array | None = None) -> Array:
        """The score of every document or passage. The weights include the terms' IDF."""
        scores = np.zeros(self._size)
        for (first, offsets, all_rows, all_counts, norms), local in zip(
            self._postings, self._local(terms), strict=True
        ):
            held = (local >= 0).nonzero()[0]
            if not len(held):
                continue
            starts, ends = offsets[local[held]], offsets[local[held] + 1]
            spans, lengths = list(map(slice, starts.tolist(), ends.tolist(), strict=False)), ends - starts
            rows = np.concatenate([all_rows[span] for span in spans], dtype=np.intp)
            counts = np.concatenate([all_counts[span] for span in spans], dtype=np.float32)
            gains = weights[held].repeat(lengths) * (counts / (counts + norms.take(rows)))
            if senses is not None:
                _keep_best_of_each_sense(rows, gains, senses[held], lengths, len(norms))
            np.add.at(scores[first:], rows, gains)
        return scores

    def holders(self, terms: Array) -> Array:
        """The documents or passages that hold any of the terms, in order."""
        found = [np.zeros(0, np.intp)]
        for (first, offsets, rows, _, _), local in zip(self._postings, self._local(terms).tolist(), strict=True):
            held = (term for term in local if term >= 0)
            found += [rows[offsets[term] : offsets[term + 1]].astype(np.intp) + first for term in held]
        return np.concatenate(found) if len(terms) == 1 else np.unique(np.concatenate(found))

    def holders_of_all(self, terms: Array) -> Array:
        """Those that hold each of one or more terms, in order. The cost follows the rarest term."""
        found = [np.zeros(0, np.intp)]
        for (first, offsets, rows, _, _), local in zip(self._postings, self._local(terms).tolist(), strict=True):
            if min(local) < 0:
                continue
            held, *others = sorted((rows[offsets[term] : offsets[term + 1]] for term in local), key=len)
            while others and len(held):
                other = others.pop(0)
                held = held[other.take(other.searchsorted(held), mode="clip") == held]
            found.append(held.astype(np.intp) + first)
        return np.concatenate(found)


def _keep_best_of_each_sense(rows: Array, gains: Array, senses: Array, lengths: Array, size: int) -> None:
    """A text that has several translations of one word still has only that word. The gains come to add up to that."""
    spans: dict[int, list[slice]] = defaultdict(list)
    for sense, bounds in zip(senses.tolist(), pairwise(offsets_of(lengths).tolist()), strict=True):
        spans[sense].append(slice(*bounds))
    for translations in (translations for translations in spans.values() if len(translations) > 1):
        most = np.zeros(size)
        for span in translations:
            gains[span] = np.maximum(gains[span] - most[rows[span]], 0)
            most[rows[span]] += gains[span]


def best(scores: Array, k: int, order: Array) -> Array:
    """The positions of the k highest scores above zero, best first. `order` settles draws."""
    # The k-th best of a sample is a floor for the k-th best of all, and spares a partition of them all.
    sample = scores[::_SAMPLING]
    floor = np.partition(sample, -k)[-k] if len(sample) > 4 * k > 0 else 0
    found = (scores >= floor if floor > 0 else scores > 0).nonzero()[0]
    if len(found) > k > 0:
        values = scores[found]
        found = found[values >= np.partition(values, -k)[-k]]
    return found[np.lexsort((order[found], -scores[found]))[: max(k, 0)]]
