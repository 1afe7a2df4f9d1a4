"""How much each sentence of the evidence is worth to a brief."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from citebrief.brief.content import is_complete, word_count
from citebrief.brief.evidence import Evidence, terms_of
from citebrief.brief.matching import Matcher
from citebrief.brief.question import Question
from citebrief.brief.statements import Statement
from citebrief.errors import CitebriefError
from citebrief.search import Searcher

Relevance = Callable[[str, Sequence[str]], Sequence[float]]  # a question and sentences, to a score for each
Judge = Callable[[str, Sequence[str]], NDArray[np.float32]]  # the cross-encoder
Floats = NDArray[np.float64]

WEIGHTS = {
    "answers": 1.0,  # the cross-encoder's score of the sentence
    "passage": 0.25,  # and of its passage
    "words": 0.2,  # it holds the question's words
    "meaning": 0.04,  # its context vector is near the question's
    "neighbours": 0.45,  # the sentences beside it hold the question's words
    "section": 0.3,  # the text around it ranks well
    "centrality": 0.2,  # other relevant sentences use its phrases
    "lead": 0.25,  # it opens its document
    "topic": 0.15,  # its document's title or opening holds the question's words
    "specifics": 0.3,  # it names several things, where others only echo the question
    "echo": -0.2,  # it says the question's words over and over
    "fragment": -0.3,  # a table row or a list item
    "length": 0.15,
    "speaker": 0.5,  # the question names its speaker
    "chatter": -0.3,  # dialogue, or talk of "I" and "you"
}
CHATTER = re.compile(r"^[\"“]|[\"”]$|\b(?:I|me|my|[Yy]our?)\b")
ENUMERATION = re.compile(
    r"[,;] (?=(?:(?:and|or) )?[\w-]+(?: [\w-]+){0,2}(?:[,;.]| and | or ))|\b(?:includes?|including|such as)\b"
)
UNRELATED = -11.0  # the cross-encoder's logit for a text on another subject
JUDGED_PASSAGES = 5
LOGIT_RANGE = 12
SMOOTHING = 0.2


@dataclass(frozen=True)
class Scores:
    """Arrays with an entry for each statement of the evidence."""

    value: Floats
    bears: NDArray[np.bool_]  # whether it bears on the question at all
    coverage: Mapping[str, float]  # by language: the share of the question's words in the passage that has the most
    best_logit: float | None  # None if the cross-encoder read nothing


class Scorer:
    def __init__(self, question: Question, evidence: Evidence, searcher: Searcher, judge: Judge | None) -> None:
        self.question, self.evidence, self.judge = question, evidence, judge
        statements, matcher = evidence.statements, Matcher(question, searcher)
        self.matcher = matcher
        self.coverage = matcher.coverage(evidence)
        signals = own_signals(question, evidence, searcher, matcher)
        self.matched = signals["words"]
        retrieved = scaled([passage.score for passage in evidence.passages])[evidence.passage_of]
        self.lexical = scaled(self.matched + retrieved / 2) - 1
        is_judged = judge is not None and matcher.language == "en"  # the cross-encoder knows only English
        english = np.array([is_judged and statement.language == "en" for statement in statements])
        self.passage_logits = judge_passages(question, evidence, judge, english)
        signals["passage"] = below_best(self.passage_logits, 8, retrieved - 1)
        standing = self.matched / 2 + retrieved + signals["passage"]
        signals["section"] = scaled(nearby(np.exp(2 * (standing - standing.max())), statements, 1500))
        signals["centrality"] = standard(centrality(statements, np.exp(1.5 * (standing - standing.max()))))
        self.prior = np.sum([WEIGHTS[name] * signal for name, signal in signals.items()], axis=0)
        promise = self.prior + scaled(self.matched) + 2 * np.array([statement.is_prose for statement in statements])
        self.queue = [n for n in np.argsort(-promise, kind="stable").tolist() if english[n]]
        self.judged = 0
        self.logits = np.where(english, UNRELATED, np.nan)

    def scores(self, judged: int) -> Scores:
        """Once the cross-encoder has read that many of the most promising sentences."""
        statements = self.evidence.statements
        if self.judge and (unread := self.queue[self.judged : judged]):
            self.logits[unread] = self.judge(self.question.text, [in_context(statements[n]) for n in unread])
            self.judged = judged
        value = self.prior + WEIGHTS["answers"] * below_best(self.logits, LOGIT_RANGE, self.lexical)
        return Scores(
            (1 - SMOOTHING) * value + SMOOTHING * beside(value, statements),
            bearing(self.question, self.evidence, self.matched, self.logits),
            self.coverage,
            float(np.nanmax([self.logits, self.passage_logits])) if self.queue else None,
        )


def own_signals(question: Question, evidence: Evidence, searcher: Searcher, matcher: Matcher) -> dict[str, Floats]:
    """What needs no pretrained model."""
    statements = evidence.statements
    matched = np.array([matcher.share(set(t), s.indexed_as) for t, s in zip(evidence.terms, statements, strict=True)])
    vectors = searcher.vectors([question.subject, *(s.body for s in statements)])
    samples = list({s.document.id: s for s in statements}.values())
    openings = terms_of([f"{s.document.title} {s.document.text[:200]}" for s in samples], samples)
    topics = {s.document.id: matcher.share(set(t), s.indexed_as) for s, t in zip(samples, openings, strict=True)}
    asked = question.text.lower()
    return {
        "words": matched,
        "meaning": standard(vectors[1:] @ vectors[0]),
        "neighbours": nearby(matched, statements, 200) / (nearby(np.ones(len(matched)), statements, 200) + 0.5),
        "lead": np.exp([-s.start / 400 for s in statements]),
        "topic": np.array([topics[s.document.id] for s in statements]),
        "length": np.log(np.clip([word_count(s.body) for s in statements], 3, 30) / 20),
        "specifics": np.array([specifics(s.body) for s in statements]),
        "echo": np.array(
            [min(2, sum(max(0, stems.count(term) - 1) for term in question.terms)) for stems in evidence.terms]
        ),
        "fragment": np.array([not is_complete(s.body) and not s.label for s in statements]),
        "speaker": np.array([bool(s.speaker) and s.speaker.lower().split(" (")[0] in asked for s in statements]),
        "chatter": np.array([bool(CHATTER.search(s.body)) for s in statements]),
    }


def judge_passages(question: Question, evidence: Evidence, judge: Judge | None, english: NDArray[np.bool_]) -> Floats:
    """For each English statement, its passage's logit. Unread passages get the lowest of those read."""
    logits = np.full(len(evidence.passages), np.nan)
    if judge and (chosen := np.unique(evidence.passage_of[english])[:JUDGED_PASSAGES].tolist()):
        scores = judge(question.text, [evidence.passage_text(n) for n in chosen])
        logits[:] = scores.min()
        logits[chosen] = scores
    return np.where(english, logits[evidence.passage_of], np.nan)


