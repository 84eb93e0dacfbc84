"""How two formulas are related."""

from typing import NamedTuple

from mathgrep import formula
from mathgrep.errors import Error


class Comparison(NamedTuple):
    identical: bool
    """Equal apart from spelling, spacing and size."""
    same_form: bool
    """Identical after renaming variables one to one and changing numbers."""


def compare(a: str, b: str) -> Comparison:
    """Compare two formulas, each LaTeX, plain text or MathML, with or without delimiters."""
    first, second = _read(a, "first"), _read(b, "second")
    return Comparison(
        identical=first.code == second.code,
        same_form=formula.form(first.tree) == formula.form(second.tree),
    )


def _read(text: str, which: str) -> formula.Formula:
    if not isinstance(text, str):
        raise Error(f"the {which} formula must be text, not {type(text).__name__}")
    found = formula.read(text)
    if not found.code:
        raise Error(f"the {which} formula is empty")
    return found
