"""Cutting documents into passages of about 100 words: between blocks where that is near, or else between sentences."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from citebrief.documents import Block
from citebrief.text.characters import Characters, Tokens
from citebrief.text.ragged import Array, offsets_of, ranges
from citebrief.text.words import is_unspaced

PASSAGE_WORDS = 100
_GRAMS_IN_A_WORD = 3  # about 1.5 characters, each with its pair
_LONGEST = 20_000  # characters; only text with few words in it reaches this
_WIDE_STOPS = "。！？।؟"


def cut_passages(
    characters: Characters, tokens: Tokens, starts: Array, bodies: Array, blocks: Sequence[Sequence[Block]]
) -> Array:
    """Where each passage starts. Documents start at `starts`, with titles that are never cut up to `bodies`."""
    sizes = np.array([_GRAMS_IN_A_WORD if word.isascii() or not is_unspaced(word) else 1 for word in tokens.words])
    progress = offsets_of(sizes[tokens.ids])
    section_starts, block_starts = _boundaries(blocks, bodies)
    sections = np.union1d(starts, section_starts)
    bounds = progress[tokens.starts.searchsorted(sections.astype(np.int32))]
    spans, widths = np.diff(bounds), np.diff(sections)
    counts = np.maximum(np.rint(spans / (PASSAGE_WORDS * _GRAMS_IN_A_WORD)), widths // _LONGEST).astype(int)
    counts = np.where(spans > 0, counts.clip(1), 1)
    section = np.arange(len(counts)).repeat(counts - 1)
    shares = ranges(np.ones_like(counts), counts - 1) * spans[section] // counts[section]
    cuts = tokens.starts[progress.searchsorted(bounds[section] + shares, side="right") - 1]
    if len(cuts):
        width = widths[section] / counts[section]
        between_blocks = _nearest(cuts, np.concatenate([[-_LONGEST], block_starts, [starts[-1] + _LONGEST]]))
        between_sentences = _nearest(cuts, _sentence_starts(characters))
        in_a_block = np.where(np.abs(between_sentences - cuts) <= 0.4 * width, between_sentences, cuts)
        cuts = np.where(np.abs(between_blocks - cuts) <= 0.5 * width, between_blocks, in_a_block)
    document = starts.searchsorted(sections[section], side="right") - 1
    inside = (cuts > np.maximum(bodies[document], sections[section])) & (cuts < sections[section + 1] - 1)
    return np.union1d(sections[:-1], cuts[inside])


def _boundaries(blocks: Sequence[Sequence[Block]], bodies: Array) -> tuple[Array, Array]:
    """Where a passage must start: at a heading, and where a quoted message begins or ends. Then where one may."""
    sections: list[int] = []
    others: list[int] = []
    for number in [number for number, own in enumerate(blocks) if len(own) > 1]:
        body = int(bodies[number])
        for before, block in pairwise(blocks[number]):
            if before.kind != "heading":
                is_section = block.kind == "heading" or (block.kind == "quote") != (before.kind == "quote")
                (sections if is_section else others).append(body + block.start)
    return np.array(sections, np.int64), np.array(others, np.int64)


def _sentence_starts(characters: Characters) -> Array:
    """A rough guess, which is enough here: real sentences are found only in the passages that a question reaches."""
    text = characters.narrow
    marks = np.flatnonzero((text == ord(".")) | (text == ord("?")) | (text == ord("!")) | (text == ord("\n")))
    marks = marks[marks < len(text) - 2]
    following = text[marks + 1]
    ends = np.where(text[marks] == ord("\n"), following == ord("\n"), following <= ord(" "))
    wide = characters.wide_positions[characters.wide_where(_WIDE_STOPS.__contains__)]
    return np.sort(np.concatenate([[0, len(text)], marks[ends] + 2, wide + 1]))


def _nearest(cuts: Array, candidates: Array) -> Array:
    after = candidates.searchsorted(cuts).clip(1)
    left, right = candidates[after - 1], candidates[after]
    return np.asarray(np.where(cuts - left < right - cuts, left, right))
