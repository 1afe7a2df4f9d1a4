"""The `ask` and `summarize` commands."""

import textwrap
from collections.abc import Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from citebrief.cli.options import collection_options, current_index, filter_options, json_option, note_skipped, together
from citebrief.cli.questions import answer_each, questions_option
from citebrief.cli.terminal import counted, note, print_json, progress_display

if TYPE_CHECKING:
    from citebrief.api import Filter, Index
    from citebrief.brief import Brief, BriefOptions

NO_ANSWER = 1


model_options = together(
    click.option("--model", metavar="NAME", help="The writer: a hub name, a folder, your server's URL, or `none`."),
    click.option("--server-model", metavar="NAME", help="The model to ask for, where --model is a URL."),
)
extractive_option = click.option(
    "--extractive", is_flag=True, help="Only quote. Needs no model, and downloads nothing."
)
device_option = click.option(
    "--device", type=click.Choice(["cpu", "cuda"]), default="cpu", help="Where the models run."
)
answer_options = together(
    click.option("--words", type=int, help="A length to fill, and never to pass. By default, as the answer needs."),
    extractive_option,
    model_options,
    click.option("--relevance", metavar="MODULE:FUNCTION", help="Score sentences with a function of your own."),
    device_option,
    click.option("--quotes", is_flag=True, help="Show the source text under each citation."),
    click.option("--markdown", is_flag=True, help="Print Markdown."),
    json_option,
)
brief_options = together(answer_options, filter_options, collection_options)


@click.command()
@click.argument("question", required=False, metavar="QUESTION")
@questions_option
@brief_options
def ask(question: str | None, questions: Path | None, **flags: Any) -> None:
    """Answer a question with a brief in which every sentence is cited."""
    from citebrief.brief.question import checked_question

    if questions:
        flags["paths"] = flags["paths"] if question is None else (question, *flags["paths"])
        if not answer_each(questions, options_from(flags), flags):
            raise click.exceptions.Exit(NO_ANSWER)
    elif question is None:
        raise click.UsageError("Give a question, or a file of them with --questions.")
    else:
        answer(checked_question(question), flags)


@click.command()
@brief_options
def summarize(**flags: Any) -> None:
    """Summarise the documents, with every sentence cited."""
    answer(None, flags)


def options_from(flags: Mapping[str, Any]) -> BriefOptions:
    from citebrief.brief import BriefOptions
    from citebrief.cli.relevance import import_relevance

    if flags["as_json"] and flags["markdown"]:
        raise click.UsageError("Choose one of --json and --markdown.")
    relevance = import_relevance(flags["relevance"]) if flags["relevance"] else None
    options = BriefOptions(
        flags["words"], flags["extractive"], flags["model"], relevance, flags["device"], flags["server_model"]
    )
    note_destination(options)
    return options


def note_destination(options: BriefOptions) -> None:
    from citebrief.brief.writers import ServerDrafter, is_url

    if options.writes and options.model and is_url(options.model):
        address = ServerDrafter(options.model, options.server_model).address
        note(f"The question and the passages that answer it are sent to {address}.")


def answer(question: str | None, flags: Mapping[str, Any]) -> None:
    from citebrief.brief.writers import load_ahead

    options = options_from(flags)  # before the folder is read, so that a slip costs no time
    index, where = current_index(flags)
    if question:  # a summary may be minutes, which need no writer
        load_ahead(options)
    brief = show_brief(question, index, where, options, flags)
    if brief.answered and not flags["as_json"]:
        cited = {citation.doc_id for sentence in brief.sentences for citation in sentence.citations}
        note(f"Drew on {len(cited):,} of {counted(brief.documents_searched, 'document')}.")
    note_skipped(index, flags)
    if not brief.answered:
        raise click.exceptions.Exit(NO_ANSWER)


def show_brief(
    question: str | None,
    index: Index,
    where: Filter,
    options: BriefOptions,
    flags: Mapping[str, Any],
    earlier: Sequence[str] = (),
) -> Brief:
    """The progress line shows the evidence while the answer is being written."""
    from citebrief.brief import compose
    from citebrief.brief.rendering import as_dict, as_markdown, source_name
    from citebrief.brief.rewriting import WRITING
    from citebrief.cli.brief_output import PREVIEW, print_sentences, print_sources

    with progress_display() as progress:
        found = ""

        def report(stage: str, done: int, total: int) -> None:
            progress(f"{stage}. {found}" if found and stage == WRITING else stage, done, total)

        stream = compose(question, index.searcher, options, where, report, earlier)
        if evidence := stream.evidence():
            found = f"Found in {source_name(evidence[0])}: {textwrap.shorten(evidence[0].quote, PREVIEW)}"
        opening = list(islice(stream, 1))
    if flags["as_json"]:
        print_json(as_dict(stream.result()) | {"skipped": index.searcher.skipped})
    elif flags["markdown"]:
        click.echo(as_markdown(stream.result(), flags["quotes"]), nl=False)
    else:
        numbering = print_sentences(chain(opening, stream))
        print_sources(stream.result(), numbering, flags["quotes"])
    return stream.result()
