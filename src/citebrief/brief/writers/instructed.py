"""The default writer: a small instructed model, whose attention is steered by relevance."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from citebrief.brief.writers.excerpts import Excerpt
from citebrief.brief.writers.prompts import (
    ANSWER_TOKENS,
    ANSWERING,
    RESTATING,
    SUMMARIZING,
    SUMMARY_SENTENCES,
    SUMMARY_TOKENS,
    message,
)
from citebrief.neural.chat import Chat
from citebrief.neural.copying import NO_PENALTY, CopyPenalty
from citebrief.text.sentences import split_sentences

# Added to the attention scores of the most relevant sentence, and of one with no relevance. Any lower, and the model
# writes about its example instead.
MOST_RELEVANT, IRRELEVANT = 0.5, -2.5
# Where the model has a wording nearly as likely as the source's, it takes it.
SUMMARY_PENALTY, RESTATING_PENALTY = CopyPenalty(2.5), CopyPenalty(2.5, run=7)


@dataclass(frozen=True)
class InstructedDrafter:
    chat: Chat

    def answer(self, question: str | None, excerpt: Excerpt) -> str:
        """It reads the question, and so needs no steering."""
        asked = message(excerpt, [0.0] * len(excerpt.sentences), question)
        earlier, penalty = (ANSWERING, NO_PENALTY) if question else (RESTATING, RESTATING_PENALTY)
        return self.chat.reply(earlier, [asked], ANSWER_TOKENS, is_beyond([1]), penalty)[0]

    def summarize(self, question: str | None, excerpts: Sequence[Excerpt]) -> list[str]:
        """The model never sees the question, so it cannot borrow its words. Only the attention knows of it."""
        messages = [message(excerpt, biases(excerpt.relevance)) for excerpt in excerpts]
        most = [min(SUMMARY_SENTENCES, len(excerpt.sentences)) for excerpt in excerpts]
        return self.chat.reply(SUMMARIZING, messages, SUMMARY_TOKENS, is_beyond(most), SUMMARY_PENALTY)


def biases(relevance: Sequence[float]) -> list[float]:
    """Sentences that are all equally relevant are not steered."""
    shares = np.array(relevance) / (max(relevance) or 1)
    return list(MOST_RELEVANT * np.ptp(shares) + (IRRELEVANT - MOST_RELEVANT) * (shares.max() - shares))


def is_beyond(sentences: Sequence[int]) -> Callable[[str, int], bool]:
    """Whether a reply has begun a sentence more than it is allowed."""
    return lambda text, n: "\n" in text.lstrip() or (". " in text and len(split_sentences(text)) > sentences[n])
