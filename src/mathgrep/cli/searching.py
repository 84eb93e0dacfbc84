"""The command that searches."""

import shutil
import sys
from typing import Any

import click

import mathgrep
from mathgrep.cli.options import index_option, json_option, search_options
from mathgrep.cli.output import NO_HITS, counted, plain, show, show_json, tell

_LONGEST_LINE = 400


@click.command()
@click.argument("query")
@index_option
@search_options(hits=10)
@json_option
def search(query: str, location: str | None, as_json: bool, **options: Any) -> int:
    """Search for a formula in LaTeX, plain text or MathML.

    \b
    Examples:
      mathgrep search 'sqrt(b^2 - 4ac)'
      mathgrep search '\\int e^{-x^2} dx' -k 3
      mathgrep search -- '-b/(2a)'
    """
    hits = mathgrep.Index(location).search(query, **options)
    if as_json:
        show_json(hits.as_json())
    elif not hits:
        tell("no hits")
    else:
        for hit in hits:
            _show_hit(hit)
    return 0 if hits else NO_HITS


def _show_hit(hit: "mathgrep.Hit") -> None:
    room = 2 * shutil.get_terminal_size().columns - 2 if sys.stdout.isatty() else _LONGEST_LINE
    cell = hit.cell and f"cell {hit.cell}"
    place = ":".join(str(part) for part in (hit.path, cell, hit.line) if part)
    name = hit.document if hit.document != hit.path else ""
    name = name.removeprefix(f"{hit.path}/")
    title = hit.title if hit.title != name else None
    elsewhere = f", and {counted(hit.count - 1, 'other place')}" if hit.count > 1 else ""
    heading = [
        click.style(plain(place), fg="magenta") if place else "",
        plain(name, 60),
        click.style(plain(title, 60), italic=True) if title else "",
        click.style(f"({hit.score:.2f}{elsewhere})", dim=True),
    ]
    show("  ".join(filter(None, heading)))
    show("  " + click.style(plain(hit.latex, room), bold=True))
