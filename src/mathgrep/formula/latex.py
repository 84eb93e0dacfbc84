"""LaTeX to MathML, by math-core, with the rewriting that real formulas need first."""

import re
from functools import cache, lru_cache

from math_core import LatexError, LatexToMathML

from mathgrep.formula import commands
from mathgrep.formula.limits import MAX_LENGTH, MAX_NESTING, UnreadableError
from mathgrep.formula.macros import DEFINITION, TOKEN, expand
from mathgrep.formula.repairs import REPAIRS, respell
from mathgrep.formula.tokens import CACHE_SIZE

_MOST_ARGUMENTS = 6
_GROUP = -1


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(
        macros=commands.STANDARD | commands.NONSTANDARD,
        ignore_unknown_commands=True,
        allow_unreliable_rendering=True,
        fancy_error=False,
        max_expansions=MAX_LENGTH,
    )


def _convert(latex: str) -> str | None:
    try:
        return _converter().convert_with_local_state(latex, displaystyle=False)
    except LatexError:
        return None


def _convert_safely(latex: str) -> str | None:
    _check_nesting(latex)
    return _convert(latex)


def to_markup(latex: str) -> str:
    """The MathML of a LaTeX formula. An unknown command is an `<merror>` in it."""
    if DEFINITION.search(latex):
        latex = expand(latex)
    latex = respell(latex)
    if markup := _convert_safely(latex):
        return markup
    for repair in REPAIRS:
        repaired = repair(latex)
        if repaired != latex and (markup := _convert_safely(repaired)):
            return markup
        latex = repaired
    raise UnreadableError


@lru_cache(CACHE_SIZE)
def command_markup(command: str) -> str | None:
    """The MathML of a command that stands alone, unless it cannot."""
    return None if DEFINITION.match(command) else _convert(command)


@lru_cache(CACHE_SIZE)
def _arity(command: str) -> int:
    """How many arguments math-core reads for a command, which is found by trying."""
    counts = range(_MOST_ARGUMENTS + 1)
    return next((count for count in counts if _convert(command + "{a}" * count)), 0)


def _check_nesting(latex: str) -> None:
    """Refuses what would overflow the stack in math-core, which would end the process."""
    if len(latex) <= MAX_NESTING or latex.count("\\") + latex.count("{") <= MAX_NESTING // 2:
        return
    waiting: list[int] = []  # For each open construct, the arguments that it lacks, or _GROUP.
    for token in TOKEN.findall(latex):
        if token in ("{", r"\left", r"\begin"):
            waiting.append(_GROUP)
        elif token[0] == "\\" and (arity := _arity(token)):
            waiting.append(arity)
        elif not token.isspace():
            if token in ("}", r"\right", r"\end"):
                while waiting and waiting.pop() != _GROUP:
                    pass
            while waiting and waiting[-1] == 1:
                waiting.pop()
            if waiting and waiting[-1] != _GROUP:
                waiting[-1] -= 1
        if len(waiting) > MAX_NESTING:
            raise UnreadableError


def is_portable(latex: str) -> bool:
    """Whether this source, which is within the limits, would be understood wherever it was pasted."""
    names = re.findall(r"\\([a-zA-Z]+|.)", latex)
    return (
        latex.isascii()
        and not re.search(r"(?<!\\)%|&[a-z]+;|\\\s*\Z", latex)
        and not DEFINITION.search(latex)
        and commands.NONSTANDARD.keys().isdisjoint(names)
        and _convert(respell(latex)) is not None
    )
