"""`ask --questions FILE`."""

from collections.abc import Mapping
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from citebrief.cli.options import current_index, note_skipped
from citebrief.cli.terminal import counted, note, print_json, progress_display
from citebrief.errors import CitebriefError
from citebrief.strings import printable

if TYPE_CHECKING:
    from citebrief.brief import Brief, BriefOptions

questions_option = click.option(
    "--questions",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Answer each line of this text file. Give no QUESTION then.",
)


def answer_each(path: Path, options: BriefOptions, flags: Mapping[str, Any]) -> bool:
    """Print each brief as soon as it is written. True if any question was answered."""
    from citebrief.brief.batch import compose_each

    questions = read_questions(path)
    index, where = current_index(flags)
    answered = 0
    with progress_display() as progress:
        briefs = compose_each(questions, index.searcher, index.directory, options, where, flags["scheduler"], progress)
        started = list(islice(briefs, 1))
    with closing(briefs):
        for question, brief in zip(questions, chain(started, briefs), strict=True):
            _print(question, brief, flags)
            answered += brief.answered
    note(f"Answered {answered:,} of {counted(len(questions), 'question')}.")
    note_skipped(index, flags)
    return answered > 0


def read_questions(path: Path) -> list[str]:
    from citebrief.brief.question import checked_question
    from citebrief.read.clean import clean
    from citebrief.read.lists import numbered_lines, read_text

    questions = []
    for number, line in numbered_lines(clean(read_text(path))):
        try:
            questions.append(checked_question(line))
        except CitebriefError as error:
            raise CitebriefError(f"{path}, line {number}: {error}") from error
    if not questions:
        raise CitebriefError(f"{path} holds no questions. Write one on each line.")
    return questions


def _print(question: str, brief: Brief, flags: Mapping[str, Any]) -> None:
    from citebrief.brief.rendering import as_dict, as_markdown, escaped
    from citebrief.cli.brief_output import print_sentences, print_sources

    if flags["as_json"]:
        print_json({"question": question} | as_dict(brief), indent=None)
    elif flags["markdown"]:
        click.echo(f"## {escaped(question)}\n\n{as_markdown(brief, flags['quotes'])}")
    else:
        click.echo(click.style(printable(question), bold=True) + "\n")
        print_sources(brief, print_sentences(brief.sentences), flags["quotes"])
        click.echo()
