"""The paper's systems, the instructed writer, our reconstruction of CES, and citebrief itself."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from citebrief.api import ask
from citebrief.brief import Relevance
from citebrief.brief.writers import Excerpt
from citebrief.brief.writers.instructed import InstructedDrafter
from citebrief.errors import CitebriefError
from citebrief.evaluate import cross_entropy
from citebrief.evaluate.case import Case, Text, sentences_of
from citebrief.evaluate.journal import Journal, code_digest
from citebrief.evaluate.relevance import MODELS, RelevanceModels
from citebrief.evaluate.topics import TopicSet
from citebrief.evaluate.wording import words_of
from citebrief.neural.chat import load_chat
from citebrief.neural.summarizer import Source, centred, load_summarizer
from citebrief.progress import Progress

SCOPES = ("longest", "relevant", "iterative")
UNSTEERED = ("blackbox", "instructed")
METHODS = ("filtered", "product", "additive", "instructed")
WRITERS = ("additive", "product", "instructed")  # BART, with each way to steer it, and the instructed model
CALIBRATION = 10
INSTRUCTED_WORDS = 400  # of a document's opening, in whole sentences
BREAK = "\n\n"  # between sentences, where a system knows them
USUAL_WORDS = 100  # about what the summarizer writes: for systems that need a budget where a topic has none


@dataclass(frozen=True)
class Setup:
    """What the systems draw on."""

    model: str | None = None
    word2vec: Path | None = None
    relevance: Relevance | None = None
    journal: Path | None = None
    scheduler: str | None = None  # of a Dask cluster, whose workers then take a topic each


@dataclass(frozen=True)
class System:
    method: str
    scope: str = ""
    relevance: str = ""

    @property
    def writer(self) -> str:
        return self.method if self.method in WRITERS else "additive"

    @classmethod
    def named(cls, name: str, setup: Setup) -> System:
        match name.split("/"):
            case ["ces" | "citebrief" as method]:
                system = cls(method)
            case ["citebrief", "custom"]:
                system = cls("citebrief", relevance="custom")
            case [scope, method] if scope in SCOPES and method in UNSTEERED:
                system = cls(method, scope)
            case [scope, method, model] if scope in SCOPES and method in METHODS and model in MODELS:
                system = cls(method, scope, model)
            case _:
                raise CitebriefError(
                    f"Unknown system {name!r}. Use citebrief, citebrief/custom, ces, SCOPE/blackbox, SCOPE/instructed "
                    f"or SCOPE/METHOD/RELEVANCE, from {'|'.join(SCOPES)}, {'|'.join(METHODS)} and {'|'.join(MODELS)}."
                )
        if system.relevance == "word2vec" and not setup.word2vec:
            raise CitebriefError(f"{name} needs a file of vectors: pass --word2vec FILE.")
        if system.relevance == "custom" and not setup.relevance:
            raise CitebriefError(f"{name} needs a function: pass --relevance MODULE:FUNCTION.")
        return system


class Runner:
    def __init__(self, topics: TopicSet, setup: Setup, journal: Journal, progress: Progress) -> None:
        self._setup, self._progress = setup, progress
        self._relevance = RelevanceModels(topics, setup.word2vec, setup.relevance)
        self._journal = journal

    def summaries(self, systems: Sequence[System], case: Case) -> list[str]:
        """Each system's summary of one topic."""
        if not case.texts:
            return [""] * len(systems)
        firsts: dict[System, str] = {}
        for writer in WRITERS:  # the first documents go through each writer together
            batch = [system for system in systems if system.scope and system.writer == writer]
            sources = [self._source(system, case, _reading_order(system, case)[0]) for system in batch]
            firsts |= zip(batch, self._summarize(sources, writer), strict=True)
        return [self._finish(system, case, firsts.get(system, "")) for system in systems]

    def _finish(self, system: System, case: Case, first: str) -> str:
        if system.method == "ces":
            return BREAK.join(cross_entropy.extract(case, case.topic.words or USUAL_WORDS))
        if system.method == "citebrief":
            return self._brief(system, case)
        if system.scope != "iterative":
            return first

        def written() -> Iterator[str]:
            yield from sentences_of(first)
            for text in _reading_order(system, case)[1:]:
                (summary,) = self._summarize([self._source(system, case, text)], system.writer)
                yield from sentences_of(summary)

        return BREAK.join(fill_budget(written(), case.topic.words))

    def _source(self, system: System, case: Case, text: Text) -> Source:
        if system.method == "blackbox":
            return Source(text.sentences)
        scores = np.zeros(len(text.sentences))
        if system.relevance:
            scores += self._relevance.scores(system.relevance, case, text)
        if system.method == "instructed":
            return _opening(text, scores)
        if system.method == "filtered":
            kept = np.argsort(-scores, kind="stable")[: (len(scores) + 1) // 2]
            return Source([text.sentences[n] for n in sorted(kept)])
        if system.method == "additive":
            return Source(text.sentences, centred(scores).astype(float).round(4).tolist())
        return Source(text.sentences, (scores * (1 if system.relevance == "count" else CALIBRATION)).round(4).tolist())

    def _summarize(self, sources: Sequence[Source], writer: str) -> list[str]:
        def write(missing: list[int]) -> list[str]:
            wanted = [sources[n] for n in missing]
            if writer != "instructed":
                return load_summarizer(self._setup.model, self._progress).summarize(wanted, writer == "product")
            excerpts = [Excerpt("", tuple(source.sentences), tuple(source.relevance or ())) for source in wanted]
            return InstructedDrafter(load_chat(self._setup.model, self._progress)).summarize(None, excerpts)

        engine = [code_digest("neural", "brief/writers"), self._setup.model, writer]
        return self._journal.texts([[engine, source.sentences, source.relevance] for source in sources], write)

    def _brief(self, system: System, case: Case) -> str:
        topic, words = case.topic, case.topic.words or USUAL_WORDS
        # Ids can give away the answer, as "asthma/triggers.txt" does, and the other systems never see them.
        documents = [replace(document, id=str(n)) for n, document in enumerate(topic.documents)]
        custom = self._relevance.custom if system.relevance else None
        inputs = [
            code_digest("brief", "neural", "search", "text", "vectors"),
            self._setup.model,
            custom and custom(topic.query, case.texts[0].sentences),  # the function, known by what it does
            [topic.query, words, [[document.title, document.text] for document in documents]],
        ]
        brief = partial(ask, topic.query, documents, words=words, model=self._setup.model, relevance=custom)
        return self._journal.texts([inputs], lambda _: [BREAK.join(sentence.text for sentence in brief().sentences)])[0]


def fill_budget(sentences: Iterable[str], budget: int) -> list[str]:
    """Algorithm 1: stop at the first sentence that does not fit, and pass over one that is more than half old words."""
    summary: list[str] = []
    used, seen = 0, set[str]()
    for sentence in sentences:
        if budget and used + len(sentence.split()) > budget:
            break
        words = words_of(sentence)
        if sum(word in seen for word in words) <= len(words) / 2:
            summary.append(sentence)
            used += len(sentence.split())
            seen.update(words)
    return summary


def _opening(text: Text, scores: NDArray[np.float64]) -> Source:
    """As much as the instructed model reads, with its relevance from 0 to 1."""
    count = max(1, int((np.cumsum([len(s.split()) for s in text.sentences]) <= INSTRUCTED_WORDS).sum()))
    shares = (scores[:count] - scores[:count].min()) / (np.ptp(scores[:count]) or 1)
    return Source([" ".join(s.split()[:INSTRUCTED_WORDS]) for s in text.sentences[:count]], shares.round(4).tolist())


def _reading_order(system: System, case: Case) -> list[Text]:
    return case.by_length() if system.scope == "longest" else case.by_relevance()
