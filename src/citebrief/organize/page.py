"""The map: one HTML file that needs no network."""

import base64
import hashlib
import json
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from citebrief.organize.collection import collection_of
from citebrief.organize.layout import lay_out
from citebrief.organize.results import Cluster
from citebrief.search import Searcher
from citebrief.strings import encodable

_PREVIEWS = 15_000_000  # characters in all
_PREVIEW = 300, 2000  # characters of one document: in the largest collection, and in a small one


def map_html(
    searcher: Searcher, clusters: Sequence[Cluster], labels_only: bool = False, within: str | None = None
) -> str:
    """The page holds each document's id, title and opening. With `labels_only` it holds no text but the labels.

    Themes that divide theme 3 are shown as 3.1, 3.2 and so on if `within` is "3".
    """
    ids = [doc_id for theme in clusters for doc_id in theme.doc_ids]
    numbers = searcher.snapshot.numbers_of(ids)
    data: dict[str, Any] = {
        "themes": [{"number": t.name(within), "label": t.label, "count": len(t.doc_ids)} for t in clusters],
        "points": [],
        "documents": None,
    }
    if ids:
        collection = collection_of(searcher)
        distinct, stand_ins = collection.distinct(numbers)
        groups = np.arange(len(clusters)).repeat([len(theme.doc_ids) for theme in clusters])
        data["points"] = (
            (lay_out(collection.embedding(distinct), groups, stand_ins) * 65535).astype(int).ravel().tolist()
        )
    if ids and not labels_only:
        length = int(np.clip(_PREVIEWS // len(ids), *_PREVIEW))
        documents = map(searcher.snapshot.document, numbers.tolist())
        data["documents"] = [
            [d.id, d.title[:length], d.text[:length] + "…" * (len(d.text) > length)] for d in documents
        ]
    return _page(data)


def is_map(path: Path) -> bool:
    with path.open("rb") as file:
        return b'<meta name="generator" content="citebrief map">' in file.read(200)


def _page(data: dict[str, Any]) -> str:
    body, style, script = (
        files("citebrief.organize").joinpath(f"map.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    # With no "<" in it, nothing can end the element.
    payload = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    policy = (
        f"default-src 'none'; base-uri 'none'; form-action 'none'; style-src {_hash(style)}; script-src {_hash(script)}"
    )
    return body.format(policy=policy, style=style, payload=encodable(payload), script=script)


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
