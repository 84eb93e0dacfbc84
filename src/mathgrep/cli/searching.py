"""The commands that search, and that show what was found."""

import os
from typing import Any

import click

import mathgrep
from mathgrep.cli import printing
from mathgrep.cli.indexing import add_to, passed_over
from mathgrep.cli.options import index_option, json_option, search_options
from mathgrep.cli.output import ERROR, NO_HITS, show_json, tell

_IN_QUOTES = "A query with spaces goes in quotes."
_WITHOUT_MACROS = "if the files use macros from elsewhere, name a folder that holds the macros too"


@click.command()
@click.argument("query")
@click.argument("paths", nargs=-1, type=click.Path(readable=False))
@index_option
@search_options(hits=10)
@click.option("--vimgrep", is_flag=True, help="Print PATH:LINE:COLUMN:TEXT for each occurrence.")
@json_option
def search(
    query: str,
    paths: tuple[str, ...],
    location: str | None,
    vimgrep: bool,
    as_json: bool,
    **options: Any,
) -> int:
    """Search the index or, given PATHS, those files directly.

    QUERY is a formula in LaTeX, plain text or MathML, or words with formulas between dollars.

    \b
    Examples:
      mathgrep search 'sqrt(b^2 - 4ac)'
      mathgrep search '\\int e^{-x^2} dx' notes/
      mathgrep search 'variance $\\sum (x_i-\\mu)^2$' -k 3
      mathgrep search -- '-b/(2a)'
    """
    if vimgrep and as_json:
        raise click.ClickException("--vimgrep and --json cannot be used together")
    index = mathgrep.Index(":memory:" if paths else location)
    if missing := [path for path in paths if not os.path.lexists(path)]:
        raise click.ClickException(f"{missing[0]}: no such file or folder. {_IN_QUOTES}")
    changes = None
    if paths:
        index.search(query)  # This reports a bad query before the files are read.
        changes = add_to(index, paths, options["rank"].startswith("mcat"))
        if changes.skipped and not index.info().documents:
            return ERROR
    hits = index.search(query, **options)
    if changes and changes.passed_over and not hits:
        tell(passed_over(changes))
    for notice in hits.notices:
        tell(notice)
    if as_json:
        show_json(hits.as_json() | ({"passed_over": changes.passed_over} if changes else {}))
    elif not hits:
        tell(f"no hits; {_WITHOUT_MACROS}" if paths and index.info().unparsed else "no hits")
    elif vimgrep:
        printing.show_for_vim(hits)
    else:
        for hit in hits:
            printing.show_hit(hit, with_reading=len(hits.query.readings) > 1)
    return 0 if hits else NO_HITS


@click.command("show")
@click.argument("id")
@click.option(
    "--around",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="Also print N passages on either side.",
)
@click.option("--path", help="The hit's file, if records in several files have this id.")
@index_option
@json_option
def show_passage(
    id: str, around: int, path: str | None, location: str | None, as_json: bool
) -> None:
    """Print the whole passage that a hit's ID stands for.

    \b
    Example:
      mathgrep show 'thesis/main.tex#p2' --around 1
    """
    shown = mathgrep.Index(location).show(id, around, path=path)
    if as_json:
        show_json(shown.as_json())
    else:
        printing.show_passages(shown)
