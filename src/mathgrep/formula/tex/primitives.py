"""Runs the conditionals and other primitives that macros use. Each returns its replacement text."""

from collections.abc import Callable
from functools import partial

from mathgrep.formula.tex import loops
from mathgrep.formula.tex.conditions import CLOSED_BY_FI, WITH_TWO_BRANCHES, Test
from mathgrep.formula.tex.definitions import DEFINERS, Table, command_named
from mathgrep.formula.tex.parameters import NO_VALUE, TRUE
from mathgrep.formula.tex.source import Source, joined
from mathgrep.runtime.regexes import regex

Primitive = Callable[[Source], str]
Lookup = Callable[[Source, Table], str]
"""A primitive whose result depends on the macros that are known."""

CONDITIONAL = regex(
    r"\\if(?!f\b|thenelse|blank|str|(?:cs)?(?:un)?def(?!ined)|toggle|bool|numcomp|numequal)"
    r"[a-zA-Z@]*+"
)
"""Matches TeX's conditionals. Those of packages take arguments and have no `\\fi`."""
_BRANCHING = regex(rf"{CONDITIONAL.pattern}|\\(?:else|or|fi)(?![a-zA-Z@])")
_END_OF_CASE = regex(r"\\(?:else|or|fi)(?![a-zA-Z@])")
_SAME_TOKENS = {r"\bgroup": "{", r"\egroup": "}"}


def skip_branch(source: Source, ends: tuple[str, ...] = (r"\else", r"\fi")) -> str:
    """Passes over a conditional's branch, and returns the one of `ends` that ends it."""
    depth = 0
    while token := source.scan(_BRANCHING):
        if not depth and token in ends:
            break
        depth += token.startswith(r"\if") - (token == r"\fi")
    return token


def _skip(source: Source) -> str:
    skip_branch(source)
    return ""


def _case(source: Source, known: Table) -> str:
    """Runs `\\ifcase`, and returns the case that a digit chooses."""
    number = source.token()
    number = known[number].body.strip() if number in known else number
    cases = int(number) if len(number) == 1 and number in "0123456789" else 0
    for _ in range(cases):
        if (end := skip_branch(source, (r"\or", r"\else", r"\fi"))) == r"\fi":
            return ""
        if end == r"\else":
            break
    chosen: list[str] = []
    if source.scan(_END_OF_CASE, chosen) != r"\fi":
        skip_branch(source, (r"\fi",))
    return joined(chosen)


def _branch(test: Test, source: Source, known: Table) -> str:
    verdict = test(source, known)
    return "" if verdict and verdict.holds else _skip(source)


def _argument_branch(test: Test, source: Source, known: Table) -> str:
    verdict = test(source, known)
    return _choose(bool(verdict and verdict.holds), source)


def _expand_after(source: Source, known: Table) -> str:
    """Runs `\\expandafter` before a `\\csname`, a macro or the end of a conditional."""
    first = source.token() if source.peek() not in ("{", "}", "$") else ""
    second = source.peek()
    if second == r"\csname":
        source.token()
        return joined([first, _csname(source, known)])
    if second in (r"\else", r"\fi"):
        if source.token() == r"\else":
            skip_branch(source)
        return r"\fi" + first if first[:1] == "\\" else rf"\fi {first}"
    if (macro := known.get(second)) and not macro.parameters and first not in DEFINERS:
        source.token()
        return joined([first, macro.body])
    return first


def _csname(source: Source, known: Table) -> str:
    name = source.until(r"\endcsname")
    # Without its `\endcsname`, this has read a whole paragraph, which must not be lost.
    return name if "$" in name or "\n" in name.replace("%\n", "") else command_named(name, known)


def _choose(condition: bool, source: Source, branches: str = "TF") -> str:
    texts = {branch: source.argument() for branch in branches}
    return texts.get("T" if condition else "F", "")


def _if_next(source: Source) -> str:
    wanted, then, otherwise = source.argument(), source.argument(), source.argument()
    return then if source.peek() == _SAME_TOKENS.get(wanted, wanted) else otherwise


def _if_star(source: Source) -> str:
    then, otherwise = source.argument(), source.argument()
    return then if source.accept("*") else otherwise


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
    r"\@firstoftwo": partial(_choose, True),
    r"\@secondoftwo": partial(_choose, False),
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
    **dict.fromkeys((r"\iffalse", r"\else"), _skip),
    r"\mathchoice": partial(_first_of, 4),
    r"\texorpdfstring": partial(_first_of, 2),
    r"\ensuremath": Source.argument,
    **dict.fromkeys(
        (r"\ifmmode", r"\iftrue", r"\fi", r"\xspace", r"\global", r"\long"),
        lambda _: "",
    ),
}

LOOKUPS: dict[str, Lookup] = {
    r"\expandafter": _expand_after,
    r"\csname": _csname,
    **dict.fromkeys(
        (r"\@nameuse", r"\csuse"), lambda source, known: command_named(source.argument(), known)
    ),
    **loops.LOOPS,
}
"""The lookups that mean the same in text and in a formula."""

LOOKUPS_IN_FORMULAS: dict[str, Lookup] = {
    r"\ifcase": _case,
    **{name: lookup for name, lookup in LOOKUPS.items() if name != r"\foreach"},
    **{name: partial(_branch, test) for name, test in CLOSED_BY_FI.items()},
    **{name: partial(_argument_branch, test) for name, test in WITH_TWO_BRANCHES.items()},
}
