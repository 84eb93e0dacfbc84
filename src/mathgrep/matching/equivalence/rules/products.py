"""Reads factors that stand side by side, which may also be a numeral or a derivative."""

from collections.abc import Sequence
from functools import reduce
from itertools import compress, pairwise

from mathgrep.formula import Kind, Node
from mathgrep.matching.equivalence import conventions, leibniz, numerals, spelling
from mathgrep.matching.equivalence.conventions import MATRICES, Ambiguity
from mathgrep.matching.equivalence.expressions import Expression, UnclearError, cross
from mathgrep.matching.equivalence.rules.base import LEAVES, BaseReader
from mathgrep.matching.equivalence.spelling import base_of, factors_of, touch

_VARIABLE, _NUMBER = Kind.VARIABLE, Kind.NUMBER  # An enum's members are slow to look up.
_WORD_LENGTH = 4
"""This many letters in a row are taken for a word, unless they are in alphabetical order."""


def read_product(reader: BaseReader, node: Node) -> Expression:
    return read_factors(reader, node.children)


def read_factors(reader: BaseReader, nodes: Sequence[Node]) -> Expression:
    since = len(reader.matrices)
    factors: list[Expression] = []
    word = ""
    taken = 0
    for at, node in enumerate(nodes):
        if at < taken:
            continue
        if node.label not in LEAVES and (numeral := _numeral(reader, nodes, at)):
            factors.append(numeral[0])
            taken = at + numeral[1]
            continue
        if at and touch(left := nodes[at - 1], node):
            if node.label in conventions.SHARES:
                factors[-1] = "/", factors[-1], conventions.SHARES[node.label]
                continue
            if left.kind is not _NUMBER and (
                spelling.may_be_applied(left, node)
                or left.label in conventions.SHARES  # As in 7 % 3, which is a remainder.
                or (left.label in conventions.VECTORS and base_of(node).label in MATRICES)
                or (word and node.kind is _NUMBER)
                or (len(word) >= _WORD_LENGTH - 1 and node.label == "()")
            ):
                raise UnclearError
        else:
            word = ""
        word = word + node.label if node.kind is _VARIABLE else ""
        if len(word) >= _WORD_LENGTH and list(word) != sorted(word):
            raise UnclearError
        if node.label == "/" and leibniz.is_operator(node):
            factors.append(read_derivative(reader, node, nodes[at + 1 :]))
            break
        factors.append(reader.read(node))
    reader.require_commuting(since)
    return ("·", *factors) if len(factors) > 1 else factors[0]


def _numeral(reader: BaseReader, nodes: Sequence[Node], at: int) -> tuple[Expression, int] | None:
    """Reads a mixed number or a repeating decimal, and tells how many factors it takes."""
    if at + 1 == len(nodes) or nodes[at + 1].kind is _VARIABLE:
        return None
    first, second = nodes[at], nodes[at + 1]
    if first.kind is _NUMBER and spelling.is_mixed_number(first, second):
        is_share = any(node.label in conventions.SHARES for node in nodes[at + 2 : at + 3])
        product = not is_share and reader.takes_second_reading(Ambiguity.MIXED_NUMBER)
        return ("·" if product else "+", reader.read(first), reader.read(second)), 2
    if first.kind is not _NUMBER and first.label != ".":
        return None
    may_be_factor = spelling.may_be_period(first, second)
    if may_be_factor and not reader.takes_second_reading(Ambiguity.PERIOD):
        return None
    return numerals.repeating_decimal(nodes[at:])


def read_cross_product(reader: BaseReader, node: Node) -> Expression:
    """Reads a product with × or ∗, but refuses it if the operands may be sets or functions."""
    for operand in node.children:
        refuse_open_derivative(operand)
        if base_of(operand).label in conventions.FUNCTION_LETTERS - {"π", "d", "h"}:
            raise UnclearError
    operands = node.children
    vectors = [*map(spelling.may_be_vector, operands)]
    if node.label == "×" and sum(vectors) > 1:
        school = len(operands) > 2 or factors_of(operands[1])[0].kind is _NUMBER
        if reader.takes_second_reading(Ambiguity.SCHOOL_CROSS if school else Ambiguity.CROSS):
            scalars = [reader.read(one) for one in operands if not spelling.may_be_vector(one)]
            return "·", reduce(cross, map(reader.read, compress(operands, vectors))), *scalars
    return read_product(reader, node)


def read_derivative(reader: BaseReader, fraction: Node, following: Sequence[Node]) -> Expression:
    sign, by, operand = leibniz.split(fraction)
    factors = [*operand, *following]
    if not factors:
        raise UnclearError
    names = [(reader.read(variable), order) for variable, order in by]
    first, *rest = factors
    parted = rest and (
        base_of(first).label in ("()", "[]")
        or not all(touch(*pair) for pair in pairwise(factors))
        or any(map(leibniz.is_operator, rest))
    )
    if (
        parted
        and not leibniz.is_operator(first)
        and reader.takes_second_reading(Ambiguity.DERIVATIVE)
    ):
        return "·", _differentiated(reader, [first], names, sign), read_factors(reader, rest)
    return _differentiated(reader, factors, names, sign)


def _differentiated(
    reader: BaseReader, factors: Sequence[Node], by: list[tuple[Expression, int]], sign: str
) -> Expression:
    expression, size = leibniz.differentiated(read_factors(reader, factors), by, sign)
    reader.size += size
    return expression


def refuse_open_derivative(operand: Node) -> None:
    """Refuses a d/dx before a slash or a cross, since it is unclear how far it reaches."""
    if any(map(leibniz.is_operator, factors_of(operand))):
        raise UnclearError
