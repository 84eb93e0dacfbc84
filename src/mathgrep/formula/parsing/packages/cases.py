"""Rewrites the numbered cases of the cases package as ordinary ones."""

from functools import partial

from mathgrep.formula.tex import Source
from mathgrep.formula.tex.primitives import Primitive
from mathgrep.runtime.regexes import regex

_LABEL = regex(r"\\label\s*+\{[^{}]*+\}|\\(?:nonumber|notag)\b")
_SPACING = regex(r"\A\s*+\[[^\[\]]*+\]")


def _numbered_cases(name: str, source: Source) -> str:
    """Reads a `numcases`, whose argument is the left side and whose conditions are text."""
    left, body = source.argument(), _LABEL.sub("", source.until(rf"\end{{{name}}}"))
    cells, rows = Source(" ".join(body.splitlines())), []
    while cells.peek() not in ("", "}"):
        value, tab, condition = _SPACING.sub("", cells.until("\\\\")).partition("&")
        is_text = condition.strip() and r"\end" not in condition
        rows.append(value + (rf"&\text{{{condition.strip()}}}" if is_text else tab + condition))
    return rf"{left}\begin{{cases}}" + "\\\\".join(rows) + r"\end{cases}"


COMMANDS: dict[str, Primitive] = {
    rf"\begin{{{name}}}": partial(_numbered_cases, name) for name in ("numcases", "subnumcases")
}
