"""A brief, step by step: evidence, relevance, writing, selection, order."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from citebrief.brief import writing
from citebrief.brief.content import word_count
from citebrief.brief.evidence import Evidence, gather, retrieve
from citebrief.brief.lines import Line
from citebrief.brief.ordering import ordered
from citebrief.brief.question import Question
from citebrief.brief.refusal import answering_languages, documents_naming, missing_words
from citebrief.brief.relevance import Relevance, by_function, score
from citebrief.brief.results import Brief, Citation, Sentence, cite
from citebrief.brief.selection import Candidates, Selection
from citebrief.errors import CitebriefError
from citebrief.neural.reranker import load_reranker
from citebrief.neural.runtime import check_device
from citebrief.neural.summarizer import Summarizer, load_summarizer
from citebrief.progress import Progress, silent
from citebrief.search import EVERYTHING, Filter, Searcher

LONGEST_QUESTION = 2000  # characters
LEAST_TERMS = 3
WORDS_PER_TRY = 6  # of the budget, for each source sentence offered to the summarizer
LEAST_TRIED = 12
SUMMARY_SHARE = 0.4  # of the text, beyond which a summary is no longer one
SHORTEST_SUMMARY = 40
NEAREST = 3
NO_ANSWER = "The documents hold no answer to this question."


@dataclass(frozen=True)
class BriefOptions:
    words: int = 250
    extractive: bool = False  # quote only, and use no pretrained model
    model: str | None = None  # a BART checkpoint, by hub name or folder
    relevance: Relevance | None = None  # scores sentences in place of the built-in signals

    device: str = "cpu"  # or "cuda"

    def __post_init__(self) -> None:
        check_device(self.device)
        if not isinstance(self.words, int) or self.words < 1:
            raise CitebriefError(f"The length of a brief must be at least 1 word, not {self.words!r}.")


class BriefStream:
    """Yields each sentence once it is final. `result()` finishes the brief."""

    def __init__(self, steps: Generator[Sentence, None, Brief]) -> None:
        self._steps = steps
        self._brief: Brief | None = None

    def __iter__(self) -> Iterator[Sentence]:
        return self

    def __next__(self) -> Sentence:
        try:
            return next(self._steps)
        except StopIteration as stop:
            self._brief = self._brief or stop.value
            raise

    def result(self) -> Brief:
        for _ in self:
            pass
        if self._brief is None:
            raise CitebriefError("This brief was interrupted. Ask again.")
        return self._brief


def checked_question(question: str) -> str:
    if not question.strip():
        raise CitebriefError("The question is empty.")
    if len(question) > LONGEST_QUESTION:
        raise CitebriefError(f"The question has {len(question):,} characters, and the limit is {LONGEST_QUESTION:,}.")
    return " ".join(question.encode(errors="replace").decode().split())


def compose(
    question: str | None,
    searcher: Searcher,
    options: BriefOptions,
    where: Filter = EVERYTHING,
    progress: Progress = silent,
) -> BriefStream:
    """With no question, a summary."""
    asked = Question("" if question is None else checked_question(question))
    if not searcher.count_documents(EVERYTHING):
        causes = "".join(f" {entry.path}: {entry.reason}" for entry in searcher.skipped[:1])
        raise CitebriefError(f"There are no readable documents here.{causes}")
    return BriefStream(Composer(asked, searcher, options, where, progress).steps())


@dataclass(frozen=True)
class Composer:
    question: Question
    searcher: Searcher
    options: BriefOptions
    where: Filter
    progress: Progress

    def steps(self) -> Generator[Sentence, None, Brief]:
        if self.options.model and not self.options.extractive:
            self.summarizer()  # a wrong name is an error, whatever the question
        searched = self.searcher.count_documents(self.where)
        parts = self.question.parts()
        words = self.options.words
        self.progress("Finding evidence", 0, 0)
        evidence = [gather(retrieve(part, self.searcher, self.where, words), self.searcher) for part in parts]
        found = [self.candidates(part, held, words // len(parts)) for part, held in zip(parts, evidence, strict=True)]
        answers = [candidates for candidates in found if candidates]
        if not answers:
            notes = [NO_ANSWER, *self.vocabulary_notes()] if searched else ["No document passes the filter."]
            return Brief((), tuple(notes), nearest(evidence[0]), searched)
        if self.question.is_broad:
            held = sum(word_count(statement.body) for statement in evidence[0].statements)
            words = min(words, max(SHORTEST_SUMMARY, int(SUMMARY_SHARE * held)))
        sentences: list[Sentence] = []
        before = None
        for line in self.lines(answers, words):
            sentences.append(line.sentence(before))
            before = line
            yield sentences[-1]
        if not sentences:
            return Brief((), (f"No whole sentence fits in {words} words: allow more.",), nearest(evidence[0]), searched)
        notes = [
            f'The documents hold no answer to "{part.asked}"' for part, c in zip(parts, found, strict=True) if not c
        ]
        return Brief(tuple(sentences), (*notes, *self.sample_notes(sentences, searched)), (), searched)

    def candidates(self, question: Question, evidence: Evidence, words: int) -> Candidates | None:
        """The source sentences that answer a question, best first, or None if the evidence does not."""
        statements = evidence.statements
        if not statements:
            return None
        is_judged = not self.options.extractive and not question.wants_a_summary
        scores = score(question, evidence, self.searcher, self.judge if is_judged else None, words)
        languages = answering_languages(question, evidence, scores, self.searcher)
        on_the_subject = documents_naming(question, evidence)
        value, bears = scores.value, scores.bears
        if self.options.relevance:
            value, bears = by_function(self.options.relevance, question, evidence)
        best_first = [
            n
            for n in np.argsort(-value, kind="stable")
            if bears[n] and statements[n].language in languages and statements[n].document.id in on_the_subject
        ]
        # Headings and fragments stand in only where there is nothing else, as in a sheet of short answers.
        prose = [n for n in best_first if statements[n].is_prose]
        # A remark of a word or two is kept only as the best answer, or as the context of another sentence.
        usable = [n for n in prose if len(evidence.terms[n]) >= LEAST_TERMS or n == prose[0]] or best_first
        lines = [Line((statements[n],)) for n in usable[: max(60, words // 4)]]
        values = {statement.key: worth for statement, worth in zip(statements, value.tolist(), strict=True)}
        return Candidates(lines, values, question.is_broad) if lines else None

    def summarizer(self) -> Summarizer:
        return load_summarizer(self.options.model, self.progress, self.options.device)

    def judge(self, question: str, texts: Sequence[str]) -> NDArray[np.float32]:
        return load_reranker(self.progress, self.options.device).score(question, texts)

    def lines(self, answers: Sequence[Candidates], words: int) -> Iterator[Line]:
        """The brief's lines in order. The opening is settled before the others are written."""
        self.progress("Writing", 0, 0)
        final = Selection(words)
        promising = [
            line.first
            for part in answers
            for line in part.lines[: max(LEAST_TRIED, words // WORDS_PER_TRY) // len(answers)]
        ]
        jobs = [] if self.options.extractive else writing.jobs_for(promising, set(self.question.terms))
        summarizer = self.summarizer() if jobs else None
        opening = final.best(answers[0], words // len(answers))
        if summarizer and len(opening) == 1:
            own = [job for job in jobs if job.statements[0].key == opening[0].first.key]
            fitting = [line for line in writing.write(own, summarizer) if line.words <= words // len(answers)]
            if fitting and not final.rivals(fitting[-1], answers[0]):
                opening = fitting[-1:]  # a join, if there is one
        final.add(opening, 0)
        final.settled = len(opening)
        yield from opening
        if summarizer:
            self.progress("Writing", 1, 2)
            unsaid = [job for job in jobs if not any(s.key in final.said for s in job.statements)]
            written = writing.write(unsaid, summarizer)
            answers = [
                replace(part, lines=[*part.lines, *(line for line in written if line.statements[-1].key in keys)])
                for part in answers
                if (keys := {line.first.key for line in part.lines})
            ]
        final.fill(answers)
        yield from ordered(final)

    def vocabulary_notes(self) -> list[str]:
        """A refusal is often a matter of spelling."""
        missing = missing_words(self.question, self.searcher)
        return [f"No document has these words: {', '.join(missing)}."] if missing else []

    def sample_notes(self, sentences: Sequence[Sentence], searched: int) -> list[str]:
        if not self.question.is_exhaustive:
            return []
        cited = len({citation.doc_id for sentence in sentences for citation in sentence.citations})
        matched = max(cited, self.searcher.count_documents(self.where, self.question.subject))
        return [
            f"This brief is drawn from a sample, and is not a count or a full list: it cites {cited:,} of the "
            f"{matched:,} documents that hold a word of the question, out of {searched:,} searched."
        ]


def nearest(evidence: Evidence) -> tuple[Citation, ...]:
    """The passages that came closest, if any shares a word with the question."""
    matched = [n for n in np.unique(evidence.passage_of).tolist() if evidence.passages[n].score > 0]
    return tuple(cite(s[0].document, s[0].start, s[-1].end) for s in map(evidence.inside, matched[:NEAREST]))
