"""MatchPlus's proposed experiment: both laws, over a sweep of dimension and eta."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from citebrief.documents import Document
from citebrief.errors import CitebriefError
from citebrief.evaluate.markdown import table
from citebrief.evaluate.similarity import WordPairs
from citebrief.progress import Progress, silent
from citebrief.text import terms
from citebrief.vectors import laws
from citebrief.vectors.corpus import Corpus, Matrix, Stream, gather
from citebrief.vectors.geometry import starting_vectors
from citebrief.vectors.learning import learn_by_rank


@dataclass(frozen=True)
class Grid:
    dimensions: Sequence[int]
    etas: Sequence[float]
    iterations: int
    least: int  # times that a stem must occur
    language: str = "en"


@dataclass(frozen=True)
class Trial:
    law: str
    dimension: int
    eta: float | None
    seconds: float  # the default counts for itself; the plain laws share `Sweep.counting_seconds`
    cost: float  # over co-occurring pairs
    cost_of_all_pairs: float
    similarity: dict[str, float | None]  # Spearman's correlation, by file of pairs


@dataclass(frozen=True)
class Sweep:
    stems: int
    vocabulary: int
    pairs: int
    counting_seconds: float
    coverage: dict[str, tuple[int, int]]  # by file: the pairs with both words in the vocabulary, and all its pairs
    trials: list[Trial]


def sweep(documents: Iterable[Document], grid: Grid, pairs: Sequence[Path] = (), progress: Progress = silent) -> Sweep:
    """Learn vectors from the documents in every way that the grid names, and measure each result."""
    judged = {str(path) if len({p.stem for p in pairs}) < len(pairs) else path.stem: WordPairs(path) for path in pairs}
    corpus = _corpus(documents, grid)
    started = time.perf_counter()
    desired = laws.desired_dot_products(corpus) if corpus.size else None
    counting = time.perf_counter() - started
    if desired is None or not desired.nnz:
        raise CitebriefError(
            f"Too little text: no two words occur together, and {grid.least} times each (--min-count)."
        )
    tests = {name: given.among(corpus.stems, grid.language) for name, given in judged.items()}

    trials: list[Trial] = []
    total = len(grid.dimensions) * (2 * len(grid.etas) + 2)

    def attempt(law: str, eta: float | None, learn: Callable[[], Matrix]) -> None:
        progress("Learning", len(trials), total)
        started = time.perf_counter()
        vectors = learn()
        seconds = time.perf_counter() - started
        similarity = {name: test.correlation(vectors) for name, test in tests.items()}
        trials.append(Trial(law, vectors.shape[1], eta, seconds, *laws.cost(vectors, desired), similarity))

    for dimension in grid.dimensions:
        start = starting_vectors(corpus.stems, dimension)
        attempt("random", None, start.copy)
        for eta in grid.etas:
            attempt("one-step", eta, partial(laws.one_step, start, desired, eta))
        for eta in grid.etas:
            attempt("iterative", eta, partial(laws.iterative, start, desired, eta, grid.iterations))
        attempt("default", None, partial(learn_by_rank, corpus, dimension))
    progress("Learning", total, total)
    coverage = {name: (len(test.scores), len(judged[name].scores)) for name, test in tests.items()}
    return Sweep(int(corpus.counts.sum()), corpus.size, desired.nnz // 2, counting, coverage, trials)


def report(found: Sweep) -> str:
    rows = [
        [
            *(trial.law, trial.dimension, "" if trial.eta is None else f"{trial.eta:g}", f"{trial.seconds:.2f}"),
            *(f"{trial.cost:.4f}", f"{trial.cost_of_all_pairs:.4f}"),
            *("" if value is None else f"{value:.2f}" for value in trial.similarity.values()),
        ]
        for trial in found.trials
    ]
    names = [f"{name} ({known} of {every})" for name, (known, every) in found.coverage.items()]
    return (
        f"{found.stems:,} stems, {found.vocabulary:,} different ones, {found.pairs:,} co-occurring pairs.\n"
        f"Counting took {found.counting_seconds:.2f} s, which only the default's time includes.\n\n"
        + table(["Law", "Dimension", "Eta", "Seconds", "Cost", "Cost, all pairs", *names], rows)
        + ("" if names else "\n\nFor word similarity, pass --pairs FILE, with two words and a score on each line.")
    )


def _corpus(documents: Iterable[Document], grid: Grid) -> Corpus:
    ids: dict[str, int] = {}
    streams = []
    for document in documents:
        (stems,) = terms([f"{document.title}\n{document.text}"], grid.language)
        streams.append(Stream(np.array([ids.setdefault(stem, len(ids)) for stem in stems], np.int32), np.zeros(1, int)))
    return gather(streams, list(ids), grid.least)
