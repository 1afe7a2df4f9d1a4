"""Two files as versions, with no index."""

from dataclasses import replace
from pathlib import Path

from citebrief.errors import CitebriefError
from citebrief.read import Reading, SourceFile, discover, read_files
from citebrief.strings import printable_name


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
