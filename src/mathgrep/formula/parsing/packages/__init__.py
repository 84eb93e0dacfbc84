"""Expands a formula's own macros, and the package commands that a table row cannot define.

Those are the commands with optional arguments or with a small language of their own. The simple
ones are in `notation.commands`.
"""

from mathgrep.formula.limits import MAX_LENGTH, UnreadableError
from mathgrep.formula.notation.tables import any_of
from mathgrep.formula.parsing.packages import cases, chemistry, diagrams, templates, units
from mathgrep.formula.tex import DEFINITION, Macros, RunawayError
from mathgrep.formula.tex.definitions import DEFINERS
from mathgrep.runtime.regexes import regex

_PRIMITIVES = cases.COMMANDS | chemistry.COMMANDS | diagrams.COMMANDS | units.COMMANDS
_NAMES = any_of(name[1:] for name in (*templates.MACROS, *_PRIMITIVES, *DEFINERS))
_NEEDS_EXPANDING = regex(rf"\\{_NAMES}(?:(?<=\}})|(?![a-zA-Z]))")


def needs_expanding(latex: str) -> bool:
    return _NEEDS_EXPANDING.search(latex) is not None


def expand(latex: str) -> str:
    """Expands every macro and removes the definitions, since a recursive one crashes math-core."""
    if not needs_expanding(latex):
        return latex
    try:
        latex = Macros(templates.MACROS).write_out(diagrams.separate_modifiers(latex), _PRIMITIVES)
    except RunawayError:
        raise UnreadableError from None
    if len(latex) > MAX_LENGTH or DEFINITION.search(latex.replace(r"\\", " ")):
        raise UnreadableError
    return latex
