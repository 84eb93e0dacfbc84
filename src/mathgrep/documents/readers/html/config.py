"""Finds the macros that a page's script defines for MathJax or KaTeX."""

import re
from collections.abc import Iterator

from mathgrep.formula.tex.definitions import newcommand

_STRING = r"""(?: "(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+' )"""
_GAP = re.compile(r"(?:[\s,]|//[^\n]*+)++")
_TABLE = re.compile(r"""\b[mM]acros["']?\s*+[:=]\s*+\{""")
_ENTRY = re.compile(
    rf"""["']? \\*+ (?P<name>\w++) ["']? \s*+ : \s*+ (?: \[ \s*+ )? (?P<body>{_STRING})
    (?: \s*+ , \s*+ (?P<count>\d) (?: \s*+ , \s*+ (?P<default>{_STRING}) )? )? \s*+ \]?""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r"\\(.)")


def definitions_in(script: str) -> Iterator[str]:
    """Yields each macro in the script as a LaTeX definition."""
    position = 0
    while table := _TABLE.search(script, position):
        position = table.end()
        while True:
            if gap := _GAP.match(script, position):
                position = gap.end()
            if not (entry := _ENTRY.match(script, position)):
                break
            position = entry.end()
            default = entry["default"] and _value(entry["default"])
            yield newcommand("\\" + entry["name"], _value(entry["body"]), entry["count"], default)


def _value(literal: str) -> str:
    return _ESCAPE.sub(r"\1", literal[1:-1])
