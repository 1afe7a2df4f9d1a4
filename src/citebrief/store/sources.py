"""What the sources hold now: their stamps, found without opening a file, and their documents on demand."""

import hashlib
import os
import time
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from citebrief.documents import Document, Skipped
from citebrief.errors import CitebriefError
from citebrief.progress import Progress
from citebrief.read import Listing, SourceFile, read_files, reader_signature
from citebrief.read.folders import select
from citebrief.read.patterns import FileSelection, PathRule, path_key
from citebrief.read.readers import READERS, suffix_of
from citebrief.store.arrays import encode
from citebrief.store.exclusions import inherited_rules, neighbours, selection_under
from citebrief.store.manifest import Manifest, Root, Settings, SourceRecord
from citebrief.store.packing import Entry

Sources = Document | str | os.PathLike[str] | Iterable[Document | str | os.PathLike[str]]
GIVEN = "given "  # opens the stamp of a Document that came from no file


@dataclass
class Survey:
    settings: Settings
    stamps: dict[str, str] = field(default_factory=dict)
    files: dict[str, SourceFile] = field(default_factory=dict)
    documents: Sequence[Document] = ()
    unlisted: list[Skipped] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)  # prefixes of ids whose files may still be there
    not_included: int = 0
    unmatched: tuple[str, ...] = ()
    inherited: tuple[str, ...] = ()

    def noted_in(self, manifest: Manifest) -> Manifest:
        """The manifest, with the settings and with all that the listing found beside the files."""
        return replace(
            manifest,
            settings=self.settings,
            unlisted=tuple(self.unlisted),
            not_included=self.not_included,
            unmatched=self.unmatched,
            inherited=self.inherited,
        )

    def entries(self, known: Container[str], barren: list[SourceRecord], progress: Progress) -> Iterator[Entry]:
        """Read every source that is not known. Those that give no document are added to `barren`."""
        documents = [document for document in self.documents if document.id not in known]
        files = [file for file in self.files.values() if file.id not in known]
        total = len(documents) + len(files)
        for done, document in enumerate(documents):
            progress("Reading", done, total)
            yield Entry(SourceRecord(document.id, self.stamps[document.id]), [document])
        _outwait_clock(files)
        for done, reading in enumerate(read_files(files, self.settings.columns), len(documents) + 1):
            progress("Reading", done, total)
            stamp = "" if reading.retry else self.stamps[reading.file.id]
            source = SourceRecord(reading.file.id, stamp, tuple(reading.skipped))
            if reading.documents:
                yield Entry(source, reading.documents)
            else:
                barren.append(source)


def split_sources(sources: Sources) -> tuple[list[Path], list[Document]]:
    paths, documents = [], []
    for source in [sources] if isinstance(sources, Document | str | os.PathLike) else sources:
        if isinstance(source, Document):
            if not all(isinstance(value, str) for value in (source.id, source.text, source.title)):
                raise CitebriefError(f"The id, text and title of document {source.id!r} must be strings.")
            documents.append(_with_text_metadata(source))
        elif isinstance(source, str | os.PathLike) and os.fspath(source):
            paths.append(Path(source).expanduser())
        else:
            raise CitebriefError(f"A source is a Document, a file or a folder, not {source!r:.60}.")
    return paths, documents


