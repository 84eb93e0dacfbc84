"""Notices LaTeX whose backslashes Python or JSON took for escapes of their own."""

import re

from mathgrep.formula.parsing.converter import command_markup
from mathgrep.runtime.errors import Error

_ESCAPES = dict(zip("\a\b\f\v\t\r\n", "abfvtrn", strict=True))
# A tab or a line's end may well stand before a word, so only some of their commands are telling.
_SWALLOWED = re.compile(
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
