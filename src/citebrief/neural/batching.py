"""Grouping texts of similar length, so that little of a batch is padding."""

import math
from collections.abc import Iterator, Sequence


def batches(lengths: Sequence[int], most_tokens: int, spread: float = math.inf) -> Iterator[list[int]]:
    """Positions in `lengths`. A padded batch holds at most `most_tokens`, and none over `spread` times its shortest."""
    batch: list[int] = []
    for n in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and ((len(batch) + 1) * lengths[n] > most_tokens or lengths[n] > spread * lengths[batch[0]]):
            yield batch
            batch = []
        batch.append(n)
    if batch:
        yield batch
