"""Reads what the layout shows and the tree omits: which factors touch, how a quotient is drawn."""

from collections.abc import Iterator
from itertools import pairwise

from mathgrep.formula import Kind, Node, Role
from mathgrep.matching.equivalence.conventions import (
    ARGUMENTS,
    COEFFICIENTS,
    DIFFERENTIALS,
    FUNCTIONS_OF_SUMS,
    SHARES,
    VECTORS,
)

_BRACKETS = "()", "[]"
_SCRIPTS = "^", "_"


def base_of(node: Node) -> Node:
    """A node without its scripts."""
    while node.label in _SCRIPTS and node.children:
        node = node.children[0]
    return node


def factors_of(node: Node) -> tuple[Node, ...]:
    """The factors of a product, or else the node itself."""
    return node.children if node.label == "·" and node.children else (node,)


def subscripted_name(node: Node) -> str:
    """The name of the variable that a letter with a subscript stands for."""
    letter, index = node.children
    return f"{letter.label}_{index.code if index.children else index.label}"


def touch(left: Node, right: Node) -> bool:
    """Whether two factors have no sign between them."""
    return left.end == right.start


def is_mixed_number(left: Node, right: Node) -> bool:
    """Whether two factors are written as a mixed number, like 2½."""
    return (
        right.label == "/"
        and touch(left, right)
        and len(right.children) == 2
        and all(part.label.isdigit() for part in (left, *right.children))
    )


def may_be_period(left: Node, right: Node) -> bool:
    """Whether two factors are written like 0.1(6), which may be a repeating decimal."""
    return (
        right.label == "()"
        and left.kind is Kind.NUMBER
        and "." in left.label
        and touch(left, right)
        and any(inside.label.isdigit() for inside in right.children)
    )


def may_be_applied(left: Node, right: Node) -> bool:
    """Whether the first of two factors may be a function or an operator, as in f(x) or dx."""
    name, operand = base_of(left), base_of(right)
    if name.children or not name.label.isalpha() or not touch(left, right):
        return False
    if operand.label not in _BRACKETS or not operand.children:
        return left.label in "dδ" and operand.label in DIFFERENTIALS
    inside = operand.children[0]
    if name.kind is Kind.SYMBOL and name.label == "e":
        return False
    if not inside.children:
        return True
    if left.label != "_" and any(box.text == name.label for box in inside.layout):
        return False  # As in h(h+1): no function is its own argument.
    if inside.label == "+":
        is_signal = name.label in VECTORS and any(box.text in ARGUMENTS for box in inside.layout)
        return is_signal or name.label in FUNCTIONS_OF_SUMS
    return name.label not in COEFFICIENTS


def may_be_vector(node: Node) -> bool:
    """Whether a node is a letter, or is made of letters in a way that vectors can be."""
    if node.label == "/":
        return any(map(may_be_vector, node.children[:1]))
    if node.label in ("+", "−", "·", "×", "()", "[]"):
        return any(map(may_be_vector, node.children))
    return (node.children[0] if node.label == "_" and node.children else node).kind is Kind.VARIABLE


def is_percentage(term: Node) -> bool:
    """Whether a term of a sum is a number of per cent."""
    return factors_of(term.children[0] if term.label == "−" else term)[-1].label in SHARES


def is_application(node: Node) -> bool:
    """Whether a node is just a letter and its arguments, like the left side of f(x) = x²."""
    roles = "".join(box.role for box in node.layout if box.role not in (Role.SUB, Role.SUP))
    return roles == Role.LETTER + Role.FENCE and node.layout[-1].text == "()"


def is_slashed(quotient: Node) -> bool:
    """Whether a quotient is written on one line."""
    return quotient.end - quotient.start > 1


def has_open_divisor(quotient: Node) -> bool:
    """Whether a quotient on one line ends in several factors with no brackets around them."""
    below = quotient.children[-1]
    return below.label == "·" and below.row is quotient.row


def has_open_argument(call: Node) -> bool:
    """Whether this is a function whose argument has no brackets."""
    return call.kind is Kind.CALL and call.row[call.end - 1].role != Role.FENCE


def may_raise_argument(base: Node) -> bool:
    """Whether a power of this base may be that of a function's argument, as in `\\ln(x+1)^2`.

    On a calculator it never is, and a lone letter or number would need no brackets for that.
    """
    if base.kind is not Kind.CALL or not base.children[1].children:
        return False
    return not base.row[base.end - 1].closes_call


def may_divide_argument(quotient: Node) -> bool:
    """Whether a quotient is written like `sin x/2`, as opposed to `sin x/cos x`."""
    above, below = quotient.children
    return (
        above.row is quotient.row
        and has_open_argument(factors_of(above)[-1])
        and below.kind is not Kind.CALL
    )


def ambiguous_spellings(tree: Node) -> Iterator[bool]:
    """Yields how the tree is written at each place where its spelling can change its meaning."""
    if tree.label == "·":
        for left, right in pairwise(tree.children):
            yield is_mixed_number(left, right)
            yield may_be_period(left, right)
            yield left.label in SHARES and touch(left, right)
            yield base_of(right).label in _BRACKETS and may_be_applied(left, right)
    elif tree.label == "/" and len(tree.children) == 2:
        differential = factors_of(tree.children[1])[0].kind is Kind.SYMBOL and "d" in tree.code
        yield has_open_divisor(tree) and not differential
        yield may_divide_argument(tree)
    for child in tree.children:
        yield from ambiguous_spellings(child)
