"""Prepares the trees of a comparison for drawing."""

from itertools import count
from typing import NamedTuple

from mathgrep.display import differences
from mathgrep.formula import Kind, Node
from mathgrep.formula.parts import Part, preorder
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

    return draw(side.tree) if _is_small(side) else None


def differing_parts(first: Side, second: Side) -> tuple[list[Part], list[Part]]:
    """Returns the parts of each formula to mark. Formulas too large to draw get no marks."""
    if first.tree == second.tree or not (_is_small(first) and _is_small(second)):
        return [], []
    return differences.between(first.formula.layout, second.formula.layout)


def _is_small(side: Side) -> bool:
    return len(list(preorder(side.tree))) <= MAX_DRAWN_NODES


def _label(node: Node) -> str:
    if node.kind < Kind.FIXED:
        return node.label or "□"
    return _LABELS.get(node.label, node.label) or "apply"
