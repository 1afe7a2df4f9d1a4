"""`route`. It only ever reads the user's files."""

import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from time import monotonic, sleep
from typing import TYPE_CHECKING, Any

import click

from citebrief.cli.options import (
    collection_options,
    current_index,
    filter_options,
    note_skipped,
    output_options,
    require_documents,
)
from citebrief.cli.terminal import counted, note, print_csv, print_json, progress_display
from citebrief.strings import printable

if TYPE_CHECKING:
    from citebrief.api import Filter, Index
    from citebrief.documents import Document
    from citebrief.organize import Accuracy, Route
    from citebrief.organize.routing import Router

    Routed = Iterable[tuple[Document, list[Route]]]

POLL_SECONDS = 1.0


@click.command()
@collection_options
@filter_options
@click.option("--examples", metavar="PATH", help="A folder with a folder of examples for each label; or a table.")
@click.option("--label-column", metavar="NAME", help="The column of labels. Without --examples, blank rows are routed.")
@click.option("--profiles", metavar="FILE", help="Standing queries, one a line: `billing: invoice refund`.")
@click.option("--threshold", type=click.FloatRange(0, 1), default=0.5, show_default=True, help="The least score.")
@click.option("--watch", is_flag=True, help="Go on, and route files as they arrive or change.")
@output_options
def route(threshold: float, watch: bool, as_csv: bool, as_json: bool, **flags: Any) -> None:
    """Give each document the labels that fit it: none, one or several. No file is moved."""
    if bool(flags["profiles"]) == bool(flags["examples"] or flags["label_column"]):
        raise click.UsageError("Say where the labels come from: --examples, --label-column, or else --profiles.")
    if watch and flags["theme"]:
        raise click.UsageError("--watch does not go with --cluster, whose documents are fixed when the command starts.")
    index, where = current_index(flags)
    if not watch:
        require_documents(index, where)
    router, examples = _router(index, threshold, flags)
    documents = [document for document in index.documents(where) if document.id not in examples]
    routed: Routed = zip(documents, router.route(documents), strict=True)
    if router.accuracy:
        _report(router.accuracy)
    else:
        note("Accuracy is unknown: measuring it takes two or more examples of a label.")
    note_skipped(index, flags)
    if watch:
        routed = chain(routed, _arrivals(index, where, router))
    elif not documents:
        note("Every document is an example, so there is none to route.")
    if as_csv:
        print_csv(("doc_id", "labels", "best", "score"), (_row(*pair) for pair in routed))
    elif not as_json:
        for document, routes in routed:
            click.echo(printable(f"{document.id}: {_in_words(routes)}"))
    elif watch:
        for pair in routed:
            print_json(_record(*pair), indent=None)
    else:
        print_json({"accuracy": router.accuracy, "documents": [_record(*pair) for pair in routed]})


def _router(index: Index, threshold: float, flags: Mapping[str, Any]) -> tuple[Router, Collection[str]]:
    """The router, and the ids of the indexed documents that are its examples."""
    from citebrief.organize.inputs import by_column, read_examples, read_labels
    from citebrief.search.scope import id_of_path

    if flags["profiles"]:
        profiles = read_labels(Path(flags["profiles"]).expanduser())
        return index.router(
            profiles={label: words or label for label, words in profiles.items()}, threshold=threshold
        ), ()
    snapshot, column = index.searcher.snapshot, flags["label_column"]
    if flags["examples"]:
        path = Path(flags["examples"]).expanduser()
        examples, skipped = read_examples(path, column, snapshot.manifest.settings.columns)
        for entry in skipped:
            note(f"Not an example: {entry.path}: {entry.reason}.")
        home, name = id_of_path(snapshot, path), path.absolute().name
        ids = {home + document.id.removeprefix(name) for document in chain(*examples.values())} if home else set()
    else:
        examples = by_column(index.documents(), column)
        ids = {document.id for document in chain(*examples.values())}
    with progress_display() as progress:
        progress("Learning from the examples", 0, 0)
        return index.router(examples, threshold=threshold), ids


def _arrivals(index: Index, where: Filter, router: Router) -> Iterator[tuple[Document, list[Route]]]:
    from citebrief.api import Index
    from citebrief.organize.routing import arrivals

    note("Watching for new files. Press Ctrl+C to stop.")
    sys.stdout.flush()
    searcher = index.searcher
    while True:
        started = monotonic()
        previous, searcher = searcher, Index.build(index.directory).searcher
        rest = max(POLL_SECONDS, min(10, 4 * (monotonic() - started)))  # a large folder is slow to list
        for entry in sorted(set(searcher.skipped) - set(previous.skipped), key=lambda entry: entry.path):
            note(f"Skipped {entry.path}: {entry.reason}.")
        documents = arrivals(previous, searcher, where)
        yield from zip(documents, router.route(documents), strict=True)
        sys.stdout.flush()
        sleep(rest)


def _report(accuracy: Accuracy) -> None:
    note(
        f"Cross-validated on {counted(accuracy.examples, 'example')}: the best label was right for "
        f"{accuracy.best_label:.0%}, and {accuracy.unrouted:.0%} got no label."
    )
    for entry in accuracy.labels:
        examples = counted(entry.examples, "example")
        note(f"- {entry.label}: precision {entry.precision:.0%}, recall {entry.recall:.0%} ({examples})")


def _in_words(routes: list[Route]) -> str:
    accepted = ", ".join(f"{route.label} ({route.score:.2f})" for route in routes if route.accepted)
    return accepted or f"no label; the nearest is {routes[0].label} ({routes[0].score:.2f})"


def _row(document: Document, routes: list[Route]) -> tuple[object, ...]:
    return document.id, "; ".join(r.label for r in routes if r.accepted), routes[0].label, round(routes[0].score, 4)


def _record(document: Document, routes: list[Route]) -> dict[str, Any]:
    scores = {route.label: round(route.score, 4) for route in routes}
    return {"doc_id": document.id, "labels": [route.label for route in routes if route.accepted], "scores": scores}
