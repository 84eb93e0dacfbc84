"""Prepares the trees of a comparison for drawing."""

from itertools import count
from typing import NamedTuple

from mathgrep.formula import Kind, Node
from mathgrep.formula.parts import Part, preorder, whole_subtrees
from mathgrep.matching.overlap import Side

MAX_DRAWN_NODES = 400
"""The most nodes that are drawn. A larger tree is too big to take in."""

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
"""Display labels for the branches whose own labels would be hard to see or to understand."""


class Drawn(NamedTuple):
    label: str
    is_variable: bool
    is_common: bool
    children: list["Drawn"]


def drawn(side: Side) -> Drawn | None:
    """Returns one side's tree as it is drawn, or None if it is too large."""
    positions = count()

    def draw(node: Node) -> Drawn:
        is_common = next(positions) in side.common
        children = [draw(child) for child in node.children]
        return Drawn(_label(node), node.kind == Kind.VARIABLE, is_common, children)

    return draw(side.tree) if len(list(preorder(side.tree))) <= MAX_DRAWN_NODES else None


def common_parts(side: Side) -> list[Part]:
    """Returns the parts of the formula whose subtrees lie wholly in the overlap."""
    return whole_subtrees(list(preorder(side.tree)), side.common)


def _label(node: Node) -> str:
    if node.kind < Kind.FIXED:
        return node.label or "□"
    return _LABELS.get(node.label, node.label) or "apply"
