"""Converts LaTeX to MathML with math-core, after the rewriting that real formulas need."""

import re

from mathgrep.formula.limits import UnreadableError
from mathgrep.formula.notation import commands
from mathgrep.formula.parsing import packages
from mathgrep.formula.parsing.converter import convert
from mathgrep.formula.parsing.repairs import REPAIRS, has_loose_lines, respell


def to_markup(latex: str) -> str:
    """The MathML of a LaTeX formula. An unknown command is an `<merror>` in it."""
    if packages.needs_expanding(latex):
        latex = packages.expand(latex)
    latex = respell(latex)
    if markup := convert(latex):
        return markup
    for repair in REPAIRS:
        repaired = repair(latex)
        if repaired != latex and (markup := convert(repaired)):
            return markup
        latex = repaired
    raise UnreadableError


def is_portable(latex: str) -> bool:
    """Whether any LaTeX renderer would understand the source, which must be within the limits."""
    names = re.findall(r"\\([a-zA-Z]+|.)", latex)
    return (
        latex.isascii()
        and not re.search(r"(?<!\\)%|&[a-z]+;|\\\s*\Z", latex)
        and not packages.needs_expanding(latex)
        and commands.NONSTANDARD.keys().isdisjoint(names)
        and not has_loose_lines(latex)
        and convert(respell(latex)) is not None
    )
