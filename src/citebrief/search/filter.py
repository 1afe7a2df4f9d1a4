"""The one filter of `search`, `ask`, `summarize` and `cluster`."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from citebrief.errors import CitebriefError


@dataclass(frozen=True)
class Filter:
    """Which documents a result may come from. Each condition that is set must hold."""

    paths: Sequence[str] = ()  # any one of these: a file, a folder or a glob
    language: str | None = None  # ISO 639-1
    since: str | None = None  # YYYY, YYYY-MM or YYYY-MM-DD, inclusive; undated documents are left out
    until: str | None = None
    metadata: Mapping[str, str] = field(default_factory=dict)  # compared without regard to case
    doc_ids: Collection[str] | None = None

    def __post_init__(self) -> None:
        settled = {
            "paths": (self.paths,) if isinstance(self.paths, str) else tuple(self.paths),
            "language": _language(self.language),
            "since": _day(self.since),
            "until": _day(self.until),
            "metadata": {str(key): str(value) for key, value in self.metadata.items()},
            "doc_ids": None if self.doc_ids is None else frozenset(self.doc_ids),
        }
        for name, value in settled.items():
            object.__setattr__(self, name, value)
        if any("\0" in path for path in self.paths):
            raise CitebriefError("A path cannot hold a NUL character.")
        if self.since and self.until and self.since[: len(self.until)] > self.until:
            raise CitebriefError(f"No date is both since {self.since} and until {self.until}.")

    def __hash__(self) -> int:
        return hash((self.paths, self.language, self.since, self.until, frozenset(self.metadata.items()), self.doc_ids))


def metadata_from(conditions: Iterable[str]) -> dict[str, str]:
    """From conditions written as KEY=VALUE."""
    metadata: dict[str, str] = {}
    for condition in conditions:
        key, equals, value = condition.partition("=")
        if not key.strip() or not equals:
            raise CitebriefError(f"Write a condition on metadata as KEY=VALUE, not {condition!r}.")
        if metadata.setdefault(key.strip(), value) != value:
            raise CitebriefError(f"{key!r} is given two values, and no document can have both.")
    return metadata


def _language(code: str | None) -> str | None:
    if code is not None and not re.fullmatch("[a-zA-Z]{2}", code):
        raise CitebriefError(f"{code!r} is not a language code. Use two letters (ISO 639-1), such as en, es or zh.")
    return code and code.lower()


def _day(value: object) -> str | None:
    if value is None:
        return None
    text = value.isoformat()[:10] if isinstance(value, date) else str(value)
    try:
        if not re.fullmatch(r"\d{4}(-\d\d){0,2}", text):
            raise ValueError(text)
        date.fromisoformat(f"{text}-01-01"[:10])
    except ValueError:
        raise CitebriefError(f"{text!r} is not a date. Write it as 2024, 2024-03 or 2024-03-31.") from None
    return text


EVERYTHING = Filter()
