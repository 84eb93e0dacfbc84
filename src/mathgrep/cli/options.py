"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

index_option = click.option(
    "--index",
    "location",
    metavar="DIR",
    type=click.Path(readable=False),
    help="The index. By default MATHGREP_INDEX, else the nearest .mathgrep folder.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def search_options(hits: int) -> Callable[[Command], Command]:
    """The options that are passed on to `Index.search`."""
    options = [
        click.option(
            "-k", type=click.IntRange(1), default=hits, metavar="N", help=f"Hits ({hits:,})."
        ),
        click.option(
            "--offset", type=click.IntRange(0), default=0, metavar="N", help="Hits to pass over."
        ),
    ]

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate
