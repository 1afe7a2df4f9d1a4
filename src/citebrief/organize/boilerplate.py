"""A document without what says nothing of its subject: site names, menus, footers, links, code and columns' names."""

import re
from collections.abc import Iterator

import numpy as np

from citebrief.documents import Document
from citebrief.store.snapshot import Snapshot
from citebrief.text.context import without_column_names
from citebrief.text.ragged import Array, runs

_REPEATS = 3  # documents, no two of them copies
_SHORT = 60  # characters of a menu, a button or a title
_SEPARATORS = [f" {sign} " for sign in ("|", "·", "•", "»", "›", ">", "–", "—", "-", "::")]
_ADDRESS = re.compile(r"(?<!\S)(?=\S*?(?:://|www\.|\w@\w|\w\.(?:com|org|net|gov|edu)\b))\S+")


class Boilerplate:
    """Knows the sentences, and the parts of titles and menus, that several documents have."""

    def __init__(self, snapshot: Snapshot, distinct: Array) -> None:
        hashes = np.fromiter((h for number in distinct.tolist() for h in set(_hashes(snapshot, number))), np.int64)
        found, counts = runs(np.sort(hashes))
        self._repeated = set(found[counts >= _REPEATS].tolist())

    def own_text(self, document: Document, most: int) -> str:
        """The title, and about `most` characters of the opening. All of it, if nothing is the document's own."""
        text = without_column_names(document)
        code = set(_sentences("\n".join(document.text[b.start : b.end] for b in document.blocks if b.kind == "code")))
        own = list(self._own_sentences(_sentences(text)))
        body = "\n".join([sentence for sentence in own if sentence not in code] or own) or text
        body = body if len(body) <= most else body[:most].rsplit(" ", 1)[0]
        parts = re.split("|".join(map(re.escape, _SEPARATORS)), document.title)
        title = max((part for part in parts if len(parts) == 1 or not self._is_repeated(part)), key=len, default="")
        for site in {parts[0], parts[-1]} - {title}:
            if site and body.count(site) <= 2:  # or it is the subject
                body = re.sub(rf"\b{re.escape(site)}\b", "\n", body)
        return _ADDRESS.sub("\n", f"{title}\n{body}")

    def _own_sentences(self, sentences: list[str]) -> Iterator[str]:
        """Repeated prose between a document's own is a template's, such as a contract's clauses, and stays."""
        own = [n for n, text in enumerate(sentences) if len(text) > _SHORT and hash(text) not in self._repeated]
        for n, text in enumerate(sentences):
            if hash(text) not in self._repeated or (len(text) > _SHORT and own and own[0] < n < own[-1]):
                yield text

    def _is_repeated(self, text: str) -> bool:
        return self._repeated.issuperset(map(hash, _sentences(text)))


def _hashes(snapshot: Snapshot, number: int) -> Iterator[int]:
    home, local = snapshot.locate(number)
    title, text = (snapshot.stored_segments[home].strings(name)[local] for name in ("titles", "texts"))
    return map(hash, _sentences(f"{title}\n{text}"))


def _sentences(text: str) -> list[str]:
    """Roughly: it is enough that the same text is always cut in the same way. Asides and menu entries count too."""
    for separator in (*_SEPARATORS, ". ", " (", ") "):
        text = text.replace(separator, "\n")
    return list(filter(None, map(str.strip, text.split("\n"))))
