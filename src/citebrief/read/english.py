"""The words of general English."""

import gzip
import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files


@cache
def english_words() -> Mapping[str, int]:
    """Each in lower case, with how often it is used. Building a SpellChecker from this file takes far longer."""
    packed = files("spellchecker").joinpath("resources", "en.json.gz").read_bytes()
    words: Mapping[str, int] = json.loads(gzip.decompress(packed))
    return words
