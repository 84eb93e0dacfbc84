"""Finds each node's traits and its polynomial from those of its children.

Each unknown is replaced by a multiple of one letter, and each subtree is expanded as a polynomial
in that letter. So terms cancel as they do on paper, and x(x + 2) = x² + 6 is linear. A root, a sine
or any other function of an unknown counts as one more unknown.
"""

from mathgrep.formula.tree import Kind
from mathgrep.matching.algebra.polynomials import TERMS, add, degree, is_whole, multiply, put
from mathgrep.matching.algebra.signs import (
    IS_STATED,
    KEY,
    LEAF,
    NOTHING,
    OPERATION,
    ROOT,
    TRAITS,
    TRAITS_WITH_UNKNOWN,
    UNKNOWNS,
    Operation,
)
from mathgrep.matching.algebra.traits import Trait
from mathgrep.matching.forest import IndexRows, Nodes, ScoreRows, ascii_of, label_of
from mathgrep.runtime.compiled import step

_DIFFERENTIAL = label_of(Kind.SYMBOL, "d")


@step
def look_up(nodes: Nodes, table: IndexRows, facts: IndexRows, root: int, at: int) -> None:
    node = nodes[at]
    label, low, high = node["label"] - (node["kind"] == Kind.CALL), 0, len(table) - 1
    key = label ^ LEAF * (node["kind"] < Kind.FIXED or node["kind"] == Kind.CALL)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if table[middle, KEY] < key else (low, middle)
    for column in range(OPERATION, TRAITS_WITH_UNKNOWN + 1):
        facts[at, column] = table[low if table[low, KEY] == key else len(table) - 1, column]
    is_sign = node["kind"] == Kind.SYMBOL or node["kind"] >= Kind.FIXED
    if not is_sign or label in (NOTHING, _DIFFERENTIAL):
        facts[at, TRAITS] &= ~Trait.FOREIGN.value
    parent = root + max(node["parent"], 0)
    is_listed = Operation.BRACE <= facts[parent, OPERATION] <= Operation.LIST
    facts[at, IS_STATED] = at == root or (facts[parent, IS_STATED] != 0 and is_listed)
    if facts[at, OPERATION] == Operation.RELATION and not facts[at, IS_STATED]:
        facts[at, TRAITS] = 0
    if facts[at, OPERATION] == Operation.TABLE and not facts[at, IS_STATED]:
        is_braced = facts[parent, OPERATION] == Operation.BRACE
        facts[at, TRAITS] = Trait.CASES.value if is_braced else Trait.MATRIX.value


@step
def expand_leaf(nodes: Nodes, facts: IndexRows, values: ScoreRows, at: int) -> None:
    kind, label, operation = nodes[at]["kind"], nodes[at]["label"], facts[at, OPERATION]
    if kind == Kind.NUMBER:
        facts[at, TRAITS] = 0 if is_whole(values[at, 0]) else Trait.DECIMAL.value
    elif kind == Kind.VARIABLE and operation != Operation.CONSTANT:
        facts[at, UNKNOWNS] = 1 << ((ascii_of(label) or label >> 8) % 62)
        put(values, at, _multiple(label), 1)
    elif operation == Operation.FUNCTION:
        put(values, at, _multiple(label), 1)
    else:
        put(values, at, 1.0, 0)


@step
def _multiple(label: int) -> float:
    """An unknown's coefficient. It differs between letters, so that x - y does not cancel."""
    return 1.0 + (label >> 8) % 251


