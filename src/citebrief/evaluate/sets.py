"""Finding sets of topics on disk."""

import re
from pathlib import Path

from citebrief.errors import CitebriefError
from citebrief.evaluate.duc import TOPICS_FILE, read_duc
from citebrief.evaluate.topics import TopicSet, read_set

JSON_TOPICS = re.compile(r"(.*\.)?topics\.jsonl(\.gz)?")


def find_sets(path: str | Path) -> list[TopicSet]:
    """The set in a topics file, or every set under a folder."""
    path = Path(path)
    if not path.exists():
        raise CitebriefError(f"Cannot read {path}: there is no such file or folder.")
    named = _files(path) if path.is_dir() else [path]
    sets = [read_set(file) for file in named if JSON_TOPICS.fullmatch(file.name)]
    if years := {file.name.lower(): file for file in named if TOPICS_FILE.fullmatch(file.name)}:
        files = named if path.is_dir() else _files(path.parent)
        sets += [read_duc(file, files) for file in years.values()]
    if not sets:
        raise CitebriefError(f"{path} holds no NAME.topics.jsonl(.gz) and no duc200N_topics.sgml.")
    return sets


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and not path.name.startswith("."))
