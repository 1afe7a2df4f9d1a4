"""The files behind two versions: read with no index, and read again as they are drawn."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from citebrief.across.comparison.drawn_order import Pages
from citebrief.documents import Document
from citebrief.errors import CitebriefError
from citebrief.read import Reading, SourceFile, discover, read_files
from citebrief.read.readers import suffix_of
from citebrief.store.snapshot import Snapshot
from citebrief.store.sources import survey
from citebrief.strings import printable_name

FileOf = Callable[[str], SourceFile | None]  # the file that the document with an id was read from, if it is the same


def indexed_file(snapshot: Snapshot, directory: Path, doc_id: str) -> SourceFile | None:
    number, within = snapshot.locate(snapshot.number_of(doc_id))
    segment = snapshot.segments[number]
    source = segment.source_id(within)
    try:
        now = survey(snapshot.manifest.settings, (), directory)
    except CitebriefError:  # its folder is gone
        return None
    return now.files.get(source) if now.stamps.get(source) == segment.stamps[source] else None


def drawn_pages(versions: Sequence[Sequence[Document]], file_of: FileOf) -> list[Pages]:
    """For each version that is a PDF, the lines of its pages."""
    pdfs = [version[0].id for version in versions if len(version) == 1 and suffix_of(version[0].id) == ".pdf"]
    files = {replace(file, as_drawn=True) for file in map(file_of, pdfs) if file}
    drawn = {document.id: document for reading in read_files(list(files)) for document in reading.documents}
    return [_pages(drawn[own[0].id]) if len(own) == 1 and own[0].id in drawn else {} for own in versions]


def _pages(drawn: Document) -> Pages:
    spans = pairwise([*(place.start for place in drawn.places), len(drawn.text)])
    return {number: drawn.text[start:end] for number, (start, end) in enumerate(spans, 1)}


def read_versions(old: str, new: str) -> list[Reading]:
    """Their ids are the paths as given, since two versions often have one name."""
    readings = list(read_files([_file(old), _file(new)]))
    for reading in readings:
        if not reading.documents:
            reasons = "; ".join(entry.reason for entry in reading.skipped)
            raise CitebriefError(f"Cannot compare {reading.file.id}: {reasons}.")
    return readings


def _file(name: str) -> SourceFile:
    path, shown = Path(name).expanduser(), printable_name(name)
    if path.is_dir():
        raise CitebriefError(f"{shown} is a folder. Name two files to compare.")
    listing = discover(path)
    if not listing.files:
        raise CitebriefError(f"Cannot compare {shown}: {'; '.join(entry.reason for entry in listing.skipped)}.")
    return replace(listing.files[0], id=shown)
