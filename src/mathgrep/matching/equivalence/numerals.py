"""Works out the numbers that take several signs to write: repeating decimals, gcd and lcm."""

import math
import operator
import re
from collections.abc import Sequence

from mathgrep.formula import Kind, Node
from mathgrep.matching.equivalence.arithmetic import UNDEFINED, Operations, evaluate
from mathgrep.matching.equivalence.expressions import Expression, UnclearError, number
from mathgrep.matching.equivalence.spelling import touch
from mathgrep.runtime.regexes import regex

MAX_DIGITS = 1000
_MAX_BITS = 3 * MAX_DIGITS
_MARKED = {"bar": "[{}]", "()": "({})", "dot": "{}'"}
"""How marked digits are spelt for `_REPEATING`."""
_REPEATING = regex(
    r"""(?P<units>\d*)\.(?P<fixed>\d*?)
    (?: (?P<barred>(?:\[\d+\])+)
      | \((?P<bracketed>\d+)\)
      | (?P<dotted>\d'(?:\d+'|(?:\d')*))
      | (?P<digit>\d)(?P=digit){2,}…
      | (?P<digits>\d{2,12}?)(?P=digits)+…
    )""",
    re.VERBOSE | re.ASCII,
)
_LONGEST_SPELLING = 100

DIVISIBILITY = {"gcd": math.gcd, "gcf": math.gcd, "hcf": math.gcd, "lcm": math.lcm}


def _spelt(node: Node) -> str:
    if node.kind is Kind.NUMBER or node.label in (".", "…"):
        return node.label
    if node.label in _MARKED and [child.kind for child in node.children] == [Kind.NUMBER]:
        return _MARKED[node.label].format(node.children[0].label)
    return ""


def repeating_decimal(factors: Sequence[Node]) -> tuple[Expression, int] | None:
    """If the factors begin with a repeating decimal, returns it and how many of them it takes."""
    text, found = "", None
    for at, node in enumerate(factors):
        piece = _spelt(node)
        if not piece or (at and not touch(factors[at - 1], node)) or len(text) > _LONGEST_SPELLING:
            break
        text += piece
        if at and len(text) <= _LONGEST_SPELLING and (match := _REPEATING.fullmatch(text)):
            found = match, at + 1
    if not found:
        return None
    match, count = found
    units, fixed, *periods = match.groups("")
    period = re.sub(r"\D", "", "".join(periods))
    above = int(units + fixed + period) - int(units + fixed or 0)
    return ("/", number(above), number((10 ** len(period) - 1) * 10 ** len(fixed))), count


def _bounded(value: int) -> int:
    if value.bit_length() > _MAX_BITS:
        raise OverflowError
    return value


def _power(base: int, exponent: int) -> int:
    if not 0 <= exponent * base.bit_length() <= 2 * _MAX_BITS:
        raise OverflowError
    return _bounded(base**exponent)


_WHOLE_NUMBERS: Operations = {
    "number": int,
    "+": lambda *terms: sum(terms),
    "−": operator.neg,
    "·": lambda *factors: _bounded(math.prod(factors)),
    "^": _power,
    "factorial": lambda n: _bounded(math.factorial(min(n, MAX_DIGITS))),
}


def divisibility(name: str, arguments: Sequence[Expression]) -> Expression:
    """The gcd or lcm of whole numbers. Any other arguments are refused."""
    try:
        values = [evaluate(argument, _WHOLE_NUMBERS, {}) for argument in arguments]
        return number(_bounded(DIVISIBILITY[name](*values)))
    except (*UNDEFINED, KeyError):
        raise UnclearError from None
