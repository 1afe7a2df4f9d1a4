"""A sentence that could go into the brief: the source's own, or one that the summarizer wrote."""

from dataclasses import dataclass
from functools import cached_property

from citebrief.brief.coherence import leans
from citebrief.brief.content import is_code, is_complete, word_count
from citebrief.brief.results import Sentence
from citebrief.brief.statements import Statement
from citebrief.neural.summarizer import plain
from citebrief.text import terms


@dataclass(frozen=True, eq=False)
class Line:
    statements: tuple[Statement, ...]  # what it says
    written: str | None = None
    antecedents: tuple[Statement, ...] = ()  # cited too, because they name what a pronoun stood for

    @property
    def first(self) -> Statement:
        return self.statements[0]

    @cached_property
    def terms(self) -> list[str]:
        return terms([self.first.attributed(self.written or self.first.body)], self.first.language)[0]

    @cached_property
    def words(self) -> int:
        return word_count(self.first.attributed(self.written or self.first.body))

    @cached_property
    def leans(self) -> bool:
        return leans(self.written) if self.written and self.antecedents else self.first.leans

    @cached_property
    def is_condensed(self) -> bool:
        """Rewritten, and not just stopped early."""
        return self.written is not None and not plain(self.first.standalone).startswith(self.written[:-1])

    def follows(self, other: "Line") -> bool:
        """Whether it comes straight after the other in the source."""
        before = self.first.previous
        return before is not None and before.key == other.statements[-1].key

    def sentence(self, after: "Line | None") -> Sentence:
        text = self.written or (self.first.body if after and self.follows(after) else self.first.standalone)
        if not is_complete(text) and not is_code(text):
            text = text.rstrip(",;: ") + ("." if self.first.language not in ("zh", "ja") else "。")
        cited = [*self.antecedents, *self.statements]
        citations = tuple(citation for statement in cited for citation in statement.citations())
        return Sentence(self.first.attributed(text), citations, self.first.language, self.written is not None)
