"""Cited, abstractive answers from a folder of documents, on an ordinary CPU."""

import importlib
from typing import TYPE_CHECKING, Any

from citebrief.documents import Document
from citebrief.errors import CitebriefError

if TYPE_CHECKING:
    from citebrief.api import Index, ask

__all__ = ["CitebriefError", "Document", "Index", "ask"]


def __getattr__(name: str) -> Any:
    # The API loads NumPy, which `citebrief --help` should not wait for.
    if name in __all__:
        return getattr(importlib.import_module("citebrief.api"), name)
    raise AttributeError(f"module 'citebrief' has no attribute {name!r}")
