"""Reads equations and inequalities, alone or joined, as conditions on their variables."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from msgspec.structs import replace

from mathgrep.formula import Kind, Node
from mathgrep.matching.equivalence.arithmetic import Number
from mathgrep.matching.equivalence.conventions import CONVERSES
from mathgrep.matching.equivalence.expressions import Expression, UnclearError, subtract, variables
from mathgrep.matching.equivalence.reading import Reader
from mathgrep.matching.equivalence.spelling import ambiguous_spellings, is_application

DEFINES = "≔"
_MAX_CASES = 16
_JOINERS = {"∨": "or", "∧": "and"}
_COMPOUND = {*CONVERSES, *_JOINERS, "relations", ",", "∈"}
_INTERVALS = {"()": "<<", "[]": "≤≤", "[)": "≤<", "(]": "<≤"}
"""For each pair of brackets, how a member compares with the lower and the upper end."""


class Clause(NamedTuple):
    """Says that an expression is =, ≠, < or ≤ zero."""

    relation: str
    difference: Expression

    def holds(self, value: Number) -> bool:
        """Whether the clause is true where its expression has this value, which is None if none."""
        if value is None or value == 0:
            return value is not None and self.relation in "=≤"
        return self.relation == "≠" or (self.relation in "<≤" and bool(value < 0))


Statement = tuple[tuple[Clause, ...], ...]
"""Cases, of which any may hold. A case holds if all its clauses do."""


def as_equation(tree: Node) -> Node:
    """Turns a definition such as f(x) ≔ x² into an equation, and leaves other trees as they are."""
    if tree.label == DEFINES and len(tree.children) == 2 and is_application(tree.children[0]):
        return replace(tree, kind=Kind.BAG, label="=")
    return tree


def is_relation(tree: Node) -> bool:
    """Whether a tree is an equation or an inequality with two sides."""
    return tree.label in CONVERSES and len(tree.children) == 2


def may_be_statement(tree: Node) -> bool:
    return tree.label in _COMPOUND and bool(tree.children)


def sides_of(tree: Node) -> Sequence[Node]:
    """The sides of an equation or of a chain of them, or none."""
    return tree.children if tree.label == "=" else ()


def clause(relation: str, left: Expression, right: Expression) -> Clause:
    if relation in (">", "≥"):
        return Clause(CONVERSES[relation], subtract(right, left))
    return Clause(relation, subtract(left, right))


def differences(statement: Statement) -> tuple[Expression, ...]:
    return tuple(dict.fromkeys(one.difference for case in statement for one in case))


def names_in(statement: Statement) -> set[str]:
    return variables(("+", *differences(statement)))


def sole_clause(statement: Statement) -> Clause | None:
    return statement[0][0] if len(statement) == len(statement[0]) == 1 else None


def stand_in(side: Node) -> Expression:
    """A variable that stands for a side with no value of its own, such as f(x) or an integral."""
    return "variable", f"?{side.code}{[*ambiguous_spellings(side)]}"


def read_side(side: Node, reader: Reader) -> Expression | None:
    reader.size = 0
    reader.matrices.clear()
    try:
        return reader.read(side)
    except (UnclearError, RecursionError):
        return None


def read_statement(tree: Node, reader: Reader) -> Statement:
    """Raises `UnclearError` unless the tree is one relation, or a condition on one variable."""
    if is_relation(tree):
        left, right = (read_side(side, reader) for side in tree.children)
        if left and right:
            return ((clause(tree.label, left, right),),)
    try:
        return read_condition(tree, reader)
    except UnclearError:
        if not is_relation(tree) or not (left or right):
            raise
    first, second = tree.children
    return ((clause(tree.label, left or stand_in(first), right or stand_in(second)),),)


def read_condition(tree: Node, reader: Reader) -> Statement:
    """Reads a statement in one variable that may have several clauses, such as −3 < x < 3."""
    reader.size = 0
    cases = tuple(dict.fromkeys(_cases(tree, reader)))
    if len(names_in(cases)) != 1 or not all(map(variables, differences(cases))):
        raise UnclearError
    return cases


def _all_of(statements: Sequence[Sequence[tuple[Clause, ...]]]) -> Iterator[tuple[Clause, ...]]:
    for count, cases in enumerate(product(*statements)):
        if count == _MAX_CASES:
            raise UnclearError
        yield sum(cases, ())


def _cases(tree: Node, reader: Reader) -> list[tuple[Clause, ...]]:
    label, children = tree.label, tree.children
    if not may_be_statement(tree) or len(children) > _MAX_CASES:
        raise UnclearError
    if label == "=" and len(children) == 2:
        cases: list[tuple[Clause, ...]] = []
        try:
            for reader.sign in "+−":
                cases.append((clause(label, *map(reader.read, children)),))
        finally:
            reader.sign = ""
        if cases[0] != cases[1] and sum(map(tree.code.count, "±∓")) > 1:
            raise UnclearError  # The signs may or may not be chosen together.
        return cases
    if label in CONVERSES:
        if label in "=≠" and len(children) > 2:
            raise UnclearError
        return [tuple(clause(label, *pair) for pair in pairwise(map(reader.read, children)))]
    if label == "∈":
        return _membership(children, reader)
    joiner, members = _joined(tree)
    statements = [_cases(member, reader) for member in members]
    return (
        [case for one in statements for case in one] if joiner == "or" else [*_all_of(statements)]
    )


def _joined(tree: Node) -> tuple[str, Sequence[Node]]:
    """Tells whether statements are joined by "and" or by "or", and returns them."""
    if tree.label != ",":
        return _JOINERS.get(tree.label, "and"), tree.children
    worded = [one for one in tree.children if one.label == "clause" and len(one.children) == 2]
    words = {one.children[0].label for one in worded}
    members = [one.children[1] if one in worded else one for one in tree.children]
    if not words and all(member.label == "=" for member in members):
        return "or", members  # A list of equations in one variable is a list of solutions.
    if words not in ({"or"}, {"and"}) or (words == {"and"} and members[0].label == "="):
        raise UnclearError
    return words.pop(), members


def _membership(children: Sequence[Node], reader: Reader) -> list[tuple[Clause, ...]]:
    """Reads x ∈ S, where S is an interval, a list in braces, or a union of those."""
    if len(children) != 2 or children[0].kind is not Kind.VARIABLE or not children[1].children:
        raise UnclearError
    letter, region = children
    if region.label == "∪":
        return [case for part in region.children for case in _membership((letter, part), reader)]
    x, inside = reader.read(letter), region.children[0]
    members = inside.children if inside.label == "," else (inside,)
    if region.label == "{}" and len(members) <= _MAX_CASES:
        return [(clause("=", x, reader.read(member)),) for member in members]
    if region.label not in _INTERVALS or len(members) != 2:
        raise UnclearError
    (low, high), (above, below) = members, tuple(_INTERVALS[region.label])
    case = []
    if [low.label, *[one.label for one in low.children]] != ["−", "∞"]:
        case.append(clause(above, reader.read(low), x))
    if high.label != "∞":
        case.append(clause(below, x, reader.read(high)))
    return [tuple(case)]
