"""A file of named arrays, opened by memory map.

Layout: 8 bytes of magic, the length and the CRC-32 of a JSON header (little-endian, 4 bytes each), the header, and the
arrays, each at a multiple of 64 bytes. The header gives each array's type, shape, offset and CRC-32.
"""

import json
import mmap
import struct
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from citebrief.store.directory import damaged, write_private
from citebrief.text.ragged import Array, offsets_of

_MAGIC = b"CITEBRF1"
_PREAMBLE = struct.Struct("<8sII")
_ALIGNMENT = 64


def write_arrays(path: Path, arrays: Mapping[str, Array]) -> None:
    header, body, position = {}, [], 0
    for name, array in arrays.items():
        raw = np.ascontiguousarray(array).reshape(-1).view(np.uint8).data
        header[name] = [array.dtype.str, array.shape, position, zlib.crc32(raw)]
        padding = bytes(-len(raw) % _ALIGNMENT)
        body += [raw, memoryview(padding)]
        position += len(raw) + len(padding)
    encoded = json.dumps(header).encode()
    encoded += b" " * (-(_PREAMBLE.size + len(encoded)) % _ALIGNMENT)
    write_private(path, [_PREAMBLE.pack(_MAGIC, len(encoded), zlib.crc32(encoded)), encoded, *body])


class MappedArrays(Mapping[str, Array]):
    """Each array is held to its checksum when it is first used. The map outlives the file's removal."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._checked: dict[str, Array] = {}
        with path.open("rb") as file:
            preamble = file.read(_PREAMBLE.size).ljust(_PREAMBLE.size)
            magic, length, checksum = _PREAMBLE.unpack(preamble)
            if magic != _MAGIC or zlib.crc32(header := file.read(min(length, 1 << 20))) != checksum:
                raise damaged(path)
            self._header: dict[str, tuple[str, list[int], int, int]] = json.loads(header)
            self._start = _PREAMBLE.size + length
            self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        for dtype, shape, offset, _ in self._header.values():
            if self._start + offset + np.dtype(dtype).itemsize * np.prod(shape) > len(self._map):
                raise damaged(path)

    def __getitem__(self, name: str) -> Array:
        if name not in self._checked:
            dtype, shape, offset, checksum = self._header[name]
            flat = np.frombuffer(self._map, dtype, int(np.prod(shape)), self._start + offset)
            if zlib.crc32(flat.view(np.uint8).data) != checksum:
                raise damaged(self._path)
            self._checked[name] = flat.reshape(shape)
        return self._checked[name]

    def __contains__(self, name: object) -> bool:
        return name in self._header

    def __iter__(self) -> Iterator[str]:
        return iter(self._header)

    def __len__(self) -> int:
        return len(self._header)


def encode(text: str) -> bytes:
    """UTF-8 that also holds lone surrogates, so that any string comes back as it was given."""
    return text.encode("utf-8", "surrogatepass")


def pack_strings(name: str, strings: Iterable[str]) -> dict[str, Array]:
    encoded = list(map(encode, strings))
    return {name: np.frombuffer(b"".join(encoded), np.uint8), f"{name}.offsets": offsets_of(list(map(len, encoded)))}


class Strings:
    """The strings that `pack_strings` packed."""

    def __init__(self, arrays: Mapping[str, Array], name: str) -> None:
        self._data = arrays[name].data
        self.offsets = arrays[f"{name}.offsets"]

    def __getitem__(self, number: int) -> str:
        return self.between(self.offsets[number], self.offsets[number + 1])

    def between(self, start: int, end: int) -> str:
        return str(self._data[start:end], "utf-8", "surrogatepass")

    def all(self) -> Sequence[str]:
        return [self.between(start, end) for start, end in pairwise(self.offsets.tolist())]
