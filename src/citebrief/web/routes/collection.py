"""Routes about the collection as a whole."""

from typing import Annotated

from anyio.to_thread import run_sync
from fastapi import APIRouter, Query, Response
from fastapi.responses import HTMLResponse

from citebrief.web import schemas
from citebrief.web.replies import made_from, reply
from citebrief.web.service import Service, Shared

ThemeCount = Annotated[int | None, Query(ge=1, le=100)]

router = APIRouter()


@router.get("/themes", response_model=schemas.Themes)
async def themes(service: Shared, k: ThemeCount = None) -> Response:
    """The themes that are kept with the index, or `k` others, which are not kept."""
    return await _themes(service, k, fresh=False)


@router.post("/themes", response_model=schemas.Themes)
async def new_themes(service: Shared, k: ThemeCount = None) -> Response:
    """Find the themes again, and keep them. Without `k`, their number is chosen from the documents."""
    return await _themes(service, k, fresh=True)


@router.get("/map", response_class=HTMLResponse)
async def draw_map(service: Shared) -> Response:
    """The map of the collection, as one HTML file."""
    edition = await service.live.current()
    html = await run_sync(edition.map, limiter=service.organizing)
    return HTMLResponse(html.encode(errors="replace"), headers=made_from(edition))


@router.get("/status", response_model=schemas.Status)
async def status(service: Shared) -> Response:
    """What is indexed, what was left out, and how far an update has come. This never waits."""
    live, edition = service.live, service.live.edition
    state = [root.path for root in live.settings.roots], live.step, live.error, len(service.briefs), service.destination
    if not edition:
        return reply(schemas.Status(*state))
    report = edition.index.report
    held = report.documents, list(report.languages), report.skipped, report.not_included
    return reply(schemas.Status(*state, edition.number, edition.fingerprint, *held))


async def _themes(service: Service, k: int | None, fresh: bool) -> Response:
    edition = await service.live.current()
    found = await run_sync(edition.themes, k, fresh, limiter=service.organizing)
    listed = [schemas.Theme(t.number, t.label, len(t.doc_ids), t.share, t.typical) for t in found.themes]
    return reply(schemas.Themes(listed, found.key), edition)
