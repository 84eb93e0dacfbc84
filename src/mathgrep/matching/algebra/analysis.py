"""Finds the traits of trees, in one pass from the leaves to the root.

Each unknown is replaced by a multiple of one letter, and each subtree is expanded as a polynomial
in that letter. So terms cancel as they do on paper, and x(x + 2) = x² + 6 is linear. A root, a sine
or any other function of an unknown counts as one more unknown.
"""

from collections.abc import Sequence

import numpy as np

from mathgrep.formula.tree import CLOSE, Kind
from mathgrep.matching.algebra.polynomials import (
    TERMS,
    add,
    degree,
    has_rational_roots,
    is_whole,
    multiply,
    put,
)
from mathgrep.matching.algebra.signs import (
    KEY,
    LEAF,
    OPERATION,
    TRAITS,
    TRAITS_WITH_UNKNOWN,
    Operation,
    signs,
)
from mathgrep.matching.algebra.traits import Trait
from mathgrep.matching.forest import (
    Bytes,
    Forest,
    IndexRows,
    Indices,
    Nodes,
    ScoreRows,
    ascii_of,
    label_of,
)
from mathgrep.runtime.compiled import kernel, step

# The columns of `facts`, which has a row for each node.
_OPERATION, _TRAITS, _TRAITS_WITH_UNKNOWN = OPERATION, TRAITS, TRAITS_WITH_UNKNOWN
_UNKNOWNS = 0  # A bit for each letter in the subtree.
_IS_STATED = 4  # Whether the node is a statement of its own, with only lists above it.

_NOTHING, _DIFFERENTIAL = label_of(Kind.SYMBOL, ""), label_of(Kind.SYMBOL, "d")
_ZERO, _POINT = ord("0"), ord(".")


def traits_of(codes: Sequence[bytes], forest: Forest) -> Indices:
    """The traits of the trees that have these codes, from which `forest` was decoded."""
    count, text = len(forest.nodes), np.frombuffer(b"".join(codes), np.uint8)
    facts, values = np.zeros((count, 5), np.int64), np.zeros((count, TERMS))
    traits = np.zeros(len(codes), np.int64)
    _analyse(text, *forest, signs(), facts, values, traits)
    return traits


@kernel
def _analyse(
    text: Bytes,
    nodes: Nodes,
    starts: Indices,
    table: IndexRows,
    facts: IndexRows,
    values: ScoreRows,
    traits: Indices,
) -> None:
    _read_numbers(text, values)
    for tree in range(len(traits)):
        root, end = starts[tree], starts[tree + 1]
        for at in range(root, end):
            _look_up(nodes, table, facts, root, at)
        for at in range(end - 1, root - 1, -1):
            if nodes[at]["arity"]:
                _branch(nodes, facts, values, at)
            else:
                _leaf(nodes, facts, values, at)
        if root < end:
            traits[tree] = _whole(nodes, facts, values, root, end)


@step
def _read_numbers(text: Bytes, values: ScoreRows) -> None:
    """A forest has only hashes of labels, so the numbers' values are read from the codes."""
    at, is_number, scale = -1, False, 0.0
    for byte in text:
        if CLOSE < byte <= Kind.BAG:
            at += 1
            is_number, scale = byte == Kind.NUMBER and at < len(values), 0.0
        elif is_number and byte == _POINT:
            scale = 0.1
        elif is_number and _ZERO <= byte <= _ZERO + 9:
            digit = float(byte) - _ZERO
            values[at, 0] += digit * scale if scale else 9 * values[at, 0] + digit
            scale /= 10


@step
def _look_up(nodes: Nodes, table: IndexRows, facts: IndexRows, root: int, at: int) -> None:
    node = nodes[at]
    label, low, high = node["label"] - (node["kind"] == Kind.CALL), 0, len(table) - 1
    key = label ^ LEAF * (node["kind"] < Kind.FIXED or node["kind"] == Kind.CALL)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if table[middle, KEY] < key else (low, middle)
    for column in range(OPERATION, TRAITS_WITH_UNKNOWN + 1):
        facts[at, column] = table[low if table[low, KEY] == key else len(table) - 1, column]
    is_sign = node["kind"] == Kind.SYMBOL or node["kind"] >= Kind.FIXED
    if not is_sign or label in (_NOTHING, _DIFFERENTIAL):
        facts[at, _TRAITS] &= ~Trait.FOREIGN.value
    parent = root + max(node["parent"], 0)
    is_listed = Operation.BRACE <= facts[parent, _OPERATION] <= Operation.LIST
    facts[at, _IS_STATED] = at == root or (facts[parent, _IS_STATED] != 0 and is_listed)
    if facts[at, _OPERATION] == Operation.RELATION and not facts[at, _IS_STATED]:
        facts[at, _TRAITS] = 0
    if facts[at, _OPERATION] == Operation.TABLE and not facts[at, _IS_STATED]:
        is_braced = facts[parent, _OPERATION] == Operation.BRACE
        facts[at, _TRAITS] = Trait.CASES.value if is_braced else Trait.MATRIX.value


