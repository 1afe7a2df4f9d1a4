"""Greedy decoding of several prompts that share an instruction, checking a draft for each in every step."""

from collections.abc import Collection, Sequence

import numpy as np

from citebrief.neural.drafts import draft
from citebrief.neural.llama import KeysAndValues, Llama
from citebrief.neural.rows import Row
from citebrief.neural.runtime import HIDDEN

DRAFT_TOKENS = 9  # for one row, which waits on memory. More rows wait on arithmetic, and guess less
FEWEST_DRAFT_TOKENS = 4


class Lane:
    """A row's part of the cache that all rows share."""

    def __init__(self, row: Row, first_slot: int) -> None:
        self.row, self.first_slot = row, first_slot
        self.seen = len(row.source) - 1  # the prompt's last token chooses the first output, so it is steered too
        self.fed = [int(row.source[-1])]  # the last token, and then the draft
        self.bias = np.pad(row.bias, (0, row.max_tokens))


def decode(model: Llama, instruction: KeysAndValues, rows: Sequence[Row], ends: Collection[int]) -> None:
    """Fill in what each row writes. The tokens are those of plain greedy decoding: drafts only save steps."""
    slots = np.cumsum([0, *(len(row.source) + row.max_tokens for row in rows)])
    past = KeysAndValues.blank(model.shape, int(slots[-1]))
    lanes = [Lane(row, int(slot)) for row, slot in zip(rows, slots, strict=False)]
    for lane in lanes:
        past.put(lane.first_slot, model.read(lane.row.source[:-1], instruction), 0, lane.seen)
    while lanes:
        lanes = step(model, instruction, past, lanes, ends)


def step(
    model: Llama, instruction: KeysAndValues, past: KeysAndValues, lanes: Sequence[Lane], ends: Collection[int]
) -> list[Lane]:
    """Returns the lanes that go on."""
    starts = np.cumsum([0, *(len(lane.fed) for lane in lanes)]).tolist()
    mask = np.full((starts[-1], len(past) + starts[-1]), HIDDEN)
    for lane, start in zip(lanes, starts, strict=False):
        own = slice(start, start + len(lane.fed))
        # Relevance-sensitive attention: what is written pays each source token more or less attention.
        mask[own, lane.first_slot : lane.first_slot + lane.seen] = lane.bias[: lane.seen]
        mask[own, len(past) :][:, own] = np.triu(np.full((len(lane.fed),) * 2, HIDDEN), 1)
    tokens = np.concatenate([lane.fed for lane in lanes])
    positions = np.concatenate([lane.seen + np.arange(len(lane.fed)) for lane in lanes])
    logits, new = model.step(tokens, positions, instruction, past, mask, np.arange(len(tokens)))
    choices, going = logits.argmax(axis=-1).tolist(), []
    for lane, start in zip(lanes, starts, strict=False):
        row = lane.row
        agreed = row.accept(choices[start : start + len(lane.fed)], lane.fed[1:], ends)
        if agreed is not None:
            past.put(lane.first_slot + lane.seen, new, start, agreed + 1)
            lane.seen += agreed + 1
            most = min(max(FEWEST_DRAFT_TOKENS, DRAFT_TOKENS + 1 - len(lanes)), row.max_tokens - len(row.written) - 1)
            is_copying = row.written[-1] in row.source
            lane.fed = row.written[-1:] + (draft(row.source, row.written, np.exp(row.bias), most) if is_copying else [])
            going.append(lane)
    return going
