"""The two sides of a comparison, made ready for drawing."""

from itertools import count
from typing import NamedTuple

from mathgrep.formula import Kind, Node
from mathgrep.formula.parts import Part, preorder, whole_subtrees
from mathgrep.matching.overlap import Side

MOST_NODES = 400
"""A larger tree is no help to the eye."""

_LABELS = {
    "^": "power",
    "_": "index",
    "/": "÷",
    "·": "×",
    "()": "( )",
    "[]": "[ ]",
    "||": "| |",
    "{}": "{ }",
}
"""For the branches whose own labels would be hard to see or to understand."""


class Drawn(NamedTuple):
    label: str
    is_variable: bool
    is_common: bool
    children: list["Drawn"]


def drawn(side: Side) -> Drawn | None:
    """None if the tree is too large."""
    positions = count()

    def draw(node: Node) -> Drawn:
        is_common = next(positions) in side.common
        children = [draw(child) for child in node.children]
        return Drawn(_label(node), node.kind == Kind.VARIABLE, is_common, children)

    return draw(side.tree) if len(list(preorder(side.tree))) <= MOST_NODES else None


def common_parts(side: Side) -> list[Part]:
    """Where the formula shows the subtrees that overlap throughout."""
    return whole_subtrees(list(preorder(side.tree)), side.common)


def _label(node: Node) -> str:
    if node.kind < Kind.FIXED:
        return node.label or "□"
    return _LABELS.get(node.label, node.label) or "apply"
