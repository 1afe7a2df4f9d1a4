"""Find the files under a root, without opening any."""

import fnmatch
import os
import re
import stat
from collections.abc import Sequence
from operator import attrgetter
from pathlib import Path

from citebrief.documents import Skipped
from citebrief.errors import CitebriefError
from citebrief.read import limits
from citebrief.read.model import Listing, SourceFile
from citebrief.strings import printable_name

HIDDEN_PREFIXES = (".", "~$")
LOCK_SUFFIXES = (".lock", ".lck", ".laccdb", ".ldb", "~")
HOUSEKEEPING = frozenset(
    {"CVS", "_darcs", "__MACOSX", "__pycache__", "$RECYCLE.BIN", "System Volume Information", "@eaDir"}
    | {"Thumbs.db", "desktop.ini", "Desktop.ini", "Icon\r"}
)


def discover(root: Path, include: Sequence[str] = (), exclude: Sequence[str] = ()) -> Listing:
    """List the files under `root` that match an `include` pattern, if there is any, and no `exclude` pattern."""
    walk = _Walk(root, glob_pattern(include), glob_pattern(exclude))
    try:
        walk.start()
    except OSError as error:
        reason = "there is no such file or folder" if isinstance(error, FileNotFoundError) else cause(error)
        raise CitebriefError(f"Cannot read {printable_name(str(root))}: {reason}.") from error
    walk.listing.files.sort(key=attrgetter("id"))
    walk.listing.skipped.sort(key=attrgetter("path"))
    return walk.listing


def cause(error: OSError) -> str:
    """What the operating system said, without the path."""
    return (error.strerror or type(error).__name__).lower()


def glob_pattern(globs: Sequence[str]) -> re.Pattern[str] | None:
    """Match "/" + a relative path if a glob names it or a folder above it, at any depth unless it starts with "/"."""
    choices = []
    for glob in globs:
        glob = glob.replace(os.sep, "/").removeprefix("./").rstrip("/")
        for form in {glob, glob.replace("**/", "")}:
            anchored = form if form.startswith("/") else f"*/{form}"
            choices += [fnmatch.translate(anchored), fnmatch.translate(f"{anchored}/*")]
        literal = re.escape(glob) if glob.startswith("/") else f".*/{re.escape(glob)}"
        choices.append(rf"{literal}(?:/|\Z)")  # a name may hold brackets
    return re.compile("|".join(choices), re.IGNORECASE) if choices else None


class _Walk:
    def __init__(self, root: Path, include: re.Pattern[str] | None, exclude: re.Pattern[str] | None) -> None:
        self.root, self.include, self.exclude = Path(os.path.normpath(root.absolute())), include, exclude
        self.real_root = Path(os.path.realpath(root))
        self.name = printable_name(self.root.name)
        self.listing = Listing()

    def start(self) -> None:
        status = self.real_root.stat()
        if stat.S_ISDIR(status.st_mode):
            self.folder(str(self.real_root), "")
        elif self.wanted(f"/{self.name}"):
            self.file(self.name, str(self.real_root), status)

    def folder(self, path: str, relative: str) -> None:
        with os.scandir(path) as entries:
            found = list(entries)
        for entry in found:
            name = entry.name
            if name.startswith(HIDDEN_PREFIXES) or name.endswith(LOCK_SUFFIXES) or name in HOUSEKEEPING:
                continue
            inner = f"{relative}/{printable_name(name)}"
            try:
                if entry.is_symlink():
                    self.link(entry.path, inner)
                elif entry.is_dir():
                    self.subfolder(entry, inner)
                elif self.wanted(inner):
                    self.file(self.name + inner, entry.path, entry.stat())
            except FileNotFoundError:  # deleted since it was listed
                continue
            except OSError as error:
                self.skip(inner, f"cannot be opened: {cause(error)}")
                self.listing.unreadable.append(f"{self.name}{inner}/")

    def subfolder(self, entry: os.DirEntry[str], relative: str) -> None:
        if self.excluded(relative):
            return
        if os.name == "nt" and Path(entry.path).resolve() != Path(entry.path):  # a junction
            self.link(entry.path, relative)
        elif relative.count("/") > limits.FOLDER_DEPTH:
            self.skip(relative, f"more than {limits.FOLDER_DEPTH} folders deep")
        else:
            self.folder(entry.path, relative)

    def link(self, path: str, relative: str) -> None:
        """Links are never followed. One to something that is read under its own name loses nothing."""
        target = Path(os.path.realpath(path))
        if self.excluded(relative) or not (target.is_dir() or self.wanted(relative)):
            return
        if not target.exists():
            self.skip(relative, "a broken link")
        elif not target.is_relative_to(self.real_root):
            self.skip(relative, "a link that leads out of the folder: name its target as a path to read it")
        elif any(part.startswith(HIDDEN_PREFIXES) for part in target.relative_to(self.real_root).parts):
            self.skip(relative, "a link to something hidden: name its target as a path to read it")

    def file(self, file_id: str, path: str, status: os.stat_result) -> None:
        if stat.S_ISREG(status.st_mode):
            self.listing.files.append(SourceFile(file_id, path, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
        else:
            self.listing.skipped.append(Skipped(file_id, "a pipe, socket or device, not a file"))

    def wanted(self, relative: str) -> bool:
        return (self.include is None or self._matches(self.include, relative)) and not self.excluded(relative)

    def excluded(self, relative: str) -> bool:
        return self.exclude is not None and self._matches(self.exclude, relative)

    def _matches(self, pattern: re.Pattern[str], relative: str) -> bool:
        # Users also copy patterns from ids, which start with the root's name.
        with_root = f"/{self.name}{relative}"
        return bool(pattern.match(relative) or (pattern.match(with_root) and not pattern.match(f"/{self.name}")))

    def skip(self, relative: str, reason: str) -> None:
        self.listing.skipped.append(Skipped(self.name + relative, reason))