@step
def _leaf(nodes: Nodes, facts: IndexRows, values: ScoreRows, at: int) -> None:
    kind, label, operation = nodes[at]["kind"], nodes[at]["label"], facts[at, _OPERATION]
    if kind == Kind.NUMBER:
        facts[at, _TRAITS] = 0 if is_whole(values[at, 0]) else Trait.DECIMAL.value
    elif kind == Kind.VARIABLE and operation != Operation.CONSTANT:
        facts[at, _UNKNOWNS] = 1 << ((ascii_of(label) or label >> 8) % 62)
        put(values, at, _multiple(label), 1)
    elif operation == Operation.FUNCTION:
        put(values, at, _multiple(label), 1)
    else:
        put(values, at, 1.0, 0)


@step
def _multiple(label: int) -> float:
    """It differs between letters, so that x - y does not cancel."""
    return 1.0 + (label >> 8) % 251


@step
def _branch(nodes: Nodes, facts: IndexRows, values: ScoreRows, at: int) -> None:
    operation, first, last = facts[at, _OPERATION], at + 1, at + 1
    is_product = operation == Operation.PRODUCT
    put(values, at, 1.0 if is_product else 0.0, 0)
    child = first
    while child < at + nodes[at]["size"]:
        facts[at, _TRAITS] |= facts[child, _TRAITS]
        facts[at, _UNKNOWNS] |= facts[child, _UNKNOWNS]
        is_bracket = facts[child, _OPERATION] == Operation.BRACKETS and nodes[child]["arity"] > 0
        if is_bracket and facts[last, _OPERATION] == Operation.FUNCTION_LETTER:
            facts[at, _TRAITS] |= Trait.APPLICATION.value
        elif is_bracket and (is_product or operation == Operation.POWER):
            facts[at, _TRAITS] |= Trait.BRACKETS * (facts[child + 1, _OPERATION] == Operation.SUM)
        if is_product:
            multiply(values, at, child)
        else:
            is_taken = operation == (Operation.NEGATION if child == first else Operation.RELATION)
            add(values, at, child, -1.0 if is_taken else 1.0)
        last, child = child, child + nodes[child]["size"]

    if nodes[at]["kind"] == Kind.CALL and facts[last, _UNKNOWNS]:
        _copy(values, at, first, 1.0)  # So sin²x is quadratic.
        facts[at, _TRAITS] |= facts[at, _TRAITS_WITH_UNKNOWN]
    elif operation == Operation.POWER:
        facts[at, _TRAITS] |= _power(nodes, facts, values, at, last)
    elif operation == Operation.QUOTIENT:
        facts[at, _TRAITS] |= _quotient(nodes, facts, values, at, last)
    elif operation == Operation.SUBSCRIPT:
        facts[at, _TRAITS] = facts[first, _TRAITS] | Trait.SUBSCRIPT * (
            facts[first, _UNKNOWNS] != 0
        )
        facts[at, _UNKNOWNS] = facts[first, _UNKNOWNS]
        _copy(values, at, first, 1.0 + nodes[last]["label"] % 7)
    elif operation == Operation.BRACKETS:
        facts[at, _TRAITS] |= Trait.POINT * (facts[first, _OPERATION] == Operation.LIST)
    elif operation in (Operation.OTHER.value, Operation.FUNCTION.value):
        has_unknown = facts[at, _UNKNOWNS] != 0
        facts[at, _TRAITS] |= facts[at, _TRAITS_WITH_UNKNOWN] * has_unknown
        put(values, at, _multiple(nodes[at]["label"]) + at % 2 / 7, int(has_unknown))


@step
def _copy(values: ScoreRows, at: int, other: int, factor: float) -> None:
    put(values, at, 0.0, 0)
    add(values, at, other, factor)


@step
def _power(nodes: Nodes, facts: IndexRows, values: ScoreRows, at: int, exponent: int) -> int:
    base, times = at + 1, values[exponent, 0]
    has_unknown = bool(facts[base, _UNKNOWNS])
    _copy(values, at, base, 1.0)
    if facts[base, _TRAITS] & (Trait.INTEGRAL | Trait.SERIES) and nodes[base]["size"] < 9:
        return Trait.BOUNDS.value
    if facts[exponent, _TRAITS] & (Trait.DEGREES | Trait.DERIVATIVE):
        return 0
    if facts[exponent, _UNKNOWNS]:
        put(values, at, _multiple(nodes[base]["label"]), 1)
        return Trait.POWER | Trait.IN_EXPONENT
    if times < 0 and facts[base, _OPERATION] == Operation.FUNCTION:
        return Trait.INVERSE_TRIGONOMETRY.value
    if times < 0 and facts[base, _OPERATION] == Operation.FUNCTION_LETTER:
        return Trait.APPLICATION.value
    if not is_whole(times):
        return Trait.POWER | Trait.ROOT | Trait.IN_ROOT * has_unknown
    if times < 0:
        return Trait.POWER | Trait.NEGATIVE_POWER | Trait.IN_DENOMINATOR * has_unknown
    for _ in range(1, min(int(times), 2 * TERMS)):
        multiply(values, at, base)
    return Trait.POWER.value


