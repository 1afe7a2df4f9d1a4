"""Grouping documents into segments of bounded size, and packing several at a time."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

from citebrief.documents import Document
from citebrief.machine import available_cores
from citebrief.store.arrays import encode
from citebrief.store.packing import Entry
from citebrief.workers import current_cluster

SEGMENT_SIZE = 12_000_000  # bytes of text: what a change to one file costs to write again
_DOCUMENT_OVERHEAD = 100
_MOST_THREADS = 4  # each holds about 250 MB


@dataclass(frozen=True)
class SegmentBatch:
    entries: list[Entry]
    whole: bool = True  # False if its last source goes on in the next batch


def size_of(document: Document) -> int:
    title, text = document.title, document.text
    return len(title) + len(text) if title.isascii() and text.isascii() else len(encode(title)) + len(encode(text))


def batches(entries: Iterable[Entry]) -> Iterator[SegmentBatch]:
    """Only a source that is too large for one segment is split, and then it shares its segments with no other."""
    waiting: list[Entry] = []
    room = SEGMENT_SIZE
    for entry in entries:
        sizes = [size_of(document) + _DOCUMENT_OVERHEAD for document in entry.documents]
        size = sum(sizes)
        if waiting and size > room:
            yield SegmentBatch(waiting)
            waiting, room = [], SEGMENT_SIZE
        if size > SEGMENT_SIZE:
            yield from _split(entry, sizes)
        else:
            waiting.append(entry)
            room -= size
    if waiting:
        yield SegmentBatch(waiting)


def _split(entry: Entry, sizes: list[int]) -> Iterator[SegmentBatch]:
    first, room = 0, SEGMENT_SIZE
    for number, size in enumerate(sizes):
        if size > room and number > first:
            yield SegmentBatch([Entry(entry.source, entry.documents[first:number])], whole=False)
            first, room = number, SEGMENT_SIZE
        room -= size
    yield SegmentBatch([Entry(entry.source, entry.documents[first:])])


def in_parallel[T](work: Callable[[SegmentBatch], T], todo: Iterable[SegmentBatch]) -> Iterator[T]:
    """Results in order, with a bounded number of batches in memory. NumPy lets go of the interpreter's lock."""
    if cluster := current_cluster():
        yield from cluster.map(lambda: work, todo)
        return
    threads = min(available_cores(), _MOST_THREADS)
    running: deque[Future[T]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        try:
            for batch in todo:
                running.append(pool.submit(work, batch))
                while running and (len(running) > threads or running[0].done()):
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)
