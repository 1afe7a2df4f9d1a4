"""What the HTTP API takes and returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

from fastapi import HTTPException
from pydantic import BaseModel, ConfigDict, Field, model_validator

from citebrief.across.comparison import Change
from citebrief.api import Filter
from citebrief.brief import Citation, Sentence
from citebrief.documents import BlockKind, Place, Skipped
from citebrief.errors import CitebriefError
from citebrief.search import Hit, RelatedWord
from citebrief.search.filter import metadata_from
from citebrief.web.live import Edition, Step

Short = Annotated[str, Field(max_length=1000, pattern=r"^[^\x00]*$")]
TableFormat = Literal["json", "csv", "markdown", "xlsx"]
SearchTerms = Annotated[str, Field(max_length=2000, description='The query. It may hold "a phrase", +word and -word.')]


class Filtered(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelt condition must not widen the answer

    path: list[Short] = Field([], max_length=50, description="Only from these files, folders or globs.")
    language: Short | None = Field(None, description="Only text in this language, such as en or zh.")
    since: Short | None = Field(None, description="Only documents dated then or later: 2024, 2024-03 or 2024-03-31.")
    until: Short | None = Field(None, description="Only documents dated then or earlier.")
    where: list[Short] = Field([], max_length=50, description="Only with this metadata, each as KEY=VALUE.")
    theme: int | None = Field(None, description="Only the theme of this number in /api/themes.")
    themes_key: Short | None = Field(None, description="The `key` of those themes. If it is another now, 410.")

    def filter(self, edition: Edition) -> Filter:
        chosen = Filter(self.path, self.language, self.since, self.until, metadata_from(self.where))
        if self.theme is None:
            return chosen
        kept = edition.themes()
        doc_ids = {theme.number: theme.doc_ids for theme in kept.themes}.get(self.theme)
        if doc_ids and self.themes_key in (None, kept.key):
            return replace(chosen, doc_ids=doc_ids)
        if self.themes_key:
            raise HTTPException(410, f"The themes have changed, and the one that was number {self.theme} is gone.")
        raise CitebriefError(f"There is no theme {self.theme}.")


class SearchQuery(Filtered):
    q: SearchTerms
    k: int = Field(10, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=100_000, description="How many of the best to pass over.")
    operators: bool = True
    counts: bool = Field(False, description="Also count the matching documents, and the matches in each hit.")


class MatchQuery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    q: SearchTerms
    doc_id: str
    operators: bool = True
    offset: int = Field(0, ge=0)
    limit: int = Field(1000, ge=1, le=10_000)


class ListQuery(Filtered):
    name: Short = Field("", description="Only documents with each of these words in their id or title.")
    offset: int = Field(0, ge=0, le=10**9)
    limit: int = Field(100, ge=1, le=1000)


class SummaryRequest(Filtered):
    words: int | None = Field(None, ge=1, le=2000, description="The most words. By default, as many as it needs.")
    extractive: bool = Field(False, description="Only quote, and use no model.")
    stream: bool = Field(False, description="Send events as lines of JSON, each sentence as soon as it is final.")


class AskRequest(SummaryRequest):
    model_config = ConfigDict(json_schema_extra={"examples": [{"question": "What was decided?", "words": 150}]})

    question: str
    earlier: list[str] = Field([], max_length=50, description="The questions before this one, oldest first.")


class TableRequest(Filtered):
    model_config = ConfigDict(json_schema_extra={"examples": [{"questions": ["Who signed it?", "When does it end?"]}]})

    questions: list[str] = Field(description="One for each column.")
    extractive: bool = Field(False, description="Use no model.")
    format: TableFormat = "json"
    stream: bool = Field(False, description="Send events as lines of JSON, each row as soon as it is done.")

    @model_validator(mode="after")
    def _streams_only_json(self) -> Self:
        if self.stream and self.format != "json":
            raise ValueError(f"a stream is JSON, and cannot be {self.format}")
        return self


@dataclass(frozen=True)
class BriefFields:
    answered: bool
    text: str
    sentences: Sequence[Sentence]
    notes: Sequence[str]
    nearest: Sequence[Citation]
    documents_searched: int
    skipped_files: int


@dataclass(frozen=True)
class Answer(BriefFields):
    markdown: str
    markdown_with_quotes: str


@dataclass(frozen=True)
class CitedRow:
    doc_id: str
    title: str
    skipped: str  # why the file could not be read
    cells: Sequence[BriefFields]


@dataclass(frozen=True)
class CitedTable:
    questions: Sequence[str]
    rows: Sequence[CitedRow]


@dataclass(frozen=True)
class Hits:
    hits: Sequence[Hit]
    undated: int  # documents that a date filter left out for having no date
    total: int | None = None
    match_counts: Sequence[int] | None = None


@dataclass(frozen=True)
class MatchList:
    total: int
    matches: Sequence[Hit]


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
    undated: int


@dataclass(frozen=True)
class RowValue:
    column: str
    start: int
    end: int


@dataclass(frozen=True)
class TextBlock:
    kind: BlockKind
    start: int
    end: int
    level: int
    values: Sequence[RowValue]


@dataclass(frozen=True)
class DocumentText(Listed):
    """Offsets count Unicode code points."""

    start: int
    end: int
    text: str
    places: Sequence[Place]
    has_pages: bool
    blocks: Sequence[TextBlock]


@dataclass(frozen=True)
class Comparison:
    summary: str
    changes: Sequence[Change]
    markdown: str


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
    key: str  # changes when the numbers come to mean other themes


@dataclass(frozen=True)
class Status:
    roots: Sequence[str]
    indexing: Step | None
    error: str | None
    briefs: int
    destination: str | None  # the server that is sent questions and passages, if the model is a URL
    edition: int | None = None
    fingerprint: str | None = None
    documents: int = 0
    languages: Sequence[str] = ()
    skipped: Sequence[Skipped] = ()
    not_included: int = 0


@dataclass(frozen=True)
class Problem:
    detail: str
