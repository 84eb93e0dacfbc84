"""The command that serves the index to an assistant."""

from importlib.util import find_spec

import click

import mathgrep
from mathgrep.cli.options import index_option, timeout_option


@click.command()
@index_option
@timeout_option
def mcp(location: str | None, timeout: int) -> None:
    """Serve the index to an assistant over standard input and output, read-only.

    An assistant that speaks the Model Context Protocol starts this command itself.

    \b
    Example:
      mathgrep mcp --index ~/papers/.mathgrep
    """
    if not find_spec("mcp"):
        raise mathgrep.Error("`mathgrep mcp` needs `pip install 'mathgrep[mcp]'`")
    from mathgrep.mcp.server import run

    run(mathgrep.Index(location), timeout)
