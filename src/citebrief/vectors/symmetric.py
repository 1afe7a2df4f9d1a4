"""Symmetric learning (MatchPlus, section 4): all languages at once, with one vector for words that are tied."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

import numpy as np

from citebrief.text.stems import tokens_in_a_word
from citebrief.vectors.alignment import Language, Links, align
from citebrief.vectors.corpus import Integers, Stream, gather
from citebrief.vectors.geometry import normalise
from citebrief.vectors.learning import WordVectors, learn

MOST_LANGUAGES = 8  # the largest are aligned, each with every other
MOST_SYNONYMS = 3  # of one language in a group; a dictionary would otherwise chain all its words into one
Pair = tuple[int, int]


def learn_symmetric(
    passages: Mapping[str, Sequence[Stream]], vocabulary: Sequence[str], tied: Sequence[Pair], hints: Sequence[Pair]
) -> tuple[WordVectors, list[Links]]:
    """One space, and each word's neighbours in the other languages.

    `passages` has the text of each language, the largest first. `tied` pairs share a vector; `hints` only guide.
    """
    corpora = {code: gather(passages[code], vocabulary) for code in sorted(list(passages)[:MOST_LANGUAGES])}
    languages = {code: Language.of(corpus, tokens_in_a_word(code)) for code, corpus in corpora.items() if corpus.size}
    grown, links = [], []
    for first, second in combinations(languages.values(), 2):
        if (seeds := _seeds(first, second, [*tied, *hints])).size:
            mutual, nearest = align(first, second, seeds)
            grown += zip(mutual.strengths.tolist(), mutual.sources.tolist(), mutual.targets.tolist(), strict=True)
            links += nearest
    groups = _Groups(vocabulary)
    groups.join(tied, MOST_SYNONYMS)
    groups.join(((source, target) for _, source, target in sorted(grown, reverse=True)), 1)
    return _one_space(
        [stream for streams in passages.values() for stream in streams], vocabulary, groups.leaders
    ), links


def _seeds(first: Language, second: Language, given: Sequence[Pair]) -> Integers:
    """The ranks of the given pairs, and of identical strings."""
    ours, theirs = ({term: rank for rank, term in enumerate(side.terms.tolist())} for side in (first, second))
    pairs = {(ours[source], theirs[target]) for source, target in given if source in ours and target in theirs}
    spelled = {stem: rank for rank, stem in enumerate(second.stems)}
    pairs.update((rank, spelled[stem]) for rank, stem in enumerate(first.stems) if stem in spelled)
    return np.array(sorted(pairs), int).reshape(-1, 2).T


class _Groups:
    """The unified hash table: each term points to the one whose vector it shares."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self.leaders = np.arange(len(vocabulary), dtype=np.int32)
        self._vocabulary = vocabulary
        self._members: dict[int, list[int]] = {}

    def join(self, pairs: Iterable[Pair], most_of_a_language: int) -> None:
        for pair in pairs:
            leaders = {int(self.leaders[term]) for term in pair}
            members = [term for leader in leaders for term in self._members.get(leader, [leader])]
            if max(Counter(self._vocabulary[term][:2] for term in members).values()) <= most_of_a_language:
                self.leaders[members] = min(leaders)
                self._members[min(leaders)] = members


def _one_space(streams: Sequence[Stream], vocabulary: Sequence[str], leaders: Integers) -> WordVectors:
    shared = learn([Stream(leaders[stream.terms], stream.starts) for stream in streams], vocabulary)
    matrix, sizes = shared.matrix, np.bincount(leaders)[shared.terms]
    # What the untied words of a language have in common is only their language.
    kinds = np.where(sizes > 1, "", np.array([vocabulary[term][:2] for term in shared.terms.tolist()]))
    for kind in np.unique(kinds):
        rows = kinds == kind
        matrix[rows] -= matrix[rows].sum(axis=0) / (rows.sum() + 10)
    terms = np.flatnonzero(np.isin(leaders, shared.terms))
    return WordVectors(terms, normalise(matrix)[shared.terms.searchsorted(leaders[terms])])
