"""`evaluate summaries` and `evaluate vectors`."""

from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from citebrief.cli.options import json_option, scheduler_option
from citebrief.cli.terminal import counted, note, print_csv, print_json, progress_display
from citebrief.documents import count_files

if TYPE_CHECKING:
    from citebrief.documents import Document, Skipped
    from citebrief.evaluate.summaries import Results
    from citebrief.evaluate.topics import TopicSet
    from citebrief.progress import Progress

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
USUAL_SYSTEMS = (
    *("longest/blackbox", "longest/filtered/count", "longest/product/count", "longest/additive/count"),
    *("iterative/additive/count", "ces", "citebrief"),
)


@click.group()
def evaluate() -> None:
    """Run the papers' experiments, on public sets or your own data."""


@evaluate.command(context_settings={"show_default": True})
@click.argument("data", nargs=-1, required=True, type=Path)
@click.option("-s", "--system", "systems", multiple=True, metavar="NAME", help="A system to run. Repeatable.")
@click.option("--predictions", multiple=True, type=FILE, help='Score these {"id", "summary"} JSON lines. Repeatable.')
@click.option("--most", type=click.IntRange(1), help="At most this many topics of each set, evenly spaced.")
@click.option("--words", type=click.IntRange(1), help="A budget for every topic, in place of the set's.")
@click.option("--relevance", metavar="MODULE:FUNCTION", help="Your relevance function: `custom` in a system's name.")
@click.option("--word2vec", type=FILE, help="Word vectors: `word2vec` in a system's name.")
@click.option("--model", metavar="NAME", help="Another BART or Llama-type checkpoint, by hub name or folder.")
@click.option("--measure", type=click.Choice(["f1", "recall", "precision"]), default="f1", help="What the table shows.")
@click.option("--baseline", metavar="NAME", help="Test significance against this system, not the first.")
@click.option("--limit", type=click.IntRange(1), help="Score only the first words of each text, as ROUGE's -l does.")
@click.option("--split-sentences", is_flag=True, help="Give ROUGE-L sentences, not the texts' own lines.")
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default="citebrief-evaluation",
    help="The folder for rows per topic, and for resuming.",
)
@scheduler_option
@json_option
def summaries(data: Sequence[Path], output: Path, as_json: bool, **flags: Any) -> None:
    """Score summarizers with ROUGE. DATA is a set of topics, a folder of sets, or a copy of DUC 2005-2007.

    \b
    A system is citebrief, citebrief/custom, ces, SCOPE/blackbox, SCOPE/instructed or SCOPE/METHOD/RELEVANCE:
      SCOPE      longest, relevant (one document) or iterative (many)
      METHOD     filtered, product or additive (BART), or instructed (the default writer)
      RELEVANCE  count, tfidf, vectors, word2vec, oracle or custom

    Repeat an interrupted command to resume it.
    """
    from citebrief.cli.relevance import import_relevance
    from citebrief.evaluate import tables
    from citebrief.evaluate.sets import find_sets
    from citebrief.evaluate.summaries import evaluate_summaries
    from citebrief.evaluate.systems import Setup
    from citebrief.evaluate.topics import read_predictions

    sets = [_adjusted(found, flags) for path in data for found in find_sets(path)]
    predictions = {path.name.partition(".json")[0]: read_predictions(path) for path in flags["predictions"]}
    if len(predictions) < len(flags["predictions"]) or len({found.name for found in sets}) < len(sets):
        raise click.UsageError("Two sets, or two files of predictions, have the same name.")
    if predictions and len(sets) > 1:
        raise click.UsageError(f"Predictions belong to one set, and DATA holds {len(sets)}: name its topics file.")
    systems = _systems(flags)
    baseline = flags["baseline"] or [*systems, *predictions][0]
    if baseline not in (*systems, *predictions):
        raise click.UsageError(f"--baseline must be one of: {', '.join([*systems, *predictions])}.")
    relevance = import_relevance(flags["relevance"]) if flags["relevance"] else None
    setup = Setup(flags["model"], flags["word2vec"], relevance, output / "journal.jsonl", flags["scheduler"])

    reports = []
    for found in sets:
        with progress_display() as progress:
            results = evaluate_summaries(found, systems, predictions, setup, progress)
        if as_json:
            reports.append(tables.as_json(results, baseline))
        else:
            click.echo(tables.report(results, flags["measure"], baseline) + "\n")
        _save_rows(results, output)
    if as_json:
        print_json(reports)


