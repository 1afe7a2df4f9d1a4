"""The documents in the order of their names, to list and to narrow down."""

import numpy as np

from citebrief.api import Filter
from citebrief.read.patterns import composed
from citebrief.search import Searcher


class Catalogue:
    def __init__(self, searcher: Searcher) -> None:
        self._searcher = searcher
        self._names = [
            composed(f"{doc_id}\n{title}").casefold()
            for segment in searcher.snapshot.stored_segments
            for doc_id, title in zip(segment.strings("ids").all(), segment.strings("titles").all(), strict=True)
        ]
        # The rows of one table stay in the table's order.
        self._order = np.array(sorted(range(len(self._names)), key=lambda n: self._names[n].partition("#")[0]), int)

    def find(self, name: str, where: Filter) -> list[int]:
        """The numbers of the documents that pass the filter, and have each word of `name` in their id or title."""
        numbers: list[int] = self._order[self._searcher.scope(where).documents[self._order]].tolist()
        for word in composed(name).casefold().split():
            numbers = [number for number in numbers if word in self._names[number]]
        return numbers
