"""Symmetric learning (MatchPlus, section 4): all languages at once, with one vector for words that are tied."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, combinations

import numpy as np

from citebrief.text.compounds import COMPOUNDING, split_compounds
from citebrief.text.ragged import offsets_of, ranges
from citebrief.text.segmenting import Segmenter
from citebrief.text.stems import UNSPACED_LANGUAGES
from citebrief.vectors.alignment import Language, Links, align
from citebrief.vectors.corpus import Integers, Stream, count_terms, gather
from citebrief.vectors.geometry import normalise
from citebrief.vectors.learning import WordVectors, learn

MOST_LANGUAGES = 8  # the largest are aligned, each with every other
STRAY_WORDS = 1_000  # beside a far larger language, one with fewer is not aligned
MOST_SYNONYMS = 3  # of one language in a group; a dictionary would otherwise chain all its words into one
Pair = tuple[int, int]


def learn_symmetric(
    passages: Mapping[str, Sequence[Stream]], vocabulary: Sequence[str], tied: Sequence[Pair], hints: Sequence[Pair]
) -> tuple[WordVectors, dict[str, list[Links]]]:
    """One space, and tables of links: neighbours in other languages, and between compounds and their parts.

    `passages` has the text of each language, the largest first. `tied` pairs share a vector; `hints` only guide.
    """
    languages: dict[str, Language] = {}
    compounds: dict[int, list[int]] = {}
    sizes = {code: sum(len(stream.terms) for stream in streams) for code, streams in passages.items()}
    least = min(STRAY_WORDS, max(sizes.values()) / 50)
    for code in sorted(code for code in list(passages)[:MOST_LANGUAGES] if sizes[code] >= least):
        streams = passages[code]
        if code in COMPOUNDING:
            compounds |= (found := _compounds(streams, vocabulary))
            streams = [_with_parts(stream, found, len(vocabulary)) for stream in streams]
        if code in UNSPACED_LANGUAGES:
            streams = _segmented(streams, vocabulary)
        if (corpus := gather(streams, vocabulary)).size:
            languages[code] = Language.of(corpus)
    grown: list[tuple[float, int, int]] = []
    links: list[Links] = []
    for first, second in combinations(languages.values(), 2):
        if (seeds := _seeds(first, second, [*tied, *hints])).size:
            mutual, nearest = align(first, second, seeds)
            grown += zip(mutual.strengths.tolist(), mutual.sources.tolist(), mutual.targets.tolist(), strict=True)
            links += nearest
    groups = _Groups(vocabulary)
    groups.join(tied, MOST_SYNONYMS)
    groups.join(((source, target) for _, source, target in sorted(grown, reverse=True)), 1)
    pairs = [(whole, part) for whole in compounds for part in compounds[whole]]
    wholes, parts = np.array(pairs, np.intp).reshape(-1, 2).T
    ones = np.ones(len(parts), np.float32)
    tables = {"neighbours": links, "parts": [Links(wholes, parts, ones)], "compounds": [Links(parts, wholes, ones)]}
    return _one_space(list(chain(*passages.values())), vocabulary, groups.leaders), tables


def _segmented(streams: Sequence[Stream], vocabulary: Sequence[str]) -> list[Stream]:
    """The text as words. Otherwise a word's characters, and the pairs that straddle it, would be its rivals."""
    segmenter = Segmenter([term[3:] for term in vocabulary], count_terms(streams, len(vocabulary)))
    masks = (segmenter.words(stream.terms) for stream in streams)
    return [Stream(s.terms[mask], offsets_of(mask)[s.starts]) for s, mask in zip(streams, masks, strict=True)]


def _compounds(streams: Sequence[Stream], vocabulary: Sequence[str]) -> dict[int, list[int]]:
    counts = count_terms(streams, len(vocabulary))
    terms = {vocabulary[term][3:]: term for term in np.flatnonzero(counts).tolist()}
    found = split_compounds({stem: int(counts[term]) for stem, term in terms.items()})
    return {terms[stem]: [terms[part] for part in parts] for stem, parts in found.items()}


def _with_parts(stream: Stream, compounds: Mapping[int, list[int]], size: int) -> Stream:
    """The text with each compound followed by its parts."""
    entries = [[term, *compounds.get(term, ())] for term in range(size)]
    bounds = offsets_of([len(entry) for entry in entries])
    lengths = np.diff(bounds)[stream.terms]
    terms = np.fromiter(chain(*entries), np.int32)[ranges(bounds[stream.terms], lengths)]
    return Stream(terms, offsets_of(lengths)[stream.starts])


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
