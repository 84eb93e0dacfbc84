"""math-core, kept from the input that would overflow its stack or take it for ever."""

import re
from functools import cache, lru_cache

from math_core import LatexError, LatexToMathML

from mathgrep.formula.limits import MAX_LENGTH, MAX_NESTING, UnreadableError
from mathgrep.formula.notation import commands
from mathgrep.formula.parsing.tokens import CACHE_SIZE
from mathgrep.formula.tex import DEFINITION

TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
_MOST_ARGUMENTS = 6
_GROUP = -1
_OPTION = -2
_CLOSERS = ("}", r"\right", r"\end")
_SAFE_BRACKETS = 12
"""math-core's time doubles with each bracket that has no partner, and its stack deepens."""
_SAFE_LENGTH = 400
"""Its stack also deepens with each ! or ∑ in a row, though by little."""

_BRACKET = re.compile(r"[()\[\]]|\\(?:[{}]|u?[lrLR](?!e|ig|og|n|im|amb|ho)[a-zA-Z]++)")
"""Every bracket, and a few commands that only begin as their names do."""
_SIGN = r"[()\[\]!]|\\[a-zA-Z]++|\\."
_SIGN_IN_CONTEXT = re.compile(
    rf"(?P<kept>\\(?:left|right)(?![a-zA-Z])\s*+(?:{_SIGN}))"
    r"|(?P<command>\\(?:sqrt|x[a-zA-Z]++))\s*+\[(?P<option>[^\[\]]*+)\]"
    r"|(?P<spaces>(?:(?:\\[ ,;:!>]|\\q?quad|~)\s*+){8,}+)"
    rf"|{_SIGN}"
)
_LONE_SIGN = re.compile(r"<math><mo[^>]*>([^<&\\]+)</mo></math>")


def convert(latex: str) -> str | None:
    """The MathML of LaTeX that defines no macros, unless math-core refuses it."""
    if len(latex) > _SAFE_LENGTH or len(_BRACKET.findall(latex)) > _SAFE_BRACKETS:
        latex = _SIGN_IN_CONTEXT.sub(_hidden, latex)
    if len(latex) > MAX_NESTING and sum(map(latex.count, "\\{_^")) > MAX_NESTING:
        _check_nesting(latex)
    return _convert(latex)


@lru_cache(CACHE_SIZE)
def command_markup(command: str) -> str | None:
    """The MathML of a command that stands alone, unless it cannot."""
    return None if DEFINITION.match(command) else _convert(command)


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


def _hidden(match: re.Match[str]) -> str:
    """A sign as text, around which math-core builds nothing. It is read the same either way."""
    if match["command"]:
        return f"{match['command']}[{_SIGN_IN_CONTEXT.sub(_hidden, match['option'])}]"
    if match["spaces"]:
        return r"\quad "  # Its time grows with the square of a run of spaces.
    return match["kept"] or _as_text(match[0])


@lru_cache(CACHE_SIZE)
def _as_text(sign: str) -> str:
    lone = _LONE_SIGN.fullmatch(command_markup(sign) or "")
    return r"{\text{" + re.sub("([{}])", r"\\\1", lone[1]) + "}}" if lone else sign


@lru_cache(CACHE_SIZE)
def _arity(command: str) -> int:
    """How many arguments math-core reads for a command, which is found by trying."""
    if "ApplyFunction" in (_convert(command + " a") or ""):
        return _MOST_ARGUMENTS  # A function takes its scripts, and then what it is applied to.
    counts = range(_MOST_ARGUMENTS)
    return next((count for count in counts if _convert(command + "{a}" * count)), _MOST_ARGUMENTS)


def _check_nesting(latex: str) -> None:
    """Refuses what would overflow the stack in math-core, which would end the process."""
    waiting: list[int] = []  # For each open construct, its kind or the arguments that it lacks.
    for token in TOKEN.findall(latex):
        if token in ("{", r"\left", r"\begin"):
            waiting.append(_GROUP)
        elif token == "[" and waiting and waiting[-1] > 0:
            waiting.append(_OPTION)
        elif token == "]" and waiting and waiting[-1] == _OPTION:
            waiting.pop()
        elif token in "_^":
            waiting.append(1)
        elif token[0] == "\\" and token not in _CLOSERS and (arity := _arity(token)):
            waiting.append(arity)
        elif not token.isspace():
            if token in _CLOSERS:
                while waiting and waiting.pop() != _GROUP:
                    pass
            while waiting and waiting[-1] == 1:
                waiting.pop()
            if waiting and waiting[-1] > 1:
                waiting[-1] -= 1
        if len(waiting) > MAX_NESTING:
            raise UnreadableError