@step
def _quotient(nodes: Nodes, facts: IndexRows, values: ScoreRows, at: int, divisor: int) -> int:
    has_unknown, number = bool(facts[divisor, _UNKNOWNS]), values[divisor, 0]
    _copy(values, at, at + 1, 1.0 if has_unknown or not number else 1 / number)
    if _begins_with_d(nodes, at + 1) and _begins_with_d(nodes, divisor):
        return Trait.DERIVATIVE.value
    return Trait.IN_DENOMINATOR * has_unknown


@step
def _begins_with_d(nodes: Nodes, at: int) -> bool:
    while nodes[at]["arity"]:
        at += 1
    return bool(nodes[at]["label"] == _DIFFERENTIAL and nodes[at]["kind"] == Kind.SYMBOL)


@step
def _whole(nodes: Nodes, facts: IndexRows, values: ScoreRows, root: int, end: int) -> int:
    """The traits of a tree whose nodes have all been evaluated."""
    traits = facts[root, _TRAITS] & ~(Trait.EQUATION | Trait.INEQUALITY)
    unknowns = highest = 0
    for at in range(root, end):
        operation = facts[at, _OPERATION]
        if not facts[at, _IS_STATED] or Operation.BRACE <= operation <= Operation.LIST:
            continue
        subject = at
        if operation == Operation.RELATION and nodes[at]["arity"] > 1:
            left, right = at + 1, at + 1 + nodes[at + 1]["size"]
            relation = facts[at, _TRAITS] & (Trait.EQUATION | Trait.INEQUALITY)
            if _is_question(nodes, facts, right) and not facts[left, _TRAITS] & Trait.BLANK:
                traits, relation, subject = traits & ~Trait.BLANK.value, 0, left
            elif _is_head(nodes, facts, left):
                traits &= ~Trait.APPLICATION.value | facts[right, _TRAITS]
                traits, subject = traits | Trait.DEFINITION, right
            else:
                traits |= _sides(nodes, facts, values, left, right)
            # The bits for several equations and inequalities are two above those for one.
            traits |= relation | (traits & relation) << 2
        unknowns |= facts[subject, _UNKNOWNS]
        highest = max(highest, degree(values, subject))
        if degree(values, subject) == 2 and not has_rational_roots(values, subject):
            traits |= Trait.IRREDUCIBLE.value
    others = unknowns & (unknowns - 1)
    if others or highest != 2 or traits & Trait.TRIGONOMETRY:
        traits &= ~Trait.IRREDUCIBLE.value
    traits |= Trait.UNKNOWN * (unknowns != 0) | Trait.TWO_UNKNOWNS * (others != 0)
    traits |= Trait.THREE_UNKNOWNS * (others & (others - 1) != 0)
    return int(traits | Trait.QUADRATIC * (highest > 1) | Trait.CUBIC * (highest > 2))


@step
def _is_question(nodes: Nodes, facts: IndexRows, side: int) -> bool:
    """Whether a side only marks where the answer goes, as in 3 + 4 = ?."""
    is_blank = facts[side, _TRAITS] == Trait.BLANK and not facts[side, _UNKNOWNS]
    return bool(is_blank or nodes[side]["label"] == _NOTHING)


@step
def _is_head(nodes: Nodes, facts: IndexRows, side: int) -> bool:
    """Whether a side is a letter that is applied to a letter, as f(x) is."""
    return bool(
        nodes[side]["size"] == 4
        and facts[side, _OPERATION] == Operation.PRODUCT
        and nodes[side + 1]["kind"] == nodes[side + 3]["kind"] == Kind.VARIABLE
        and facts[side + 2, _OPERATION] == Operation.BRACKETS
    )


@step
def _sides(nodes: Nodes, facts: IndexRows, values: ScoreRows, left: int, right: int) -> int:
    own, theirs = facts[left, _UNKNOWNS], facts[right, _UNKNOWNS]
    is_letter = nodes[left]["size"] == 1 or facts[left, _OPERATION] == Operation.SUBSCRIPT
    if own and is_letter and not own & theirs:
        return Trait.EXPLICIT.value
    is_zero = nodes[right]["kind"] == Kind.NUMBER and not values[right, 0]
    return int(Trait.ZERO_SIDE * is_zero | Trait.BOTH_SIDES * (own != 0 and theirs != 0))
