"""Finding a row of a table by its id, which is not part of its text."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from citebrief.store.arrays import encode
from citebrief.store.snapshot import Snapshot
from citebrief.text.ragged import Array

_TAIL = 8  # bytes
_ANY_CASE = np.uint64(int.from_bytes(b"\x20" * _TAIL))


class RowIds:
    """A row's document is `file#id`, or `file#sheet/id`. The last bytes of each id, sorted, rule nearly all out."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        tables = [
            (first, _tails(segment["ids"], segment["ids.offsets"][1:]))
            for first, segment in zip(snapshot.first_documents, snapshot.segments, strict=False)
            if np.any(segment["ids"] == ord("#"))
        ]
        self._tables = [(first, tails, np.sort(tails)) for first, tails in tables]

    def find(self, text: str) -> list[int]:
        """The documents whose row has this id, in either case of its ASCII letters."""
        if not self._tables or not (name := encode(text.strip().strip('"').removeprefix("#")).lower()):
            return []
        return [number for suffix in (b"#" + name, b"/" + name) for number in self._ending(suffix)]

    def _ending(self, suffix: bytes) -> list[int]:
        low, high = (np.uint64(int.from_bytes(suffix[-_TAIL:].rjust(_TAIL, pad), "little")) for pad in (b"\0", b"\xff"))
        bounds = np.array([low, high]) | _ANY_CASE
        found = []
        for first, tails, ordered in self._tables:
            if (at := ordered.searchsorted(bounds[0])) < len(ordered) and ordered[at] <= bounds[1]:
                for number in (first + np.flatnonzero((tails >= bounds[0]) & (tails <= bounds[1]))).tolist():
                    doc_id = encode(self._snapshot.doc_id(number)).lower()
                    if doc_id.endswith(suffix) and b"#" in doc_id[: len(doc_id) - len(suffix) + 1]:
                        found.append(number)
        return found


def _tails(ids: Array, ends: Array) -> Array:
    """The bytes before each end as a number, in which the last weighs most."""
    windows = sliding_window_view(np.concatenate([np.zeros(_TAIL, np.uint8), ids]), _TAIL)
    return np.asarray(windows[ends].view("<u8").ravel() | _ANY_CASE)
