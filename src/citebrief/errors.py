"""The errors that citebrief raises on purpose."""

import importlib
from types import ModuleType


class CitebriefError(Exception):
    """A problem that the user can fix. The message is one line: what is wrong, and what to do."""


def require(module: str, extra: str) -> ModuleType:
    """Import a module that comes with an optional extra, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise CitebriefError(
            f"This needs the '{extra}' extra ({error}). In citebrief's checkout, run: pip install '.[{extra}]'"
        ) from error
