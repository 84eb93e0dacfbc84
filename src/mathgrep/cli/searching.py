"""The command that searches."""

import os
import shutil
import sys
from typing import TYPE_CHECKING, Any

import click

import mathgrep
from mathgrep.cli.indexing import add_to, passed_over
from mathgrep.cli.options import index_option, json_option, search_options
from mathgrep.cli.output import (
    ERROR,
    LONGEST_LINE,
    NO_HITS,
    counted,
    plain,
    printable,
    show,
    show_json,
    tell,
)

if TYPE_CHECKING:
    from mathgrep.search.snippets import Fragment

_IN_QUOTES = "A query with spaces goes in quotes."
_WITHOUT_MACROS = "if the files use macros from elsewhere, name a folder that holds the macros too"


@click.command()
@click.argument("query")
@click.argument("paths", nargs=-1, type=click.Path(readable=False))
@index_option
@search_options(hits=10)
@json_option
def search(
    query: str, paths: tuple[str, ...], location: str | None, as_json: bool, **options: Any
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
    for repair in hits.query.repairs:
        tell(repair)
    if as_json:
        show_json(hits.as_json() | ({"passed_over": changes.passed_over} if changes else {}))
    elif not hits:
        tell(f"no hits; {_WITHOUT_MACROS}" if paths and index.info().unparsed else "no hits")
    else:
        for hit in hits:
            _show_hit(hit)
    return 0 if hits else NO_HITS


def _show_hit(hit: "mathgrep.Hit") -> None:
    room = 2 * shutil.get_terminal_size().columns - 2 if sys.stdout.isatty() else LONGEST_LINE
    cell = hit.cell and f"cell {hit.cell}"
    place = ":".join(str(part) for part in (hit.path, cell, hit.line) if part)
    name = hit.document if hit.document != hit.path else ""
    name = name.removeprefix(f"{hit.path}/")
    title = hit.title if hit.title != name else None
    elsewhere = (
        f", and {counted(hit.count - 1, 'other place')}"
        if hit.by == "formula" and hit.count > 1
        else ""
    )
    heading = [
        click.style(plain(place), fg="magenta") if place else "",
        plain(name, 60),
        click.style(plain(title, 60), italic=True) if title else "",
        click.style(f"({hit.score:.2f}{elsewhere})", dim=True),
    ]
    show("  ".join(filter(None, heading)))
    if hit.latex and (hit.by == "formula" or not hit.snippet):
        show("  " + click.style(plain(hit.latex, room), bold=True))
    if hit.bindings:
        bindings = (f"?{name} = {latex}" for name, latex in hit.bindings.items())
        show("  " + click.style(plain(",  ".join(bindings), room), dim=True))
    meanings = [*hit.descriptions[:1], *(f"{name}: {what}" for name, what in hit.symbols.items())]
    if hit.by != "formula" and hit.snippet:
        show("  " + "".join(_styled(part) for part in hit.excerpt))
    if meanings:
        show("  " + click.style(plain("; ".join(meanings), room // 2), dim=True))


def _styled(part: "Fragment") -> str:
    text = printable(str(part))
    return click.style(text, fg="red", bold=True) if part.marked else text
