"""Cutting documents into passages of about 100 words, at the end of a sentence where one is near."""

import re

import numpy as np

from citebrief.text.characters import Characters, Tokens
from citebrief.text.ragged import Array, offsets_of, ranges
from citebrief.text.words import is_unspaced

PASSAGE_WORDS = 100
_GRAMS_IN_A_WORD = 3  # about 1.5 characters, each with its pair
_LONGEST = 20_000  # characters; only text with few words in it reaches this
_NUMBERED_HEADING = re.compile(r"\n\n(?=(?:Chapter \d+|\d\d?(?:\.\d\d?)+)\b[^\n;]{0,100}\n\n)")
_WIDE_STOPS = "。！？।؟"


def cut_passages(characters: Characters, tokens: Tokens, starts: Array, bodies: Array) -> Array:
    """Where each passage starts. Documents start at `starts`, with titles that are never cut up to `bodies`."""
    sizes = np.array([_GRAMS_IN_A_WORD if word.isascii() or not is_unspaced(word) else 1 for word in tokens.words])
    progress = offsets_of(sizes[tokens.ids])
    sections = np.union1d(starts, _section_starts(characters, starts, bodies))
    bounds = progress[tokens.starts.searchsorted(sections.astype(np.int32))]
    spans, widths = np.diff(bounds), np.diff(sections)
    counts = np.maximum(np.rint(spans / (PASSAGE_WORDS * _GRAMS_IN_A_WORD)), widths // _LONGEST).astype(int)
    counts = np.where(spans > 0, counts.clip(1), 1)
    section = np.arange(len(counts)).repeat(counts - 1)
    shares = ranges(np.ones_like(counts), counts - 1) * spans[section] // counts[section]
    cuts = tokens.starts[progress.searchsorted(bounds[section] + shares, side="right") - 1]
    if len(cuts):
        cuts = _snap(cuts, _sentence_starts(characters), 0.4 * widths[section] / counts[section])
    document = starts.searchsorted(sections[section], side="right") - 1
    inside = (cuts > bodies[document]) & (cuts < sections[section + 1] - 1)
    return np.union1d(sections[:-1], cuts[inside])


def _section_starts(characters: Characters, starts: Array, bodies: Array) -> Array:
    """Numbered headings. No passage spans one, so a section is cut alike whatever file it is part of."""
    found = np.array([match.end() for match in _NUMBERED_HEADING.finditer(characters.text)], starts.dtype)
    return found[found > bodies[starts.searchsorted(found, side="right") - 1]]


def _sentence_starts(characters: Characters) -> Array:
    """A rough guess, which is enough here: real sentences are found only in the passages that a question reaches."""
    text = characters.narrow
    marks = np.flatnonzero((text == ord(".")) | (text == ord("?")) | (text == ord("!")) | (text == ord("\n")))
    marks = marks[marks < len(text) - 2]
    following = text[marks + 1]
    ends = np.where(text[marks] == ord("\n"), following == ord("\n"), following <= ord(" "))
    wide = characters.wide_positions[characters.wide_where(_WIDE_STOPS.__contains__)]
    return np.sort(np.concatenate([[0, len(text)], marks[ends] + 2, wide + 1]))


def _snap(cuts: Array, candidates: Array, reach: Array) -> Array:
    after = candidates.searchsorted(cuts).clip(1)
    left, right = candidates[after - 1], candidates[after]
    nearest = np.where(cuts - left < right - cuts, left, right)
    return np.where(np.abs(nearest - cuts) <= reach, nearest, cuts)
