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
    """Sort the exercises of these files into families of the same kind.

    Each family has a name, and a pattern that all its members fit, which can be searched for.
    Its most typical member comes first.

    \b
    Example:
      mathgrep group exercises.tex
    """
    from mathgrep.exercises.generalising import ANYTHING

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
        title = f"{click.style(family.name, bold=True)} ({counted(size, 'exercise')})"
        show(title if family.pattern in ("", ANYTHING) else f"{title}  {plain(family.pattern)}")
        rows = [(plain(one.id), one.text) for one in family.occurrences[:most]]
        width = max(len(name) for name, _ in rows)
        for name, text in rows:
            show(f"  {name:<{width}}  {plain(text, _LONGEST_LINE)}")
        if size > most:
            show(f"  and {size - most:,} more")
