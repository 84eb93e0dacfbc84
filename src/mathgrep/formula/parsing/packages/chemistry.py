"""Rewrites the substances, charges and reactions of the mhchem package as plain LaTeX."""

import re

from mathgrep.formula.tex import COMMAND, Source
from mathgrep.formula.tex.primitives import Primitive
from mathgrep.runtime.regexes import regex

_ARROWS = {
    "<-->": "leftrightarrow",
    "<=>>": "rightleftharpoons",
    "<<=>": "rightleftharpoons",
    "<=>": "rightleftharpoons",
    "<->": "leftrightarrow",
    "->": "rightarrow",
    "<-": "leftarrow",
}
_SIGNS = {"*": r"\cdot ", ".": r"\cdot ", "#": r"\equiv ", "^": r"\uparrow ", "v": r"\downarrow "}
_PART = regex(
    rf"""\$(?P<math>[^$]*+)\$
    | (?P<arrow>{"|".join(_ARROWS)}) (?:\[(?P<above>[^\[\]]*+)\])? (?:\[(?P<below>[^\[\]]*+)\])?
    | (?P<sign> (?<!\S)[v^](?!\S) | [*\#] | \.(?!\d) | (?<=[a-zA-Z)])\. )
    | (?:\^|(?<=[\w)\]}}])(?=[+-](?:[\s()]|$))) (?P<charge>\d*+[+-]|\d++)
    | (?:(?<=[a-zA-Z)\]])|_) (?P<count>\d++) (?P<dot>\.)?
    | {COMMAND.pattern}
    | (?P<letters>[a-zA-Z]++)""",
    re.VERBOSE,
)


def _written_out(text: str) -> str:
    return _PART.sub(_part, text)


def _part(match: re.Match[str]) -> str:
    if match["arrow"]:
        arrow = _ARROWS[match["arrow"]]
        above, below = (_written_out(match[place] or "") for place in ("above", "below"))
        return rf"\x{arrow}[{below}]{{{above}}}" if above or below else rf"\{arrow} "
    if match["sign"]:
        return _SIGNS[match["sign"]]
    if match["charge"]:
        return f"^{{{match['charge']}}}"
    if match["count"]:
        return f"_{{{match['count']}}}" + _SIGNS.get(match["dot"], "")
    if match["letters"]:
        return rf"\mathrm{{{match['letters']}}}"
    return match[0] if match["math"] is None else f"{{{match['math']}}}"


def _chemical(source: Source) -> str:
    return f"{{{_written_out(source.argument())}}}"


COMMANDS: dict[str, Primitive] = dict.fromkeys((r"\ce", r"\pu"), _chemical)
