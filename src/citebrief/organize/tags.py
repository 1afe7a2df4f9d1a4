"""Index terms: a document's own telling words and phrases, or those of a controlled vocabulary that fit it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

import numpy as np

from citebrief.organize.collection import collection_of
from citebrief.organize.phrases import Terms, find_phrases, spellings
from citebrief.organize.profiles import Profiles
from citebrief.search import Searcher
from citebrief.text.ragged import Array, runs

_OPENING = 20_000  # characters in which phrases are looked for
_LIKELY = 0.3  # the least probability of a controlled term
_BATCH = 500
Vocabulary = Iterable[str] | Mapping[str, str]  # terms, or terms with other words for each


class Tagger:
    def __init__(self, searcher: Searcher) -> None:
        self._collection = collection = collection_of(searcher)
        self._profiles = lru_cache(maxsize=2)(lambda queries: Profiles(collection, dict(queries)))

    def tags(self, doc_ids: Sequence[str], k: int, vocabulary: Vocabulary | None = None) -> Iterator[list[str]]:
        """At most k for each document, the best first."""
        numbers = [self._collection.snapshot.number_of(doc_id) for doc_id in doc_ids]
        if vocabulary is None:
            return (self._own_words(number, k) for number in numbers)
        return self._controlled(np.array(numbers, int), k, vocabulary)

    def _controlled(self, numbers: Array, k: int, vocabulary: Vocabulary) -> Iterator[list[str]]:
        others = vocabulary if isinstance(vocabulary, Mapping) else {}
        terms = list(dict.fromkeys([vocabulary] if isinstance(vocabulary, str) else vocabulary))
        profiles = self._profiles(tuple((term, f"{term} {others.get(term, '')}") for term in terms))
        for start in range(0, len(numbers), _BATCH):
            for scores in profiles.scores(self._collection.bags[numbers[start : start + _BATCH]]):
                best = np.argsort(-scores, kind="stable")[: max(k, 0)]
                yield [terms[column] for column in best[scores[best] >= _LIKELY]]

    def _own_words(self, number: int, k: int) -> list[str]:
        """No two share a word."""
        collection, language = self._collection, self._collection.bags.languages[number].decode()
        document = collection.snapshot.document(number)
        found = find_phrases(f"{document.title}\n{document.text[:_OPENING]}", language)
        uses = Counter(phrase for phrase, _ in found)
        words = [phrase[0] for phrase in uses if len(phrase) == 1]
        terms = dict(zip(words, collection.snapshot.vocabulary.find(words).tolist(), strict=True))
        scores = dict(zip(words, self._scores(number, np.array(list(terms.values()), int)).tolist(), strict=True))
        tags: list[Terms] = []
        taken: set[str] = set()
        for word in sorted(words, key=lambda word: -scores[word]):
            if word not in taken and len(tags) < k:
                phrases = [phrase for phrase in uses if word in phrase and taken.isdisjoint(phrase)]
                whole = (p for p in phrases if uses[p] * 2 >= uses[word,] and self._is_set(p, uses[p], terms))
                phrase = max(whole, key=lambda phrase: (len(phrase), uses[phrase]))
                taken.update(phrase)
                tags.append(phrase)
        spelled = spellings(pair for pair in found if pair[0] in tags)
        return [spelled[phrase] for phrase in tags]

    def _scores(self, number: int, terms: Array) -> Array:
        """TF-IDF, raised for words whose context vectors point the way of the whole document."""
        collection, counts, space = self._collection, self._collection.bags.counts, self._collection.space
        row = slice(counts.indptr[number], counts.indptr[number + 1])
        held = counts.indices[row]
        weights = counts.data[row] * collection.rarity[held]
        if not len(terms) or not len(held):
            return np.zeros(len(terms))
        places = held.searchsorted(terms).clip(max=len(held) - 1)
        fit = space.matrix[space.rows[terms]] @ space.of_terms(held, weights) * (space.rows[terms] >= 0)
        frequency = collection.snapshot.vocabulary.document_frequency[terms]
        scores: Array = weights[places] * (held[places] == terms) * np.exp(fit) * frequency / (frequency + 1)
        return scores

    def _is_set(self, phrase: Terms, uses: int, terms: dict[str, int]) -> bool:
        """Whether its words belong together: the document repeats them, or the collection often pairs them."""
        if len(phrase) == 1 or uses > 1:
            return True
        first, second = terms[phrase[0]], terms[phrase[1]]
        return len(phrase) == 2 and first * len(self._collection.bags.keys) + second in self._pairs

    @cached_property
    def _pairs(self) -> set[int]:
        snapshot = self._collection.snapshot
        size = len(snapshot.vocabulary)
        pairs: set[int] = set()
        for segment, numbers in zip(snapshot.segments, snapshot.vocabulary.numbers, strict=True):
            stream, content = numbers[segment["stream"]], ~segment["stop"][segment["stream"]]
            codes, counts = runs(np.sort((stream[:-1] * size + stream[1:])[content[:-1] & content[1:]]))
            uses = np.bincount(stream, minlength=size)
            pairs.update(
                codes[(counts >= 3) & (counts * 8 >= np.sqrt(uses[codes // size] * uses[codes % size]))].tolist()
            )
        return pairs
