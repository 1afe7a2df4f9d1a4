"""Filling a length with relevant sentences that do not repeat one another."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from citebrief.brief.evidence.antecedents import needs_antecedent
from citebrief.brief.evidence.boilerplate import is_boilerplate
from citebrief.brief.evidence.contradictions import disagree
from citebrief.brief.evidence.quotes import Quote, count_words
from citebrief.brief.evidence.ranking import Ranked, Ranker
from citebrief.brief.evidence.selection import repeats
from citebrief.brief.evidence.sentences import SourceSentence, word_count
from citebrief.brief.evidence.wholes import whole
from citebrief.read.wrapping import ends_sentence
from citebrief.text.words import find_words

Floats = NDArray[np.float64]
WEIGHTS = {
    "answers": 1.0,  # the cross-encoder's score of the sentence
    "passage": 0.5,  # and of its passage
    "words": 0.2,  # it holds the question's words
    "neighbours": 0.45,  # the sentences beside it do
    "section": 0.3,  # the text around it ranks well
    "centrality": 0.2,  # other relevant sentences use its phrases
    "lead": 0.25,  # it opens its document
    "specifics": 0.3,  # it names several things, where others only echo the question
    "fragment": -0.3,
    "dialogue": -1.0,  # a remark says little apart from its scene
    "length": 0.25,
    "speaker": 0.5,  # the question names its speaker
}
LOGIT_RANGE = 12
LEAST_JUDGED, WORDS_PER_JUDGED = 40, 5
LEAST_TERMS = 3
LONGEST_GROUP = 80  # words
REPETITION, CROWDING, SUMMARY_CROWDING, CONTINUITY, NEW_LANGUAGE = 0.5, 0.2, 2.0, 0.12, 0.6
SHORTEST_ADDITION = 25  # words. Less room than this would be padded with a scrap


@dataclass(frozen=True)
class Candidate:
    quotes: Sequence[Quote]  # told together, or not at all
    value: float


def sentence_values(ranked: Sequence[Ranked], ranker: Ranker, words: int, margin: float) -> dict[SourceSentence, float]:
    """What each relevant sentence is worth. One whose logit is more than `margin` below the best is left out."""
    homes = {s: entry for entry in reversed(ranked) for s in entry.retrieved.sentences if s.block.kind != "heading"}
    sentences = sorted(homes, key=lambda s: (s.document.id, s.start))
    if not sentences:
        return {}
    signals = _signals(sentences, np.array([homes[s].score for s in sentences]), ranker)
    values = np.sum([WEIGHTS[name] * signal for name, signal in signals.items()], axis=0)
    usable = [n for n in np.argsort(-values, kind="stable").tolist() if _stands_alone(sentences[n])]
    usable = usable or list(range(len(sentences)))  # as in a sheet of short answers
    if ranker.question.is_summary:
        return {sentences[n]: float(values[n]) for n in usable[: 4 * max(LEAST_JUDGED, words // WORDS_PER_JUDGED)]}
    judged = usable[: max(LEAST_JUDGED, words // WORDS_PER_JUDGED)]
    logits = np.array(ranker.logits([sentences[n] for n in judged]))
    values[judged] += WEIGHTS["answers"] * np.maximum(logits - logits.max(), -LOGIT_RANGE) / LOGIT_RANGE
    floor = max(logits.max() - margin, min(logits.max() - 5, -8.5))
    # The best passage goes on about "the ferry", which scores far below "the Harwick ferry".
    goes_on = (signals["passage"] == 0) & (signals["words"] > 0)
    return {
        sentences[n]: float(values[n]) for n, logit in zip(judged, logits, strict=True) if logit >= floor or goes_on[n]
    }


def candidates_from(values: Mapping[SourceSentence, float]) -> list[Candidate]:
    least = min(values.values(), default=0)
    found = []
    for sentence, value in values.items():
        quotes = whole(sentence)
        if count_words(quotes) <= max(LONGEST_GROUP, word_count(sentence.attributed)):
            # A list is worth what leads into it. The sentence before is worth what it is.
            worth = [value if quote.kind != "prose" else values.get(quote.sources[-1], least) for quote in quotes]
            found.append(Candidate(quotes, float(np.average(worth, weights=[quote.words or 1 for quote in quotes]))))
    return found


def fill(candidates: Sequence[Candidate], opening: Sequence[Quote], budget: int, is_summary: bool) -> list[Quote]:
    """What follows the opening: the best that is new, until the budget is spent. Each document's stand in its order."""
    chosen = list(opening)
    groups: list[list[Quote]] = []
    while (room := budget - count_words(chosen)) >= min(SHORTEST_ADDITION, budget // 10 + 1) or not chosen:
        used = {term for quote in chosen for term in quote.terms}
        said = {source for quote in chosen for source in quote.sources}
        # What the opening says has been shown, so only its last sentence can still be continued.
        closed = {source for quote in opening[:-1] for source in quote.sources}
        crowding = Counter[str]()
        for quote in chosen:
            crowding[quote.first.document.id] += quote.words
        offers = []
        for candidate in candidates:
            new = [quote for quote in candidate.quotes if said.isdisjoint(quote.sources)]
            if not new or count_words(new) > room or new[-1] is not candidate.quotes[-1]:
                continue
            leans = not new[0].written or needs_antecedent(new[0].text)
            if (leans and new[0].first.antecedent in closed) or _is_repeat(new, used, chosen):
                continue
            stems = [term for quote in new for term in quote.terms]
            gain = candidate.value - (1 + is_summary) * REPETITION * sum(term in used for term in stems) / max(
                len(stems), 1
            )
            gain -= (SUMMARY_CROWDING if is_summary else CROWDING) * crowding[new[0].first.document.id] / budget
            gain += CONTINUITY * (not is_summary and new[0].first.previous in said)
            gain += NEW_LANGUAGE * all(quote.first.language != new[0].first.language for quote in chosen)
            offers.append((gain, new))
        if not offers:
            break
        groups.append(max(offers, key=lambda offer: offer[0])[1])
        chosen += groups[-1]
    ranks = {doc_id: rank for rank, doc_id in enumerate(dict.fromkeys(quote.first.document.id for quote in chosen))}
    groups.sort(key=lambda group: (ranks[group[0].first.document.id], group[0].first.start))
    return [quote for group in groups for quote in group]


def _is_repeat(quotes: Sequence[Quote], used: set[str], chosen: Sequence[Quote]) -> bool:
    """The paper's test for a redundant sentence. One that disputes another is no repeat of it."""
    seen = set(used)
    for quote in quotes:
        if repeats(quote.terms, seen) and not (quote.kind == "row" or _is_unheard_dispute(quote, chosen)):
            return True
        seen.update(quote.terms)
    return False


def _is_unheard_dispute(quote: Quote, chosen: Sequence[Quote]) -> bool:
    alike = [told.first for told in chosen if repeats(quote.terms, set(told.terms))]
    return bool(alike) and all(
        other.source is not quote.first.source and disagree(quote.first, other) for other in alike
    )


def _stands_alone(sentence: SourceSentence) -> bool:
    text = sentence.text
    if len(sentence.terms) < LEAST_TERMS or text.endswith(("?", "？")) or is_boilerplate(text):
        return False
    return sentence.block.kind not in ("code", "quote") and not is_dangling(sentence)


def is_dangling(sentence: SourceSentence) -> bool:
    """It points back to something that cannot be quoted with it."""
    first = whole(sentence)[0].first
    return first.is_prose and first.language == "en" and needs_antecedent(first.attributed)


def _signals(sentences: Sequence[SourceSentence], passage_scores: Floats, ranker: Ranker) -> dict[str, Floats]:
    matched = np.array([ranker.coverage([sentence], with_context=False) for sentence in sentences])
    standing = np.maximum(passage_scores - passage_scores.max(), -LOGIT_RANGE) / LOGIT_RANGE
    section = _nearby(np.exp(3 * standing + matched), sentences, 1500)
    centrality = _centrality(sentences, np.exp(2.5 * standing + matched - matched.max()))
    asked = ranker.question.text.casefold()
    return {
        "passage": standing,
        "words": matched,
        "neighbours": _nearby(matched, sentences, 200) / (_nearby(np.ones(len(matched)), sentences, 200) + 0.5),
        "section": section / (section.max() or 1),
        # Clipped, or the one sentence that differs from a thousand alike would be lost.
        "centrality": np.clip((centrality - centrality.mean()) / (centrality.std() + 1e-6), -2, 3),
        "lead": np.exp([-sentence.start / 400 for sentence in sentences]),
        "specifics": np.array([min(s.text.count(", "), 4) / 4 * (s.block.kind != "turn") for s in sentences]),
        "fragment": np.array([s.block.kind != "turn" and not ends_sentence(s.text) for s in sentences]),
        "dialogue": np.array([sentence.quoted_share for sentence in sentences]),
        "length": np.log(np.clip([len(set(sentence.terms)) for sentence in sentences], 2, 16) / 11),
        "speaker": np.array(
            [bool(s.block.author) and str(s.block.author).casefold().split(" (")[0] in asked for s in sentences]
        ),
    }


def _centrality(sentences: Sequence[SourceSentence], weights: Floats) -> Floats:
    """How much of each sentence's phrasing the others share, counting the relevant ones more."""
    phrases = [set(pairwise(word.text[:6] for word in find_words(sentence.text))) for sentence in sentences]
    mass: Counter[tuple[str, str]] = Counter()
    for found, weight in zip(phrases, weights.tolist(), strict=True):
        mass.update(dict.fromkeys(found, weight))
    return np.array(
        [
            math.fsum(max(0, mass[phrase] - weight) ** 0.5 for phrase in found) / (len(found) + 5)
            for found, weight in zip(phrases, weights.tolist(), strict=True)
        ]
    )


def _nearby(values: Floats, sentences: Sequence[SourceSentence], reach: int) -> Floats:
    """The sum of the values of the other sentences in the same document, fading over `reach` characters."""
    fade = [math.exp(-abs(b.start - a.start) / reach) * (a.source is b.source) for a, b in pairwise(sentences)]
    forward, backward = np.zeros(len(values)), np.zeros(len(values))
    for n, factor in enumerate(fade):
        forward[n + 1] = (forward[n] + values[n]) * factor
    for n in reversed(range(len(fade))):
        backward[n] = (backward[n + 1] + values[n + 1]) * fade[n]
    return forward + backward
