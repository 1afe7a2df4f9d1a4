"""Feedback from names as a user types them: the id of a document, or the path of a file."""

from collections.abc import Sequence
from pathlib import Path

from citebrief.documents import Document
from citebrief.errors import CitebriefError
from citebrief.read import discover, read_files
from citebrief.search.ranking import Feedback
from citebrief.search.scope import id_of_path
from citebrief.store.snapshot import Snapshot


def feedback_from(snapshot: Snapshot, like: Sequence[str], good: Sequence[str], bad: Sequence[str]) -> Feedback | None:
    if not (like or good or bad):
        return None
    return Feedback(
        like=[example for name in like for example in _ids(snapshot, name) or _outside(snapshot, name)],
        good=[doc_id for name in good for doc_id in _ids(snapshot, name) or [name]],
        bad=[doc_id for name in bad for doc_id in _ids(snapshot, name) or [name]],
    )


def documents_named(snapshot: Snapshot, name: str) -> list[Document]:
    """Raises if the name is neither an id nor an indexed file."""
    return list(map(snapshot.document, snapshot.numbers_of(_ids(snapshot, name) or [name]).tolist()))


def _ids(snapshot: Snapshot, name: str) -> list[str]:
    """The document with this id, or else the documents of this file."""
    if snapshot.find([name])[0] >= 0:
        return [name]
    sources = {
        id_of_path(snapshot, name) or name,
        name,
        *(f"{root.name}/{name}" for root in snapshot.manifest.settings.roots),
    }
    return [document.id for s in snapshot.segments for entry in s.entries(sources) for document in entry.documents]


def _outside(snapshot: Snapshot, name: str) -> Sequence[str | Document]:
    if not Path(name).is_file():
        return [name]  # the search will say that there is no such document
    readings = list(read_files(discover(Path(name)).files, snapshot.manifest.settings.columns))
    documents = [document for reading in readings for document in reading.documents]
    if not documents:
        reasons = "; ".join(entry.reason for reading in readings for entry in reading.skipped)
        raise CitebriefError(f"Cannot search for documents like {name}: {reasons}.")
    return documents
