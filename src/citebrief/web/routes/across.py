"""Routes that set documents beside each other."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from anyio.to_thread import run_sync
from fastapi import APIRouter, Request, Response

from citebrief.across import table_files
from citebrief.across.comparison import rendering
from citebrief.across.table import Table, TableStream
from citebrief.strings import encodable
from citebrief.web import schemas
from citebrief.web.jobs import Event, Job
from citebrief.web.replies import encoded, made_from, reply
from citebrief.web.routes.streaming import NDJSON, RESPONSES, finished, start, streamed
from citebrief.web.service import Shared

MEDIA_TYPES = {
    "json": "application/json",
    "csv": "text/csv",
    "markdown": "text/markdown",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
FILES: dict[str, Any] = {"content": {kind: {} for kind in [NDJSON, *MEDIA_TYPES.values()]}}

router = APIRouter()


@router.post("/table", response_model=schemas.CitedTable, responses=RESPONSES | {200: FILES})
async def table(asked: schemas.TableRequest, request: Request, service: Shared) -> Response:
    """A row for each document, with its own cited answer to each question. Finished rows are kept for the next call."""
    edition, job = await service.live.current(), Job()
    options = {"extractive": asked.extractive, "progress": job.progress, **service.writer}
    stream = await service.filtered(edition, asked, partial(edition.index.table_stream, asked.questions, **options))
    start(service.tables, job, _events(stream), request)
    if asked.stream:
        return streamed(job, edition)
    await finished(job)
    content = await run_sync(_as_file, stream.result(), asked.format)
    return Response(content, headers=made_from(edition), media_type=MEDIA_TYPES[asked.format])


@router.get("/compare", response_model=schemas.Comparison)
async def compare(old: str, new: str, service: Shared) -> Response:
    """What was added, removed and changed between two documents, in the new one's order."""
    edition = await service.live.current()

    def compared() -> Response:
        changes = edition.index.compare(old, new)
        return reply(schemas.Comparison(rendering.summary(changes), changes, rendering.as_markdown(changes)), edition)

    return await run_sync(compared, limiter=service.comparing)


def _events(stream: TableStream) -> Iterator[Event]:
    yield {"event": "table", "questions": stream.questions, "total": stream.total}
    for row in stream:
        yield {"event": "row", "row": table_files.row_as_dict(row)}
    yield {"event": "done"}


def _as_file(table: Table, kind: schemas.TableFormat) -> bytes | str:
    if kind == "xlsx":
        return table_files.as_xlsx(table)
    if kind == "json":
        return encoded({"questions": table.questions, "rows": list(map(table_files.row_as_dict, table.rows))})
    return encodable(table_files.as_csv(table) if kind == "csv" else table_files.as_markdown(table))
