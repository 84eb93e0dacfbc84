"""LaTeX, MathML or a calculator's text to one normalised tree, and back."""

from mathgrep.formula.latex_printer import to_latex
from mathgrep.formula.layout import Box, Role, Row
from mathgrep.formula.mathml_printer import to_mathml
from mathgrep.formula.parsing import Formula, Notation, parse, read
from mathgrep.formula.plain import is_known_name
from mathgrep.formula.tree import CLOSE, Kind, Node, form

__all__ = [
    "CLOSE",
    "Box",
    "Formula",
    "Kind",
    "Node",
    "Notation",
    "Role",
    "Row",
    "form",
    "is_known_name",
    "parse",
    "read",
    "to_latex",
    "to_mathml",
]
