"""Finding the words of a whole shard at once.

NumPy cuts the text into chunks and numbers them. Only the distinct chunks go through the rules in `words`.
"""

import itertools
import string
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from citebrief.text.ragged import Array, offsets_of, ranges
from citebrief.text.words import find_words

_WIDE = 0xFF  # stands for any character outside ASCII
_CHUNK_BYTES = bytes(
    ord(chr(code).lower()) if chr(code) in string.ascii_letters + string.digits + "_+#.-'\xff" else 0
    for code in range(256)
)
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_FIRST_MASK, _SECOND_MASK = _LOW_BYTES[np.arange(17).clip(0, 8)], _LOW_BYTES[(np.arange(17) - 8).clip(0, 8)]


@dataclass(frozen=True)
class Tokens:
    """Each occurrence of a word, in order."""

    words: list[str]  # the distinct ones
    ids: Array
    starts: Array
    lengths: Array


@dataclass(frozen=True)
class Characters:
    """A text with one byte for each character, so that NumPy's positions are the string's."""

    text: str
    narrow: Array
    wide_positions: Array
    wide_codes: Array

    @classmethod
    def of(cls, text: str) -> "Characters":
        if text.isascii():
            return cls(text, np.frombuffer(text.encode(), np.uint8), np.zeros(0, int), np.zeros(0, np.uint32))
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
        wide = np.flatnonzero(codes > 127)
        narrow = codes.astype(np.uint8)
        narrow[wide] = _WIDE
        return cls(text, narrow, wide, codes[wide])


def tokenize(characters: Characters) -> Tokens:
    """The same words as `find_words` gives, many times faster."""
    # Padded, so that every chunk has a gap before it and 16 bytes to read from its start.
    letters = np.frombuffer(bytearray(1) + characters.narrow.tobytes().translate(_CHUNK_BYTES) + bytes(17), np.uint8)
    joiners = np.flatnonzero((letters - np.uint8(ord("'"))) <= ord(".") - ord("'"))
    letters[joiners[(letters[joiners + 1] == 0) & (letters[joiners] != ord("+"))]] = 0
    inside = letters != 0
    edges = np.flatnonzero(inside[1:] != inside[:-1]).astype(np.int32)
    starts, lengths = edges[::2], edges[1::2] - edges[::2]
    chunks, chunk_ids = _number_chunks(characters.text, letters[1:], starts, lengths)
    return _split_chunks(chunks, chunk_ids, starts)


def _number_chunks(text: str, letters: Array, starts: Array, lengths: Array) -> tuple[list[str], Array]:
    """Short ASCII chunks are two integers each and meet in a hash table; the rest, and clashes, go to a dict."""
    eights: Array = np.ndarray(len(letters) - 7, "<u8", letters, strides=(1,))
    at, capped = starts.astype(np.intp), np.minimum(lengths, 16, dtype=np.intp)
    first, second = eights[at] & _FIRST_MASK[capped], eights[8:][at] & _SECOND_MASK[capped]
    bits = min(max(len(starts).bit_length(), 4), 20)
    mixed = (first + second * np.uint64(0xC2B2AE3D27D4EB4F)) * np.uint64(0x9E3779B97F4A7C15)
    slots = (mixed >> np.uint64(64 - bits)).view(np.int64)
    owners = np.full(1 << bits, -1, np.int32)
    owners[slots] = np.arange(len(starts), dtype=np.int32)
    used = np.flatnonzero(owners >= 0)
    kept = owners[used]
    kept_first, kept_second = first[kept], second[kept]
    owners[used] = np.arange(len(used))
    ids = owners[slots].astype(np.intp)
    plain = ((kept_first | kept_second) & np.uint64(0x8080808080808080)) == 0
    kept_first[~plain] = kept_second[~plain] = 0
    chunks: list[str] = np.column_stack([kept_first, kept_second]).view("S16").ravel().astype("U16").tolist()
    others = np.flatnonzero((kept_first[ids] != first) | (kept_second[ids] != second) | (lengths > 16))
    numbers: dict[str, int] = defaultdict(itertools.count(len(chunks)).__next__)
    spans = zip(starts[others].tolist(), (starts[others] + lengths[others]).tolist(), strict=True)
    ids[others] = [numbers[text[start:end]] for start, end in spans]
    return chunks + list(numbers), ids


def _split_chunks(chunks: list[str], chunk_ids: Array, starts: Array) -> Tokens:
    words, shifts, lengths, counts = [], [], [], []
    for chunk in chunks:
        if chunk.isascii() and chunk.isalnum():
            words.append(chunk.lower())
            shifts.append(0)
            lengths.append(len(chunk))
            counts.append(1)
            continue
        found = list(find_words(chunk))
        words += [word.text for word in found]
        shifts += [word.start for word in found]
        lengths += [word.end - word.start for word in found]
        counts.append(len(found))
    numbers: dict[str, int] = defaultdict(itertools.count().__next__)
    word_ids = np.fromiter(map(numbers.__getitem__, words), np.int32, len(words))
    repeats = np.array(counts, np.intp)[chunk_ids]
    entries = ranges(offsets_of(counts)[chunk_ids], repeats)
    return Tokens(
        list(numbers),
        word_ids[entries],
        starts.repeat(repeats) + np.array(shifts, np.int32)[entries],
        np.minimum(lengths, 255).astype(np.uint8)[entries],
    )
