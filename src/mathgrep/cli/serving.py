"""The command that serves the web page and the HTTP API."""

from functools import partial

import click

import mathgrep
from mathgrep.cli.indexing import keep_up
from mathgrep.cli.options import base_url_option, index_option, timeout_option
from mathgrep.cli.output import tell


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(readable=False))
@index_option
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    metavar="N",
    help="0 takes any free port.",
)
@click.option(
    "--allow-origin",
    "origins",
    multiple=True,
    metavar="URL",
    help="Let this site's pages call the API and use /widget.js. May be repeated.",
)
@base_url_option
@timeout_option
def serve(
    paths: tuple[str, ...],
    location: str | None,
    host: str,
    port: int,
    origins: tuple[str, ...],
    base_url: str | None,
    timeout: int,
) -> None:
    """Serve the web page and the HTTP API.

    Given PATHS, it indexes these files and folders, and follows their changes while it serves.

    \b
    Examples:
      mathgrep serve ~/papers
      mathgrep serve --port 8080
    """
    from mathgrep.indexing.files import existing
    from mathgrep.indexing.sites import site_at
    from mathgrep.web.server import run

    if base_url is not None and not paths:
        raise click.ClickException("name the folder that the base URL is for")
    site_at(base_url or "")  # This reports a bad one before the server starts.
    index, sources = mathgrep.Index(location), [existing(path) for path in paths]
    follow = partial(keep_up, index, sources, base_url=base_url) if sources else None
    run(index, host, port, timeout, tell, origins, follow)
