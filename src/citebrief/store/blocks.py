"""The blocks of a segment's documents, as arrays."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import get_args

import numpy as np

from citebrief.documents import Block, BlockKind
from citebrief.store.arrays import Strings, pack_strings
from citebrief.text.ragged import Array, offsets_of

Names = tuple[tuple[str, ...], str | None, tuple[str, ...]]  # a block's headings, author and columns
KINDS: tuple[BlockKind, ...] = get_args(BlockKind)  # stored by position: a new kind goes last
_CODES = {kind: code for code, kind in enumerate(KINDS)}
_NO_NAMES: Names = ((), None, ())


def pack_blocks(blocks: Sequence[Sequence[Block]]) -> dict[str, Array]:
    """A block's names are left empty where they are those of the block before it."""
    every = [block for own in blocks for block in own]
    written = []
    for own in filter(None, blocks):
        last = _NO_NAMES
        for block in own:
            names = tuple(block.headings), block.author, tuple(block.columns)
            written.append("" if names == last else _encoded(names))
            last = names
    return {
        "document_blocks": offsets_of(list(map(len, blocks))),
        "block_starts": np.array([block.start for block in every], np.int64),
        "block_ends": np.array([block.end for block in every], np.int64),
        "block_kinds": np.array([_CODES[block.kind] for block in every], np.uint8),
        "block_levels": np.array([min(block.level, 255) for block in every], np.uint8),
        **pack_strings("block_names", written),
    }


class StoredBlocks:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._arrays = arrays
        self._names = Strings(arrays, "block_names")

    def of(self, document: int) -> tuple[Block, ...]:
        first, last = self._arrays["document_blocks"][document : document + 2].tolist()
        columns = (self._arrays[f"block_{name}"][first:last].tolist() for name in ("kinds", "starts", "ends", "levels"))
        bounds = self._names.offsets[first : last + 1].tolist()
        blocks, names = [], _NO_NAMES
        for kind, start, end, level, left, right in zip(*columns, bounds[:-1], bounds[1:], strict=True):
            names = _decoded(self._names.between(left, right)) if right > left else names
            blocks.append(Block(KINDS[kind], start, end, names[0], names[1], level, names[2]))
        return tuple(blocks)

    def headings_at(self, document: int, offset: int) -> tuple[str, ...]:
        first, last = self._arrays["document_blocks"][document : document + 2].tolist()
        if first == last:
            return ()
        after = first + int(self._arrays["block_starts"][first:last].searchsorted(offset, "right"))
        named = int(self._names.offsets.searchsorted(self._names.offsets[after])) - 1
        return _decoded(self._names[named])[0] if named >= first else ()


@lru_cache(maxsize=64)  # the rows of a table are documents with the same names
def _encoded(names: Names) -> str:
    return json.dumps(names, ensure_ascii=False)


def _decoded(text: str) -> Names:
    headings, author, columns = json.loads(text)
    return tuple(headings), author, tuple(columns)
