"""Calls math-core, and guards it from input that would overflow its stack or never finish."""

import re
from functools import cache, lru_cache

from math_core import LatexError, LatexToMathML

from mathgrep.formula.limits import MAX_LENGTH, MAX_NESTING, UnreadableError
from mathgrep.formula.notation import commands
from mathgrep.formula.parsing.tokens import CACHE_SIZE
from mathgrep.formula.tex import DEFINITION
from mathgrep.runtime.caches import Cache

TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
_MAX_ARGUMENTS = 6
_GROUP = -1
_OPTION = -2
_OPENERS = {"{": _GROUP, r"\left": _GROUP, r"\begin": _GROUP, "[": _OPTION, "_": 1, "^": 1}
_CLOSERS = ("}", r"\right", r"\end")
_SAFE_BRACKETS = 12
"""Above this many brackets, signs are passed as text.

Each unpaired bracket doubles math-core's time and deepens its stack.
"""
_SAFE_LENGTH = 400
"""Above this length, signs are passed as text. Each ! or ∑ in a row deepens the stack a little."""

_BRACKET = re.compile(r"\(|\)|\[|\]|\\(?:[{}]|u?[lrLR](?!e|ig|og|n|im|amb|ho)[a-zA-Z]++)")
"""Matches every bracket, and a few other commands whose names begin like a bracket's."""
_SIGN = r"[()\[\]!]|\\[a-zA-Z]++|\\."
_SIGN_IN_CONTEXT = re.compile(
    rf"(?P<kept>\\(?:left|right)(?![a-zA-Z])\s*+(?:{_SIGN}))"
    r"|(?P<command>\\(?:sqrt|x[a-zA-Z]++))\s*+\[(?P<option>[^\[\]]*+)\]"
    r"|(?P<spaces>(?:(?:\\[ ,;:!>]|\\q?quad|~)\s*+){8,}+)"
    rf"|{_SIGN}"
)
_LONE_SIGN = re.compile(r"<math><mo[^>]*>([^<&\\]+)</mo></math>")


def convert(latex: str, *, display: bool = False) -> str | None:
    """Converts LaTeX that defines no macros to MathML. Returns None if math-core refuses it."""
    if _needs_signs_as_text(latex):
        latex = _SIGN_IN_CONTEXT.sub(_sign_as_text, latex)
    if _may_nest_too_deeply(latex):
        _check_nesting(latex)
    return _convert(latex, display)


def is_harmless(latex: str) -> bool:
    """Whether this LaTeX is safe to give to math-core without the guards of `convert`."""
    return not (
        _needs_signs_as_text(latex) or _may_nest_too_deeply(latex) or DEFINITION.search(latex)
    )


def _needs_signs_as_text(latex: str) -> bool:
    return len(latex) > _SAFE_LENGTH or (
        len(latex) > _SAFE_BRACKETS and len(_BRACKET.findall(latex)) > _SAFE_BRACKETS
    )


def _may_nest_too_deeply(latex: str) -> bool:
    return len(latex) > MAX_NESTING and sum(map(latex.count, "\\{_^")) > MAX_NESTING


@lru_cache(CACHE_SIZE)
def command_markup(command: str) -> str | None:
    """Returns the MathML of a command by itself, or None if the command cannot stand alone."""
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


def _convert(latex: str, display: bool = False) -> str | None:
    try:
        return _converter().convert_with_local_state(latex, displaystyle=display)
    except LatexError:
        return None


def _sign_as_text(match: re.Match[str]) -> str:
    """Rewrites a sign as text, which math-core does not nest. The final layout is the same."""
    if match["command"]:
        return f"{match['command']}[{_SIGN_IN_CONTEXT.sub(_sign_as_text, match['option'])}]"
    if match["spaces"]:
        return r"\quad "  # math-core's time is quadratic in the length of a run of spaces.
    return match["kept"] or _as_text(match[0])


@lru_cache(CACHE_SIZE)
def _as_text(sign: str) -> str:
    lone = _LONE_SIGN.fullmatch(command_markup(sign) or "")
    return r"{\text{" + re.sub("([{}])", r"\\\1", lone[1]) + "}}" if lone else sign


def _arity(command: str) -> int:
    """Finds by trial how many arguments math-core reads for a command."""
    if "ApplyFunction" in (_convert(command + " a") or ""):
        return _MAX_ARGUMENTS  # A function takes its scripts, and then what it is applied to.
    counts = range(_MAX_ARGUMENTS)
    return next((count for count in counts if _convert(command + "{a}" * count)), _MAX_ARGUMENTS)


def _opened_by(token: str) -> int:
    """The kind of construct that a token may open, or the number of arguments that it takes."""
    if token in _OPENERS:
        return _OPENERS[token]
    return _arity(token) if token[0] == "\\" and token not in _CLOSERS else 0


_OPENS = Cache(_opened_by, CACHE_SIZE)


def _check_nesting(latex: str) -> None:
    """Refuses nesting that would overflow math-core's stack and so crash the process."""
    # For each open construct, this holds its kind or the number of arguments it still needs.
    waiting: list[int] = []
    for token in TOKEN.findall(latex):
        opened = _OPENS[token]
        if opened == _OPTION:
            opened = _OPTION if waiting and waiting[-1] > 0 else 0
        if opened:
            waiting.append(opened)
            if len(waiting) > MAX_NESTING:
                raise UnreadableError
        elif not waiting or token.isspace():
            pass
        elif token == "]" and waiting[-1] == _OPTION:
            waiting.pop()
        else:
            if token in _CLOSERS:
                while waiting and waiting.pop() != _GROUP:
                    pass
            while waiting and waiting[-1] == 1:
                waiting.pop()
            if waiting and waiting[-1] > 1:
                waiting[-1] -= 1
