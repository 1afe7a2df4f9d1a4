"""How much each sentence of the evidence is worth to a brief."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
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
    "fragment": -0.3,  # a table row or a list item
    "length": 0.15,
    "speaker": 0.5,  # the question names its speaker
    "chatter": -0.2,  # dialogue, or talk of "I" and "you"
}
CHATTER = re.compile(r"^[\"“]|[\"”]$|\b(?:I|me|my|[Yy]our?)\b")
ENUMERATION = re.compile(
    r"[,;] (?=(?:(?:and|or) )?[\w-]+(?: [\w-]+){0,2}(?:[,;.]| and | or ))|\b(?:includes?|including|such as)\b"
)
UNRELATED = -11.0  # the cross-encoder's logit for a text on another subject
JUDGED_PASSAGES = 8
WORDS_PER_JUDGED = 5  # of the budget, for each sentence that the cross-encoder reads
LEAST_JUDGED = 40
LOGIT_RANGE = 12
SMOOTHING = 0.2


@dataclass(frozen=True)
class Scores:
    """Arrays with an entry for each statement of the evidence."""

    value: Floats
    bears: NDArray[np.bool_]  # whether it bears on the question at all
    coverage: Mapping[str, float]  # by language: the share of the question's words in the passage that has the most
    best_logit: float | None  # None if the cross-encoder read nothing


def score(question: Question, evidence: Evidence, searcher: Searcher, judge: Judge | None, words: int) -> Scores:
    statements, count = evidence.statements, len(evidence.statements)
    matcher = Matcher(question, searcher)
    matched = np.array([matcher.share(set(t), s.language) for t, s in zip(evidence.terms, statements, strict=True)])
    retrieved = scaled([passage.score for passage in evidence.passages])[evidence.passage_of]
    vectors = searcher.vectors([question.subject, *(s.body for s in statements)])
    openings = {s.document.id: s for s in statements}
    opening_terms = terms_of(
        [f"{s.document.title} {s.document.text[:200]}" for s in openings.values()], [*openings.values()]
    )
    topics = {i: matcher.share(set(t), s.language) for (i, s), t in zip(openings.items(), opening_terms, strict=True)}
    asked = question.text.lower()
    signals = {
        "words": matched,
        "meaning": standard(vectors[1:] @ vectors[0]),
        "neighbours": nearby(matched, statements, 200) / (nearby(np.ones(count), statements, 200) + 0.5),
        "lead": np.exp([-s.start / 400 for s in statements]),
        "topic": np.array([topics[s.document.id] for s in statements]),
        "length": np.log(np.clip([word_count(s.body) for s in statements], 3, 30) / 20),
        "specifics": np.array([specifics(s.body) for s in statements]),
        "fragment": np.array([not is_complete(s.body) and not s.label for s in statements]),
        "speaker": np.array([bool(s.speaker) and s.speaker.lower().split(" (")[0] in asked for s in statements]),
        "chatter": np.array([bool(CHATTER.search(s.body)) for s in statements]),
    }
    english = np.array([s.language == "en" for s in statements]) & (judge is not None and matcher.language == "en")
    passage_logits = judge_passages(question, evidence, judge, english)
    signals["passage"] = below_best(passage_logits, 8, (retrieved - 1))
    standing = matched / 2 + retrieved + signals["passage"]
    signals["section"] = scaled(nearby(np.exp(2 * (standing - standing.max())), statements, 1500))
    signals["centrality"] = standard(centrality(statements, np.exp(1.5 * (standing - standing.max()))))
    value = sum(WEIGHTS[name] * signal for name, signal in signals.items()) + np.zeros(count)

    logits = np.full(count, np.nan)
    if judge and english.any():
        promise = value + scaled(matched) + 2 * np.array([s.is_prose for s in statements])
        chosen = [n for n in np.argsort(-promise) if english[n]][: max(LEAST_JUDGED, words // WORDS_PER_JUDGED)]
        logits[english] = UNRELATED
        logits[chosen] = judge(question.text, [in_context(statements[n]) for n in chosen])
    lexical = scaled(matched + retrieved / 2) - 1
    value += WEIGHTS["answers"] * below_best(logits, LOGIT_RANGE, lexical if question.terms else np.zeros(count))
    judged = np.concatenate([logits, passage_logits])
    return Scores(
        (1 - SMOOTHING) * value + SMOOTHING * beside(value, statements),
        bearing(question, evidence, matched, logits),
        matcher.coverage(evidence),
        float(np.nanmax(judged)) if english.any() else None,
    )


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
    given = np.asarray(relevance(question.text, [s.attributed(s.body) for s in evidence.statements]), float)
    if given.shape != (len(evidence.statements),) or not np.isfinite(given).all():
        raise CitebriefError("A relevance function must return one finite number for each sentence.")
    value = 2 * scaled(given - given.min())
    return value, (value > 0) | (not value.any())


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
