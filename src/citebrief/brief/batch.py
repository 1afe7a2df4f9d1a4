"""Briefs for many questions, on this computer or on a cluster."""

from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from citebrief.brief.options import BriefOptions
from citebrief.brief.pipeline import compose
from citebrief.brief.question import checked_question
from citebrief.brief.results import Brief
from citebrief.errors import CitebriefError
from citebrief.progress import Progress, silent
from citebrief.search import Filter, Searcher
from citebrief.store.manifest import Manifest
from citebrief.store.snapshot import open_snapshot
from citebrief.workers import connected


def compose_each(
    questions: Iterable[str],
    searcher: Searcher,
    directory: Path,
    options: BriefOptions,
    where: Filter,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Generator[Brief]:
    """A brief for each question, in order. Workers open the index in `directory` for themselves."""
    checked = [checked_question(question) for question in ([questions] if isinstance(questions, str) else questions)]
    if scheduler is None:
        yield from map(partial(_answer, searcher, options, where, progress), checked)
        return
    with connected(scheduler) as cluster:
        yield from cluster.map(partial(_on_worker, directory, searcher.snapshot.manifest, options, where), checked)


def _answer(searcher: Searcher, options: BriefOptions, where: Filter, progress: Progress, question: str) -> Brief:
    return compose(question, searcher, options, where, progress).result()


def _on_worker(directory: Path, manifest: Manifest, options: BriefOptions, where: Filter) -> Callable[[str], Brief]:
    with suppress(CitebriefError, OSError):
        snapshot = open_snapshot(directory)
        if snapshot.manifest == manifest:
            return partial(_answer, Searcher(snapshot), options, where, silent)
    raise CitebriefError(
        f"A worker cannot open the index in {directory}, or finds it changed. "
        "Keep it where every worker sees it at that path (--index DIR), and ask again."
    )
