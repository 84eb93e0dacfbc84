"""Parses LaTeX, MathML or calculator notation into one normalised tree, and prints it again."""

from mathgrep.formula.layout import Box, Role, Row
from mathgrep.formula.parsing.plain import is_known_name
from mathgrep.formula.printing.latex import to_latex
from mathgrep.formula.printing.mathml import to_mathml
from mathgrep.formula.reading import Formula, Notation, parse, parse_all, read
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
    "parse_all",
    "read",
    "to_latex",
    "to_mathml",
]
