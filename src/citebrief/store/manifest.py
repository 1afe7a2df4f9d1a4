"""The one file that says what an index holds. Replacing it commits a change."""

import json
import zlib
from collections.abc import Mapping
from dataclasses import asdict, astuple, dataclass, field
from pathlib import Path
from typing import Any

from citebrief.documents import Skipped
from citebrief.errors import CitebriefError
from citebrief.read import Columns
from citebrief.store.directory import MANIFEST, damaged, replace_file

FORMAT = 2


@dataclass(frozen=True)
class Root:
    """A file or folder that the index follows. `name` opens the ids of its documents."""

    name: str
    path: str
    identity: str = ""  # of the folder when it last held files; an empty mount point has another


@dataclass(frozen=True)
class Settings:
    """What an index remembers from one command to the next."""

    roots: tuple[Root, ...] = ()
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    columns: Columns = field(default_factory=Columns)
    ties: tuple[Mapping[str, str], ...] = ()
    exclude_paths: tuple[str, ...] = ()  # real paths, where `exclude` has patterns
    allow: tuple[str, ...] = ()  # real paths that are read although they are private


@dataclass(frozen=True)
class SourceRecord:
    """A file or a given Document, as it was when it was read."""

    id: str
    stamp: str  # changes whenever the source may have; empty to have it read again
    skipped: tuple[Skipped, ...] = ()

    def to_json(self) -> list[Any]:
        return [self.id, self.stamp, [astuple(entry) for entry in self.skipped]]

    @classmethod
    def from_json(cls, row: list[Any]) -> SourceRecord:
        return cls(row[0], row[1], tuple(Skipped(*entry) for entry in row[2]) if row[2] else ())


@dataclass(frozen=True)
class Manifest:
    settings: Settings = field(default_factory=Settings)
    segments: tuple[str, ...] = ()
    vectors: str | None = None
    drift: int = 0  # bytes of text added or removed since the vectors were learned
    barren: tuple[SourceRecord, ...] = ()  # files that gave no document
    unlisted: tuple[Skipped, ...] = ()  # what could not be listed as a file
    not_included: int = 0  # files that the patterns to include leave unread
    unmatched: tuple[str, ...] = ()  # exclusions that kept nothing out
    inherited: tuple[str, ...] = ()  # those of other indexes that did, in words

    @property
    def files(self) -> set[str]:
        return {*self.segments, *([self.vectors] if self.vectors else [])}


def write_manifest(directory: Path, manifest: Manifest) -> None:
    content = {
        "settings": asdict(manifest.settings),
        "segments": manifest.segments,
        "vectors": manifest.vectors,
        "drift": manifest.drift,
        "barren": [source.to_json() for source in manifest.barren],
        "unlisted": [astuple(entry) for entry in manifest.unlisted],
        "not_included": manifest.not_included,
        "unmatched": manifest.unmatched,
        "inherited": manifest.inherited,
    }
    replace_file(directory / MANIFEST, json.dumps({"format": FORMAT, "crc32": _checksum(content), **content}).encode())


def read_manifest(directory: Path) -> Manifest | None:
    """None until the first commit."""
    path = directory / MANIFEST
    try:
        content = json.loads(path.read_bytes())
        version = content.pop("format")
        if version > FORMAT:
            raise CitebriefError(
                f"The index in {directory} has format {version}, and this citebrief reads up to {FORMAT}. "
                f'Upgrade citebrief, or run `citebrief forget --index "{directory}"` and index again.'
            )
        if content.pop("crc32") != _checksum(content):
            raise damaged(path)
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise damaged(path) from error
    settings, columns = content["settings"], content["settings"]["columns"]
    return Manifest(
        Settings(
            roots=tuple(Root(**root) for root in settings["roots"]),
            include=tuple(settings["include"]),
            exclude=tuple(settings["exclude"]),
            columns=Columns(columns["id"], tuple(columns["text"]), columns["date"]),
            ties=tuple(settings["ties"]),
            exclude_paths=tuple(settings.get("exclude_paths", ())),
            allow=tuple(settings.get("allow", ())),
        ),
        segments=tuple(content["segments"]),
        vectors=content["vectors"],
        drift=content["drift"],
        barren=tuple(map(SourceRecord.from_json, content["barren"])),
        unlisted=tuple(Skipped(*entry) for entry in content["unlisted"]),
        not_included=content.get("not_included", 0),
        unmatched=tuple(content.get("unmatched", ())),
        inherited=tuple(content.get("inherited", ())),
    )


def _checksum(content: Mapping[str, Any]) -> int:
    return zlib.crc32(json.dumps(content, sort_keys=True).encode())
