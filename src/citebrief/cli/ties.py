"""`ties suggest`, `ties unknown` and `ties clear`."""

from typing import Any

import click

from citebrief.cli.options import collection_options, current_index, json_option, output_options
from citebrief.cli.terminal import counted, note, print_csv, print_json
from citebrief.strings import printable


@click.group()
def ties() -> None:
    """Tie words, which let a query in one language find the others."""


@ties.command()
@collection_options
@click.option("-k", "--k", type=click.IntRange(1), default=50, show_default=True, help="How many words.")
@click.option("--language", metavar="CODE", help="Only words of this language.")
@output_options
def suggest(k: int, as_csv: bool, as_json: bool, **flags: Any) -> None:
    """List the words whose translation would help most. --csv prints a table to fill in and give to --ties."""
    index, where = current_index(flags)
    found = index.suggest_ties(k, where.language)
    if as_json:
        print_json(found)
    elif as_csv and found:
        codes = sorted({code for entry in found for code in (entry.language, *entry.guesses)})
        print_csv(codes, ([entry.word if code == entry.language else "" for code in codes] for entry in found))
    else:
        for entry in found:
            guesses = ", ".join(f"{code} {word}?" for code, word in entry.guesses.items() if word)
            line = f"{entry.language}  {printable(entry.word):20} {counted(entry.passages, 'passage'):>16}"
            click.echo(f"{line}  {printable(guesses)}".rstrip())
    if not found:
        note(f"No word needs a tie. The documents are in: {', '.join(index.report.languages) or 'no language'}.")
        click.get_current_context().exit(1)


@ties.command()
@collection_options
@json_option
def unknown(as_json: bool, **flags: Any) -> None:
    """List the tie words that the documents do not use."""
    found = current_index(flags)[0].unknown_tie_words()
    if as_json:
        print_json(found)
    else:
        click.echo("\n".join(f"{entry.language}  {printable(entry.word)}" for entry in found) or "None is unknown.")


@ties.command()
@collection_options
def clear(**flags: Any) -> None:
    """Forget the remembered ties."""
    if flags["ties"]:
        raise click.UsageError("`ties clear` takes no --ties.")
    current_index({**flags, "clear_ties": True})
    click.echo("The index has no ties now.")
