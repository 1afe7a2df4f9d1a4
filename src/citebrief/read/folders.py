"""Find the files under a root, without opening any."""

import os
import stat
from collections.abc import Sequence
from enum import Enum
from operator import attrgetter
from pathlib import Path

from citebrief.documents import Skipped
from citebrief.errors import CitebriefError
from citebrief.read import clutter, limits
from citebrief.read.model import CREDENTIALS, Listing, SourceFile, withheld
from citebrief.read.patterns import FileSelection, PathRule, path_key
from citebrief.strings import printable_name

NOT_DOWNLOADED = "not downloaded from its cloud drive: keep a copy on this computer to have it read"


def discover(root: Path, include: Sequence[str] = (), exclude: Sequence[str] = ()) -> Listing:
    """List the files under `root` that match an `include` pattern, if there is any, and no `exclude` pattern."""
    absolute = os.path.normpath(root.absolute())
    included, excluded = ([PathRule(absolute, glob) for glob in globs] for globs in (include, exclude))
    return select(root, FileSelection(included, excluded))


def select(root: Path, selection: FileSelection, name: str | None = None) -> Listing:
    """List the wanted files under `root`. Their ids open with `name`, which by default is the root's own."""
    walk = _FolderWalk(root, selection, name or printable_name(Path(os.path.normpath(root.absolute())).name))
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


class _Admission(Enum):
    CLOSED = "left out, and entered only on the way to something allowed"
    USUAL = "read, but for what is private"
    FREE = "allowed as a whole"


class _FolderWalk:
    def __init__(self, root: Path, selection: FileSelection, name: str) -> None:
        self.real_root, self.selection, self.name = Path(os.path.realpath(root)), selection, name
        self.allowed = selection.allowed_keys
        self.selects = bool(selection.included or selection.excluded or selection.inherited or self.allowed)
        self.listing = Listing()

    def start(self) -> None:
        path, status = str(self.real_root), self.real_root.stat()
        key = self.key(path)
        if self.excluded(key):
            if not any(rule.matches(key) for rule in self.selection.excluded):
                self.listing.skipped.append(withheld(self.name, "excluded in another index"))
        elif stat.S_ISDIR(status.st_mode):
            self.folder(_entries(path), self.name, self.inside(key, _Admission.USUAL))
        elif self.included(key, self.name):
            self.file(self.name, path, status, key in self.allowed)

    def folder(self, entries: Sequence[os.DirEntry[str]], folder_id: str, access: _Admission) -> None:
        for entry in entries:
            entry_id, key = f"{folder_id}/{printable_name(entry.name)}", self.key(entry.path)
            if (access is _Admission.CLOSED and not self.leads_to_allowed(key)) or self.excluded(key):
                continue
            try:
                if entry.is_symlink():
                    self.link(entry, entry_id, key)
                elif entry.is_dir():
                    self.subfolder(entry, entry_id, key, access)
                elif clutter.is_litter(entry.name) and key not in self.allowed:
                    self.litter(entry, folder_id)
                elif self.included(key, entry_id):
                    self.file(entry_id, entry.path, entry.stat(), access is _Admission.FREE or key in self.allowed)
            except FileNotFoundError:  # deleted since it was listed
                continue
            except OSError as error:
                self.skip(entry_id, f"cannot be opened: {cause(error)}")
                self.listing.unreadable.append(f"{entry_id}/")

    def subfolder(self, entry: os.DirEntry[str], folder_id: str, key: str, access: _Admission) -> None:
        if os.name == "nt" and Path(entry.path).resolve() != Path(entry.path):  # a junction
            self.link(entry, folder_id, key)
        elif folder_id.count("/") > limits.FOLDER_DEPTH:
            self.skip(folder_id, f"more than {limits.FOLDER_DEPTH} folders deep")
        elif entry.name not in clutter.SYSTEM_FOLDERS or self.leads_to_allowed(key):
            self.enter(entry, folder_id, key, access)

    def enter(self, entry: os.DirEntry[str], folder_id: str, key: str, access: _Admission) -> None:
        name, sought = entry.name, self.leads_to_allowed(key)
        kind = clutter.kind_by_name(name)
        entries = _entries(entry.path) if sought or not kind else []
        contents = {inner.name for inner in entries}
        if clutter.is_cvs_records(name, contents) and not sought:
            return
        kind = kind or clutter.kind_by_contents(name, contents)
        if key in self.allowed and (kind or access is _Admission.CLOSED):
            access = _Admission.USUAL  # to let in a folder of packages is not to let in the keys among them
        elif kind:
            self.listing.skipped.append(withheld(folder_id, kind))
            access = _Admission.CLOSED
        else:
            access = self.inside(key, access)
        self.folder(entries, folder_id, access)

    def inside(self, key: str, access: _Admission) -> _Admission:
        """The access to an ordinary folder, given that to its parent."""
        if key in self.allowed and not any(rule.matches(key) for rule in self.selection.inherited):
            return _Admission.FREE
        return access

    def litter(self, entry: os.DirEntry[str], folder_id: str) -> None:
        """Such files are passed over in silence, unless a user might look for them."""
        stub = clutter.ICLOUD_STUB.fullmatch(entry.name)
        if stub and not clutter.is_litter(stub[1]):
            file_id, key = f"{folder_id}/{printable_name(stub[1])}", self.key(str(Path(entry.path).with_name(stub[1])))
            if not self.excluded(key) and self.included(key, file_id):
                self.skip(file_id, NOT_DOWNLOADED)
        elif clutter.HIDDEN_CREDENTIALS.fullmatch(entry.name):
            self.listing.skipped.append(withheld(f"{folder_id}/{printable_name(entry.name)}", CREDENTIALS))

    def link(self, entry: os.DirEntry[str], link_id: str, key: str) -> None:
        """Links are never followed. One to something that is read under its own name loses nothing."""
        target = Path(os.path.realpath(entry.path))
        if clutter.is_litter(entry.name) or not (target.is_dir() or self.included(key, link_id)):
            return
        if not target.exists():
            self.skip(link_id, "a broken link")
        elif not target.is_relative_to(self.real_root):
            self.skip(link_id, "a link that leads out of the folder: name its target as a path to read it")
        elif any(part.startswith(clutter.HIDDEN_PREFIXES) for part in target.relative_to(self.real_root).parts):
            self.skip(link_id, "a link to something hidden: name its target as a path to read it")

    def file(self, file_id: str, path: str, status: os.stat_result, allowed: bool) -> None:
        if clutter.is_placeholder(status):
            self.skip(file_id, NOT_DOWNLOADED)
        elif stat.S_ISREG(status.st_mode):
            times = status.st_mtime_ns, status.st_ctime_ns
            self.listing.files.append(SourceFile(file_id, path, status.st_size, *times, allowed))
        else:
            self.skip(file_id, "a pipe, socket or device, not a file")

    def key(self, path: str) -> str:
        return path_key(path) if self.selects else ""

    def included(self, key: str, file_id: str) -> bool:
        rules = self.selection.included
        if not rules or key in self.allowed or any(rule.matches(key) for rule in rules):
            return True
        self.listing.not_included.append(file_id)
        return False

    def excluded(self, key: str) -> bool:
        rules = self.selection.excluding(key) if key else []
        self.listing.applied.update(rules)
        return bool(rules)

    def leads_to_allowed(self, key: str) -> bool:
        return any(allowed.startswith(key) for allowed in self.allowed)

    def skip(self, path: str, reason: str) -> None:
        self.listing.skipped.append(Skipped(path, reason))


def _entries(path: str) -> list[os.DirEntry[str]]:
    with os.scandir(path) as entries:
        return list(entries)
