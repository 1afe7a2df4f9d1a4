"""Run systems over a set of topics, and score what they write."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache, partial
from statistics import fmean

from citebrief.errors import CitebriefError
from citebrief.evaluate.case import Case, sentences_of
from citebrief.evaluate.journal import Journal
from citebrief.evaluate.rouge import METRICS, WORD, Score, rouge
from citebrief.evaluate.systems import Runner, Setup, System
from citebrief.evaluate.topics import Topic, TopicSet
from citebrief.evaluate.uncertainty import interval, paired_p
from citebrief.evaluate.wording import Sources, WordingCounts, depends_on_context
from citebrief.progress import Progress, silent
from citebrief.workers import connected

Predictions = Mapping[str, Mapping[str, str]]  # by system, then by topic


@dataclass(frozen=True)
class Scored:
    """One system's summary of one topic."""

    topic: str
    summary: str
    rouge: dict[str, Score]
    wording: WordingCounts
    over_budget: bool


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float  # the 95% interval
    high: float
    p: float | None  # of the difference from the baseline


@dataclass(frozen=True)
class Results:
    name: str
    rows: dict[str, list[Scored]]  # by system, in the order of the topics
    dependent_sources: float  # percent of the documents' sentences that depend on their context

    def estimates(self, system: str, measure: str = "f1", baseline: str | None = None) -> dict[str, Estimate]:
        """Each ROUGE metric's mean `recall`, `precision` or `f1` over the topics."""
        found = {}
        for metric in METRICS:
            own, other = (
                [getattr(r.rouge[metric], measure) for r in self.rows[s]] for s in (system, baseline or system)
            )
            p = paired_p(own, other) if baseline not in (None, system) else None
            found[metric] = Estimate(fmean(own), *interval(own), p)
        return found

    def wording(self, system: str) -> WordingCounts:
        return sum((row.wording for row in self.rows[system]), WordingCounts())


def evaluate_summaries(
    topics: TopicSet,
    systems: Sequence[str] = (),
    predictions: Predictions | None = None,
    setup: Setup | None = None,
    progress: Progress = silent,
) -> Results:
    """Score the named systems, and the summaries that other systems have already written."""
    setup, predictions = setup or Setup(), predictions or {}
    parsed = {name: System.named(name, setup) for name in systems}
    _check(topics, systems, predictions)
    rows: dict[str, list[Scored]] = {name: [] for name in [*parsed, *predictions]}
    dependent: dict[str, bool] = {}
    journal = Journal(setup.journal)
    prepare = partial(_Scorer, topics, parsed, predictions, setup)
    numbers = range(len(topics.topics))
    with nullcontext() if setup.scheduler is None else connected(setup.scheduler) as cluster:
        progress(f"Evaluating {topics.name}", 0, len(numbers))
        if cluster:
            outcomes = cluster.map(partial(prepare, journal.in_memory()), numbers)
        else:
            outcomes = map(prepare(journal, progress), numbers)
        for done, scored in enumerate(outcomes, 1):
            journal.add(scored.written)
            for name, row in scored.rows.items():
                rows[name].append(row)
            dependent |= scored.dependent
            progress(f"Evaluating {topics.name}", done, len(numbers))
    return Results(topics.name, rows, 100 * sum(dependent.values()) / max(len(dependent), 1))


@dataclass(frozen=True)
class _Scored:
    rows: dict[str, Scored]  # by system
    dependent: dict[str, bool]  # for each sentence of the documents
    written: dict[str, str]  # what a journal in memory gained


class _Scorer:
    """Runs and scores every system on a topic. With a journal in memory, it can work on any machine."""

    def __init__(
        self,
        topics: TopicSet,
        systems: Mapping[str, System],
        predictions: Predictions,
        setup: Setup,
        journal: Journal,
        progress: Progress = silent,
    ) -> None:
        self._topics, self._systems, self._predictions, self._journal = topics, systems, predictions, journal
        self._runner = Runner(topics, setup, journal, progress)
        self._depends = cache(depends_on_context)  # topics share documents

    def __call__(self, number: int) -> _Scored:
        topic = self._topics.topics[number]
        case = Case(topic)
        sources = Sources(case)
        texts = dict(zip(self._systems, self._runner.summaries(list(self._systems.values()), case), strict=True))
        rows = {}
        for name, text in (texts | {name: given[topic.id] for name, given in self._predictions.items()}).items():
            wording = sources.wording(text)
            # On one line, as predictions mostly are: more lines would raise ROUGE-L.
            summary = text if name in self._predictions else " ".join(text.split())
            over_budget = 0 < topic.words < wording.words
            rows[name] = Scored(topic.id, summary, _score(summary, topic, self._topics), wording, over_budget)
        dependent = {sentence: self._depends(sentence) for text in case.texts for sentence in text.sentences}
        return _Scored(rows, dependent, self._journal.take_unsaved())


def _score(summary: str, topic: Topic, topics: TopicSet) -> dict[str, Score]:
    texts = [summary, *topic.references]
    if topics.split_sentences:
        texts = ["\n".join(sentences_of(text)) for text in texts]
    return rouge(texts[0], texts[1:], topics.limit)


def _check(topics: TopicSet, systems: Sequence[str], predictions: Predictions) -> None:
    """Refuse before the long run, not after it."""
    for name, given in predictions.items():
        if name in systems:
            raise CitebriefError(f"The predictions {name!r} have the name of a system that is also run: rename them.")
        if missing := [topic.id for topic in topics.topics if topic.id not in given]:
            raise CitebriefError(
                f"The predictions {name!r} lack {len(missing)} of the topics of {topics.name}, such as {missing[0]!r}."
            )
    for topic in topics.topics:
        letters = [letter for reference in topic.references for letter in reference if letter.isalnum()]
        if 2 * sum(bool(WORD.match(letter)) for letter in letters) <= len(letters):
            raise CitebriefError(
                f"ROUGE reads only a-z and digits, and topic {topic.id!r} has references with few or none."
            )
