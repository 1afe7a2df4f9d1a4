"""Read many files at once, in processes whose crash or hang costs one file."""

import contextlib
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from citebrief.machine import available_cores
from citebrief.processes import module_command, start_child
from citebrief.read import limits
from citebrief.read.model import Columns, Reading, SourceFile
from citebrief.read.readers import READERS, failure, read_file, refusal, suffix_of

# Small files of these kinds are read in less time than it takes to send them to a worker, by code that cannot crash.
SAFE_READERS = frozenset({"plain", "markdown", "rst", "subtitles", "delimited", "jsonl"})
SMALL_BYTES = 256 * 1024
MAX_WORKERS = 8
AHEAD_FILES = 256
AHEAD_BYTES = 256 * limits.MEGABYTE
WORKER_COMMAND = module_command("citebrief.read.workers.worker")


def read_here(files: Sequence[SourceFile], columns: Columns) -> Iterator[Reading]:
    """Read files in order, working a bounded distance ahead of the caller."""
    waiting: deque[tuple[SourceFile, Callable[[], Reading]]] = deque()
    position = bytes_ahead = 0
    with contextlib.closing(Pool(columns)) as pool:
        while waiting or position < len(files):
            first = position
            while position < min(len(files), first + AHEAD_FILES - len(waiting)) and bytes_ahead < AHEAD_BYTES:
                position, bytes_ahead = position + 1, bytes_ahead + files[position].size
            # The largest first, or one that came last would run alone.
            started = {n: pool.start(files[n]) for n in sorted(range(first, position), key=lambda n: -files[n].size)}
            waiting += ((files[n], started[n]) for n in range(first, position))
            file, result = waiting.popleft()
            yield result()
            bytes_ahead -= file.size


def needs_worker(file: SourceFile) -> bool:
    suffix = suffix_of(file.id)
    return not refusal(suffix, file.size) and (READERS[suffix] not in SAFE_READERS or file.size > SMALL_BYTES)


class Pool:
    """A thread and a process for each core, started on demand."""

    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        self._threads = ThreadPoolExecutor(min(available_cores(), MAX_WORKERS))
        self._workers: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._closed = False

    def start(self, file: SourceFile) -> Callable[[], Reading]:
        """A function that gives the file's reading. A file that needs a worker is under way at once."""
        if needs_worker(file):
            return self._threads.submit(self._read, file).result
        return partial(read_file, file, self._columns)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._workers.values():
                worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            _reap(worker)

    def _read(self, file: SourceFile) -> Reading:
        worker, seconds, start = self._worker(), limits.seconds_for(file.size), time.monotonic()
        assert worker.stdin and worker.stdout
        try:
            pickle.dump((file, self._columns, seconds), worker.stdin)
            worker.stdin.flush()
            reading: Reading = pickle.load(worker.stdout)
        except OSError, EOFError, pickle.UnpicklingError:
            with self._lock:
                del self._workers[threading.get_ident()]
            return _loss(file, _reap(worker), seconds, time.monotonic() - start)
        return reading

    def _worker(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise RuntimeError("reading was stopped")
            if threading.get_ident() not in self._workers:
                command = [*WORKER_COMMAND, str(limits.MEMORY_BYTES)]
                worker = start_child(command, subprocess.DEVNULL, OPENBLAS_NUM_THREADS="1")
                self._workers[threading.get_ident()] = worker
            return self._workers[threading.get_ident()]


def _loss(file: SourceFile, status: int, allowed: float, elapsed: float) -> Reading:
    """Why a worker ended. Only what is not the file's doing is tried again, since every command would wait for it."""
    if sys.platform != "win32" and status == -signal.SIGPROF:
        return failure(file, f"the parser was stopped after {allowed:.0f} seconds of work without progress")
    if status == 1 and elapsed >= 2 * allowed:
        return failure(file, f"timed out after {elapsed:.0f} seconds", retry=True)
    # Status 1 is a worker that could not start, and signals 9 and 15 come from outside.
    return failure(file, f"the parser crashed or ran out of memory (status {status})", retry=status in (1, -9, -15))


def _reap(worker: subprocess.Popen[bytes]) -> int:
    with contextlib.suppress(OSError, subprocess.TimeoutExpired):
        worker.communicate(timeout=2)
    worker.kill()
    return worker.wait()
