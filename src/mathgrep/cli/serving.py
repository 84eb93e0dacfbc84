"""The command that serves the web page and the HTTP API."""

import click

import mathgrep
from mathgrep.cli.options import index_option, timeout_option
from mathgrep.cli.output import tell


@click.command()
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
@timeout_option
def serve(
    location: str | None, host: str, port: int, origins: tuple[str, ...], timeout: int
) -> None:
    """Serve the web page and the HTTP API, read-only.

    \b
    Example:
      mathgrep serve --port 8080
    """
    from mathgrep.web.server import run

    run(mathgrep.Index(location), host, port, timeout, tell, origins)
