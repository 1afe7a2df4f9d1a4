"""The default writer: a small instructed model, whose attention is steered by relevance."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from citebrief.brief.verify.edits import RELATING_WORDS
from citebrief.brief.verify.wording import ROOT_LETTERS, Wording, is_content
from citebrief.brief.writers.excerpts import Excerpt
from citebrief.brief.writers.prompts import (
    ANSWER_TOKENS,
    ANSWERING,
    SUMMARIZING,
    SUMMARY_SENTENCES,
    SUMMARY_TOKENS,
    message,
)
from citebrief.neural.chat import Chat
from citebrief.neural.copying import CopyPenalty
from citebrief.text.sentences import split_sentences

# Added to the attention scores of the most relevant sentence, and of one with no relevance. Any lower, and the model
# writes about its example instead.
MOST_RELEVANT, IRRELEVANT = 0.5, -2.5
# Where the model has a wording nearly as likely as the source's, it takes it.
SUMMARY_PENALTY = CopyPenalty(2.5, barred=RELATING_WORDS)
RESTATING_PENALTY = replace(SUMMARY_PENALTY, run=7)
ANSWER_PENALTY = replace(SUMMARY_PENALTY, barred=())
NEW_WORD = 2.5  # logits. Much more, and the model babbles
# Heeding the question in full, the model answers most directly, and most often bends the source to the question's
# words. So each further draft has less attention on those, and a greater share of the sentences' own steering.
ATTENTIONS = ((0.0, 0.0), (-2.0, 0.5), (-6.0, 1.0))
LAST_WORD = re.compile(r"[^\W\d_]+$")


@dataclass(frozen=True)
class NewWordCost:
    """Of a word of meaning that the evidence has in no form. Such words are how an answer goes beyond it."""

    evidence: Wording

    def __call__(self, text: str) -> float:
        word = found[0].lower() if (found := LAST_WORD.search(text)) else ""
        known = [*self.evidence.words, *self.evidence.stems, "yes"]
        is_known = any(other.startswith(word[:ROOT_LETTERS]) for other in known)
        return 0 if is_known or not is_content(word) else NEW_WORD


@dataclass(frozen=True)
class InstructedDrafter:
    chat: Chat

    def answer(self, question: str, excerpt: Excerpt) -> list[str]:
        """One prompt is read once, and answered under several attentions."""
        steering = np.array(biases(excerpt.relevance))
        messages = [message(excerpt, list(share * steering), question, heed) for heed, share in ATTENTIONS]
        cost = NewWordCost(Wording(" ".join([excerpt.context, *excerpt.sentences])))
        return self.chat.reply(ANSWERING, messages, ANSWER_TOKENS, is_a_sentence, ANSWER_PENALTY, word_cost=cost)

    def restate(self, excerpt: Excerpt) -> Iterator[str]:
        for penalty in (SUMMARY_PENALTY, RESTATING_PENALTY):
            yield from self.summarize(None, [excerpt], penalty)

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


def is_a_sentence(reply: str, place: int) -> bool:
    return is_beyond(reply, 1)


def is_summarized(excerpts: Sequence[Excerpt], reply: str, place: int) -> bool:
    """One that ends as its source does is whole, and no step is spent to see that nothing follows."""
    sentences = excerpts[place].sentences
    *words, last = " ".join(sentences).split()
    has_arrived = reply.endswith(f" {last}") and last not in words
    return has_arrived or is_beyond(reply, min(SUMMARY_SENTENCES, len(sentences)))
