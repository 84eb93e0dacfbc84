"""Reads TeX syntax and expands macros, for documents and formulas. It knows no mathematics."""

from mathgrep.formula.tex.definitions import DEFINITION, Macro, macro_table
from mathgrep.formula.tex.macros import Macros, RunawayError
from mathgrep.formula.tex.source import CLOSERS, COMMAND, Source

__all__ = [
    "CLOSERS",
    "COMMAND",
    "DEFINITION",
    "Macro",
    "Macros",
    "RunawayError",
    "Source",
    "macro_table",
]
