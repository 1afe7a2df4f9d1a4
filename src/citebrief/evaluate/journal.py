"""What the neural models have written so far, so that a run resumes and systems share equal work."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from citebrief.read.lists import naming

PACKAGE = Path(__file__).parents[1]


class Journal:
    """One JSON line for each text, under a digest of everything that decided it. Without a path, memory alone."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._texts: dict[str, str] = {}
        self._unsaved: dict[str, str] = {}
        if path and path.exists():
            with naming("read", path):
                lines = path.read_bytes().splitlines()
            for line in lines:
                with suppress(ValueError, KeyError, TypeError):  # cut short by an interruption
                    entry = json.loads(line)
                    self._texts[entry["key"]] = entry["text"]

    def texts(self, inputs: Sequence[object], write: Callable[[list[int]], list[str]]) -> list[str]:
        """The text for each input. `write` gets the positions of the inputs that have none yet."""
        keys = [hashlib.sha256(json.dumps(given).encode()).hexdigest()[:32] for given in inputs]
        if missing := {key: n for n, key in enumerate(keys) if key not in self._texts}:
            self.add(dict(zip(missing, write(list(missing.values())), strict=True)))
        return [self._texts[key] for key in keys]

    def in_memory(self) -> Journal:
        """A copy for a worker, which hands what it writes back through `take_unsaved`."""
        copy = Journal(None)
        copy._texts = dict(self._texts)
        return copy

    def take_unsaved(self) -> dict[str, str]:
        taken, self._unsaved = self._unsaved, {}
        return dict(taken)

    def add(self, written: Mapping[str, str]) -> None:
        self._texts |= written
        if not self._path:
            self._unsaved |= written
        elif written:
            lines = "".join("\n" + json.dumps({"key": key, "text": text}) for key, text in written.items())
            with naming("write", self._path):
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                with self._path.open("a", encoding="utf-8") as file:
                    file.write(lines)


@cache
def code_digest(*packages: str) -> str:
    """Changes with these parts of citebrief, so that a resumed run never mixes the output of two versions."""
    files = [file for package in packages for file in sorted((PACKAGE / package).rglob("*.py"))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
