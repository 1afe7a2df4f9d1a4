"""A brief in the terminal."""

import shutil
import sys
import textwrap
from collections.abc import Iterable
from dataclasses import replace

import click

from citebrief.brief import Brief, Citation, Sentence
from citebrief.brief.rendering import Numbering, gap_between, item_marker, language_mark, source_name
from citebrief.strings import printable, printable_lines

WIDEST = 100
PREVIEW = 300


def width() -> int:
    """In a pipe, lines are not broken."""
    return min(WIDEST, shutil.get_terminal_size().columns - 1) if sys.stdout.isatty() else sys.maxsize


def print_sentences(sentences: Iterable[Sentence]) -> Numbering:
    """Each as it arrives, and as what it is."""
    numbering, column, before = Numbering(), 0, None
    for sentence in sentences:
        marks = "".join(f"[{number}]" for number in numbering.marks(sentence))
        if "\n" in (gap := gap_between(before, sentence)):
            click.echo(gap, nl=False)
            column = 0
        if sentence.kind == "code":
            # The mark has a line of its own, so that a command can be copied as it stands.
            click.echo("".join(f"    {line}".rstrip() + "\n" for line in printable_lines(sentence.text)), nl=False)
            click.echo("    " + click.style(marks, fg="cyan"), nl=False)
        else:
            column = _print_words(sentence, marks, column)
        before = sentence
    if before:
        click.echo("\n")
    return numbering


def _print_words(sentence: Sentence, marks: str, column: int) -> int:
    marker, text = item_marker(sentence)
    opening = "  " * max(0, sentence.level - 1) + marker
    click.echo(opening, nl=False)
    words, column, margin = printable(language_mark(sentence) + text).split(), column + len(opening), width()
    for n, word in enumerate([*words, marks]):
        space = "" if column == len(opening) else " " if column + 1 + len(word) <= margin else "\n" + " " * len(opening)
        column = len(opening) + len(word) if "\n" in space else column + len(space) + len(word)
        click.echo(space + (click.style(word, fg="cyan") if n == len(words) else word), nl=False)
    return column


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
