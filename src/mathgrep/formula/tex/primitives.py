"""Runs the conditionals and other primitives that macros use. Each returns its replacement text."""

import re
from collections.abc import Callable
from functools import partial

from mathgrep.formula.tex.parameters import NO_VALUE, TRUE
from mathgrep.formula.tex.source import Source

Primitive = Callable[[Source], str]

_BRANCHING = re.compile(
    r"\\(?:if(?!f\b|thenelse|blank|str|def\b|undef|toggle|bool)[a-zA-Z@]*+|else|fi)(?![a-zA-Z@])"
)
"""Matches TeX's conditionals.

Those of packages take arguments and have no `\\fi`, so are left out.
"""
_SAME_TOKENS = {r"\bgroup": "{", r"\egroup": "}"}


def skip_branch(source: Source) -> str:
    """Passes over a conditional's branch, and the `\\else` or `\\fi` that ends it."""
    depth = 0
    while token := source.scan(_BRANCHING):
        if not depth and token in (r"\else", r"\fi"):
            break
        depth += token.startswith(r"\if") - (token == r"\fi")
    return ""


def _choose(condition: bool, source: Source, branches: str = "TF") -> str:
    texts = {branch: source.argument() for branch in branches}
    return texts.get("T" if condition else "F", "")


def _if_next(source: Source) -> str:
    wanted, then, otherwise = source.argument(), source.argument(), source.argument()
    return then if source.peek() == _SAME_TOKENS.get(wanted, wanted) else otherwise


def _if_star(source: Source) -> str:
    then, otherwise = source.argument(), source.argument()
    return then if source.accept("*") else otherwise


def _if_same(source: Source) -> str:
    """Runs `\\if` or `\\ifx`, which macros mostly use to test for an empty argument."""
    first, second = source.token(), source.token()
    if second == r"\detokenize":
        second = source.argument().strip() or source.token()
    same = first == second or {first, second} == {r"\empty", r"\@empty"}
    return "" if same else skip_branch(source)


def _if_then_else(source: Source) -> str:
    test = Source(source.argument())
    kind, first, second = test.token(), test.argument(), test.argument()
    return _choose(kind in (r"\equal", r"\isempty") and first == second, source)


def _if_argument(test: Callable[[str], bool], branches: str, source: Source) -> str:
    return _choose(test(source.argument().strip()), source, branches)


def _first_of(count: int, source: Source) -> str:
    first, *_ = (source.argument() for _ in range(count))
    return first


_TESTS: dict[str, Callable[[str], bool]] = {
    "NoValue": lambda argument: argument == NO_VALUE,
    "Value": lambda argument: argument != NO_VALUE,
    "Boolean": lambda argument: argument == TRUE,
    "Blank": lambda argument: not argument,
}

CHOICES: dict[str, Primitive] = {
    r"\@ifnextchar": _if_next,
    r"\@ifstar": _if_star,
    r"\ifthenelse": _if_then_else,
    r"\iffalse": skip_branch,
    r"\csname": lambda source: "\\" + source.until(r"\endcsname").strip(),
    **dict.fromkeys((r"\ifblank", r"\ifstrempty"), partial(_if_argument, _TESTS["Blank"], "TF")),
    **{
        rf"\If{name}{branches}": partial(_if_argument, test, branches)
        for name, test in _TESTS.items()
        for branches in ("TF", "T", "F")
    },
}
"""The primitives that mean the same in text and in a formula."""

IN_FORMULAS: dict[str, Primitive] = {
    **CHOICES,
    **dict.fromkeys((r"\if", r"\ifx"), _if_same),
    r"\else": skip_branch,
    r"\mathchoice": partial(_first_of, 4),
    r"\texorpdfstring": partial(_first_of, 2),
    r"\ensuremath": Source.argument,
    **dict.fromkeys(
        (r"\ifmmode", r"\iftrue", r"\fi", r"\xspace", r"\expandafter", r"\global", r"\long"),
        lambda _: "",
    ),
}
