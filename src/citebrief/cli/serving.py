"""The `serve` and `mcp` commands."""

import contextlib
import threading
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from citebrief.cli.briefs import model_options, note_destination
from citebrief.cli.options import collection_options, given_ties, index_directory, index_options, note_unmatched
from citebrief.cli.terminal import note
from citebrief.errors import require

if TYPE_CHECKING:
    from citebrief.api import IndexOptions


@click.command()
@model_options
@collection_options
@click.option("--port", type=click.IntRange(0, 65535), help="The port on 127.0.0.1.  [default: 8421, or a free one]")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
def serve(port: int | None, no_browser: bool, **flags: Any) -> None:
    """Open a page to ask and search, with an HTTP API behind it."""
    import webbrowser

    for module in ("fastapi", "fastapi_offline", "uvicorn", "PIL"):
        require(module, "server")
    from citebrief.web.live import LiveIndex
    from citebrief.web.server import Server
    from citebrief.web.service import Service

    live = LiveIndex(*_collection(flags), flags["scheduler"], given_ties(flags))
    server = Server(Service(live, **_writer(flags)), port)
    click.echo(server.access.link)
    note("Anyone on this computer who has that link can read these documents. Press Ctrl-C to stop.")
    if not no_browser:
        launch = server.access.origin + server.access.launch_path
        threading.Thread(target=webbrowser.open, args=[launch], daemon=True).start()
    with contextlib.suppress(KeyboardInterrupt):
        server.run_until_stopped()


@click.command()
@model_options
@collection_options
def mcp(**flags: Any) -> None:
    """Serve an assistant over stdio, by the Model Context Protocol."""
    require("mcp.server.mcpserver", "mcp")
    from citebrief.api import Index
    from citebrief.mcp.calls import Caller
    from citebrief.mcp.server import server_for
    from citebrief.mcp.tools import Tools

    directory, paths, options = _collection(flags)
    build = partial(Index.build, directory, paths or None, given_ties(flags), options=options)
    caller = Caller(lambda progress: build(scheduler=flags["scheduler"], progress=progress))
    tools = Tools(caller, **_writer(flags))
    caller.get_ahead()
    server_for(tools).run()


def _writer(flags: Mapping[str, Any]) -> dict[str, Any]:
    """It is chosen here alone, so that no request can send the documents elsewhere."""
    from citebrief.brief import BriefOptions

    chosen = {name: flags[name] for name in ("model", "server_model")}
    note_destination(BriefOptions(**chosen))
    return chosen


def _collection(flags: Mapping[str, Any]) -> tuple[Path, list[Path], IndexOptions]:
    from citebrief.store.directory import require_index
    from citebrief.store.manifest import Manifest, read_manifest
    from citebrief.store.settings import updated
    from citebrief.store.sources import split_sources, survey

    directory, (paths, _) = index_directory(flags["paths"], flags["directory"]), split_sources(flags["paths"])
    if not paths:
        require_index(directory)
    for path in paths:
        path.stat()  # a slip is reported now, not to the first client
    options = index_options(flags)
    if options.exclude or options.allow:
        settings = updated((read_manifest(directory) or Manifest()).settings, paths, options, None)
        note_unmatched(survey(settings, (), directory).unmatched)
    return directory, paths, options
