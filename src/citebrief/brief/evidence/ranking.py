"""How well each passage answers the question, and then each sentence of the best.

Scores are the cross-encoder's logits. It knows only English, so the share of the question's words stands in for it
elsewhere, on the same scale.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from citebrief.brief.evidence.answer_signals import answer_signals
from citebrief.brief.evidence.matching import Matcher
from citebrief.brief.evidence.retrieval import Retrieved
from citebrief.brief.evidence.sentences import SourceSentence
from citebrief.brief.question import Question
from citebrief.neural.reranker import load_reranker
from citebrief.neural.sentence_reranker import load_sentence_reranker
from citebrief.progress import Progress
from citebrief.text import terms

UNRELATED, PERFECT = -11.0, 9.0
BEST_PASSAGES, PASSAGE_MARGIN, MOST_SENTENCES = 5, 4.0, 40
PASSAGE_COVERAGE = 2.0
RETRIEVAL = 1.0
QUOTED, EXAMPLE = -3.0, 2.0
FINALISTS = 6
# Of a sentence's signals, in log odds that it is the answer.
WEIGHTS = {
    "passage": 0.15,
    "sentence": 0.35,
    "second": 0.8,
    "telling words": 0.6,
    "figure": 2.0,
    "reason": 1.5,
    "echo": -1.0,
    "row label": 3.0,
    "row value": 3.0,
    "leads steps": 1.2,
    "leads list": 2.0,
}


@dataclass(frozen=True)
class Rerankers:
    """Each is loaded when it is first asked."""

    progress: Progress
    device: str

    def first(self, question: str, texts: Sequence[str]) -> list[float]:
        return list(load_reranker(self.progress, self.device).score(question, texts).tolist())

    def second(self, question: str, texts: Sequence[str]) -> list[float]:
        return list(load_sentence_reranker(self.progress, self.device).score(question, texts).tolist())


@dataclass(frozen=True, eq=False)
class Ranked:
    retrieved: Retrieved
    logit: float
    coverage: float  # the share of the question's words that it holds, with its context
    score: float
    is_judged: bool  # by the cross-encoder

    @property
    def language(self) -> str:
        return self.retrieved.passage.language


class Ranker:
    def __init__(self, question: Question, matcher: Matcher, rerankers: Rerankers | None) -> None:
        self.question, self.matcher = question, matcher
        self._rerankers = rerankers if matcher.language == "en" else None
        self._logits: dict[str, float] = {}
        self._second_logits: dict[str, float] = {}
        self._context_terms = cache(lambda context, language: frozenset(terms([context], language)[0]))

    def passages(self, passages: Sequence[Retrieved]) -> list[Ranked]:
        """The best first."""
        judged = self._judge([found.text for found in passages if found.passage.language == "en"])
        most = max((found.passage.score for found in passages), default=0) or 1
        ranked = []
        for found in passages:
            coverage = self.coverage(found.sentences)
            is_judged = judged and found.passage.language == "en"
            logit = self._logits[found.text] if is_judged else _as_logit(coverage)
            score = logit + PASSAGE_COVERAGE * coverage + (RETRIEVAL if is_judged else 8) * found.passage.score / most
            score += QUOTED * (found.sentences[0].block.kind == "quote")
            score += EXAMPLE * (self.question.wants_example and any(s.block.kind == "code" for s in found.sentences))
            ranked.append(Ranked(found, logit, coverage, score, is_judged))
        return sorted(ranked, key=lambda entry: -entry.score)

    def answers(self, ranked: Sequence[Ranked], most: int = FINALISTS) -> dict[SourceSentence, float]:
        """The sentences of the best passages with their scores, the best first. The `most` best are read again."""
        best = [entry for entry in ranked[:BEST_PASSAGES] if entry.score >= ranked[0].score - PASSAGE_MARGIN]
        homes: dict[SourceSentence, Ranked] = {}
        for entry in best:
            if len(homes) < MOST_SENTENCES:
                homes = {s: entry for s in entry.retrieved.sentences if s.block.kind != "heading"} | homes
        homes = homes or dict.fromkeys(best[0].retrieved.sentences, best[0])
        sentences = list(homes)
        scores = {
            s: sum(
                WEIGHTS[name] * value for name, value in {"passage": homes[s].score, "sentence": logit, **more}.items()
            )
            for s, logit, more in zip(
                sentences, self.logits(sentences), answer_signals(sentences, self.question), strict=True
            )
        }
        if self._rerankers and best[0].is_judged:
            finalists = _best_first(scores)[:most]
            second = dict(zip(finalists, self.second_logits(finalists), strict=True))
            scores = {s: score + WEIGHTS["second"] * second.get(s, min(second.values())) for s, score in scores.items()}
        return {sentence: scores[sentence] for sentence in _best_first(scores)}

    def second_logits(self, sentences: Sequence[SourceSentence]) -> list[float]:
        texts = list(map(_in_context, sentences))
        if self._rerankers and (unread := [text for text in texts if text not in self._second_logits]):
            self._second_logits.update(zip(unread, self._rerankers.second(self.question.text, unread), strict=True))
        return [self._second_logits[text] for text in texts]

    def logits(self, sentences: Sequence[SourceSentence]) -> list[float]:
        texts = [_in_context(sentence) if sentence.language == "en" else None for sentence in sentences]
        judged = self._judge(list(filter(None, texts)))
        return [
            self._logits[text]
            if judged and text
            else _as_logit(self.coverage([sentence.antecedent or sentence, sentence]))
            for sentence, text in zip(sentences, texts, strict=True)
        ]

    def coverage(self, sentences: Sequence[SourceSentence], with_context: bool = True) -> float:
        last = sentences[-1]
        stems = {term for sentence in sentences for term in sentence.terms}
        above = self._context_terms(last.context, last.indexed_as) if with_context else ()
        return self.matcher.coverage(stems.union(above), last.indexed_as)

    def _judge(self, texts: Sequence[str]) -> bool:
        """Have the cross-encoder read the texts that it has not. False if there is none to ask."""
        unread = [text for text in dict.fromkeys(texts) if text not in self._logits]
        if self._rerankers and unread:
            self._logits.update(zip(unread, self._rerankers.first(self.question.text, unread), strict=True))
        return self._rerankers is not None


def _best_first(scores: Mapping[SourceSentence, float]) -> list[SourceSentence]:
    return sorted(scores, key=lambda sentence: (-scores[sentence], sentence.start))


def _as_logit(coverage: float) -> float:
    return UNRELATED + (PERFECT - UNRELATED) * coverage


def _in_context(sentence: SourceSentence) -> str:
    before = dict.fromkeys(filter(None, [sentence.defined_term, *sentence.replies_to, sentence.antecedent]))
    return " ".join(
        [f"{sentence.context}."] * bool(sentence.context) + [s.text for s in before] + [sentence.attributed]
    )
