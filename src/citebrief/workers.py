"""Work spread over a Dask cluster. Inside `on_scheduler`, code that can use one finds it with `current_cluster`."""

import contextlib
import pickle
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import Any

from citebrief.errors import CitebriefError, require

CONNECT_SECONDS = 10
PATIENCE_SECONDS = 60  # with no worker at all: long enough for one to be restarted


class DaskCluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address

    def map[Item, Result](
        self, prepare: Callable[[], Callable[[Item], Result]], items: Iterable[Item], ahead: int = 2
    ) -> Iterator[Result]:
        """Results in order. Each worker calls `prepare` once, and the function that it returns on each of its items.

        At most `ahead` items are under way for each of the cluster's threads.
        """
        from cloudpickle import dumps

        shared = None
        running: deque[Any] = deque()
        counted, threads = -1.0, 1
        for number, item in enumerate(items):
            # A task, and not scattered data: Dask can make only a task again when its worker dies.
            shared = shared or self._submit(_SharedFunction, _version(), dumps(prepare))
            # Left alone, Dask runs tasks that come together in any order, and the one that is awaited may be last.
            running.append(self._submit(_run, shared, dumps(item), priority=-number))
            if time.monotonic() > counted + 1:  # workers come and go
                counted, threads = time.monotonic(), max(1, self._threads())
            while running and (len(running) >= ahead * threads or running[0].done()):
                yield self._result(running.popleft())
        while running:
            yield self._result(running.popleft())

    def _submit(self, function: Callable[..., object], *arguments: object, priority: int = 0) -> Any:
        """Arguments are pickled beforehand, or Dask would search them for keys and the scheduler would load them."""
        with self._failures(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(function, *arguments, pure=False, priority=priority)

    def _threads(self) -> int:
        with self._failures():
            return sum(self._client.nthreads().values())

    def _result(self, future: Any) -> Any:
        manned = time.monotonic()
        with self._failures():
            while not future.done():
                with contextlib.suppress(TimeoutError):
                    future.exception(timeout=1)  # waits
                if future.done() or self._threads():
                    manned = time.monotonic()
                elif time.monotonic() > manned + PATIENCE_SECONDS:
                    raise CitebriefError(f"The scheduler has no workers. Start one with `dask worker {self._address}`.")
            return future.result()

    @contextlib.contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except CitebriefError:
            raise
        except Exception as error:  # Dask's errors share no base class, and it raises again whatever a worker raised
            cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
            raise CitebriefError(
                f"The cluster at {self._address} failed ({cause}). See its logs, then run the command again."
            ) from error


_current: ContextVar[DaskCluster | None] = ContextVar("cluster", default=None)
current_cluster = _current.get


@contextlib.contextmanager
def on_scheduler(address: str | None) -> Iterator[None]:
    """Use the Dask scheduler at this address within the block. With None, everything stays on this computer."""
    if address is None:
        yield
        return
    with connected(address) as cluster:
        token = _current.set(cluster)
        try:
            yield
        finally:
            _current.reset(token)


@contextlib.contextmanager
def connected(address: str) -> Iterator[DaskCluster]:
    distributed = require("distributed", "dask")
    try:
        if not address.strip():  # Dask would fall back on an address from its settings, or start a cluster
            raise ValueError("the address is empty")
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception as error:
        raise CitebriefError(
            f"No Dask scheduler answers at {address!r} ({' '.join(str(error).split())[:200]}). "
            "Give the address that `dask scheduler` prints, such as tcp://HOST:8786."
        ) from error
    try:
        yield DaskCluster(client, address)
    finally:
        client.close()


def _version() -> str:
    from importlib.metadata import version

    return version("citebrief")


class _SharedFunction:
    """What the items of one `map` share. It leaves a worker's memory when the `map` ends."""

    def __init__(self, version: str, recipe: bytes) -> None:
        if version != _version():
            raise CitebriefError(f"A worker has citebrief {_version()}, not {version}. Install the same on each.")
        self._sent = version, recipe
        self._lock = threading.Lock()
        self._function: Callable[[object], object] | None = None

    def __reduce__(self) -> tuple[type[_SharedFunction], tuple[str, bytes]]:
        return _SharedFunction, self._sent  # each worker prepares its own function

    def function(self) -> Callable[[object], object]:
        with self._lock:
            self._function = self._function or pickle.loads(self._sent[1])()
            return self._function


def _run(shared: _SharedFunction, item: bytes) -> object:
    return shared.function()(pickle.loads(item))
