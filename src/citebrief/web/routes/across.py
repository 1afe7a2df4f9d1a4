"""Routes that set documents beside each other."""

from anyio.to_thread import run_sync
from fastapi import APIRouter, Response

from citebrief.across.comparison import rendering
from citebrief.web import schemas
from citebrief.web.replies import reply
from citebrief.web.service import Shared

router = APIRouter()


@router.get("/compare", response_model=schemas.Comparison)
async def compare(old: str, new: str, service: Shared) -> Response:
    """What was added, removed and changed between two documents, in the new one's order."""
    edition = await service.live.current()

    def compared() -> Response:
        changes = edition.index.compare(old, new)
        return reply(schemas.Comparison(rendering.summary(changes), changes, rendering.as_markdown(changes)), edition)

    return await run_sync(compared, limiter=service.comparing)
