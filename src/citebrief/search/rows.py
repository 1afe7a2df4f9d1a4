"""Finding a row of a table by its id, which is not part of its text."""

import numpy as np

from citebrief.store.arrays import encode
from citebrief.store.snapshot import Snapshot


class RowIds:
    """A row's document is `file#id`, or `file#sheet/id`. The packed ids are searched as they are stored."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._tables = [
            (first, segment["ids"].tobytes().lower(), segment["ids.offsets"])
            for first, segment in zip(snapshot.first_documents, snapshot.segments, strict=False)
            if np.any(segment["ids"] == ord("#"))
        ]

    def find(self, text: str) -> list[int]:
        """The documents whose row has this id, in either case of its ASCII letters."""
        if not self._tables or not (name := encode(text.strip().strip('"').removeprefix("#")).lower()):
            return []
        found = []
        for first, ids, offsets in self._tables:
            for suffix in (b"#" + name, b"/" + name):
                start = ids.find(suffix)
                while start >= 0:
                    row = int(offsets.searchsorted(start, "right")) - 1
                    if offsets[row + 1] == start + len(suffix) and b"#" in ids[offsets[row] : start + 1]:
                        found.append(first + row)
                    start = ids.find(suffix, start + 1)
        return found
