"""What an index holds, for `status` and `Index.report`."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from citebrief.documents import Skipped
from citebrief.read import Columns
from citebrief.store.directory import size_on_disk
from citebrief.store.snapshot import Snapshot
from citebrief.strings import printable


@dataclass(frozen=True)
class Report:
    directory: str
    size: int  # bytes on the disk
    roots: tuple[str, ...]
    include: tuple[str, ...]
    exclude: tuple[str, ...]
    columns: Columns
    documents: int
    passages: int
    languages: Mapping[str, int]  # passages in each
    ties: int
    skipped: tuple[Skipped, ...]
    # What the sync that made this snapshot did, in files and given documents.
    added: int
    updated: int
    removed: int
    allow: tuple[str, ...] = ()
    unmatched: tuple[str, ...] = ()  # exclusions that keep nothing out
    inherited: tuple[str, ...] = ()  # exclusions that hold because another index of these files has them
    not_included: int = 0  # files that `include` leaves unread


@dataclass(frozen=True)
class Changes:
    added: int = 0
    updated: int = 0
    removed: int = 0


def unread_note(snapshot: Snapshot) -> str:
    """What a refusal adds when the answer may lie in a file that a remembered `--include` leaves unread."""
    count, patterns = snapshot.manifest.not_included, ", ".join(snapshot.manifest.settings.include)
    if not count:
        return ""
    files = "1 file was" if count == 1 else f"{count:,} files were"
    return printable(f"{files} not read, because the index remembers --include {patterns}. --include '*' reads all.")


def report_on(directory: Path, snapshot: Snapshot, changes: Changes) -> Report:
    settings = snapshot.manifest.settings
    return Report(
        directory=str(directory),
        size=size_on_disk(directory) if directory.exists() else 0,
        roots=tuple(root.path for root in settings.roots),
        include=settings.include,
        exclude=settings.exclude + settings.exclude_paths,
        columns=settings.columns,
        documents=len(snapshot),
        passages=snapshot.first_passages[-1],
        languages=dict(snapshot.languages),
        ties=len(settings.ties),
        skipped=snapshot.skipped,
        added=changes.added,
        updated=changes.updated,
        removed=changes.removed,
        allow=settings.allow,
        unmatched=snapshot.manifest.unmatched,
        inherited=snapshot.manifest.inherited,
        not_included=snapshot.manifest.not_included,
    )
