"""A job's events as a reply."""

from collections.abc import Iterator
from typing import Any

from fastapi import HTTPException, Request, Response
from fastapi.responses import StreamingResponse

from citebrief.web.jobs import Event, Job, JobQueue
from citebrief.web.live import Edition
from citebrief.web.replies import encoded, made_from
from citebrief.web.schemas import Problem

NDJSON = "application/x-ndjson"
RESPONSES: dict[int | str, dict[str, Any]] = {
    200: {"content": {NDJSON: {}}},
    429: {"model": Problem, "description": "The queue is full"},
}


def start(queue: JobQueue, job: Job, work: Iterator[Event], request: Request) -> None:
    async def client_gone() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    queue.submit(job, work, client_gone)


def streamed(job: Job, edition: Edition) -> Response:
    lines = (f"{encoded(event)}\n" async for event in job.events())
    return StreamingResponse(lines, headers=made_from(edition), media_type=NDJSON)


async def finished(job: Job) -> Event:
    """The `done` event."""
    async for event in job.events():
        last = event
    if last["event"] == "error":
        raise HTTPException(last["status"], last["detail"])
    return last
