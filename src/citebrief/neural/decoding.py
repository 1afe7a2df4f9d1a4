"""Greedy decoding of several rows at once, checking a draft for each in every step."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citebrief.neural.bart import Bart
from citebrief.neural.drafts import draft
from citebrief.neural.rows import Row
from citebrief.neural.runtime import HIDDEN, Tokens

CACHE_GROWTH = 32


def decode(model: Bart, rows: Sequence[Row]) -> None:
    """Fill in what each row writes. The tokens are those of plain greedy decoding: drafts only save steps."""
    batch = Batch(model, rows)
    while batch.rows:
        batch.step()


class Batch:
    def __init__(self, model: Bart, rows: Sequence[Row]) -> None:
        self.model, self.rows = model, list(rows)
        self.pending = [model.opening for _ in rows]  # chosen, but not yet seen by the decoder
        self.drafts: list[list[int]] = [[] for _ in rows]
        longest = max(len(row.source) for row in rows)
        # Every array here has one entry a row, so that a finished row can be dropped from all of them alike.
        self.arrays: dict[str, NDArray[Any]] = model.memory([row.source for row in rows])
        self.arrays["gain"] = np.ones((len(rows), 1, 1, longest), np.float32)
        self.arrays["bias"] = np.full((len(rows), 1, 1, longest), HIDDEN)
        for n, row in enumerate(rows):
            self.arrays["gain"][n, ..., : len(row.source)] = row.gain
            self.arrays["bias"][n, ..., : len(row.source)] = row.bias
        self.arrays["past_mask"] = np.full((len(rows), 1, 1, CACHE_GROWTH), HIDDEN)
        for name in model.cache_names:
            self.arrays[f"past_{name}"] = np.zeros((len(rows), model.heads, CACHE_GROWTH, model.head_width), np.float32)

    def step(self) -> None:
        fed = [pending + guess for pending, guess in zip(self.pending, self.drafts, strict=True)]
        counts = np.array([len(tokens) for tokens in fed])
        seen = np.array([len(self.model.opening) + len(row.written) for row in self.rows]) - list(
            map(len, self.pending)
        )
        self.reserve(int((seen + counts).max()))
        slots, real = padded_slots(counts)
        outputs = self.model.step(
            self.arrays
            | {
                "embedded": self.model.embed(np.concatenate(fed))[None],
                "positions": (seen[:, None] + np.arange(counts.max()))[real][None].astype(np.int32),
                "slots": slots,
                "filled": np.flatnonzero(real)[None].astype(np.int32),
                "new_mask": np.triu(np.full((counts.max(), counts.max()), HIDDEN), 1),
            }
        )
        choices = self.model.logits(outputs["hidden"]).argmax(axis=-1)
        finished = []
        for n, row in enumerate(self.rows):
            first = len(self.pending[n]) - 1
            agreed = row.accept(choices[slots[n, first : counts[n]]].tolist(), self.drafts[n], [self.model.end])
            if agreed is None:
                finished.append(n)
                continue
            kept = first + agreed + 1
            self.arrays["past_mask"][n, ..., : seen[n] + kept] = 0
            for name in self.model.cache_names:
                self.arrays[f"past_{name}"][n, :, seen[n] : seen[n] + kept] = outputs[f"new_{name}"][n, :, :kept]
            most = min(self.model.draft_length(len(self.rows)), row.max_tokens - len(row.written) - 1)
            self.pending[n] = row.written[-1:]
            self.drafts[n] = draft(row.source, row.written, outputs["attention"][n, kept - 1], most)
        for n in reversed(finished):
            self.drop(n)

    def reserve(self, length: int) -> None:
        while self.arrays["past_mask"].shape[-1] < length:
            more = [(0, 0), (0, 0), (0, CACHE_GROWTH), (0, 0)]
            for name in self.model.cache_names:
                self.arrays[f"past_{name}"] = np.pad(self.arrays[f"past_{name}"], more)
            mask = self.arrays["past_mask"]
            self.arrays["past_mask"] = np.pad(mask, [(0, 0)] * 3 + [(0, CACHE_GROWTH)], constant_values=HIDDEN)

    def drop(self, n: int) -> None:
        """The last row takes this one's place, so that only one row is copied."""
        columns: list[list[Any]] = [self.rows, self.pending, self.drafts]
        for column in columns:
            column[n] = column[-1]
            column.pop()
        for name, array in self.arrays.items():
            if n < len(self.rows):
                array[n] = array[-1]
            self.arrays[name] = array[:-1]


def padded_slots(counts: NDArray[np.int64]) -> tuple[Tokens, NDArray[np.bool_]]:
    """For rows packed end to end: where each padded slot finds its token, and which slots are not padding."""
    columns = np.arange(counts.max())
    real = columns < counts[:, None]
    return np.where(real, (np.cumsum(counts) - counts)[:, None] + columns, 0).astype(np.int32), real
