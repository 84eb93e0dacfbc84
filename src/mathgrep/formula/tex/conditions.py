"""Decides the tests of TeX's conditionals, as far as the author's own definitions allow."""

import operator
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from mathgrep.formula.notation.tables import each, words
from mathgrep.formula.tex.definitions import FALSE, TRUE, Macro, Table, command_named
from mathgrep.formula.tex.source import COMMAND, Source
from mathgrep.runtime.regexes import regex


class Verdict(NamedTuple):
    holds: bool
    is_sure: bool = True
    """False if the test is about a command that LaTeX or a package may define."""

    def negated(self) -> "Verdict":
        return Verdict(not self.holds, self.is_sure)


Test = Callable[[Source, Table], Verdict | None]
"""A test reads its operands. It returns None if it cannot be decided."""

_UNDEFINED = words(r"\undefined \@undefined \undef \UnDeFiNeD")
_EMPTY = dict.fromkeys((r"\empty", r"\@empty"), Macro(""))
_RELATIONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_OPERAND = r"(-?\d{1,9}+|\\[a-zA-Z@]++)"
_COMPARISON = regex(rf"\s*+{_OPERAND}\s*+([<=>])\s*+{_OPERAND}")
_NUMBER = regex(r"-?\d{1,9}")
_SWITCHES = {TRUE.body: Verdict(True), FALSE.body: Verdict(False)}


def switch(name: str, known: Table) -> Verdict | None:
    """Returns the state of a conditional that `\\newif` or the like has made."""
    macro = known.get(name)
    return _SWITCHES.get(macro.body) if macro and macro.final else None


def _named_switch(prefix: str, source: Source, known: Table) -> Verdict | None:
    return switch(prefix + source.argument().strip(), known)


def _is_defined(name: str, known: Table) -> Verdict:
    return Verdict(name in known, is_sure=name in known)


def _defined(source: Source, known: Table) -> Verdict:
    return _is_defined(source.argument().strip(), known)


def _name_defined(source: Source, known: Table) -> Verdict:
    return _is_defined(command_named(source.argument(), known), known)


def _csname_defined(source: Source, known: Table) -> Verdict:
    return _is_defined(command_named(source.until(r"\endcsname"), known), known)


def _not(test: Test, source: Source, known: Table) -> Verdict | None:
    verdict = test(source, known)
    return verdict and verdict.negated()


def _operands(source: Source) -> tuple[str, str]:
    first, second = source.token(), source.token()
    if second == r"\detokenize":
        second = source.argument().strip() or source.token()
    return first, second


def _same_meaning(source: Source, known: Table) -> Verdict:
    first, second = operands = _operands(source)
    if first == second:
        return Verdict(True)
    for one, other in (operands, operands[::-1]):
        if other in _UNDEFINED or (other == r"\relax" and one[:1] == "\\" and one not in _EMPTY):
            return _is_defined(one, known).negated()
    meanings = [known.get(token) or _EMPTY.get(token) or Macro(token) for token in operands]
    are_foreign = all(
        COMMAND.match(token) and token not in known and token not in _EMPTY for token in operands
    )
    return Verdict(meanings[0].body == meanings[1].body, is_sure=not are_foreign)


def _same_character(source: Source, known: Table) -> Verdict:
    first, second = (_value(token, known) for token in _operands(source))
    return Verdict(first == second or {first, second} == _EMPTY.keys())


def _value(text: str, known: Table) -> str:
    macro = known.get(text := text.strip())
    return macro.body.strip() if macro and not macro.parameters else text


def _compared(source: Source, known: Table) -> Verdict | None:
    if not (test := source.take(_COMPARISON)):
        return None
    left, right = _value(test[1], known), _value(test[3], known)
    if not (_NUMBER.fullmatch(left) and _NUMBER.fullmatch(right)):
        return None
    return Verdict(_RELATIONS[test[2]](int(left), int(right)))


def _equal(source: Source, known: Table) -> Verdict:
    return Verdict(_value(source.argument(), known) == _value(source.argument(), known))


def _blank(source: Source, _: Table) -> Verdict:
    return Verdict(not source.argument().strip())


_IFTHEN: dict[str, Test] = {
    r"\boolean": partial(_named_switch, r"\if"),
    r"\equal": _equal,
    r"\isempty": _blank,
    r"\isundefined": partial(_not, _defined),
}


def _ifthen(source: Source, known: Table) -> Verdict | None:
    """Decides a single test of the ifthen package, which may be negated."""
    test = Source(source.argument())
    is_negated = test.accept(r"\not") or test.accept(r"\NOT")
    decide = _IFTHEN[test.token()] if test.peek() in _IFTHEN else _compared
    verdict = decide(test, known)
    if not verdict or test.peek():
        return None
    return verdict.negated() if is_negated else verdict


CLOSED_BY_FI: dict[str, Test] = {
    r"\if": _same_character,
    r"\ifx": _same_meaning,
    r"\ifnum": _compared,
    r"\ifdefined": _defined,
    r"\ifcsname": _csname_defined,
}
WITH_TWO_BRANCHES: dict[str, Test] = {
    r"\ifthenelse": _ifthen,
    r"\ifstrequal": _equal,
    r"\ifbool": partial(_named_switch, r"\if"),
    r"\notbool": partial(_not, partial(_named_switch, r"\if")),
    r"\iftoggle": partial(_named_switch, r"\iftoggle@"),
    r"\nottoggle": partial(_not, partial(_named_switch, r"\iftoggle@")),
    r"\ifdef": _defined,
    r"\ifundef": partial(_not, _defined),
    r"\ifcsdef": _name_defined,
    **each("@ifundefined ifcsundef", partial(_not, _name_defined), prefix="\\"),
}
"""The conditionals that take their branches as arguments."""
