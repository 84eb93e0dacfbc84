"""Reads what an author typed into an equation in place of Word's own structures.

A caret or an underscore may stand for a script, and spaces may push a number to the margin.
"""

import re

from mathgrep.documents.readers.escaping import math_latex

SCRIPT_MARKS = {"^": "\x01", "_": "\x02"}
"""These stand for the typed signs until it is known whether an operand follows."""
_SIGNS = {mark: sign for sign, mark in SCRIPT_MARKS.items()}
_LITERALLY = str.maketrans({mark: math_latex(sign) for mark, sign in _SIGNS.items()})
_GROUP = r"\{ (?: [^{}] | \{ [^{}]*+ \} )*+ \}"
_SCRIPT = re.compile(
    rf"""
    (?<=[^\s\x01\x02(\[{{,=+−-]) (?P<mark> [\x01\x02] )
    (?: (?:\\left)? \(
        (?P<brackets> (?: [^(){{}}] | \( [^(){{}}]*+ \) | {_GROUP} )+? ) (?:\\right)? \)
      | \\\{{ (?P<braces> [^{{}}]+? ) \\\}}
      | (?P<bare> [-+−–]? (?: \d++ (?:\.\d++)? | [^\W\d_]++ | [∞*∗] | \\math[a-z]++ {_GROUP} ) ) )
    """,
    re.VERBOSE,
)

_NUMBER = r"""
    (?:\\left)? [(\[] \s*+ (?:\\text\{)? (?:[A-Z]\.?)? \d++ (?: [-–−.] \d++ )*+ [a-z]? \}? \s*+
    (?:\\right)? [)\]]
"""
_LAST_NUMBER = re.compile(
    rf"(?: \\text\{{ ([\s.…]*+) {_NUMBER} \s*+ \}} | {_NUMBER} ) \s*+ \Z", re.VERBOSE
)
_AROUND_A_NUMBER = re.compile(r"\\[a-zA-Z]++|[\\#(){}\[\]\s]")
_LONGEST_NUMBER = 500
"""How many characters at the end of an equation are searched for its number."""
_PADDING = "\t .…⋯\xa0\u3000" + "".join(map(chr, range(0x2000, 0x200C)))
_WIDE = re.compile(r"[\t\u2001\u2003\u3000]|.{3}")
_OPERATORS = tuple("=+-−–×⋅·/<>≤≥&")


def with_scripts(latex: str) -> str:
    """Turns each mark before an operand into a script, and any other back into its sign."""
    if not any(mark in latex for mark in _SIGNS):
        return latex

    def script(found: re.Match[str]) -> str:
        operand = found["brackets"] or found["braces"] or found["bare"]
        return f"{_SIGNS[found['mark']]}{{{with_scripts(operand)}}}"

    return _SCRIPT.sub(script, latex).translate(_LITERALLY)


def numbered(latex: str) -> tuple[str, str | None]:
    """Splits off a number in brackets that a wide gap or a `#` sets apart from the equation."""
    number = _LAST_NUMBER.search(latex, max(0, len(latex) - _LONGEST_NUMBER))
    if not number:
        return latex, None
    before = latex[: number.start()]
    equation = before.rstrip(_PADDING)
    if equation.endswith(r"\#"):
        return equation.removesuffix(r"\#"), number_in(number[0])
    is_apart = _WIDE.search(before[len(equation) :] + (number[1] or ""))
    if is_apart and equation and not equation.endswith(_OPERATORS):
        return equation, number_in(number[0])
    return latex, None


def number_in(latex: str) -> str | None:
    """The number that is written in an equation's margin, without its brackets."""
    return _AROUND_A_NUMBER.sub("", latex).strip(_PADDING) or None
