"""The places where a formula is contained in another, although it is no subtree of that one.

A tree cannot tell f(x)² from a(x+1)², nor how far the cross of qv × B reaches. So a pattern such as
f(x) or v × B is also looked for in those surroundings, each of which is one more pattern.
"""

from typing import NamedTuple

from mathgrep.formula import Kind, Node
from mathgrep.formula.notation.symbols import OVER_ACCENTS

_ANYTHING = Node(Kind.WILDCARD, "")
_SUFFIXES = ("^",), ("_",), ("_", "^"), ("!",)
_PRODUCTS = frozenset("×⊗∘∗⋆⊙∙")


class Embedding(NamedTuple):
    pattern: Node
    own: tuple[Node, ...]
    """The subtrees of the pattern that make up the formula. The rest is its surroundings."""


def embeddings(tree: Node) -> list[Embedding]:
    """The patterns, besides the tree itself, of a formula that contains it."""
    if tree.kind is Kind.BAG and tree.label == "·" and len(tree.children) == 2:
        return _under_suffixes(*tree.children)
    if tree.kind is Kind.CHAIN and tree.label in _PRODUCTS:
        return _within_products(tree)
    return []


def _under_suffixes(name: Node, argument: Node) -> list[Embedding]:
    """An applied function under a power, an index or a factorial."""
    if argument.label not in ("()", "[]") or not _is_function(name, argument):
        return []
    found = []
    for labels in _SUFFIXES:
        node = argument
        for label in labels:
            node = Node(Kind.FIXED, label, (node,) if label == "!" else (node, _ANYTHING))
        found.append(Embedding(Node(Kind.BAG, "·", (name, node)), (name, argument)))
    return found


def _is_function(name: Node, argument: Node) -> bool:
    # This is imported late, because most searches do not need the `equivalence` package.
    from mathgrep.matching.equivalence.spelling import base_of, may_be_applied

    base = base_of(name)
    is_accented = base.label in OVER_ACCENTS and base.kind is Kind.FIXED
    return base.kind is Kind.WILDCARD or is_accented or may_be_applied(name, argument)


def _within_products(tree: Node) -> list[Embedding]:
    """A cross or a similar sign whose outer operands are the ends of longer products."""
    from mathgrep.matching.equivalence.spelling import factors_of

    first, *middle, last = tree.children
    before, after = factors_of(first), factors_of(last)
    left, right = (
        Node(Kind.BAG, "·", (_ANYTHING, *before)),
        Node(Kind.BAG, "·", (*after, _ANYTHING)),
    )
    return [
        Embedding(Node(tree.kind, tree.label, (start, *middle, end)), (*before, *middle, *after))
        for start, end in ((left, last), (first, right), (left, right))
    ]