def in_context(statement: Statement) -> str:
    """A sentence with as much before it as says what it is about."""
    before = statement.previous.body if statement.leans and statement.previous else statement.heading
    return statement.attributed(f"{before} {statement.body}".strip())


def bearing(question: Question, evidence: Evidence, matched: Floats, logits: Floats) -> NDArray[np.bool_]:
    """What keeps a brief from being padded: the better the best answer, the less of the rest belongs beside it."""
    statements = evidence.statements
    if question.is_broad:
        return np.ones(len(statements), bool)
    position = {id(s): n for n, s in enumerate(statements)}
    strength = scaled(matched)
    for n, statement in enumerate(statements):
        if statement.leans and (before := position.get(id(statement.previous))) is not None:
            strength[n] = max(strength[n], strength[before])
    by_words = strength >= 0.34
    if np.isnan(logits).all():
        return by_words
    best = np.nanmax(logits)
    floor = max(best - LOGIT_RANGE, min(best - 5, -8.5))
    return np.where(np.isnan(logits), by_words, logits >= floor)


def by_function(relevance: Relevance, question: Question, evidence: Evidence) -> tuple[Floats, NDArray[np.bool_]]:
    """The user's scores on our scale. The sentences with the lowest are left out."""
    sentences = [statement.attributed(statement.body) for statement in evidence.statements]
    given = checked_scores(relevance(question.text, sentences), len(sentences))
    value = 2 * scaled(given - given.min())
    return value, (value > 0) | (not value.any())


def checked_scores(returned: Sequence[float], count: int) -> Floats:
    with suppress(TypeError, ValueError):
        scores = np.asarray(returned, float)
        if scores.shape == (count,) and np.isfinite(scores).all():
            return scores
    raise CitebriefError("A relevance function must return one finite number for each sentence.")


def specifics(text: str) -> float:
    return min(len(ENUMERATION.findall(text)), 3) / 3 if re.search(r"\b(?:and|or)\b", text) else 0


def centrality(statements: Sequence[Statement], weights: Floats) -> list[float]:
    """How much of each sentence's phrasing the other sentences share, counting the relevant ones more."""
    phrases = [
        set(pairwise(word[:6] for word in re.findall(r"[^\W\u3040-\u9fff]+|\w", s.body.lower()))) for s in statements
    ]
    mass: Counter[tuple[str, str]] = Counter()
    for found, weight in zip(phrases, weights.tolist(), strict=True):
        mass.update(dict.fromkeys(found, weight))
    return [
        math.fsum(max(0, mass[phrase] - weight) ** 0.5 for phrase in found) / (len(found) + 5)
        for found, weight in zip(phrases, weights.tolist(), strict=True)
    ]


def nearby(values: Floats, statements: Sequence[Statement], reach: int) -> Floats:
    """The sum of the values of the other statements in the same document, fading over `reach` characters."""
    fade = [math.exp(-abs(b.start - a.start) / reach) * (a.document is b.document) for a, b in pairwise(statements)]
    forward, backward = np.zeros(len(values)), np.zeros(len(values))
    for n, factor in enumerate(fade):
        forward[n + 1] = (forward[n] + values[n]) * factor
    for n in reversed(range(len(fade))):
        backward[n] = (backward[n + 1] + values[n + 1]) * fade[n]
    return forward + backward


def beside(values: Floats, statements: Sequence[Statement]) -> Floats:
    """The mean value of each statement's two neighbours. It stands in for any that it lacks."""
    linked = np.flatnonzero([b.previous is a for a, b in pairwise(statements)])
    before, after = values.copy(), values.copy()
    before[linked + 1], after[linked] = values[linked], values[linked + 1]
    return (before + after) / 2


def below_best(logits: Floats, span: float, otherwise: Floats) -> Floats:
    """Logits from -1, for `span` or more below the best, to 0. Text that has none gets `otherwise`."""
    if np.isnan(logits).all():
        return otherwise
    return np.where(np.isnan(logits), otherwise, np.maximum(logits - np.nanmax(logits), -span) / span)


def scaled(values: ArrayLike) -> Floats:
    array = np.asarray(values, np.float64)
    return array / (float(array.max()) or 1.0)


def standard(values: ArrayLike) -> Floats:
    array = np.asarray(values, np.float64)
    # Clipped, or the one sentence that differs from a thousand alike would be lost.
    return np.clip((array - float(array.mean())) / (float(array.std()) + 1e-6), -2, 3)
