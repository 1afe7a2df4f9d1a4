"""Finding the words of a whole shard at once.

NumPy cuts the text into chunks and numbers them. Only the distinct chunks go through the rules in `words`.
"""

import itertools
import string
from collections import defaultdict

import numpy as np

from citebrief.text.characters import Characters, Tokens
from citebrief.text.grams import find_grams
from citebrief.text.ragged import Array, offsets_of, ranges
from citebrief.text.words import find_words, may_be_in_word

_CHUNK_BYTES = bytes(
    ord(chr(code).lower()) if chr(code) in string.ascii_letters + string.digits + "_+#.-'\xff" else 0
    for code in range(256)
)
_ENDS_WORD = np.array([code >= ord("0") or chr(code) in "+#" for code in range(256)])
_IN_IDENTIFIER = np.array([chr(code) in string.digits + "_+#\xff" for code in range(256)])
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)


def tokenize(characters: Characters) -> Tokens:
    """The same words as `find_words` gives, many times faster."""
    # Padded, so that every chunk has a gap before it and 16 bytes to read from its start.
    letters = np.frombuffer(bytearray(1) + characters.narrow.tobytes().translate(_CHUNK_BYTES) + bytes(17), np.uint8)
    grams, taken = find_grams(characters)
    letters[1 + characters.wide_positions[taken | ~characters.wide_where(may_be_in_word)]] = 0
    _drop_idle_signs(letters)
    starts, lengths = _spans(letters)
    chunks, chunk_ids = _number_chunks(characters.text, letters[1:], starts, lengths)
    tokens = _split_chunks(chunks, chunk_ids, starts)
    return _merged(tokens, grams) if grams.words else tokens


def _merged(first: Tokens, second: Tokens) -> Tokens:
    numbers = {word: number for number, word in enumerate(first.words)}
    renumbered = np.array([numbers.setdefault(word, len(numbers)) for word in second.words], np.int32)
    starts = np.concatenate([first.starts, second.starts])
    order = starts.argsort(kind="stable")
    ids, lengths = np.concatenate([first.ids, renumbered[second.ids]]), np.concatenate([first.lengths, second.lengths])
    return Tokens(list(numbers), ids[order], starts[order], lengths[order])


def _spans(letters: Array) -> tuple[Array, Array]:
    inside = letters != 0
    edges = np.flatnonzero(inside[1:] != inside[:-1]).astype(np.int32)
    return edges[::2].copy(), edges[1::2] - edges[::2]


def _drop_idle_signs(letters: Array) -> None:
    """Blank what `find_words` would pass over anyway, so that far more chunks are plain words."""
    signs = np.flatnonzero((letters - np.uint8(ord("'"))) <= ord(".") - ord("'"))
    signs = signs[letters[signs] != ord("+")]
    joining = (letters[signs + 1] >= ord("0")) & _ENDS_WORD[letters[signs - 1]]
    letters[signs[~joining]] = 0
    signs = signs[joining]
    # A hyphen, or a full stop before a word, matters only in an identifier, and 's never does.
    gaps = np.flatnonzero(letters == 0)
    special = np.flatnonzero((letters - np.uint8(1) < ord("a") - 1) | (letters == 0xFF))
    special = special[_IN_IDENTIFIER[letters[special]]]
    after = gaps.searchsorted(signs)
    signs = signs[special.searchsorted(gaps[after - 1]) == special.searchsorted(gaps[after])]
    sign, following, next_but_one = letters[signs], letters[signs + 1], letters[signs + 2]
    possessives = signs[(sign == ord("'")) & (following == ord("s")) & (next_but_one == 0)]
    breaks = signs[(sign == ord("-")) | ((sign == ord(".")) & (next_but_one >= ord("a")))]
    letters[breaks] = letters[possessives] = letters[possessives + 1] = 0


def _number_chunks(text: str, letters: Array, starts: Array, lengths: Array) -> tuple[list[str], Array]:
    """Short ASCII chunks are two integers each and meet in a hash table; the rest, and clashes, go to a dict."""
    eights: Array = np.ndarray(len(letters) - 7, "<u8", letters, strides=(1,))
    first, second, long = eights[starts], np.zeros(len(starts), np.uint64), np.flatnonzero(lengths > 8)
    first &= _LOW_BYTES.take(lengths, mode="clip")
    second[long] = eights[starts[long] + 8] & _LOW_BYTES.take(lengths[long] - 8, mode="clip")
    bits = min(max(len(starts).bit_length(), 4), 20)
    mixed = second * np.uint64(0xC2B2AE3D27D4EB4F)
    mixed += first
    mixed *= np.uint64(0x9E3779B97F4A7C15)
    mixed >>= np.uint64(64 - bits)
    slots = mixed.view(np.int64)
    owners = np.full(1 << bits, -1, np.int32)
    owners[slots] = np.arange(len(starts), dtype=np.int32)
    used = np.flatnonzero(owners >= 0)
    kept = owners[used]
    kept_first, kept_second = first[kept], second[kept]
    owners[used] = np.arange(len(used))
    ids = owners.take(slots).astype(np.intp)
    plain = ((kept_first | kept_second) & np.uint64(0x8080808080808080)) == 0
    kept_first[~plain] = kept_second[~plain] = 0
    chunks = list(map(bytes.decode, np.column_stack([kept_first, kept_second]).view("S16").ravel().tolist()))
    others = np.flatnonzero((kept_first.take(ids) != first) | (kept_second.take(ids) != second) | (lengths > 16))
    numbers: dict[str, int] = defaultdict(itertools.count(len(chunks)).__next__)
    spans = zip(starts[others].tolist(), (starts[others] + lengths[others]).tolist(), strict=True)
    ids[others] = [numbers[text[start:end]] for start, end in spans]
    return chunks + list(numbers), ids


def _split_chunks(chunks: list[str], chunk_ids: Array, starts: Array) -> Tokens:
    """Most chunks are one word. Those come first in the tables of entries, and the words of the others follow."""
    plain = np.fromiter(map(str.isalnum, chunks), bool) & np.fromiter(map(str.isascii, chunks), bool)
    numbers: dict[str, int] = defaultdict(itertools.count().__next__)
    plain_words = list(map(str.lower, itertools.compress(chunks, plain.tolist())))
    words, lengths = list(map(numbers.__getitem__, plain_words)), list(map(len, plain_words))
    shifts, sizes = [0] * len(words), []
    for chunk in itertools.compress(chunks, (~plain).tolist()):
        before = len(words)
        for word, start, end, _ in find_words(chunk):
            words.append(numbers[word])
            shifts.append(start)
            lengths.append(end - start)
        sizes.append(len(words) - before)
    counts, firsts = np.ones(len(chunks), np.intp), plain.cumsum() - 1
    counts[~plain], firsts[~plain] = sizes, offsets_of(sizes)[:-1] + plain.sum()
    repeats = counts.take(chunk_ids)
    entries = ranges(firsts.take(chunk_ids), repeats)
    return Tokens(
        list(numbers),
        np.array(words, np.int32).take(entries),
        starts.repeat(repeats) + np.array(shifts, np.int32).take(entries),
        np.array(lengths, np.int32).clip(0, 255).astype(np.uint8).take(entries),
    )
