"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar, get_args

import click

from mathgrep.documents.kinds import PassageKind
from mathgrep.search.choices import By, Match, Rank

Command = TypeVar("Command", bound=Callable[..., Any])

index_option = click.option(
    "--index",
    "location",
    metavar="DIR|URL",
    type=click.Path(readable=False),
    help="The index. By default MATHGREP_INDEX, else the nearest .mathgrep folder.",
)
shards_option = click.option(
    "--shards", type=click.IntRange(1), metavar="N", help="Shards of a new OpenSearch index."
)
replicas_option = click.option(
    "--replicas", type=click.IntRange(0), metavar="N", help="Extra copies of each shard."
)
timeout_option = click.option(
    "--timeout",
    type=click.IntRange(1, 86_400),
    default=30,
    show_default=True,
    metavar="SECONDS",
    help="A request that takes longer is stopped.",
)
base_url_option = click.option(
    "--base-url",
    metavar="URL",
    help="Where the folder is published, so that hits link to its pages. '' forgets it.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def search_options(hits: int) -> Callable[[Command], Command]:
    """The options that are passed on to `Index.search`."""
    options = [
        click.option(
            "-k",
            type=click.IntRange(1),
            default=hits,
            metavar="N",
            help=f"How many hits to show ({hits:,}).",
        ),
        click.option(
            "--offset",
            type=click.IntRange(0),
            default=0,
            metavar="N",
            help="How many hits to skip.",
        ),
        click.option(
            "--in",
            "in_",
            type=click.Path(readable=False),
            multiple=True,
            help="Only documents at or under this path. May be repeated.",
        ),
        click.option(
            "--kind",
            type=click.Choice(get_args(PassageKind)),
            multiple=True,
            metavar="KIND",
            help="Only passages of this kind, and their formulas. May be repeated. The kinds are"
            f" {', '.join(get_args(PassageKind))}.",
        ),
        click.option(
            "--where",
            multiple=True,
            metavar="FIELD=VALUE",
            help="Only records with this value in a field of their own. May be repeated: a record"
            " needs one of the values of each field.",
        ),
        click.option(
            "--by",
            type=click.Choice(get_args(By)),
            help="What a hit is. By default, a passage if the query has words, else a formula.",
        ),
        click.option(
            "--match",
            type=click.Choice(get_args(Match)),
            default="similar",
            help="How a hit's formula must be related to the query's formula.",
        ),
        click.option(
            "--rank",
            type=click.Choice(get_args(Rank)),
            default="default",
            metavar="NAME",
            help=f"The measure to rank by: {', '.join(get_args(Rank))}.",
        ),
        click.option("--min", type=float, metavar="N", help="Only hits that score at least N."),
    ]

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate
