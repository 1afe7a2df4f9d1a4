"""The HTTP API."""

import json
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Annotated, Any

from anyio import CapacityLimiter
from anyio.to_thread import run_sync
from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import HTMLResponse, StreamingResponse
from pydantic import Field

from citebrief.brief import BriefStream
from citebrief.documents import Document
from citebrief.errors import CitebriefError
from citebrief.web import pages, schemas
from citebrief.web.briefs import BriefJob, BriefQueue
from citebrief.web.live import Edition, LiveIndex
from citebrief.web.subprocess_call import call_in_subprocess

Span = Annotated[str, Field(pattern=r"^[0-9]{1,12}-[0-9]{1,12}$")]
Offset = Annotated[int | None, Query(ge=0)]
NDJSON = "application/x-ndjson"
BRIEF: dict[str, Any] = {
    "response_model": schemas.Answer,
    "responses": {200: {"content": {NDJSON: {}}}, 429: {"model": schemas.Problem, "description": "The queue is full"}},
}


def encoded(value: Any) -> str:
    """In ASCII, which holds even the lone surrogates of a damaged document."""
    return json.dumps(value, default=vars, separators=(",", ":"))


def reply(value: Any, status: int = 200) -> Response:
    return Response(encoded(value), status, media_type="application/json")


class Api:
    def __init__(self, live: LiveIndex, queue: BriefQueue) -> None:
        self.live, self.queue = live, queue
        # Slow work has threads of its own, so that a search never waits for one.
        self._drawing, self._organizing = CapacityLimiter(2), CapacityLimiter(4)

    def router(self) -> APIRouter:
        router = APIRouter(prefix="/api", responses={"4XX": {"model": schemas.Problem, "description": "Refused"}})
        router.post("/ask", **BRIEF)(self.ask)
        router.post("/summarize", **BRIEF)(self.summarize)
        router.get("/search", response_model=schemas.Hits)(self.search)
        router.get("/related", response_model=schemas.Words)(self.related)
        router.get("/documents", response_model=schemas.DocumentList)(self.documents)
        router.get("/documents/{doc_id:path}", response_model=schemas.DocumentText)(self.document)
        router.get("/page", response_model=pages.RenderedPage)(self.page)
        router.get("/themes", response_model=schemas.Themes)(self.themes)
        router.get("/map", response_class=HTMLResponse)(self.map)
        router.get("/status", response_model=schemas.Status)(self.status)
        return router

    async def ask(self, asked: schemas.AskRequest, request: Request) -> Response:
        """A brief in which every sentence is cited. Where the documents hold no answer, `answered` is false."""
        edition = await self.live.current()
        return await self._brief(edition, partial(edition.index.ask_stream, asked.question), asked, request)

    async def summarize(self, asked: schemas.SummaryRequest, request: Request) -> Response:
        """A cited brief of the documents, with no question."""
        edition = await self.live.current()
        return await self._brief(edition, edition.index.summarize_stream, asked, request)

    async def search(self, query: Annotated[schemas.SearchQuery, Query()]) -> Response:
        """The best documents, each shown by its best match."""
        edition = await self.live.current()
        search = partial(edition.index.search, query.q, query.k, operators=query.operators)
        return reply(schemas.Hits(await self._run(query, lambda: search(where=query.filter(edition)))))

    async def related(
        self,
        word: Annotated[str, Query(max_length=200)],
        k: Annotated[int, Query(ge=1, le=1000)] = 10,
        language: str | None = None,
    ) -> Response:
        """The words that the documents use most like this one."""
        edition = await self.live.current()
        return reply(schemas.Words(await run_sync(edition.index.related, word, k, language)))

    async def documents(self, query: Annotated[schemas.ListQuery, Query()]) -> Response:
        """The documents that pass the filter, without their text."""
        edition = await self.live.current()

        def listing() -> schemas.DocumentList:
            where = query.filter(edition)
            chosen = islice(edition.index.documents(where), query.offset, query.offset + query.limit)
            listed = [schemas.Listed(d.id, d.title, d.metadata, len(d.text)) for d in chosen]
            return schemas.DocumentList(edition.index.searcher.count_documents(where), listed)

        return reply(await self._run(query, listing))

    async def document(self, doc_id: str, start: Offset = None, end: Offset = None) -> Response:
        """A document's text as it was indexed, or the stretch from `start` to `end`."""
        edition = await self.live.current()
        found = await run_sync(_document, edition, doc_id)
        start, end, _ = slice(start, end).indices(len(found.text))
        end = max(start, end)
        places = [place for place in found.places if place == found.place_at(start) or start < place.start < end]
        about = found.id, found.title, found.metadata, len(found.text)
        return reply(schemas.DocumentText(*about, start, end, found.text[start:end], places, _is_pdf(edition, doc_id)))

    async def page(
        self,
        doc_id: str,
        page: Annotated[int, Query(ge=1)],
        span: Annotated[list[Span], Query(max_length=50, default_factory=list, description="START-END")],
    ) -> Response:
        """A page of a PDF as a picture, with boxes around the spans of the document's text that lie on it."""
        edition = await self.live.current()

        def draw() -> pages.RenderedPage:
            document = _document(edition, doc_id)
            if not _is_pdf(edition, doc_id):
                raise HTTPException(404, "Only a PDF file in the folder has pages to show.")
            spans = [(int(start), int(end)) for start, end in (text.split("-") for text in span)]
            task = partial(pages.render, edition.files[doc_id], page, pages.quotations(document, page, spans))
            return call_in_subprocess(task, "Drawing the page")

        return reply(await run_sync(draw, limiter=self._drawing))

    async def themes(self, k: Annotated[int | None, Query(ge=1, le=100)] = None) -> Response:
        """The collection's themes. Without `k`, their number is chosen from the documents."""
        edition = await self.live.current()
        found = await run_sync(edition.themes, k, limiter=self._organizing)
        return reply(
            schemas.Themes([schemas.Theme(t.number, t.label, len(t.doc_ids), t.share, t.typical) for t in found])
        )

    async def map(self) -> Response:
        """The map of the collection, as one HTML file."""
        edition = await self.live.current()
        return HTMLResponse((await run_sync(edition.map, limiter=self._organizing)).encode(errors="replace"))

    async def status(self) -> Response:
        """What is indexed, what was skipped, and how far an update has come. This never waits."""
        live, edition = self.live, self.live.edition
        state = [root.path for root in live.settings.roots], live.step, live.error, len(self.queue)
        if not edition:
            return reply(schemas.Status(*state))
        report = edition.index.report
        return reply(schemas.Status(*state, edition.number, report.documents, list(report.languages), report.skipped))

    async def _run(self, query: schemas.Filtered, work: Callable[[], Any]) -> Any:
        return await run_sync(work, limiter=None if query.theme is None else self._organizing)

    async def _brief(
        self, edition: Edition, begin: Callable[..., BriefStream], asked: schemas.SummaryRequest, request: Request
    ) -> Response:
        async def client_gone() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass

        job = BriefJob()
        begin = partial(begin, asked.words, asked.extractive, progress=job.progress)
        self.queue.submit(job, await self._run(asked, lambda: begin(where=asked.filter(edition))), client_gone)
        if asked.stream:
            return StreamingResponse((f"{encoded(event)}\n" async for event in job.events()), media_type=NDJSON)
        *_, last = [event async for event in job.events()]
        if last["event"] == "error":
            raise HTTPException(last["status"], last["detail"])
        return reply(last["brief"])


def _document(edition: Edition, doc_id: str) -> Document:
    try:
        return edition.index.document(doc_id)
    except CitebriefError:
        raise HTTPException(404, f"The index has no document {doc_id!r:.200}.") from None


def _is_pdf(edition: Edition, doc_id: str) -> bool:
    return doc_id in edition.files and doc_id.lower().endswith(".pdf")
