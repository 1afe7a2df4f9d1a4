"""An immutable batch of documents, with their term streams and postings."""

import json
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from citebrief.documents import Document, Place
from citebrief.machine import allow_open_files
from citebrief.read.structure import infer_blocks
from citebrief.store.arrays import MappedArrays, Strings
from citebrief.store.blocks import StoredBlocks
from citebrief.store.manifest import SourceRecord
from citebrief.store.packing import Entry, pack_segment
from citebrief.text.analysis import ANALYSER
from citebrief.text.ragged import Array


class Segment(dict[str, Array]):
    """Documents, passages and terms are numbered from 0 within it. `packing` shows what each array holds."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._arrays = arrays
        self._strings: dict[str, Strings] = {}

    def __missing__(self, name: str) -> Array:
        return self.setdefault(name, self._arrays[name])

    def strings(self, name: str) -> Strings:
        if name not in self._strings:
            self._strings[name] = Strings(self._arrays, name)
        return self._strings[name]

    def verify(self) -> None:
        """Hold every array to its checksum now, and not when it is first used."""
        self.update(self._arrays)

    @property
    def outdated(self) -> bool:
        """Whether another analyser made its terms."""
        return self.strings("analyser")[0] != ANALYSER

    def analysed_again(self) -> Segment:
        return Segment(pack_segment(list(self.entries(self.stamps))))

    @property
    def text_size(self) -> int:
        return int(self["texts.offsets"][-1] + self["titles.offsets"][-1])

    @cached_property
    def stamps(self) -> dict[str, str]:
        """The stamp of each source, in the order of their documents."""
        return dict(zip(self.strings("source_ids").all(), self.strings("source_stamps").all(), strict=True))

    @cached_property
    def partly_read(self) -> dict[str, SourceRecord]:
        return {row[0]: SourceRecord.from_json(row) for row in json.loads(self.strings("source_skips")[0])}

    @cached_property
    def metadata(self) -> list[dict[str, str]]:
        rows: list[dict[str, str]] = json.loads(f"[{','.join(self.strings('metadata').all())}]")
        return rows

    def entries(self, wanted: Container[str]) -> Iterator[Entry]:
        """The wanted sources, with their documents."""
        spans = pairwise(self["source_documents"].tolist())
        for (source_id, stamp), (first, last) in zip(self.stamps.items(), spans, strict=True):
            if source_id in wanted:
                source = self.partly_read.get(source_id) or SourceRecord(source_id, stamp)
                yield Entry(source, [self.document(number) for number in range(first, last)])

    @cached_property
    def blocks(self) -> StoredBlocks:
        return StoredBlocks(self._arrays)

    def document(self, number: int) -> Document:
        """Format 1 stored no blocks, so they are inferred from its text."""
        first, last = self["document_places"][number : number + 2].tolist()
        text = self.strings("texts")[number]
        return Document(
            id=self.strings("ids")[number],
            text=text,
            title=self.strings("titles")[number],
            metadata=json.loads(self.strings("metadata")[number]),
            places=tuple(map(self._place, range(first, last))),
            blocks=("document_blocks" in self._arrays and self.blocks.of(number)) or infer_blocks(text),
        )

    def source_id(self, document: int) -> str:
        return self.strings("source_ids")[int(self["source_documents"].searchsorted(document, "right")) - 1]

    def passage_text(self, passage: int) -> str:
        return self.strings("texts").between(*self["passage_bytes"][passage : passage + 2].tolist())

    def place_at(self, document: int, offset: int) -> Place | None:
        first, last = self["document_places"][document : document + 2].tolist()
        before = first < last and int(self["place_starts"][first:last].searchsorted(offset, "right"))
        return self._place(first + before - 1) if before else None

    def _place(self, number: int) -> Place:
        page = int(self["place_pages"][number]) or None
        return Place(int(self["place_starts"][number]), self.strings("place_labels")[number], page)


def open_segments(directory: Path, names: Sequence[str]) -> dict[str, Segment]:
    # Each map holds a file open, and a server has up to three versions of an index at once.
    allow_open_files(256 + 4 * len(names))
    return {name: Segment(MappedArrays(directory / name)) for name in names}
