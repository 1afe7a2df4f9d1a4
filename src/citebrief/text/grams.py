"""Characters and their pairs, for a whole shard of Chinese, Japanese or Korean at once."""

import numpy as np

from citebrief.text.characters import Characters, Tokens
from citebrief.text.ragged import Array, runs
from citebrief.text.words import is_mark, is_unspaced, normal_form


def find_grams(characters: Characters) -> tuple[Tokens, Array]:
    """The tokens, and a mask of the wide characters that they cover. Runs with combining marks are left out."""
    marks = characters.wide_where(is_mark)
    taken = characters.wide_where(is_unspaced) | marks
    members = np.flatnonzero(taken)
    run_numbers = characters.wide_positions[members] - np.arange(len(members))  # equal along a run
    taken[members[np.isin(run_numbers, run_numbers[marks[members]])]] = False
    positions = characters.wide_positions[taken].astype(np.int32)
    codes, singles = _numbered(characters.wide_codes[taken])
    paired = np.flatnonzero(np.diff(positions) == 1)
    both, pairs = _numbered(singles[paired].astype(np.int64) * len(codes) + singles[paired + 1])
    words = [normal_form(chr(code)) for code in codes.tolist()]
    words += [words[first] + words[second] for first, second in (divmod(pair, len(codes)) for pair in both.tolist())]
    ids, starts = np.concatenate([singles, pairs + len(codes)]), np.concatenate([positions, positions[paired]])
    return Tokens(words, ids, starts, np.array([1, 2], np.uint8).repeat([len(singles), len(pairs)])), taken


def _numbered(values: Array) -> tuple[Array, Array]:
    distinct = runs(np.sort(values))[0]
    return distinct, distinct.searchsorted(values).astype(np.int32)
