"""Running a tool's work on an index that is up to date, while the client is told how far it has come."""

import contextlib
import threading
import time
from collections.abc import Callable
from itertools import count

from anyio import CapacityLimiter, create_task_group, from_thread, sleep
from anyio.to_thread import run_sync
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult

from citebrief.api import Index
from citebrief.errors import CitebriefError
from citebrief.progress import Progress

SHORTEST_GAP, LONGEST_GAP = 0.2, 5  # seconds between reports. Each restarts a client's timeout


class LatestStep:
    """A `Progress` that any thread may call."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __call__(self, stage: str, done: int, total: int) -> None:
        self.text = f"{stage}: {done:,} of {total:,}" if total else stage


class Caller:
    def __init__(self, update: Callable[[Progress], Index]) -> None:
        self._update, self._updating = update, threading.Lock()
        self._indexing = LatestStep("Looking for changes")  # shared, since a call may wait for another's update

    def get_ahead(self) -> None:
        """Start on the index now. Clients wait only seconds for the handshake, so it cannot come first."""

        def update() -> None:
            with contextlib.suppress(CitebriefError, OSError):  # the first call meets it again, and reports it
                self._current()

        threading.Thread(target=update, daemon=True).start()

    async def call(
        self,
        work: Callable[[Index, Progress], CallToolResult],
        context: Context,
        limiter: CapacityLimiter | None = None,
    ) -> CallToolResult:
        own = LatestStep("")

        def progress(stage: str, done: int, total: int) -> None:
            own(stage, done, total)
            with contextlib.suppress(RuntimeError):  # a download may report from a thread of its own
                from_thread.check_cancelled()

        async with create_task_group() as reporting:
            reporting.start_soon(_report, context, lambda: own.text or self._indexing.text)
            try:
                return await run_sync(lambda: work(self._current(), progress), limiter=limiter)
            except Exception as error:  # raised in here, it would reach the client as a group
                failure = error
            finally:
                reporting.cancel_scope.cancel()
        if isinstance(failure, CitebriefError | OSError):
            raise ToolError(str(failure)) from failure
        raise failure

    def _current(self) -> Index:
        with self._updating:
            try:
                return self._update(self._indexing)
            finally:
                self._indexing("Looking for changes", 0, 0)


async def _report(context: Context, step: Callable[[], str]) -> None:
    """The protocol's number must always rise, so it counts the reports, and the message holds the step."""
    for number in count(1):
        told, due = step(), time.monotonic() + LONGEST_GAP
        await context.report_progress(number, None, told)
        while step() == told and time.monotonic() < due:
            await sleep(SHORTEST_GAP)
