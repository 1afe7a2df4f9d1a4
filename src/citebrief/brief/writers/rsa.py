"""Baumel, Eyal and Elhadad's writer: BART summarizes a passage, under attention that is steered by relevance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from citebrief.brief.writers.excerpts import Excerpt
from citebrief.brief.writers.prompts import SUMMARY_TOKENS
from citebrief.neural.summarizer import Source, Summarizer, centred


@dataclass(frozen=True)
class RsaDrafter:
    summarizer: Summarizer

    def answer(self, question: str, excerpt: Excerpt) -> list[str]:
        return self.summarize(question, [excerpt])

    def restate(self, excerpt: Excerpt) -> Iterator[str]:
        yield from self.summarize(None, [excerpt])

    def summarize(self, question: str | None, excerpts: Sequence[Excerpt]) -> list[str]:
        summaries = self.summarizer.summarize([source(excerpt) for excerpt in excerpts], max_tokens=SUMMARY_TOKENS)
        return [summary.lstrip(". ") for summary in summaries]  # on a short text, BART may begin with a full stop


def source(excerpt: Excerpt) -> Source:
    return Source(excerpt.sentences, centred(excerpt.relevance).tolist())
