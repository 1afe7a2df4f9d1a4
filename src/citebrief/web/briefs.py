"""The queue of briefs. One is written at a time, since each takes every core."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from citebrief.brief import Brief, BriefStream, Citation
from citebrief.brief.rendering import Numbering, as_dict, as_markdown, source_name
from citebrief.errors import CitebriefError

MOST_WAITING = 8
Event = dict[str, Any]


class QueueFullError(CitebriefError):
    pass


class BriefJob:
    """One brief, as events that pass from the writing thread to the event loop."""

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

    def write(self, stream: BriefStream) -> None:
        numbering = Numbering()
        try:
            self._stop_if_cancelled()
            for sentence in stream:
                self._stop_if_cancelled()
                marks = numbering.marks(sentence)
                self.tell("sentence", sentence=sentence, marks=marks, sources=_sources(numbering, marks))
            self.tell("done", brief=described(stream.result()))
        except CitebriefError as error:
            self.tell("error", status=400, detail=str(error))
        except Exception:
            logging.getLogger(__name__).exception("A brief failed.")
            self.tell("error", status=500, detail="The brief failed. The server's terminal has the details.")

    def _stop_if_cancelled(self) -> None:
        if self._cancelled.is_set():
            raise CitebriefError("Cancelled.")


class BriefQueue:
    def __init__(self) -> None:
        self._writer = ThreadPoolExecutor(1, "brief")
        self._jobs: dict[BriefJob, asyncio.Task[None]] = {}

    def __len__(self) -> int:
        return len(self._jobs)

    def submit(self, job: BriefJob, stream: BriefStream, client_gone: Callable[[], Any]) -> None:
        """Write the brief when its turn comes, unless the coroutine `client_gone` has returned by then."""
        if len(self) > MOST_WAITING:
            raise QueueFullError(f"{MOST_WAITING} questions are already waiting. Ask again in a few seconds.")
        if self._jobs:
            job.tell("queued", ahead=len(self))
        self._jobs[job] = asyncio.create_task(self._attend(job, stream, client_gone))

    def close(self) -> None:
        for job in self._jobs:
            job.cancel("The server is stopping.")
        self._writer.shutdown(wait=False, cancel_futures=True)

    async def _attend(self, job: BriefJob, stream: BriefStream, client_gone: Callable[[], Any]) -> None:
        written = asyncio.wrap_future(self._writer.submit(job.write, stream))
        gone = asyncio.create_task(client_gone())
        try:
            await asyncio.wait([written, gone], return_when=asyncio.FIRST_COMPLETED)
        finally:
            job.cancel("The request was cancelled.")  # unheard if the brief is done
            written.cancel()
            gone.cancel()
            del self._jobs[job]


def described(brief: Brief) -> dict[str, Any]:
    """What `citebrief ask --json` prints, and the brief as Markdown."""
    return as_dict(brief) | {"markdown": as_markdown(brief), "markdown_with_quotes": as_markdown(brief, quotes=True)}


def _sources(numbering: Numbering, marks: list[int]) -> list[dict[str, Any]]:
    cited: dict[int, list[Citation]] = dict(numbering.entries())
    return [{"number": n, "name": source_name(cited[n][0]), "citations": list(cited[n])} for n in marks]
