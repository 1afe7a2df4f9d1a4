"""Documents with the same text. All are kept, and the best-scoring one stands for the others in a result."""

from functools import cached_property

import numpy as np

from citebrief.store.snapshot import Snapshot
from citebrief.text.ragged import Array, find_sorted, runs


class Copies:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    @cached_property
    def digests(self) -> Array:
        return self._snapshot.joined("digests", np.uint64)

    @cached_property
    def _members(self) -> Array:
        """Documents that have a copy, grouped. The shortest id leads, as "plan.txt" does "plan (copy).txt"."""
        digests, sizes = runs(np.sort(self.digests))
        members = np.flatnonzero(find_sorted(digests[sizes > 1], self.digests) >= 0)
        ids = [self._snapshot.doc_id(number) for number in members.tolist()]
        members = members[sorted(range(len(ids)), key=lambda i: (len(ids[i]), ids[i]))]
        return members[self.digests[members].argsort(kind="stable")]

    def collapse(self, scores: Array) -> None:
        """Set to zero the score of each copy but one."""
        if len(self._members):
            scored = self._members[scores[self._members] > 0]
            scored = scored[np.lexsort((-scores[scored], self.digests[scored]))]
            scores[scored[1:][self.digests[scored[1:]] == self.digests[scored[:-1]]]] = 0
