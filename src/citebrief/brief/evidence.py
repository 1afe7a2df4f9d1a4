"""Finding the sentences that might answer a question."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from citebrief.brief.question import Question
from citebrief.brief.statements import Statement, statements_in
from citebrief.search import Filter, Passage, Searcher
from citebrief.store.learning import main_languages
from citebrief.text import terms
from citebrief.text.sentences import Span

LEAST_PASSAGES = 30
WORDS_PER_PASSAGE = 10
FROM_EACH_LANGUAGE = 4  # also where the largest language would fill the list
FEW_DOCUMENTS = 20
REACH = 500  # characters around a passage: enough to finish its sentences and to see what they refer to


@dataclass(frozen=True)
class Evidence:
    passages: Sequence[Passage]  # best first
    statements: Sequence[Statement]
    passage_of: NDArray[np.int64]  # for each statement, the best passage that it overlaps

    @cached_property
    def terms(self) -> list[list[str]]:
        return terms_of([s.body for s in self.statements], self.statements)

    def passage_text(self, n: int) -> str:
        """A passage as whole sentences, under its heading."""
        inside = self.inside(n)
        return " ".join([inside[0].heading, *(s.attributed(s.body) for s in inside)]).strip()

    def passage_frame(self, n: int) -> str:
        """The title, heading and speakers that say what a passage is about."""
        inside = self.inside(n)
        return " ".join([inside[0].document.title, inside[0].heading, *(s.speaker for s in inside)])

    def inside(self, passage: int) -> list[Statement]:
        return [self.statements[n] for n in np.flatnonzero(self.passage_of == passage).tolist()]


def terms_of(texts: Sequence[str], statements: Sequence[Statement]) -> list[list[str]]:
    """The terms of each text, as the index has them."""
    found: list[list[str]] = [[] for _ in texts]
    for language in {statement.indexed_as for statement in statements}:
        members = [n for n, statement in enumerate(statements) if statement.indexed_as == language]
        for n, stems in zip(members, terms([texts[n] for n in members], language), strict=True):
            found[n] = stems
    return found


def retrieve(question: Question, searcher: Searcher, where: Filter, words: int) -> list[Passage]:
    """As many passages as the budget can use."""
    wanted = max(LEAST_PASSAGES, words // WORDS_PER_PASSAGE)
    if question.is_broad:
        return searcher.all_passages(where, 4 * wanted)
    found = searcher.passages(question.subject, wanted, where, FROM_EACH_LANGUAGE)
    if len(found) < wanted and searcher.count_documents(where) <= FEW_DOCUMENTS:
        # There is room for text that answers in other words than the question's.
        taken = {(passage.doc_id, passage.start) for passage in found}
        found += [p for p in searcher.all_passages(where, wanted - len(found)) if (p.doc_id, p.start) not in taken]
    return found


def gather(passages: Sequence[Passage], searcher: Searcher) -> Evidence:
    by_document: dict[tuple[str, str], list[int]] = defaultdict(list)
    for n, passage in enumerate(passages):
        by_document[passage.doc_id, passage.language].append(n)
    statements, passage_of = [], []
    for (doc_id, language), members in by_document.items():
        document = searcher.document(doc_id)
        others = [code for code in main_languages(searcher.snapshot.languages) if code != language]
        for start, end in surroundings([passages[n] for n in members], len(document.text)):
            for statement in statements_in(document, start, end, language, others):
                overlapped = (
                    n for n in members if passages[n].start < statement.end and statement.start < passages[n].end
                )
                if (best := next(overlapped, None)) is not None:
                    statements.append(statement)
                    passage_of.append(best)
    return Evidence(passages, statements, np.array(passage_of, np.int64))


def surroundings(passages: Sequence[Passage], length: int) -> Iterator[Span]:
    """The stretches of one document around its passages, merged where they meet."""
    ordered = sorted(passages, key=lambda passage: passage.start)
    start = end = max(0, ordered[0].start - REACH)
    for passage in ordered:
        if passage.start - REACH > end:
            yield start, end
            start = passage.start - REACH
        end = min(length, max(end, passage.end + REACH))
    yield start, end
