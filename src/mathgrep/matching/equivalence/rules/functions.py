"""Reads functions that are applied to an argument, powers, roots, and finite sums and products."""

from mathgrep.formula import Kind, Node
from mathgrep.matching.equivalence import conventions, leibniz, numerals, spelling
from mathgrep.matching.equivalence.conventions import FUNCTIONS, MATRICES, Ambiguity
from mathgrep.matching.equivalence.expressions import (
    MAX_SIZE,
    ONE,
    TWO,
    Expression,
    UnclearError,
    add,
    number,
    raised,
    whole,
)
from mathgrep.matching.equivalence.rules.base import BaseReader
from mathgrep.matching.equivalence.rules.products import read_factors
from mathgrep.matching.equivalence.spelling import base_of

_MAX_TERMS = 100
"""The most terms of a ∑ or a ∏ that are written out."""


def read_call(reader: BaseReader, node: Node) -> Expression:
    head, argument = node.children
    name = base_of(head).label
    if name in ("∑", "∏"):
        return _series(reader, head, argument)
    if head.label.lower() in numerals.DIVISIBILITY and argument.label == ",":
        return numerals.divisibility(name.lower(), [*map(reader.read, argument.children)])
    if name not in FUNCTIONS and name != "log":
        raise UnclearError
    if argument.label == "·" and argument.row is node.row:
        # In `cos x(1+y)` and `sin x e^x`, the argument may end after its plain letters.
        factors = argument.children
        cut = next((i for i, f in enumerate(factors) if i and _stands_apart(f)), 0)
        if (
            cut
            and factors[cut - 1].kind is not Kind.NUMBER
            and reader.takes_second_reading(Ambiguity.ARGUMENT)
        ):
            inner = apply(reader, head, read_factors(reader, factors[:cut]))
            return "·", inner, read_factors(reader, factors[cut:])
    size = reader.size
    inside = reader.read(argument) if name == "exp" else reader.scalar(argument)
    reader.size += reader.size - size  # The function's definition may use its argument twice.
    if reader.size > MAX_SIZE:
        raise UnclearError
    if name == "exp":
        reader.require_commuting(0)
    return apply(reader, head, inside)


def apply(reader: BaseReader, head: Node, argument: Expression) -> Expression:
    """Applies a function, with any logarithm base and power, to an argument."""
    name = head.label
    if name == "^":
        function, script = head.children
        power = reader.read(script)
        if script.label == "()":
            raise UnclearError
        if whole(power) != -1 or reader.takes_second_reading(Ambiguity.INVERSE):
            return raised(apply(reader, function, argument), power)
        name = f"arc{function.label}"
    if name == "_" and head.children[0].label == "log":
        return "/", ("ln", argument), ("ln", reader.scalar(head.children[1]))
    if name == "log":
        decimal = reader.takes_second_reading(Ambiguity.LOGARITHM)
        return ("/", ("ln", argument), ("ln", number(10))) if decimal else ("ln", argument)
    if name == "arccot" and reader.takes_second_reading(Ambiguity.ARCCOT):
        return "atan", ("/", ONE, argument)
    if name not in FUNCTIONS:
        raise UnclearError
    return FUNCTIONS[name](argument)


def _series(reader: BaseReader, head: Node, term: Node) -> Expression:
    """Writes out a ∑ or a ∏ whose bounds are whole numbers."""
    match head:
        case Node(
            label="^",
            children=[Node(children=[sign, Node(label="=", children=[index, start])]), end],
        ):
            first, last = whole(reader.read(start)), whole(reader.read(end))
        case _:
            raise UnclearError
    if first is None or last is None or not 0 <= last - first < _MAX_TERMS:
        raise UnclearError
    if index.kind is not Kind.VARIABLE:
        raise UnclearError
    outer, since = reader.bound, len(reader.matrices)
    terms = []
    for value in range(first, last + 1):
        reader.bound = outer | {index.label: number(value)}
        terms.append(reader.read(term))
    reader.bound = outer
    reader.size += len(terms)
    if sign.label == "∑":
        return add(*terms)
    reader.require_commuting(since)
    return "·", *terms


def read_root(reader: BaseReader, node: Node) -> Expression:
    since = len(reader.matrices)
    radicand, *index = map(reader.read, node.children)
    reader.require_commuting(since)
    return raised(radicand, ("/", ONE, index[0] if index else TWO))


def read_power(reader: BaseReader, node: Node) -> Expression:
    base, script = node.children
    if script.label == "∘" and not script.children and base.label not in MATRICES:
        return "·", reader.read(base), conventions.DEGREE
    if base.label == "()" and (order := leibniz.primes(script)):
        return leibniz.primed(reader.read(base), order)
    if (script.label == "()" and base.kind not in (Kind.NUMBER, Kind.SYMBOL)) or base.label == "^":
        # This may be an nth derivative, or a tower of powers without braces.
        raise UnclearError
    if script.label in conventions.TRANSPOSES and base.kind not in (Kind.NUMBER, Kind.SYMBOL):
        raise UnclearError
    if spelling.may_raise_argument(base) and reader.takes_second_reading(Ambiguity.ARGUMENT):
        head, argument = base.children
        return apply(reader, head, raised(reader.scalar(argument), reader.read(script)))
    since = len(reader.matrices)
    below = reader.read(base)
    if len(reader.matrices) > since and script.label in (*conventions.MARKS, "−"):
        raise UnclearError
    above = reader.read(script)
    reader.require_commuting(since)
    is_map = below[0] == "variable" and below[1][0] in conventions.INVERTIBLE
    if is_map and whole(above) == -1 and reader.takes_second_reading(Ambiguity.INVERSE_LETTER):
        return "variable", f"{below[1]}⁻¹"
    return raised(below, above)


def _stands_apart(factor: Node) -> bool:
    return bool(factor.children) and base_of(factor).kind is not Kind.VARIABLE