def survey(settings: Settings, documents: Sequence[Document], directory: Path | None = None) -> Survey:
    """Stamp every source. Files in `directory`, the index's own, are none."""
    found = Survey(settings)
    reader = hashlib.sha256(ascii((reader_signature(), settings.columns)).encode()).hexdigest()[:8]
    own = os.path.realpath(directory) + os.sep if directory else ""
    roots, seen, key_of = [], set(), locator(settings)
    inherited, applied = inherited_rules(neighbours(directory, settings)), set[PathRule]()
    for root in settings.roots:
        listing = _list(root, selection_under(root.path, settings, inherited), remembered=directory is not None)
        roots.append(_checked(root, listing))
        found.unlisted += [entry for entry in listing.skipped if not own or key_of(entry.path) != path_key(own)]
        found.unreadable += listing.unreadable
        found.not_included += sum(suffix_of(file_id) in READERS for file_id in listing.not_included)
        applied |= listing.applied
        for file in listing.files:
            if file.path not in seen and not (own and file.path.startswith(own)):  # roots may overlap
                seen.add(file.path)
                found.files[file.id] = file
                found.stamps[file.id] = (
                    f"{file.size} {file.mtime_ns} {file.ctime_ns} {reader}{' allowed' * file.allowed}"
                )
    found.settings = replace(settings, roots=tuple(roots))
    found.unmatched = _unmatched(settings, applied)
    ours = {*settings.exclude, *settings.exclude_paths}
    theirs = {(rule.pattern or rule.root, owner) for rule, owner in inherited.items() if rule in applied}
    found.inherited = tuple(f"{text} (set for {owner})" for text, owner in sorted(theirs) if text not in ours)
    for document in documents:
        if document.id in found.stamps:
            raise CitebriefError(f"Two sources have the id {document.id!r}. Give each document an id of its own.")
        found.stamps[document.id] = _stamp(document)
    found.documents = documents
    return found


def locator(settings: Settings) -> Callable[[str], str]:
    """Gives the `path_key` of a file's or a folder's id, or "" if it is under no root."""
    bases = {root.name: os.path.realpath(root.path).rstrip(os.sep) for root in settings.roots}

    def key_of(source_id: str) -> str:
        name, _, rest = source_id.partition("/")
        return path_key(f"{bases[name]}/{rest}") if name in bases else ""

    return key_of


def _unmatched(settings: Settings, applied: set[PathRule]) -> tuple[str, ...]:
    used = {rule.pattern or rule.root for rule in applied}
    # A relative path is remembered both as a pattern and as the path. One of them is enough.
    paths = [path_key(path) for path in settings.exclude_paths if path in used]
    return tuple(
        text
        for text in settings.exclude + settings.exclude_paths
        if text not in used and not any(path.endswith(path_key(f"/{text.lstrip('/')}")) for path in paths)
    )


def _with_text_metadata(document: Document) -> Document:
    if all(isinstance(key, str) and isinstance(value, str) for key, value in document.metadata.items()):
        return document
    return replace(document, metadata={str(k): str(v) for k, v in document.metadata.items() if v is not None})


def _stamp(document: Document) -> str:
    digest = hashlib.sha256(ascii((document.title, sorted(document.metadata.items()), document.places)).encode())
    digest.update(encode(document.text))
    for block in document.blocks:
        digest.update(ascii(block).encode())
    return GIVEN + digest.hexdigest()[:24]


def _list(root: Root, selection: FileSelection, remembered: bool) -> Listing:
    path = Path(root.path)
    if remembered and root.identity and not path.exists():
        raise _gone(root, "is missing")
    return select(path, selection, root.name)


def _checked(root: Root, listing: Listing) -> Root:
    """An unplugged drive leaves its mount point behind, which must not pass for a folder whose files were deleted."""
    path = Path(root.path)
    status = path.stat()
    identity = f"{status.st_dev} {status.st_ino}" if path.is_dir() else "file"
    if listing.files:
        return replace(root, identity=identity)
    if root.identity not in ("", identity) and path.is_dir() and not any(path.iterdir()):
        raise _gone(root, "is empty, and is not the folder that was indexed")
    return root


def _gone(root: Root, state: str) -> CitebriefError:
    return CitebriefError(
        f"{root.path} {state}. The index is unchanged: plug the drive in, or take the path out "
        "with `citebrief forget PATH` (or `citebrief index --index DIR --drop PATH`)."
    )


def _outwait_clock(files: Sequence[SourceFile]) -> None:
    """A file written twice in one tick of its file system's clock keeps its stamp. Let the tick pass, then read."""
    now = time.time_ns()
    ticks = [(file.mtime_ns, 2 * 10**9 if file.ctime_ns % 10**7 == 0 else 2 * 10**7) for file in files]
    time.sleep(max([0, *(written + tick - now for written, tick in ticks if written <= now)]) / 1e9)
