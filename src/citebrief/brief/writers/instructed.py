"""The default writer: a small instructed model, whose attention is steered by relevance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from citebrief.brief.evidence.antecedents import needs_antecedent
from citebrief.brief.verify.edits import RELATING_WORDS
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
from citebrief.neural.chat_template import Message
from citebrief.neural.copying import CopyPenalty
from citebrief.text.sentences import split_sentences

# Added to the attention scores of the most relevant sentence, and of one with no relevance. Any lower, and the model
# writes about its example instead.
MOST_RELEVANT, IRRELEVANT = 0.5, -2.5
# Where the model has a wording nearly as likely as the source's, it takes it.
SUMMARY_PENALTY = CopyPenalty(2.5, barred=RELATING_WORDS)
RESTATING_PENALTY = replace(SUMMARY_PENALTY, run=7)


@dataclass(frozen=True)
class InstructedDrafter:
    chat: Chat

    def answer(self, question: str, excerpt: Excerpt) -> str:
        """It reads the question, and so needs no steering."""
        return self.first_sentence(ANSWERING, excerpt, question, None)

    def restate(self, excerpt: Excerpt) -> Iterator[str]:
        """The heading and the sentence before are read only where they must name a pronoun's subject."""
        if needs_antecedent(excerpt.sentences[-1]):
            yield self.first_sentence(RESTATING, excerpt, None, RESTATING_PENALTY)
        else:
            for penalty in (SUMMARY_PENALTY, RESTATING_PENALTY):
                yield from self.summarize(None, [excerpt.last_sentence()], penalty)

    def first_sentence(
        self, earlier: Sequence[Message], excerpt: Excerpt, question: str | None, penalty: CopyPenalty | None
    ) -> str:
        asked = message(excerpt, [0.0] * len(excerpt.sentences), question)
        return self.chat.reply(earlier, [asked], ANSWER_TOKENS, lambda text, _: is_beyond(text, 1), penalty)[0]

    def summarize(
        self, question: str | None, excerpts: Sequence[Excerpt], penalty: CopyPenalty | None = None
    ) -> list[str]:
        """The model never sees the question, so it cannot borrow its words. Only the attention knows of it."""
        messages = [message(excerpt, biases(excerpt.relevance)) for excerpt in excerpts]
        is_complete, penalty = partial(is_summarized, excerpts), penalty or SUMMARY_PENALTY
        replies = self.chat.reply(SUMMARIZING, messages, SUMMARY_TOKENS, is_complete, penalty, as_list=True)
        return [reply.strip() for reply in replies]


def biases(relevance: Sequence[float]) -> list[float]:
    """Sentences that are all equally relevant are not steered."""
    shares = np.array(relevance) / (max(relevance) or 1)
    return list(MOST_RELEVANT * np.ptp(shares) + (IRRELEVANT - MOST_RELEVANT) * (shares.max() - shares))


def is_beyond(reply: str, sentences: int) -> bool:
    """Whether a reply has begun a sentence more than it is allowed."""
    return "\n" in reply.lstrip() or (". " in reply and len(split_sentences(reply)) > sentences)


def is_summarized(excerpts: Sequence[Excerpt], reply: str, place: int) -> bool:
    """One that ends as its source does is whole, and no step is spent to see that nothing follows."""
    sentences = excerpts[place].sentences
    *words, last = " ".join(sentences).split()
    has_arrived = reply.endswith(f" {last}") and last not in words
    return has_arrived or is_beyond(reply, min(SUMMARY_SENTENCES, len(sentences)))
