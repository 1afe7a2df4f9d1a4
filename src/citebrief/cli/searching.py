"""`search` and `related`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from citebrief.cli.options import (
    collection_options,
    current_index,
    filter_options,
    json_option,
    note_skipped,
    output_options,
)
from citebrief.cli.terminal import note, print_csv, print_json, progress_display
from citebrief.documents import heading_path
from citebrief.strings import printable

if TYPE_CHECKING:
    from citebrief.search import Hit

k_option = click.option("-k", "--k", type=click.IntRange(1), default=10, show_default=True, help="How many results.")


@click.command()
@click.argument("query", required=False)
@collection_options
@filter_options
@k_option
@click.option("--all", "every", is_flag=True, help="Every match in every document, or in the best K if -k is given.")
@click.option("--rerank", is_flag=True, help="Reorder the best results with a neural model: slower and better.")
@click.option("--like", multiple=True, metavar="DOCUMENT", help="Find documents like this id or file; needs no QUERY.")
@click.option("--good", multiple=True, metavar="DOCUMENT", help="More results like this one.")
@click.option("--bad", multiple=True, metavar="DOCUMENT", help="Fewer results like this one.")
@click.option("--literal", is_flag=True, help="Take quotes, + and - as plain punctuation.")
@click.option("--queries", metavar="FILE", help="In place of QUERY: run each query of a file, and print a TREC run.")
@output_options
def search(query: str | None, queries: str | None, as_csv: bool, as_json: bool, **flags: Any) -> None:
    """Find documents. QUERY may hold "a phrase", +required and -excluded words."""
    if query and (queries or (flags["like"] and Path(query).exists())):
        query, flags["paths"] = None, (query, *flags["paths"])
    if query is None and not queries and not flags["like"]:
        raise click.UsageError("Give a query, and a folder to search.")
    if as_csv and queries:
        raise click.UsageError("--csv does not go with --queries.")
    if flags["every"] and query is None:
        raise click.UsageError("--all needs one QUERY.")
    from citebrief.search import undated_note
    from citebrief.search.examples import feedback_from
    from citebrief.search.runs import read_queries, trec_lines

    texts = read_queries(Path(queries)) if queries else {"": query or ""}
    index, where = current_index(flags)
    feedback = feedback_from(index.searcher.snapshot, flags["like"], flags["good"], flags["bad"])
    options = {"k": flags["k"], "rerank": flags["rerank"], "operators": not flags["literal"], "feedback": feedback}
    if flags["every"] and click.get_current_context().get_parameter_source("k") is ParameterSource.DEFAULT:
        options["k"] = len(index.searcher.snapshot)
    run = {}
    with progress_display() as progress:
        for done, (name, text) in enumerate(texts.items()):
            progress("Searching", done, len(texts))
            run[name] = index.search(text, where=where, progress=progress, **options)
    if query and flags["every"]:
        run[""] = [one for hit in run[""] for one in index.matches(query, hit.doc_id, options["operators"]) or [hit]]
    if as_json:
        print_json(run if queries else run[""])
    elif queries:
        sys.stdout.writelines(trec_lines(index.searcher.snapshot, run))
    elif as_csv:
        header = ("doc_id", "score", "title", "date", "place", "snippet")
        print_csv(header, ([getattr(hit, name) for name in header] for hit in run[""]))
    elif run[""]:
        click.echo("\n\n".join(_render(rank, hit) for rank, hit in enumerate(run[""], 1)))
    if not (found := any(run.values())):
        note(_why_nothing(query, index.searcher.count_documents(where), len(index.searcher.snapshot)))
    if undated := undated_note(index.undated(where)):
        note(undated)
    note_skipped(index, flags)
    click.get_current_context().exit(0 if found else 1)


@click.command()
@click.argument("word")
@collection_options
@k_option
@click.option("--language", metavar="CODE", help="List only words of this language.")
@json_option
def related(word: str, k: int, as_json: bool, **flags: Any) -> None:
    """List the words that the documents use most like WORD."""
    index, where = current_index(flags)
    found = index.related(word, k, where.language)
    if as_json:
        print_json(found)
    else:
        sys.stdout.writelines(f"{entry.score:.2f}  {printable(entry.word)}\n" for entry in found)
    if not found:
        note(f"The documents do not use {word!r} enough to tell which words are like it.")
        click.get_current_context().exit(1)


def _render(rank: int, hit: Hit) -> str:
    name = click.style(
        printable(", ".join(filter(None, [hit.doc_id, hit.place, heading_path(hit.headings, hit.title, hit.place)]))),
        bold=True,
    )
    about = printable(", ".join(filter(None, [hit.title, hit.date])))
    pieces, position = [], 0
    for start, end in hit.matches:
        match = printable(hit.snippet[start:end])
        marked = click.style(match, fg="yellow", bold=True) if sys.stdout.isatty() else f"**{match}**"
        pieces += [printable(hit.snippet[position:start]), marked]
        position = end
    pieces.append(printable(hit.snippet[position:]))
    return f"{rank}. {name}{f'  ({about})' if about else ''}\n   {''.join(pieces)}"


def _why_nothing(query: str | None, allowed: int, total: int) -> str:
    from citebrief.text import terms

    if not allowed:
        return "No document passes the filter." if total else "There is no document to search."
    if query and query.strip() and '"' not in query and not terms([query])[0]:
        return 'Nothing matches: words this common are searched for only in a "quoted phrase".'
    return "Nothing matches."
