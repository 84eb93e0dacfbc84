"""The command that sorts formulas into families."""

import click

import mathgrep
from mathgrep.cli.options import json_option
from mathgrep.cli.output import counted, plain, show, show_json, tell

_LONGEST_LINE = 200


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(readable=False))
@click.option(
    "-k",
    "most",
    type=click.IntRange(min=1),
    default=5,
    show_default=True,
    metavar="N",
    help="Members to show of each family. --json lists them all.",
)
@json_option
def group(paths: tuple[str, ...], most: int, as_json: bool) -> None:
    """Sort the formulas of these files into families of the same kind.

    Each family has a pattern that all its members fit, which can be searched for. Its most
    typical member comes first.

    \b
    Example:
      mathgrep group exercises.tex
    """
    groups = mathgrep.group(*paths, warn=tell)
    if as_json:
        exercises = [one.as_json() for one in groups.exercises]
        show_json({"groups": [family.as_json() for family in groups], "exercises": exercises})
        return
    if not groups:
        tell("no exercises or formulas were found")
    for number, family in enumerate(groups):
        if number:
            show()
        size = len(family.occurrences)
        show(f"{click.style(plain(family.pattern), bold=True)}  ({counted(size, 'formula')})")
        rows = [(plain(one.id), one.formula.latex) for one in family.occurrences[:most]]
        width = max(len(name) for name, _ in rows)
        for name, latex in rows:
            show(f"  {name:<{width}}  {plain(latex, _LONGEST_LINE)}")
        if size > most:
            show(f"  and {size - most:,} more")
