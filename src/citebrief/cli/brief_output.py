"""A brief in the terminal."""

import shutil
import sys
import textwrap
from collections.abc import Iterable
from dataclasses import replace

import click

from citebrief.brief import Brief, Citation, Sentence
from citebrief.brief.rendering import Numbering, language_mark, source_name
from citebrief.strings import printable

WIDEST = 100
PREVIEW = 300


def width() -> int:
    """In a pipe, lines are not broken."""
    return min(WIDEST, shutil.get_terminal_size().columns - 1) if sys.stdout.isatty() else sys.maxsize


def print_sentences(sentences: Iterable[Sentence]) -> Numbering:
    """One paragraph, which grows as the sentences arrive."""
    numbering, column, margin = Numbering(), 0, width()
    for sentence in sentences:
        words = printable(language_mark(sentence) + sentence.text).split()
        marks = "".join(f"[{number}]" for number in numbering.marks(sentence))
        for n, word in enumerate([*words, marks]):
            space = "" if not column else " " if column + 1 + len(word) <= margin else "\n"
            column = len(word) if space == "\n" else column + len(space) + len(word)
            click.echo(space + (click.style(word, fg="cyan") if n == len(words) else word), nl=False)
    if column:
        click.echo("\n")
    return numbering


def print_sources(brief: Brief, numbering: Numbering, quotes: bool) -> None:
    for note in brief.notes:
        click.echo(wrapped(note) + "\n" * (brief.answered or bool(brief.nearest)))
    for number, citations in numbering.entries():
        print_source(f"[{number}]", citations, quotes)
    if brief.nearest:
        click.echo("The nearest passages:")
    for citation in brief.nearest:
        print_source(
            "-", [replace(citation, quote=textwrap.shorten(citation.quote, PREVIEW, placeholder=" …"))], quotes=True
        )


def print_source(mark: str, citations: list[Citation], quotes: bool) -> None:
    click.echo(f"{click.style(mark, fg='cyan')} {printable(source_name(citations[0]))}")
    if quotes:
        for citation in citations:
            click.echo(click.style(wrapped(citation.quote, "    > "), dim=True))


def wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(printable(text), width(), initial_indent=indent, subsequent_indent=indent)
