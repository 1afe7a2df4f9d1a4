"""Greedy decoding of several prompts that share an instruction, checking a draft for each in every step."""

from collections.abc import Collection, Sequence
from itertools import groupby, islice, pairwise

import numpy as np
from numpy.typing import NDArray

from citebrief.neural.drafts import draft
from citebrief.neural.llama import KeysAndValues, Llama
from citebrief.neural.rows import Row
from citebrief.neural.runtime import HIDDEN

# Guesses in a step, and for one row. A step costs as much as six tokens, so most go to the rows that would end last.
DRAFT_TOKENS, LONGEST_DRAFT = 16, 8
READ_TOKENS = 160  # of prompts in one step: each token is scored against all of them
ROOM = 24  # slots for each row to write in, before the cache must grow


class Lane:
    """A row's slots in the cache that all rows share: those of its prompt, and those of what it has written."""

    def __init__(self, row: Row, prompt: slice) -> None:
        self.row, self.prompt, self.slots = row, prompt, list[int]()
        self.fed = [int(row.source[-1])]  # the last token, and then the draft

    def positions(self) -> NDArray[np.int64]:
        return len(self.row.source) - 1 + len(self.slots) + np.arange(len(self.fed))

    def tokens_left(self) -> int:
        """A guess: a reply is about as long as its source."""
        return max(1, len(self.row.source) - len(self.row.written))

    def feed(self, share: float) -> None:
        """What it wrote last, and its share of the step's guesses."""
        row = self.row
        most = min(round(share * DRAFT_TOKENS), LONGEST_DRAFT, row.max_tokens - len(row.written) - 1)
        is_copying = row.written[-1] in row.source
        self.fed = row.written[-1:] + (draft(row.source, row.written, np.exp(row.bias), most) if is_copying else [])


def decode(model: Llama, instruction: KeysAndValues, rows: Sequence[Row], ends: Collection[int]) -> None:
    """Fill in what each row writes. The tokens are those of plain greedy decoding: drafts only save steps."""
    # A prompt is read without steering, so equal ones are read once. Its last token chooses the first output: that
    # one is steered, and is left to the first step.
    prompts = {row.source.tobytes(): row.source[:-1] for row in rows}
    edges = np.cumsum([0, *map(len, prompts.values())]).tolist()
    past = KeysAndValues.blank(model.shape, edges[-1] + ROOM * len(rows))
    slots = {key: slice(*span) for key, span in zip(prompts, pairwise(edges), strict=True)}
    for _, group in groupby(slots, key=lambda key: slots[key].start // READ_TOKENS):
        keys = list(group)
        read = model.read([prompts[key] for key in keys], instruction)
        past.put(slice(slots[keys[0]].start, slots[keys[-1]].stop), read)
    lanes = [Lane(row, slots[row.source.tobytes()]) for row in rows]
    while lanes:
        lanes, new, kept = step(model, instruction, past, lanes, ends)
        past = keep(model, past, lanes, new, kept)
        for lane in lanes:
            lane.feed(lane.tokens_left() / sum(other.tokens_left() for other in lanes))


def keep(
    model: Llama, past: KeysAndValues, lanes: Sequence[Lane], new: KeysAndValues, kept: Sequence[range]
) -> KeysAndValues:
    """The cache with these tokens in it. It is a wider one if they did not fit."""
    tokens = [token for own in kept for token in own]
    if len(free := free_slots(past, lanes)) < len(tokens):
        past = past.widened(model.shape, ROOM * len(lanes))
        free = free_slots(past, lanes)
    slots = free[: len(tokens)]
    past.put(slots, new, tokens)
    unused = iter(slots)
    for lane, own in zip(lanes, kept, strict=True):
        lane.slots += islice(unused, len(own))
    return past


def free_slots(past: KeysAndValues, lanes: Sequence[Lane]) -> list[int]:
    """Every step reads every slot, so those of a finished row are used again."""
    is_free = np.ones(len(past), bool)
    for lane in lanes:
        is_free[lane.prompt] = is_free[lane.slots] = False
    return list(np.flatnonzero(is_free).tolist())


def step(
    model: Llama, instruction: KeysAndValues, past: KeysAndValues, lanes: Sequence[Lane], ends: Collection[int]
) -> tuple[list[Lane], KeysAndValues, list[range]]:
    """Returns the lanes that go on, the new keys and values, and which of those each lane keeps."""
    starts = np.cumsum([0, *(len(lane.fed) for lane in lanes)]).tolist()
    mask = np.full((starts[-1], len(past) + starts[-1]), HIDDEN)
    for lane, start in zip(lanes, starts, strict=False):
        own = slice(start, start + len(lane.fed))
        # Relevance-sensitive attention: what is written pays each source token more or less attention.
        mask[own, lane.prompt] = lane.row.bias[:-1]
        mask[own, lane.slots] = 0
        mask[own, len(past) :][:, own] = np.triu(np.full((len(lane.fed),) * 2, HIDDEN), 1)
    tokens = np.concatenate([lane.fed for lane in lanes])
    positions = np.concatenate([lane.positions() for lane in lanes])
    logits, new = model.step(tokens, positions, instruction, past, mask, np.arange(len(tokens)))
    for lane, start in zip(lanes, starts, strict=False):
        for penalty in lane.row.penalties:
            for n in range(len(lane.fed)):
                penalty.apply(logits[start + n], lane.row.written + lane.fed[1 : n + 1])
    choices, going, kept = logits.argmax(axis=-1).tolist(), [], []
    for lane, start in zip(lanes, starts, strict=False):
        agreed = lane.row.accept(choices[start : start + len(lane.fed)], lane.fed[1:], ends)
        if agreed is not None:
            going.append(lane)
            kept.append(range(start, start + agreed + 1))
    return going, new, kept
