"""Converts LaTeX to MathML for display, keeping the rules, boxes and sizes that parsing drops."""

import re

from mathgrep.formula.parsing.converter import convert
from mathgrep.formula.parsing.latex import prepared, to_markup

BOX_COLOUR = "color:#008080"
"""math-core draws no boxes, so a box is written as this colour. Authors' colours are dropped."""

_SHIELD = "SHIELDED"
"""With this after its name, a command is unknown to the rewriting that would drop it."""
_LOOKS = re.compile(
    r"\\\\|(\\(?:h(?:dash)?line|(?:display|text|script|scriptscript)style|(?:no)?limits"
    r"|[bB]igg?[lrm]?(?!\s*+[.<>])|(?:begin|end)(?=\{array\}))(?![a-zA-Z]))"
)
_BOX = re.compile(r"\\A?boxed(?![a-zA-Z])")
_CANCEL_TO = re.compile(r"\\cancelto\s*+(\{(?:[^{}]|\{[^{}]*+\})*+\}|\w)")


def with_looks(latex: str) -> str:
    """The MathML of a formula with its rules, boxes and sizes, if math-core accepts those."""
    shielded = _LOOKS.sub(lambda one: one[0] + _SHIELD * bool(one[1]), latex)
    kept = prepared(shielded).replace(_SHIELD, "")
    kept = _CANCEL_TO.sub(r"\\overset\1\\cancel ", _BOX.sub(r"\\textcolor{teal}", kept))
    # In text style, math-core would take the spaces from the signs within a fraction.
    return convert(kept, display=True) or to_markup(latex)[0]
