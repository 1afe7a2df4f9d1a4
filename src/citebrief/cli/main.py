"""The `citebrief` command. Exit 0 for a result, 1 for no answer, 2 for an error."""

import atexit
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from citebrief.cli.briefs import ask, summarize
from citebrief.cli.chat import chat
from citebrief.cli.comparing import compare
from citebrief.cli.evaluate import evaluate
from citebrief.cli.indexing import forget, index, status
from citebrief.cli.organizing import cluster, map_command, tags
from citebrief.cli.routing import route
from citebrief.cli.searching import related, search
from citebrief.cli.serving import mcp, serve
from citebrief.cli.tables import table
from citebrief.cli.terminal import note
from citebrief.cli.ties import ties
from citebrief.errors import CitebriefError

ERROR, INTERRUPTED, BROKEN_PIPE = 2, 130, 141


@click.group(
    commands=[
        ask,
        summarize,
        search,
        chat,
        table,
        compare,
        related,
        ties,
        route,
        tags,
        cluster,
        map_command,
        index,
        status,
        forget,
        serve,
        mcp,
        evaluate,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
@click.version_option(package_name="citebrief")
def cli() -> None:
    """Cited answers from a folder of documents.

    A command takes the folder. Its index is made on first use, and brought up to date before each answer.
    """


def run(arguments: Sequence[str]) -> int:
    """Run a command, and turn whatever stops it into one line and an exit code."""
    try:
        # Not through click's `main`, which exits with 1 on a broken pipe, and expands globs on Windows.
        try:
            with cli.make_context("citebrief", list(arguments)) as context:
                cli.invoke(context)
        finally:
            sys.stdout.flush()
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        error.show()
        return ERROR
    except KeyboardInterrupt, click.Abort:
        note("Interrupted.")
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush would fail too
        return BROKEN_PIPE
    except CitebriefError as error:
        note(f"Error: {error}")
        return ERROR
    except OSError as error:
        note(f"Error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}.")
        return ERROR
    return 0


def main() -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows would get a code page that cannot hold the documents' text.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    code = ERROR
    # The last step of an exit, after threads and other clean-ups: freeing models piece by piece only costs time.
    atexit.register(lambda: os._exit(code))
    sys.exit(code := run(sys.argv[1:]))
