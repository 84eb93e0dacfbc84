"""TeX's syntax and macros, which both documents and single formulas need. No mathematics."""

from mathgrep.tex.definitions import DEFINITION, Macro, macro_table
from mathgrep.tex.macros import Macros, RunawayError
from mathgrep.tex.source import CLOSERS, COMMAND, Source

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
