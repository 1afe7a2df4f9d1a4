"""Finding a file or an attachment by its whole name. The words of a name are indexed too, as each passage's context."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from citebrief.read.readers import READERS, suffix_of
from citebrief.search.query import Query
from citebrief.store.snapshot import Snapshot
from citebrief.text.words import normal_form, without_accents

_MOST_NAMESAKES = 5  # a name that more files share, as "index" or "notes", is only a word unless its extension is typed
_MAIL = ("mail", "outlook")
_SEPARATORS = str.maketrans("_-\\", "  /")


class FileNames:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def find(self, query: Query) -> list[int]:
        """The first document of each file that the whole query names, with or without its folders and extension."""
        if query.forbidden or not self._documents:
            return []
        path = _plain(query.text)
        if (suffix := suffix_of(path)) and (named := self._named(path[: -len(suffix)], suffix)):
            return named
        named = [] if query.required else self._named(path, "")
        return named if len(named) <= _MOST_NAMESAKES else []

    def _named(self, path: str, suffix: str) -> list[int]:
        folder, _, stem = path.rpartition("/")
        return [
            number
            for number, doc_id in self._documents.get(stem, ())
            if (not suffix or suffix_of(doc_id) == suffix)
            and (not folder or f"/{_plain(doc_id)}".rpartition("/")[0].endswith(f"/{folder}"))
        ]

    @cached_property
    def _documents(self) -> dict[str, list[tuple[int, str]]]:
        """By name, without folder and extension."""
        found = defaultdict(list)
        for number, path in self._files():
            name, suffix = path.rpartition("/")[2], suffix_of(path)
            if suffix and suffix in READERS:
                found[_plain(name[: len(name) - len(suffix)])].append((number, path))
        return dict(found)

    def _files(self) -> Iterator[tuple[int, str]]:
        last = None
        for origin, segment in zip(self._snapshot.first_documents, self._snapshot.segments, strict=False):
            if not (segment["source_ids"] == ord(".")).any():  # texts that were given under ids of their own
                continue
            for source, (first, end) in zip(
                segment.stamps, pairwise(segment["source_documents"].tolist()), strict=True
            ):
                if source != last and first < end:  # the rows of a long table fill several segments
                    yield origin + first, (last := source)
                if end - first > 1 and READERS.get(suffix_of(source)) in _MAIL:
                    parts = ((n, segment.strings("ids")[n][len(source) :]) for n in range(first, end))
                    yield from ((origin + n, part.replace("#", "/")) for n, part in parts if suffix_of(part))


def _plain(name: str) -> str:
    return " ".join(without_accents(normal_form(name)).translate(_SEPARATORS).split())
