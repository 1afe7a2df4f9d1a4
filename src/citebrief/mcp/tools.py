"""Tools to ask, search and read, over an index that is brought up to date before each call."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from itertools import islice
from typing import Annotated, Any

from anyio import CapacityLimiter
from mcp.server.mcpserver import Context
from mcp.types import CallToolResult, TextContent
from pydantic import Field

from citebrief.across import table_files
from citebrief.across.comparison.rendering import summary
from citebrief.across.table import Table
from citebrief.api import Filter, Index
from citebrief.brief import Brief
from citebrief.brief.rendering import as_dict, as_markdown
from citebrief.documents import count_files
from citebrief.errors import CitebriefError
from citebrief.mcp.calls import Caller
from citebrief.progress import Progress
from citebrief.strings import encodable

LONGEST_PASSAGE = 20_000  # characters
USUAL_PASSAGE = 4000
SearchTerms = Annotated[str, Field(max_length=2000, description='It may hold "a phrase", +word and -word.')]
DocId = Annotated[str, Field(description="As a citation or a hit gives it.")]
Offset = Annotated[int, Field(ge=0, description="How many to pass over.")]
Limit = Annotated[int, Field(ge=1, le=500, description="The most to return.")]
Paths = Annotated[tuple[str, ...], Field(description="Only from these files, folders or globs.")]
Language = Annotated[str | None, Field(description="Only text in this language (ISO 639-1).")]
Day = Annotated[str | None, Field(description="A bound on the documents' dates: 2024, 2024-03 or 2024-03-31.")]
Metadata = Annotated[dict[str, str] | None, Field(description="Only documents with these metadata values.")]


class Tools:
    def __init__(self, caller: Caller, model: str | None = None, server_model: str | None = None) -> None:
        self._call = caller.call
        self._writer: dict[str, Any] = {"model": model, "server_model": server_model}
        # Each takes every core, but a question must not wait for a table.
        self._writing, self._filling = CapacityLimiter(1), CapacityLimiter(1)

    async def ask(
        self,
        call: Context,
        question: str,
        words: Annotated[int | None, Field(ge=1, le=2000, description="By default, as many as it needs.")] = None,
        extractive: Annotated[bool, Field(description="Only quote, and use no model.")] = False,
        earlier: Annotated[tuple[str, ...], Field(max_length=50, description="Earlier questions, oldest first.")] = (),
        paths: Paths = (),
        language: Language = None,
        since: Day = None,
        until: Day = None,
        metadata: Metadata = None,
    ) -> CallToolResult:
        """Answer a question with a short brief in which every sentence is cited, or say that there is no answer."""

        def write(index: Index, progress: Progress) -> CallToolResult:
            where = Filter(paths, language, since, until, metadata or {})
            brief = index.ask(
                question, words, extractive, earlier=earlier, where=where, progress=progress, **self._writer
            )
            text = f"{as_markdown(brief, quotes=True)}\n{json.dumps(_with_skipped(index, spans=_spans([brief])))}"
            return _result(as_dict(brief), text)

        return await self._call(write, call, self._writing)

    async def search(
        self,
        call: Context,
        query: SearchTerms,
        k: Annotated[int, Field(ge=1, le=100, description="The most documents to return.")] = 10,
        paths: Paths = (),
        language: Language = None,
        since: Day = None,
        until: Day = None,
        metadata: Metadata = None,
    ) -> CallToolResult:
        """Find the best documents for a query, each with a snippet and its offsets."""

        def find(index: Index, _: Progress) -> CallToolResult:
            where = Filter(paths, language, since, until, metadata or {})
            hits = [asdict(hit) for hit in index.search(query, k, operators=True, where=where)]
            return _result(
                _with_skipped(index, hits=hits, total=index.count(query, where), undated=index.undated(where))
            )

        return await self._call(find, call)

    async def matches(
        self, call: Context, query: SearchTerms, doc_id: DocId, offset: Offset = 0, limit: Limit = 50
    ) -> CallToolResult:
        """Find every place in one document where a query matches, in order."""

        def find(index: Index, _: Progress) -> CallToolResult:
            found = index.matches(query, doc_id)
            return _result({"total": len(found), "matches": [asdict(hit) for hit in found[offset : offset + limit]]})

        return await self._call(find, call)

    async def table(
        self,
        call: Context,
        questions: Annotated[tuple[str, ...], Field(description="One for each column.")],
        extractive: Annotated[bool, Field(description="Use no model.")] = False,
        offset: Offset = 0,
        limit: Limit = 50,
        paths: Paths = (),
        language: Language = None,
        since: Day = None,
        until: Day = None,
        metadata: Metadata = None,
    ) -> CallToolResult:
        """Put the same questions to each document: a row for each, of short cited answers from it alone."""

        def fill(index: Index, progress: Progress) -> CallToolResult:
            where = Filter(paths, language, since, until, metadata or {})
            stream = index.table_stream(questions, where, extractive=extractive, progress=progress, **self._writer)
            rows = tuple(islice(stream, offset, offset + limit))
            about = {"total": stream.total, "spans": _spans(cell for row in rows for cell in row.cells)}
            text = f"{table_files.as_markdown(Table(stream.questions, rows))}\n{json.dumps(about)}"
            listed = list(map(table_files.row_as_dict, rows))
            return _result({"questions": stream.questions, "total": stream.total, "rows": listed}, text)

        return await self._call(fill, call, self._filling)

    async def compare(
        self, call: Context, old: DocId, new: DocId, offset: Offset = 0, limit: Limit = 50
    ) -> CallToolResult:
        """List what was added, removed and changed between two versions of a document, with both citations."""

        def compare(index: Index, _: Progress) -> CallToolResult:
            changes = index.compare(old, new)
            chosen = [asdict(change) for change in changes[offset : offset + limit]]
            return _result({"summary": summary(changes), "total": len(changes), "changes": chosen})

        return await self._call(compare, call)

    async def read_passage(
        self,
        call: Context,
        doc_id: DocId,
        start: Annotated[int, Field(ge=0, description="An offset in characters.")] = 0,
        end: Annotated[int | None, Field(ge=0, description=f"By default, {USUAL_PASSAGE:,} past the start.")] = None,
        context: Annotated[int, Field(ge=0, description="Characters to add on each side.")] = 0,
    ) -> CallToolResult:
        """Read a stretch of an indexed document, of up to 20,000 characters. The result says where it ends."""

        def read(index: Index, _: Progress) -> CallToolResult:
            document = index.document(doc_id)
            length, wanted_end = len(document.text), start + USUAL_PASSAGE if end is None else end
            if start > min(length, wanted_end):
                raise CitebriefError(f"`start` must be at most `end`, and at most the length, which is {length:,}.")
            margin = max(0, min(context, (LONGEST_PASSAGE - wanted_end + start) // 2))
            first = max(0, start - margin)
            last = min(length, wanted_end + margin, first + LONGEST_PASSAGE)
            place = document.place_at(start)
            about = {"doc_id": doc_id, "title": document.title, "place": place and place.label, "length": length}
            return _result(about | {"start": first, "end": last, "text": document.text[first:last]})

        return await self._call(read, call)


def _spans(briefs: Iterable[Brief]) -> list[dict[str, Any]]:
    """Some clients show the model only a result's text, so that too has the offsets that `read_passage` takes."""
    groups = (cited for brief in briefs for cited in [*(s.citations for s in brief.sentences), brief.nearest])
    return [{"doc_id": c.doc_id, "start": c.start, "end": c.end} for cited in groups for c in cited]


def _with_skipped(index: Index, **fields: Any) -> dict[str, Any]:
    return fields | {"skipped_files": count_files(index.report.skipped)}


def _result(fields: dict[str, Any], text: str | None = None) -> CallToolResult:
    plain, text = encodable(json.dumps(fields, ensure_ascii=False)), encodable(text or "")
    return CallToolResult(content=[TextContent(text=text or plain)], structured_content=json.loads(plain))
