"""The passages that might answer a question, found as `search` finds documents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, zip_longest

import numpy as np

from citebrief.brief.evidence.boilerplate import is_instruction
from citebrief.brief.evidence.scope import Reach
from citebrief.brief.evidence.sentences import SourceSentence, SourceText
from citebrief.brief.question import Question
from citebrief.search import Passage, Searcher
from citebrief.search.bm25 import best
from citebrief.search.query import Query
from citebrief.search.ranking import QUOTED_SHARE
from citebrief.search.rescoring import SHORTLIST, Shortlist, refined
from citebrief.store.learning import is_mixed, main_languages
from citebrief.text.ragged import Array

FROM_EACH_LANGUAGE = 4  # also where the largest language would fill the list
RELATED_WORDS, LEAST_COSINE, RELATED_SHARE = 4, 0.35, 0.7


@dataclass(frozen=True, eq=False)
class Retrieved:
    passage: Passage
    sentences: Sequence[SourceSentence]

    @cached_property
    def body(self) -> Sequence[SourceSentence]:
        return [sentence for sentence in self.sentences if sentence.block.kind != "heading"] or self.sentences

    @cached_property
    def text(self) -> str:
        """With its context, as the reranker reads it."""
        body = self.body
        return f"{body[0].context}. " * bool(body[0].context) + " ".join(
            s.text if s.position else s.attributed for s in body
        )


class Library:
    """The documents that one brief reads, each opened once."""

    def __init__(self, searcher: Searcher) -> None:
        self.searcher = searcher
        self._languages = main_languages(searcher.snapshot.languages)
        self._opened: dict[str, SourceText] = {}

    def open(self, doc_id: str) -> SourceText:
        if doc_id not in self._opened:
            self._opened[doc_id] = SourceText(self.searcher.document(doc_id), self._languages)
        return self._opened[doc_id]

    def close_all(self) -> None:
        self._opened.clear()

    def read(self, passages: Sequence[Passage]) -> list[Retrieved]:
        found = []
        for passage in passages:
            sentences = self.open(passage.doc_id).between(passage.start, passage.end, passage.language)
            if sentences := [sentence for sentence in sentences if not is_instruction(sentence.text)]:
                found.append(Retrieved(passage, sentences))
        return found


def retrieve(question: Question, searcher: Searcher, reach: Reach, count: int) -> list[Passage]:
    """In turn the best by BM25, by rescoring with context vectors, and by related words."""
    query = searcher.parse(question.subject, subjects=True)
    scores = _scores(searcher, query, reach)
    lexical = best(scores, max(count, SHORTLIST), searcher.passage_order)
    lists = [lexical, _rescored(searcher, query, lexical[:SHORTLIST], scores)]
    if len(query.terms) and query.senses is None:
        lists.append(best(_scores(searcher, _with_related(searcher, query), reach), count, searcher.passage_order))
    turns = chain.from_iterable(zip_longest(*(numbers.tolist() for numbers in lists)))
    numbers = [number for number in dict.fromkeys(turns) if number is not None][:count]
    if is_mixed(searcher.snapshot.languages):
        for code in main_languages(searcher.snapshot.languages):
            own = scores * (searcher.snapshot.passage_languages == code.encode())
            numbers += best(own, FROM_EACH_LANGUAGE, searcher.passage_order).tolist()
    if len(numbers) < count and reach.passages.sum() <= 4 * count:
        # There is room for text that answers in other words than the question's.
        numbers += spread(searcher, reach.passages & (scores <= 0), count - len(numbers))
    return [searcher.passage(number, float(scores[number])) for number in dict.fromkeys(numbers)]


def spread(searcher: Searcher, allowed: Array, most: int) -> list[int]:
    """Passages from all over the collection, in an order that does not depend on how it was indexed."""
    numbers = np.flatnonzero(allowed)
    numbers = numbers[searcher.passage_order[numbers].argsort(kind="stable")]
    chosen: list[int] = (numbers[np.arange(most) * len(numbers) // most] if len(numbers) > most else numbers).tolist()
    return chosen


def _scores(searcher: Searcher, query: Query, reach: Reach) -> Array:
    scores = searcher.passage_bm25.scores(query.terms, query.passage_weights, query.senses)
    scores[searcher.quoted] *= QUOTED_SHARE
    scores *= reach.passages
    return scores


def _rescored(searcher: Searcher, query: Query, passages: Array, scores: Array) -> Array:
    if len(passages) < 2:
        return passages
    shortlist = Shortlist(
        searcher.snapshot.document_passages.searchsorted(passages, "right") - 1, passages, scores[passages]
    )
    query = replace(query, weights=query.passage_weights)
    return shortlist.led_by(refined(searcher, query, shortlist, blind_feedback=True)).passages


def _with_related(searcher: Searcher, query: Query) -> Query:
    """Each term's nearest neighbours stand for it too, as translations do."""
    space = searcher.space
    known = np.flatnonzero(space.rows[query.terms] >= 0)
    terms, weights, senses = query.terms.tolist(), query.passage_weights.tolist(), list(range(len(query.terms)))
    for sense, cosines in zip(
        known.tolist(), space.matrix[space.rows[query.terms[known]]] @ space.matrix.T, strict=True
    ):
        for row in np.argpartition(-cosines, min(RELATED_WORDS, len(cosines) - 1))[: RELATED_WORDS + 1].tolist():
            if cosines[row] > LEAST_COSINE and (term := int(space.terms[row])) >= 0 and term not in terms:
                terms.append(term)
                weights.append(RELATED_SHARE * weights[sense])
                senses.append(sense)
    return replace(query, terms=np.array(terms), passage_weights=np.array(weights), senses=np.array(senses))
