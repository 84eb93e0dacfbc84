"""The command that compares two formulas."""

import click

import mathgrep
from mathgrep.cli.options import json_option
from mathgrep.cli.output import plain, show, show_json, show_table


@click.command()
@click.argument("a")
@click.argument("b")
@click.option("--raw", is_flag=True, help="Compare MathML trees without normalising them.")
@json_option
def compare(a: str, b: str, raw: bool, as_json: bool) -> None:
    """Tell how two formulas are related.

    \b
    Example:
      mathgrep compare 'p^2 + q^2' 'x² + y²'
    """
    found = mathgrep.compare(a, b, raw=raw)
    if as_json:
        show_json(found.as_json())
        return
    verdicts = {True: "yes", False: "no", None: "cannot tell"}
    show_table(
        {
            "identical": verdicts[found.identical],
            "same form": verdicts[found.same_form],
            "equivalent": verdicts[found.equivalent],
            "reason": plain(found.reason),
            **{
                name: f"{getattr(found, name):.3f}  {ratio}" for name, ratio in found.ratios.items()
            },
            "common part": plain(found.common or "none"),
        }
    )
    for repair in found.repairs:
        show(plain(repair))
