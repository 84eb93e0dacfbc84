"""Detects LaTeX whose backslashes were read as escapes by Python or JSON."""

from mathgrep.formula.parsing.converter import command_markup
from mathgrep.runtime.errors import Error
from mathgrep.runtime.regexes import regex

_ESCAPES = dict(zip("\a\b\f\v\t\r\n", "abfvtrn", strict=True))
# A real tab or newline often precedes a word, so after those only a few command names count.
_SWALLOWED = regex(
    r"[\a\b\f\v\r][a-zA-Z]++|(?:\t(?:heta|imes|ilde|frac|ext[a-z]{0,2}(?=\{))|\n(?:abla|otin))(?![a-zA-Z])"
)


def refuse_swallowed_backslashes(text: str) -> None:
    for found in _SWALLOWED.findall(text):
        command = f"\\{_ESCAPES[found[0]]}{found[1:]}"
        if "merror" not in (command_markup(command) or ""):
            raise Error(
                f"the backslash of {command} was read as an escape;"
                " in Python write r'…', and in JSON double each backslash"
            )
