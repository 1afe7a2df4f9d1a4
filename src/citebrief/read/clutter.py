"""What a folder holds beside its owner's documents, known without opening a file."""

import os
import re
from collections.abc import Collection

HIDDEN_PREFIXES = (".", "~$")
LOCK_SUFFIXES = (".lock", ".lck", ".laccdb", ".ldb", "~")
DESKTOP_FILES = frozenset({"Thumbs.db", "desktop.ini", "Desktop.ini", "Icon\r"})
SYSTEM_FOLDERS = frozenset(
    {".git", ".hg", ".svn", ".bzr", "_darcs", "__pycache__", "__MACOSX", "@eaDir"}
    | {"$RECYCLE.BIN", "System Volume Information", ".Spotlight-V100", ".fseventsd", ".Trashes", ".TemporaryItems"}
)
PACKAGE_FOLDERS = frozenset(
    {"node_modules", "bower_components", "jspm_packages", "site-packages", "dist-packages", "__pypackages__"}
)
# Their names are ordinary words, so the installer's own file must be there too.
PACKAGE_LISTS = {"vendor": {"modules.txt", "autoload.php"}, "Pods": {"Manifest.lock"}}
HIDDEN_CREDENTIALS = re.compile(r"\.(?:env(?:\..+)?|netrc|pgpass|npmrc|pypirc|htpasswd|git-credentials)")
ICLOUD_STUB = re.compile(r"\.(.+)\.icloud")
WINDOWS_REMOTE = 0x1000 | 0x40000 | 0x400000  # FILE_ATTRIBUTE_OFFLINE, _RECALL_ON_OPEN and _RECALL_ON_DATA_ACCESS
MACOS_DATALESS = 0x40000000  # SF_DATALESS


def is_litter(name: str) -> bool:
    """Whether a file is hidden, a lock or a backup."""
    return name.startswith(HIDDEN_PREFIXES) or name.endswith(LOCK_SUFFIXES) or name in DESKTOP_FILES


def is_cvs_records(name: str, contents: Collection[str]) -> bool:
    """The version control system's folder, and not one of CVs."""
    return name == "CVS" and "Entries" in contents and "Repository" in contents


def kind_by_name(name: str) -> str | None:
    """What a folder is, if its name alone shows that it holds none of the owner's documents."""
    if name in PACKAGE_FOLDERS:
        return "a folder of installed packages"
    return "a hidden folder" if name.startswith(".") else None


def kind_by_contents(name: str, contents: Collection[str]) -> str | None:
    """The same, from the names in it."""
    if "pyvenv.cfg" in contents or "conda-meta" in contents:
        return "a virtual environment"
    if any(marker in contents for marker in PACKAGE_LISTS.get(name, ())):
        return "a folder of installed packages"
    return "a program's cache" if "CACHEDIR.TAG" in contents else None


def is_placeholder(status: os.stat_result) -> bool:
    """Whether a cloud drive would download the file if it were opened."""
    return bool(
        getattr(status, "st_file_attributes", 0) & WINDOWS_REMOTE or getattr(status, "st_flags", 0) & MACOS_DATALESS
    )
