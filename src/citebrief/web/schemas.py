"""What the HTTP API takes and returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from citebrief.api import Filter
from citebrief.brief import Citation, Sentence
from citebrief.documents import Place, Skipped
from citebrief.errors import CitebriefError
from citebrief.search import Hit, RelatedWord
from citebrief.search.filter import metadata_from
from citebrief.web.live import Edition, Step

Short = Annotated[str, Field(max_length=1000, pattern=r"^[^\x00]*$")]


class Filtered(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelt condition must not widen the answer

    path: list[Short] = Field([], max_length=50, description="Only from these files, folders or globs.")
    language: Short | None = Field(None, description="Only text in this language, such as en or zh.")
    since: Short | None = Field(None, description="Only documents dated then or later: 2024, 2024-03 or 2024-03-31.")
    until: Short | None = Field(None, description="Only documents dated then or earlier.")
    where: list[Short] = Field([], max_length=50, description="Only with this metadata, each as KEY=VALUE.")
    theme: int | None = Field(None, description="Only the theme of this number in /api/themes.")

    def filter(self, edition: Edition) -> Filter:
        chosen = Filter(self.path, self.language, self.since, self.until, metadata_from(self.where))
        if self.theme is None:
            return chosen
        for theme in edition.themes():
            if theme.number == self.theme:
                return replace(chosen, doc_ids=theme.doc_ids)
        raise CitebriefError(f"There is no theme {self.theme}.")


class SearchQuery(Filtered):
    q: str = Field(max_length=2000, description='The query. It may hold "a phrase", +word and -word.')
    k: int = Field(10, ge=1, le=1000)
    operators: bool = True


class ListQuery(Filtered):
    offset: int = Field(0, ge=0, le=10**9)
    limit: int = Field(100, ge=1, le=1000)


class SummaryRequest(Filtered):
    words: int = Field(250, ge=1, le=2000, description="The most words that the brief may have.")
    extractive: bool = Field(False, description="Only quote, and use no model.")
    stream: bool = Field(False, description="Send events as lines of JSON, each sentence as soon as it is final.")


class AskRequest(SummaryRequest):
    model_config = ConfigDict(json_schema_extra={"examples": [{"question": "What was decided?", "words": 150}]})

    question: str


@dataclass(frozen=True)
class Answer:
    answered: bool
    text: str
    sentences: Sequence[Sentence]
    notes: Sequence[str]
    nearest: Sequence[Citation]
    documents_searched: int
    skipped_files: int
    markdown: str
    markdown_with_quotes: str


@dataclass(frozen=True)
class Hits:
    hits: Sequence[Hit]


@dataclass(frozen=True)
class Words:
    words: Sequence[RelatedWord]


@dataclass(frozen=True)
class Listed:
    id: str
    title: str
    metadata: Mapping[str, str]
    length: int


@dataclass(frozen=True)
class DocumentList:
    total: int
    documents: Sequence[Listed]


@dataclass(frozen=True)
class DocumentText(Listed):
    """Offsets count Unicode code points."""

    start: int
    end: int
    text: str
    places: Sequence[Place]
    has_pages: bool


@dataclass(frozen=True)
class Theme:
    number: int
    label: str
    documents: int
    share: float
    typical: Sequence[str]


@dataclass(frozen=True)
class Themes:
    themes: Sequence[Theme]


@dataclass(frozen=True)
class Status:
    roots: Sequence[str]
    indexing: Step | None
    error: str | None
    briefs: int
    edition: int | None = None
    documents: int = 0
    languages: Sequence[str] = ()
    skipped: Sequence[Skipped] = ()


@dataclass(frozen=True)
class Problem:
    detail: str
