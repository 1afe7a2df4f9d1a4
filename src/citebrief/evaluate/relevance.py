"""The paper's models of how relevant each sentence is to the query."""

import re
import traceback
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from citebrief.brief.relevance import Relevance, checked_scores
from citebrief.errors import CitebriefError
from citebrief.evaluate.case import Case, Text, cosine
from citebrief.evaluate.topics import TopicSet
from citebrief.search import searcher_for
from citebrief.text import terms
from citebrief.vectors.corpus import Matrix
from citebrief.vectors.geometry import normalise
from citebrief.vectors.word2vec import read_word2vec

MODELS = ("count", "tfidf", "vectors", "word2vec", "oracle", "custom")
WORD = re.compile(r"\w+")


class RelevanceModels:
    """Each model gives a score a sentence: a number of words for `count`, and a cosine for the others."""

    def __init__(self, topics: TopicSet, word2vec: Path | None, custom: Relevance | None) -> None:
        self._topics, self._word2vec, self._custom = topics, word2vec, custom

    def scores(self, model: str, case: Case, text: Text) -> list[float]:
        query = case.topic.query
        if model == "count":
            return [len(set(case.query).intersection(stems)) for stems in text.stems]
        if model == "tfidf":
            wanted = case.tfidf(case.query)
            return [cosine(wanted, case.tfidf(stems)) for stems in text.stems]
        if model == "oracle":
            gold = Counter(terms(["\n".join(case.topic.references)])[0])
            return [cosine(Counter(stems), gold) for stems in text.stems]
        if model == "custom":
            return self.custom(query, text.sentences)
        vectors = (self._learned if model == "vectors" else self._summed)([query, *text.sentences])
        return [float(value) for value in vectors[1:] @ vectors[0]]

    def custom(self, query: str, sentences: Sequence[str]) -> list[float]:
        assert self._custom is not None
        try:
            returned = self._custom(query, list(sentences))
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            raise CitebriefError(
                f"Your relevance function raised {error!r} at {place.filename}:{place.lineno}."
            ) from error
        return [float(score) for score in checked_scores(returned, len(sentences))]

    @cached_property
    def _learned(self) -> Callable[[Sequence[str]], Matrix]:
        """Context vectors from the whole set, since one topic may hold too little text to learn from."""
        return searcher_for(list(self._topics.documents)).vectors

    def _summed(self, texts: Sequence[str]) -> Matrix:
        rows, matrix = self._pretrained
        sums = np.zeros((len(texts), matrix.shape[1]), np.float32)
        for total, text in zip(sums, texts, strict=True):
            found = (rows.get(word, rows.get(word.lower())) for word in WORD.findall(text))
            total += matrix[[row for row in found if row is not None]].sum(axis=0)
        return normalise(sums)

    @cached_property
    def _pretrained(self) -> tuple[dict[str, int], Matrix]:
        assert self._word2vec is not None
        texts = [*(document.text for document in self._topics.documents), *(t.query for t in self._topics.topics)]
        used = {word for text in texts for word in WORD.findall(text)}
        words, matrix = read_word2vec(self._word2vec, used | {word.lower() for word in used})
        if not words:
            raise CitebriefError(f"{self._word2vec} has a vector for none of this set's words.")
        return {word: row for row, word in enumerate(words)}, matrix
