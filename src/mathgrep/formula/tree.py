"""The normalised operator tree: what a formula says, apart from how it was spelt."""

import re
from enum import IntEnum

from msgspec import Struct

from mathgrep.formula.layout import Row
from mathgrep.formula.limits import MAX_DEPTH, MAX_NODES, UnreadableError

CLOSE = 0
"""In a tree's code, the byte that ends a branch."""


class Kind(IntEnum):
    """The kind of a node. Each value is also the byte that begins such a node in a tree's code.

    A tree's code is the tree serialised as one string. It lists the nodes in preorder, each as its
    kind's byte and its label in UTF-8; a branch's children follow it, and then `CLOSE`. Labels hold
    no control characters. Two formulas are identical when their codes are equal.
    """

    VARIABLE = 1
    """One letter, in any alphabet or font."""
    NUMBER = 2
    SYMBOL = 3
    """Any other sign or name: π, ∞, sin, ∑, the d of dx, an unknown command."""
    TEXT = 4
    WILDCARD = 5
    """A wildcard, which only queries have. The label is its name, or empty."""
    FIXED = 6
    """A branch whose children each have a role of their own: a fraction, a script, brackets."""
    CALL = 7
    """A call. Its children are a function or large operator, with any scripts, and the argument."""
    CHAIN = 8
    """Any number of operands in a row: a < b < c, a list, the cells of a table's row."""
    BAG = 9
    """A chain that usually means the same in another order: a sum, a product, an equation."""


class Node(Struct, frozen=True, gc=False, eq=False):
    """A tree, or a subtree. Nodes are equal when their codes are, wherever they stand.

    A node was read from `row[start:end]` of the formula's layout. A missing operand, like the left
    side of `= x`, is a symbol with an empty label.
    """

    kind: Kind
    label: str
    children: tuple["Node", ...] = ()
    row: Row = ()
    start: int = 0
    end: int = 0

    @property
    def layout(self) -> Row:
        """The part of the layout that this node was read from."""
        return self.row[self.start : self.end]

    @property
    def code(self) -> str:
        """The tree in one string, as `Kind` describes it."""
        parts: list[str] = []
        _encode((self,), parts, MAX_DEPTH)
        return "".join(parts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self.code == other.code

    def __ne__(self, other: object) -> bool:
        return not self == other  # The `__ne__` inherited from Struct would compare identity.

    def __hash__(self) -> int:
        return hash(self.code)

    def __repr__(self) -> str:
        if self.kind < Kind.FIXED:
            return {Kind.TEXT: '"{}"', Kind.WILDCARD: "?{}"}.get(self.kind, "{}").format(self.label)
        return f"[{' '.join([self.label or self.kind.name.lower(), *map(repr, self.children)])}]"


MARKS = [chr(byte) for byte in range(max(Kind) + 1)]
"""The character that begins a node in a code, indexed by the node's kind."""
_CLOSE = MARKS[CLOSE]
_FIRST_BRANCH = MARKS[Kind.FIXED]
_VARIABLE = re.compile(f"(?<={MARKS[Kind.VARIABLE]})[^\0-\x1f]*")
_NUMBER = re.compile(f"{MARKS[Kind.NUMBER]}[^\0-\x1f]*")


def _encode(nodes: tuple[Node, ...], parts: list[str], levels_left: int) -> None:
    if not levels_left or len(parts) > MAX_NODES:
        raise UnreadableError
    for node in nodes:
        mark = MARKS[node.kind]
        parts.append(mark + node.label)
        if mark >= _FIRST_BRANCH:
            _encode(node.children, parts, levels_left - 1)
            parts.append(_CLOSE)


def form(tree: Node) -> str:
    """The tree's code with its variables numbered by first appearance and all numbers alike.

    Two formulas have the same form when these are equal.
    """
    numbers: dict[str, str] = {}
    code = _NUMBER.sub(MARKS[Kind.NUMBER], tree.code)
    return _VARIABLE.sub(lambda name: numbers.setdefault(name[0], str(len(numbers))), code)
