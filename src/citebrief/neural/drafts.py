"""Guessing the summarizer's next tokens from the place in the source that it is copying."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

LONGEST_MATCH = 6


def draft(source: NDArray[np.int32], written: Sequence[int], attention: NDArray[np.float32], most: int) -> list[int]:
    """What follows the best match for the end of `written`. A longer match earns a longer guess.

    `attention` is where the decoder looked when it chose the last token. It breaks ties between matches, and finds
    the place when that token is not in the source as written (a capital at the start of a sentence, say).
    """
    matched = np.zeros(len(source), np.int32)
    unbroken = np.ones(len(source), bool)
    for back, token in enumerate(reversed(written[-LONGEST_MATCH:])):
        unbroken[:back] = False
        unbroken[back:] &= source[: max(0, len(source) - back)] == token
        matched += unbroken
    gaze = attention[: len(source)].copy()
    gaze[[0, -1]] = 0  # heads rest on the start and end marks
    place = int(np.argmax(matched + 1.2 * gaze / max(float(gaze.max()), 1e-9)))
    length = most * (2 + min(int(matched[place]), 4)) // 6
    return list(source[place + 1 : -1][:length].tolist())
