"""What the routes share."""

from collections.abc import Callable
from typing import Annotated, Any

from anyio import CapacityLimiter
from anyio.to_thread import run_sync
from fastapi import Depends, Request

from citebrief.api import Filter
from citebrief.brief.writers import ServerDrafter, is_url
from citebrief.web.jobs import JobQueue
from citebrief.web.live import Edition, LiveIndex
from citebrief.web.schemas import Filtered


class Service:
    def __init__(self, live: LiveIndex, model: str | None = None, server_model: str | None = None) -> None:
        self.live = live
        self.writer: dict[str, Any] = {"model": model, "server_model": server_model}
        self.destination = ServerDrafter(model, server_model).address if model and is_url(model) else None
        # Slow work has threads of its own, so that a search never waits for one.
        self.briefs, self.tables = JobQueue("questions"), JobQueue("tables")
        self.drawing, self.comparing, self.organizing = CapacityLimiter(2), CapacityLimiter(2), CapacityLimiter(4)

    async def filtered[Result](self, edition: Edition, query: Filtered, work: Callable[[Filter], Result]) -> Result:
        """Do the work in a thread, with the query's filter. One that names a theme may have to find the themes."""
        limiter = None if query.theme is None else self.organizing
        return await run_sync(lambda: work(query.filter(edition)), limiter=limiter)

    def close(self) -> None:
        self.briefs.close()
        self.tables.close()
        self.live.close()


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Shared = Annotated[Service, Depends(_service)]
