"""A topic's documents, split and analysed once for every system."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from citebrief.evaluate.topics import Topic
from citebrief.text import terms
from citebrief.text.sentences import split_sentences

Weights = Mapping[str, float]


@dataclass(frozen=True)
class Text:
    sentences: tuple[str, ...]
    stems: list[list[str]]  # of each sentence
    counts: Counter[str]
    words: int


class Case:
    def __init__(self, topic: Topic) -> None:
        self.topic = topic
        self.texts = [text for document in topic.documents if (text := _analysed(document.text)).sentences]
        self.query = terms([topic.query])[0]
        self._holders = Counter(stem for text in self.texts for stem in text.counts)

    def tfidf(self, stems: Iterable[str]) -> dict[str, float]:
        """IDF is over the topic's documents, and smoothed so that it holds for a single one."""
        return {
            stem: count * (1 + math.log((1 + len(self.texts)) / (1 + self._holders[stem])))
            for stem, count in Counter(stems).items()
        }

    def by_length(self) -> list[Text]:
        return sorted(self.texts, key=lambda text: -text.words)

    def by_relevance(self) -> list[Text]:
        query = self.tfidf(self.query)
        return sorted(self.texts, key=lambda text: -cosine(query, self.tfidf(text.counts)))


def sentences_of(text: str) -> list[str]:
    return [" ".join(text[start:end].split()) for start, end in split_sentences(text)]


def cosine(one: Weights, other: Weights) -> float:
    product = sum(weight * other.get(stem, 0) for stem, weight in one.items())
    return product / (math.hypot(*one.values()) * math.hypot(*other.values())) if product else 0.0


@lru_cache(maxsize=1024)  # neighbouring topics often share their documents
def _analysed(text: str) -> Text:
    sentences = sentences_of(text)
    stems = terms(sentences)
    return Text(tuple(sentences), stems, Counter(stem for found in stems for stem in found), len(text.split()))
