"""One sentence of a brief, before it is shown: the source's own words, or a writer's in their place."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from citebrief.brief.evidence.antecedents import without_connective
from citebrief.brief.evidence.sentences import SourceSentence, SourceText, word_count
from citebrief.brief.results import Citation, Sentence, SentenceKind
from citebrief.text import terms


@dataclass(frozen=True, eq=False)
class Quote:
    sources: Sequence[SourceSentence]  # in the order of their document
    in_list: bool = False  # shown as an item
    label: str = ""  # whose answer it is, or that it is an older one
    written: str | None = None
    is_detached: bool = False  # from the sentence before it, and so told without its "However"
    heading: str = ""  # phrases of the sources, which stand in their place and name a subject

    @property
    def first(self) -> SourceSentence:
        return self.sources[0]

    @property
    def kind(self) -> SentenceKind:
        kind = self.first.block.kind
        return "code" if kind == "code" else "row" if kind == "row" else "item" if self.in_list else "prose"

    @cached_property
    def text(self) -> str:
        opening = without_connective(self.first.attributed) if self.is_detached else self.first.attributed
        own = self.written or self.heading or " ".join([opening, *(source.text for source in self.sources[1:])])
        return f"{self.label}: {own}" if self.label and self.kind != "code" else own

    @cached_property
    def words(self) -> int:
        return word_count(self.text)

    @cached_property
    def terms(self) -> list[str]:
        return terms([self.written])[0] if self.written else [term for source in self.sources for term in source.terms]

    def citations(self) -> tuple[Citation, ...]:
        """One for each unbroken stretch, and for a speaker's name."""
        spans: list[tuple[SourceText, int, int]] = []
        for sentence in self.sources:
            source, label = sentence.source, sentence.source.speaker_label(sentence.block)
            reached = spans[-1][2] if spans and spans[-1][0] is source else None
            names = [label] if label and (reached is None or reached < label[0]) else []
            for start, end in [*names, (sentence.start, sentence.end)]:
                if reached is not None and not source.document.text[reached:start].strip(": \t"):
                    start = spans.pop()[1]
                spans.append((source, start, end))
                reached = end
        return tuple(source.cite(start, end) for source, start, end in spans)

    def sentence(self) -> Sentence:
        level = self.first.block.level if self.in_list else 0
        return Sentence(self.text, self.citations(), self.first.language, self.written is not None, self.kind, level)


def count_words(quotes: Iterable[Quote]) -> int:
    return sum(quote.words for quote in quotes)
