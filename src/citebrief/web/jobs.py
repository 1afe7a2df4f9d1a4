"""Queues of long jobs. Each runs one job at a time, since a job takes every core."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from citebrief.errors import CitebriefError

MOST_WAITING = 8
Event = dict[str, Any]


class QueueFullError(CitebriefError):
    pass


class Job:
    """Events that pass from the working thread to the event loop."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._events: asyncio.Queue[Event] = asyncio.Queue()
        self._cancelled = threading.Event()

    def tell(self, event: str, **fields: Any) -> None:
        if not self._cancelled.is_set():
            self._loop.call_soon_threadsafe(self._events.put_nowait, {"event": event, **fields})

    def cancel(self, reason: str) -> None:
        self.tell("error", status=400, detail=reason)
        self._cancelled.set()

    def progress(self, stage: str, done: int, total: int) -> None:
        self._stop_if_cancelled()
        self.tell("progress", stage=stage, done=done, total=total)

    async def events(self) -> AsyncIterator[Event]:
        """The last is `done` or `error`."""
        while True:
            event = await self._events.get()
            yield event
            if event["event"] in ("done", "error"):
                return

    def run(self, work: Iterator[Event]) -> None:
        try:
            self._stop_if_cancelled()
            for event in work:
                self._stop_if_cancelled()
                self.tell(**event)
        except CitebriefError as error:
            self.tell("error", status=400, detail=str(error))
        except Exception:
            logging.getLogger(__name__).exception("A request failed.")
            self.tell("error", status=500, detail="The request failed. The server's terminal has the details.")

    def _stop_if_cancelled(self) -> None:
        if self._cancelled.is_set():
            raise CitebriefError("Cancelled.")


class JobQueue:
    def __init__(self, name: str) -> None:
        """`name` is what its jobs are, in the plural."""
        self._name, self._worker = name, ThreadPoolExecutor(1, name)
        self._jobs: dict[Job, asyncio.Task[None]] = {}

    def __len__(self) -> int:
        return len(self._jobs)

    def submit(self, job: Job, work: Iterator[Event], client_gone: Callable[[], Any]) -> None:
        """Do the work when its turn comes, unless the coroutine `client_gone` has returned by then."""
        if len(self) > MOST_WAITING:
            raise QueueFullError(f"{MOST_WAITING} {self._name} are already waiting. Ask again in a few seconds.")
        if self._jobs:
            job.tell("queued", ahead=len(self))
        self._jobs[job] = asyncio.create_task(self._attend(job, work, client_gone))

    def close(self) -> None:
        for job in self._jobs:
            job.cancel("The server is stopping.")
        self._worker.shutdown(wait=False, cancel_futures=True)

    async def _attend(self, job: Job, work: Iterator[Event], client_gone: Callable[[], Any]) -> None:
        done = asyncio.wrap_future(self._worker.submit(job.run, work))
        gone = asyncio.create_task(client_gone())
        try:
            await asyncio.wait([done, gone], return_when=asyncio.FIRST_COMPLETED)
        finally:
            job.cancel("The request was cancelled.")  # unheard if the job is done
            done.cancel()
            gone.cancel()
            del self._jobs[job]