@step
def expand_branch(nodes: Nodes, facts: IndexRows, values: ScoreRows, at: int) -> None:
    operation, first, last = facts[at, OPERATION], at + 1, at + 1
    is_product = operation == Operation.PRODUCT
    put(values, at, 1.0 if is_product else 0.0, 0)
    child = first
    while child < at + nodes[at]["size"]:
        facts[at, TRAITS] |= facts[child, TRAITS]
        facts[at, UNKNOWNS] |= facts[child, UNKNOWNS]
        is_bracket = facts[child, OPERATION] == Operation.BRACKETS and nodes[child]["arity"] > 0
        is_argument = is_bracket and not facts[child, UNKNOWNS] & facts[last, UNKNOWNS]
        if is_argument and _is_function(nodes, facts, last):
            facts[at, TRAITS] |= Trait.APPLICATION.value
        elif is_bracket and (is_product or operation == Operation.POWER):
            facts[at, TRAITS] |= Trait.BRACKETS * (facts[child + 1, OPERATION] == Operation.SUM)
        if is_product:
            multiply(values, at, child)
        else:
            is_taken = operation == (Operation.NEGATION if child == first else Operation.RELATION)
            add(values, at, child, -1.0 if is_taken else 1.0)
        last, child = child, child + nodes[child]["size"]

    if nodes[at]["kind"] == Kind.CALL and facts[last, UNKNOWNS]:
        _copy(values, at, first, 1.0)  # So sin²x is quadratic.
        facts[at, TRAITS] |= facts[at, TRAITS_WITH_UNKNOWN]
    elif operation == Operation.POWER:
        facts[at, TRAITS] |= _power(nodes, facts, values, at, last)
    elif operation == Operation.QUOTIENT:
        facts[at, TRAITS] |= _quotient(nodes, facts, values, at, last)
    elif operation == Operation.SUBSCRIPT:
        facts[at, TRAITS] = facts[first, TRAITS] | Trait.SUBSCRIPT * (facts[first, UNKNOWNS] != 0)
        facts[at, UNKNOWNS] = facts[first, UNKNOWNS]
        _copy(values, at, first, 1.0 + nodes[last]["label"] % 7)
    elif operation == Operation.BRACKETS:
        facts[at, TRAITS] |= Trait.POINT * (facts[first, OPERATION] == Operation.LIST)
    elif operation in (Operation.OTHER.value, Operation.FUNCTION.value):
        has_unknown = facts[at, UNKNOWNS] != 0
        facts[at, TRAITS] |= facts[at, TRAITS_WITH_UNKNOWN] * has_unknown
        is_negative = facts[last, OPERATION] == Operation.NEGATION and values[last, 0] < 0
        if nodes[at]["label"] == ROOT and first == last and is_negative and not has_unknown:
            facts[at, TRAITS] |= Trait.IMAGINARY.value
        put(values, at, _multiple(nodes[at]["label"]) + nodes[at]["position"] / 7, int(has_unknown))


@step
def _is_function(nodes: Nodes, facts: IndexRows, at: int) -> bool:
    """Whether a factor is f or g, or a combination such as (f + g)."""
    is_combined = facts[at, OPERATION] == Operation.BRACKETS and nodes[at]["size"] > 3
    return bool(facts[at + 2 * is_combined, OPERATION] == Operation.FUNCTION_LETTER)


@step
def _copy(values: ScoreRows, at: int, other: int, factor: float) -> None:
    put(values, at, 0.0, 0)
    add(values, at, other, factor)


@step
def _power(nodes: Nodes, facts: IndexRows, values: ScoreRows, at: int, exponent: int) -> int:
    base, times = at + 1, values[exponent, 0]
    has_unknown = bool(facts[base, UNKNOWNS])
    _copy(values, at, base, 1.0)
    if facts[base, TRAITS] & (Trait.INTEGRAL | Trait.SERIES) and nodes[base]["size"] < 9:
        return Trait.BOUNDS.value
    if facts[exponent, TRAITS] & (Trait.DEGREES | Trait.DERIVATIVE):
        return 0
    if facts[exponent, UNKNOWNS]:
        put(values, at, _multiple(nodes[base]["label"]), 1)
        return Trait.POWER | Trait.IN_EXPONENT
    if times < 0 and facts[base, OPERATION] == Operation.FUNCTION:
        return Trait.INVERSE_TRIGONOMETRY.value
    if times < 0 and facts[base, OPERATION] == Operation.FUNCTION_LETTER:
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
    has_unknown, number = bool(facts[divisor, UNKNOWNS]), values[divisor, 0]
    _copy(values, at, at + 1, 1.0 if has_unknown or not number else 1 / number)
    if _begins_with_d(nodes, at + 1) and _begins_with_d(nodes, divisor):
        return Trait.DERIVATIVE.value
    is_quadratic = has_unknown and degree(values, divisor) > 1
    return Trait.IN_DENOMINATOR * has_unknown | Trait.QUADRATIC_DENOMINATOR * is_quadratic


@step
def _begins_with_d(nodes: Nodes, at: int) -> bool:
    while nodes[at]["arity"]:
        at += 1
    return bool(nodes[at]["label"] == _DIFFERENTIAL and nodes[at]["kind"] == Kind.SYMBOL)
