"""A strict reader of word2vec's format, which shares no code with the product.

gensim has no build for this Python. It opens a file through `smart_open`, which decompresses by the name alone.
"""

import struct
from pathlib import Path

import smart_open

SIGNATURES = {".gz": b"\x1f\x8b", ".bz2": b"BZh", ".xz": b"\xfd7zXZ\x00"}


def load_word2vec(path: Path, binary: bool) -> dict[str, list[float]]:
    """A line with the two sizes, then for each word: its UTF-8, a space, its numbers and a line feed."""
    assert path.read_bytes().startswith(SIGNATURES.get(path.suffix, b""))
    with smart_open.open(path, "rb") as file:
        header, rest = file.read().split(b"\n", 1)
    count, dimension = map(int, header.split(b" "))
    vectors = {}
    for _ in range(count):
        word, rest = rest.split(b" ", 1)
        size = 4 * dimension if binary else rest.index(b"\n")
        values, end, rest = rest[:size], rest[size : size + 1], rest[size + 1 :]
        numbers = struct.unpack(f"<{dimension}f", values) if binary else list(map(float, values.split(b" ")))
        assert (len(numbers), end) == (dimension, b"\n")
        vectors[word.decode()] = list(numbers)
    assert (len(vectors), rest) == (count, b"")
    return vectors
