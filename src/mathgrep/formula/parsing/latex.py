"""Converts LaTeX to MathML with math-core, after the rewriting that real formulas need."""

import re
from collections.abc import Callable, Iterator
from functools import reduce

from mathgrep.formula.limits import UnreadableError
from mathgrep.formula.notation import ams, commands
from mathgrep.formula.parsing import packages
from mathgrep.formula.parsing.converter import command_markup, convert
from mathgrep.formula.parsing.repairs import EMPTY_SCRIPT, REPAIRS, has_loose_lines, respell

_EDGE = re.compile(r"(\\(?:begin|end)\s*+\{)([a-zA-Z]++)(\*?)\}")
_ACCENTS = "sqrt|hat|bar|vec|tilde|dot|overline|underline|widehat|widetilde"
_BARE_SCRIPT = (
    rf"[_^]\s*+\\(?:{_ACCENTS}|{'|'.join(sorted(commands.OPERATORS))}"
    r"|operatorname|boldsymbol|mbox|left|not|l?dots|neq?)(?![a-zA-Z])"
)
_BARE_ARGUMENT = rf"\\(?:{_ACCENTS}|math[a-z]++|frac\s*+\w?)\s*+\\(?:frac|math[a-z]++|text)"
_NOT_FOR_TEX = re.compile(
    rf"(?<!\\)[%#]|&[a-z]+;|\\\s*\Z|{_BARE_SCRIPT}|{_BARE_ARGUMENT}|(?<![a-z}}\s])\\limits"
)
"""Matches what math-core accepts and TeX does not, such as a script that needs braces."""


def to_markup(latex: str) -> str:
    """The MathML of a LaTeX formula. An unknown command is an `<merror>` in it."""
    latex = prepared(latex)
    return convert(latex) or _repaired(latex)[0]


def prepared(latex: str) -> str:
    return respell(packages.expand(latex) if packages.needs_expanding(latex) else latex)


def _repaired(latex: str) -> tuple[str, list[Callable[[str], str]]]:
    """The MathML of a formula that math-core refuses, and the repairs that changed it."""
    applied = []
    for repair in REPAIRS:
        if (repaired := repair(latex)) != latex:
            applied.append(repair)
            if markup := convert(repaired):
                return markup, applied
        latex = repaired
    raise UnreadableError


def latex_faults(latex: str) -> Iterator[str]:
    """Describes the repairs without which a readable formula could not have been read."""
    latex = prepared(latex)
    if re.search(r"(?<!\\)[_^]\s*+\{\s*+\}", latex):
        yield EMPTY_SCRIPT
    needed = [] if convert(latex) else _repaired(latex)[1]
    for repair in needed[:-1]:
        others = [other for other in needed if other is not repair]
        if convert(reduce(lambda text, other: other(text), others, latex)):
            needed = others
    yield from (REPAIRS[repair] for repair in needed if REPAIRS[repair])


def portable(latex: str) -> str | None:
    """The source, if LaTeX with the AMS packages can set it. It must be within the limits.

    An environment such as `align` is renamed, so that it can stand within a formula.
    """
    if not latex.isascii() or _NOT_FOR_TEX.search(latex) or packages.needs_expanding(latex):
        return None
    latex = _EDGE.sub(_inner_edge, latex)
    names = set(re.findall(r"\\([a-zA-Z]+)|\\.", latex)) - ams.COMMANDS - {""}
    is_portable = (
        # Printing the layout would do nothing for a command that is unknown.
        all(_is_unknown(name) for name in names)
        and all(name + star in ams.ENVIRONMENTS for _, name, star in _EDGE.findall(latex))
        and not has_loose_lines(latex)
        and convert(respell(latex)) is not None
    )
    # A blank line would end the paragraph.
    return re.sub(r"\n\s*\n", "\n", latex.strip()) if is_portable else None


def _inner_edge(edge: re.Match[str]) -> str:
    inner = ams.INNER_ENVIRONMENTS.get(edge[2])
    return f"{edge[1]}{inner}}}" if inner else edge[0]


def _is_unknown(name: str) -> bool:
    return "merror" in (command_markup(respell(f"\\{name}{{a}}")) or "")
