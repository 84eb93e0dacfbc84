"""Converts LaTeX to MathML with math-core, after the rewriting that real formulas need."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, reduce

from mathgrep.formula.limits import UnreadableError
from mathgrep.formula.notation import ams, commands
from mathgrep.formula.notation.tables import any_of
from mathgrep.formula.parsing import packages
from mathgrep.formula.parsing.converter import command_markup, convert
from mathgrep.formula.parsing.repairs import EMPTY_SCRIPT, REPAIRS, has_loose_lines, respell
from mathgrep.formula.parsing.tokens import CACHE_SIZE

_EDGE = re.compile(r"(\\(?:begin|end)\s*+\{)([a-zA-Z]++)(\*?)\}")
_ACCENTS = "sqrt|hat|bar|vec|tilde|dot|overline|underline|widehat|widetilde"
_NEEDS_BRACES = (
    rf"\s*+\\(?:{_ACCENTS}|{any_of(commands.OPERATORS)}"
    r"|operatorname|boldsymbol|mbox|left|not|l?dots|neq?)(?![a-zA-Z])"
)
_BARE_ARGUMENT = rf"(?:{_ACCENTS}|math[a-z]++|frac\s*+\w?)\s*+\\(?:frac|math[a-z]++|text)"
_NOT_FOR_TEX = re.compile(
    rf"%(?<!\\%)|#(?<!\\#)|&[a-z]+;|_{_NEEDS_BRACES}|\^{_NEEDS_BRACES}"
    rf"|\\(?:\s*+\Z|{_BARE_ARGUMENT}|limits(?<![a-z}}\s]\\limits))"
)
"""Matches what math-core accepts and TeX does not, such as a script that needs braces."""
_COMMAND = re.compile(r"\\(?:([a-zA-Z]+)|.)")
_BLANK_LINES = re.compile(r"\n\s*\n")
_AMS_COMMANDS = ams.COMMANDS | {""}
"""The empty name stands for a command of one sign, such as a thin space."""


def to_markup(latex: str) -> tuple[str, bool]:
    """The MathML of a LaTeX formula, and whether it needed neither expanding nor repairs.

    An unknown command is an `<merror>` in the MathML.
    """
    expanded = packages.expand(latex)
    respelt = respell(expanded)
    markup = convert(respelt)
    return (markup, expanded is latex) if markup else (_repaired(respelt)[0], False)


def prepared(latex: str) -> str:
    """The LaTeX that math-core is given: expanded and respelt, but not repaired."""
    return respell(packages.expand(latex))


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


def portable(latex: str, *, is_sound: bool) -> str | None:
    """The source, if LaTeX with the AMS packages can set it. It must be within the limits.

    An environment such as `align` is renamed, so that it can stand within a formula.
    `is_sound` tells that it is already known to need neither expanding nor repairs.
    """
    if not latex.isascii() or _NOT_FOR_TEX.search(latex) or has_loose_lines(latex):
        return None
    names = _COMMAND.findall(latex)
    # Printing the layout would do nothing for a command that is unknown.
    if not (_AMS_COMMANDS.issuperset(names) or all(map(_is_unknown, {*names} - _AMS_COMMANDS))):
        return None
    if not is_sound and packages.needs_expanding(latex):
        return None
    if "begin" in names or "end" in names:
        renamed = _EDGE.sub(_inner_edge, latex)
        if any(name + star not in ams.ENVIRONMENTS for _, name, star in _EDGE.findall(renamed)):
            return None
        latex, is_sound = renamed, is_sound and renamed == latex
    if not is_sound and convert(respell(latex)) is None:
        return None
    # A blank line would end the paragraph.
    return _BLANK_LINES.sub("\n", latex.strip()) if "\n" in latex else latex.strip()


def _inner_edge(edge: re.Match[str]) -> str:
    inner = ams.INNER_ENVIRONMENTS.get(edge[2])
    return f"{edge[1]}{inner}}}" if inner else edge[0]


@lru_cache(CACHE_SIZE)
def _is_unknown(name: str) -> bool:
    return "merror" in (command_markup(respell(f"\\{name}{{a}}")) or "")
