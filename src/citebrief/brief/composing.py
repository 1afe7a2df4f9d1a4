"""A brief, step by step: evidence, relevance, writing, selection, order."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citebrief.brief import writing
from citebrief.brief.candidates import Inquiry
from citebrief.brief.content import word_count
from citebrief.brief.evidence import Evidence, gather, retrieve
from citebrief.brief.lines import Line
from citebrief.brief.ordering import ordered
from citebrief.brief.question import Question
from citebrief.brief.refusal import missing_words
from citebrief.brief.relevance import Relevance
from citebrief.brief.results import Brief, Citation, Sentence, cite
from citebrief.brief.selection import Candidates, Selection
from citebrief.errors import CitebriefError
from citebrief.neural.reranker import load_reranker
from citebrief.neural.runtime import check_device
from citebrief.neural.summarizer import Summarizer, has_summarizer, load_summarizer
from citebrief.progress import Progress, silent
from citebrief.search import EVERYTHING, Filter, Searcher
from citebrief.store.learning import main_languages
from citebrief.strings import encodable

LONGEST_QUESTION = 2000  # characters
WORDS_PER_TRY = 6  # of the budget, for each source sentence offered to the summarizer
LEAST_TRIED = 12
SUMMARY_SHARE = 0.4  # of the text, beyond which a summary is no longer one
SHORTEST_SUMMARY = 40
NEAREST = 3
NO_ANSWER = "The documents hold no answer to this question."


@dataclass(frozen=True)
class BriefOptions:
    words: Any = None
    extractive: bool = False  # quote only, and use no pretrained model
    model: str | None = None  # a BART checkpoint, by hub name or folder
    relevance: Relevance | None = None  # scores sentences in place of the built-in signals
    device: str = "cpu"  # or "cuda"
    server_model: str | None = None

    def __post_init__(self) -> None:
        check_device(self.device)
        object.__setattr__(self, "words", 250 if self.words is None else self.words)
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
    return " ".join(encodable(question).split())


def compose(
    question: str | None,
    searcher: Searcher,
    options: BriefOptions,
    where: Filter = EVERYTHING,
    progress: Progress = silent,
    earlier: Sequence[str] = (),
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
        brief = partial(Brief, documents_searched=searched, skipped=self.searcher.skipped)
        self.progress("Finding evidence", 0, 0)
        parts = self.question.parts()
        share = self.options.words // len(parts)
        inquiries = [self.inquire(part) for part in parts]
        evidence = inquiries[0].evidence
        answers = {inquiry: found for inquiry in inquiries if (found := inquiry.at_a_glance(share))}
        if not answers:
            notes = [NO_ANSWER, *self.vocabulary_notes()] if searched else ["No document passes the filter."]
            return brief((), tuple(notes), nearest(evidence))
        words = self.options.words
        if self.question.is_broad:
            held = sum(word_count(statement.body) for statement in evidence.statements)
            words = min(words, max(SHORTEST_SUMMARY, int(SUMMARY_SHARE * held)))
        sentences: list[Sentence] = []
        selection, before = Selection(words), None
        for line in self.lines(answers, selection):
            sentences.append(line.sentence(before))
            before = line
            yield sentences[-1]
        if not sentences:
            return brief((), (f"No whole sentence fits in {words} words: allow more.",), nearest(evidence))
        notes = [f'The documents hold no answer to "{i.question.asked}"' for i in inquiries if i not in answers]
        notes += [
            f'This brief leaves out "{inquiry.question.asked}": ask that alone, or allow more words.'
            for n, (inquiry, found) in enumerate(answers.items())
            if n not in selection.part_of.values() and not selection.has_any(found.lines[0].statements)
        ]
        return brief(tuple(sentences), (*notes, *self.sample_notes(sentences, searched)))

    def inquire(self, part: Question) -> Inquiry:
        evidence = gather(retrieve(part, self.searcher, self.where, self.options.words), self.searcher)
        judge = None if self.options.extractive or part.wants_a_summary else self.judge
        return Inquiry(part, evidence, self.searcher, judge, self.options.relevance)

    def summarizer(self) -> Summarizer:
        return load_summarizer(self.options.model, self.progress, self.options.device)

    def judge(self, question: str, texts: Sequence[str]) -> NDArray[np.float32]:
        return load_reranker(self.progress, self.options.device).score(question, texts)

    def lines(self, answers: Mapping[Inquiry, Candidates], selection: Selection) -> Iterator[Line]:
        """The brief's lines in order. The opening is settled, and shown, before the rest is judged or written."""
        share = selection.budget // len(answers)
        is_english = any(line.first.language == "en" for found in answers.values() for line in found.lines)
        rewrites = is_english and not self.options.extractive
        if rewrites and not has_summarizer(self.options.model, self.options.device):
            self.summarizer()  # a download shows its progress before the first sentence, not after it
        self.progress("Writing", 0, 0)
        opening = self.opening(selection, next(iter(answers.values())), share, rewrites)
        selection.settle(opening)
        yield from opening
        self.progress("Writing", 1, 3)
        parts = [inquiry.in_full(share) or found for inquiry, found in answers.items()]
        for line in opening:
            rivals = selection.rivals(line, parts[0])
            if sum(rival.words for rival in rivals) <= selection.room:
                selection.add(rivals, 0)
        self.progress("Writing", 2, 3)
        if rewrites:
            tried = max(LEAST_TRIED, selection.budget // WORDS_PER_TRY) // len(parts)
            jobs = self.jobs([line for part in parts for line in part.lines[:tried]])
            written = self.write([job for job in jobs if not selection.has_any(job.statements)])
            parts = [part.with_rewrites(written) for part in parts]
        selection.fill(parts)
        yield from ordered(selection)

    def opening(self, selection: Selection, found: Candidates, room: int, rewrites: bool) -> list[Line]:
        quoted = selection.best(found, room)
        if not rewrites or len(quoted) != 1:
            return quoted
        jobs = [job for job in self.jobs([*quoted, *found.lines[:LEAST_TRIED]]) if job.statements[0] is quoted[0].first]
        written = [line for line in self.write(jobs) if line.words <= room]
        return written[-1:] or quoted  # a join, if there is one

    def write(self, jobs: Sequence[writing.Job]) -> list[Line]:
        return writing.write(jobs, self.summarizer()) if jobs else []

    def jobs(self, lines: Sequence[Line]) -> list[writing.Job]:
        return writing.jobs_for([line.first for line in lines], self.question)

    def vocabulary_notes(self) -> list[str]:
        """A refusal is often a matter of language, or of spelling."""
        languages = main_languages(self.searcher.snapshot.languages)
        if languages and self.searcher.query_language(self.question.text) not in languages:
            return [
                f"The documents are in another language ({', '.join(languages)}), so an answer may have been missed. "
                "Ask in theirs, or give tie words."
            ]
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
