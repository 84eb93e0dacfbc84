"""The command that compares two formulas."""

import click

import mathgrep
from mathgrep.cli.options import json_option
from mathgrep.cli.output import show_json, show_table


@click.command()
@click.argument("a")
@click.argument("b")
@json_option
def compare(a: str, b: str, as_json: bool) -> None:
    """Tell how two formulas are related.

    \b
    Example:
      mathgrep compare 'p^2 + q^2' 'x² + y²'
    """
    relations = mathgrep.compare(a, b)._asdict()
    if as_json:
        show_json(relations)
    else:
        show_table({name.replace("_", " "): "yes" if v else "no" for name, v in relations.items()})
