"""`--relevance MODULE:FUNCTION`."""

import importlib
import sys
from pathlib import Path

from citebrief.brief import Relevance
from citebrief.errors import CitebriefError


def import_relevance(name: str) -> Relevance:
    """The function named as `module:function`. The module may lie in the current folder."""
    module, _, function = name.partition(":")
    if not (module and function):
        raise CitebriefError(f"Name a relevance function as module:function, not {name!r}.")
    sys.path.append(str(Path.cwd()))
    try:
        found: Relevance = getattr(importlib.import_module(module.removesuffix(".py")), function)
    except (ImportError, AttributeError, SyntaxError, TypeError) as error:
        raise CitebriefError(f"Cannot load the relevance function {name!r}: {error}.") from error
    finally:
        sys.path.pop()
    if not callable(found):
        raise CitebriefError(f"{name!r} is not a function.")
    return found
