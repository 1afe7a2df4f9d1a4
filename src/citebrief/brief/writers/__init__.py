"""Writers: excerpts with their relevance in, verified sentences out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from citebrief.brief.writers.excerpts import Excerpt, Written
from citebrief.progress import Progress, silent

__all__ = ["Excerpt", "Writer", "Written", "load_writer", "preload_writer", "write_answer", "write_overview"]


@dataclass(frozen=True)
class Writer:
    destination: str | None  # the address of the server that is sent the text


def load_writer(
    model: str | None = None, server_model: str | None = None, device: str = "cpu", progress: Progress = silent
) -> Writer:
    """The default model, a Llama-type or BART checkpoint by hub name or folder, or the URL of a server."""
    return Writer(None)


def preload_writer(model: str | None = None, device: str = "cpu") -> None:
    """Start loading a model that is already converted, while the caller reads its documents."""


def write_answer(writer: Writer, question: str, excerpt: Excerpt) -> Written | None:
    """One opening sentence in the writer's own words, or None if the source is better quoted."""
    return None


def write_overview(writer: Writer, question: str | None, excerpts: Iterable[Excerpt]) -> Iterator[list[Written]]:
    """For each excerpt in turn, the verified sentences of a short summary that is steered by its relevance."""
    return ([] for _ in excerpts)