def _adjusted(found: TopicSet, flags: dict[str, Any]) -> TopicSet:
    topics = found.sample(flags["most"] or len(found.topics)).topics
    return replace(
        found,
        topics=tuple(replace(topic, words=flags["words"] or topic.words) for topic in topics),
        limit=flags["limit"] or found.limit,
        split_sentences=flags["split_sentences"] or found.split_sentences,
    )


def _systems(flags: dict[str, Any]) -> list[str]:
    """The systems named, or else the usual ones. A function or vectors that none of them uses bring their own."""
    systems = list(flags["systems"] or (() if flags["predictions"] else USUAL_SYSTEMS))
    for flag, model in (("relevance", "custom"), ("word2vec", "word2vec")):
        if flags[flag] and not any(system.endswith(f"/{model}") for system in systems):
            systems.append(f"longest/additive/{model}")
    return systems


def _save_rows(results: Results, output: Path) -> None:
    from citebrief.evaluate.tables import topic_rows

    path = output / f"{results.name}.csv"
    output.mkdir(mode=0o700, parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8-sig") as file, redirect_stdout(file):
        print_csv(*topic_rows(results))
    note(f"Rows per topic: {path}")


@evaluate.command(context_settings={"show_default": True})
@click.argument("paths", nargs=-1, required=True, type=Path, metavar="PATH...")
@click.option("--dimension", "dimensions", multiple=True, type=click.IntRange(8, 2048), default=(64, 256))
@click.option("--eta", "etas", multiple=True, type=float, default=(0.1, 0.3, 1.0, 3.0))
@click.option("--iterations", type=click.IntRange(1), default=10, help="Of the iterative law.")
@click.option("--pairs", multiple=True, type=FILE, help="Lines of two words and their similarity. Repeatable.")
@click.option("--min-count", type=click.IntRange(1), default=5, help="Leave out rarer stems.")
@click.option("--language", default="en", metavar="CODE", help="Of the text and the pairs.")
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="Draw the sweep: .png, .svg or .pdf.")
@scheduler_option
@json_option
def vectors(paths: Sequence[Path], pairs: Sequence[Path], plot: Path | None, as_json: bool, **flags: Any) -> None:
    """Compare the learning laws on your text: cost, word similarity and time. Repeat --dimension and --eta to sweep."""
    from citebrief.evaluate.plot import blank_figure, draw
    from citebrief.evaluate.sweep import Grid, report, sweep
    from citebrief.workers import on_scheduler

    if not all(0 < eta <= 1000 for eta in flags["etas"]):
        raise click.UsageError("--eta takes a number above 0, up to 1000.")
    if len(flags["language"]) != 2:
        raise click.UsageError("--language takes a code of two letters, such as en or de.")
    dimensions, etas = sorted(set(flags["dimensions"])), sorted(set(flags["etas"]))
    grid = Grid(dimensions, etas, flags["iterations"], flags["min_count"], flags["language"].lower())
    figure = blank_figure(plot) if plot else None
    skipped: list[Skipped] = []
    try:
        with on_scheduler(flags["scheduler"]), progress_display() as progress:
            found = sweep(_documents(paths, skipped, progress), grid, pairs, progress)
    finally:
        if skipped:
            files = counted(count_files(skipped), "file")
            note(f"Skipped {files}, wholly or in part, such as {skipped[0].path}: {skipped[0].reason}.")
    if as_json:
        print_json(found)
    else:
        click.echo(report(found))
    if plot:
        draw(figure, found, plot)


def _documents(paths: Sequence[Path], skipped: list[Skipped], progress: Progress) -> Iterator[Document]:
    from citebrief.read import discover, read_files

    listings = [discover(path) for path in paths]
    files = [file for listing in listings for file in listing.files]
    skipped += [entry for listing in listings for entry in listing.skipped]
    for done, reading in enumerate(read_files(files)):
        progress("Reading", done, len(files))
        skipped += reading.skipped
        yield from reading.documents
