"""Reads fractions, and slashes and ÷, whose reach may be in doubt."""

from itertools import pairwise

from mathgrep.formula import Node
from mathgrep.matching.equivalence import leibniz, numerals, spelling
from mathgrep.matching.equivalence.conventions import Ambiguity
from mathgrep.matching.equivalence.expressions import Expression, UnclearError
from mathgrep.matching.equivalence.rules.base import BaseReader
from mathgrep.matching.equivalence.rules.functions import apply
from mathgrep.matching.equivalence.rules.products import (
    read_derivative,
    read_factors,
    refuse_open_derivative,
)
from mathgrep.matching.equivalence.spelling import factors_of


def read_quotient(reader: BaseReader, node: Node) -> Expression:
    if len(node.children) != 2:
        return _divisions(reader, node)
    above, below = node.children
    if below.label == "·" and below.children[0].label in leibniz.SIGNS:
        return read_derivative(reader, node, ())
    if not spelling.is_slashed(node):
        return "/", reader.read(above), reader.scalar(below)
    refuse_open_derivative(above)
    if spelling.may_divide_argument(node) and reader.takes_second_reading(Ambiguity.ARGUMENT):
        *before, call = factors_of(above)
        head, argument = call.children
        divided = apply(reader, head, ("/", reader.scalar(argument), reader.scalar(below)))
        return ("·", read_factors(reader, before), divided) if before else divided
    decimal = numerals.repeating_decimal(below.children) if below.label == "·" else None
    is_one_number = decimal and decimal[1] == len(below.children)
    is_open = spelling.has_open_divisor(node) and not is_one_number
    if is_open and reader.takes_second_reading(Ambiguity.DIVISOR):
        first, *rest = below.children
        return "·", ("/", reader.read(above), reader.scalar(first)), read_factors(reader, rest)
    return "/", reader.read(above), reader.scalar(below)


def _divisions(reader: BaseReader, node: Node) -> Expression:
    """Reads a chain of divisions, such as a ÷ b ÷ c."""
    first, *divisors = node.children
    if not divisors or any(child.label in ("·", "/") for child in node.children):
        raise UnclearError
    return "/", reader.read(first), ("·", *map(reader.scalar, divisors))


def read_division(reader: BaseReader, node: Node) -> Expression:
    """Reads a ÷.

    A dot or a slash after it may apply to the divisor or to the whole quotient.
    """
    below = node.children[-1]
    slashed = below.label == "/" and spelling.is_slashed(below)
    if slashed or any(spelling.is_mixed_number(*pair) for pair in pairwise(below.children)):
        return _divisions(reader, node)
    return read_quotient(reader, node)
