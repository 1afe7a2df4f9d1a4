"""Routes that write a brief."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response

from citebrief.brief import Brief, BriefStream
from citebrief.brief.rendering import Numbering, as_dict, as_markdown, source_name
from citebrief.web import schemas
from citebrief.web.jobs import Event, Job
from citebrief.web.live import Edition
from citebrief.web.replies import reply
from citebrief.web.routes.streaming import RESPONSES, finished, start, streamed
from citebrief.web.service import Service, Shared

router = APIRouter(responses=RESPONSES)


@router.post("/ask", response_model=schemas.Answer)
async def ask(asked: schemas.AskRequest, request: Request, service: Shared) -> Response:
    """A brief in which every sentence is cited. Where the documents hold no answer, `answered` is false."""
    edition = await service.live.current()
    begin = partial(edition.index.ask_stream, asked.question, earlier=asked.earlier)
    return await _brief(service, edition, begin, asked, request)


@router.post("/summarize", response_model=schemas.Answer)
async def summarize(asked: schemas.SummaryRequest, request: Request, service: Shared) -> Response:
    """A cited brief of the documents, with no question."""
    edition = await service.live.current()
    return await _brief(service, edition, edition.index.summarize_stream, asked, request)


async def _brief(
    service: Service,
    edition: Edition,
    begin: Callable[..., BriefStream],
    asked: schemas.SummaryRequest,
    request: Request,
) -> Response:
    job = Job()
    begin = partial(begin, asked.words, asked.extractive, progress=job.progress, **service.writer)
    stream = await service.filtered(edition, asked, lambda where: begin(where=where))
    start(service.briefs, job, _events(stream), request)
    return streamed(job, edition) if asked.stream else reply((await finished(job))["brief"], edition)


def _events(stream: BriefStream) -> Iterator[Event]:
    numbering = Numbering()
    if evidence := stream.evidence():
        yield {"event": "evidence", "citations": evidence}
    for sentence in stream:
        marks, cited = numbering.marks(sentence), dict(numbering.entries())
        sources = [{"number": n, "name": source_name(cited[n][0]), "citations": list(cited[n])} for n in marks]
        yield {"event": "sentence", "sentence": sentence, "marks": marks, "sources": sources}
    yield {"event": "done", "brief": _described(stream.result())}


def _described(brief: Brief) -> dict[str, Any]:
    """What `citebrief ask --json` prints, and the brief as Markdown."""
    return as_dict(brief) | {"markdown": as_markdown(brief), "markdown_with_quotes": as_markdown(brief, quotes=True)}
