"""The normalised operator tree: what a formula says, apart from how it was spelt."""

from enum import IntEnum

CLOSE = 0
"""In a tree's code, the byte that ends a branch."""


class Kind(IntEnum):
    """What a node is. Each value is also the byte that begins such a node in a tree's code.

    A code lists the nodes from the root down and from left to right, each as its kind's byte and
    its label in UTF-8; a branch's children follow it, and then `CLOSE`. Labels hold no control
    characters. Two formulas are identical when their codes are equal.
    """

    VARIABLE = 1
    """One letter, in any alphabet or font."""
    NUMBER = 2
    SYMBOL = 3
    """Any other sign or name: π, ∞, sin, ∑, the d of dx, an unknown command."""
    TEXT = 4
    WILDCARD = 5
    """Only in queries. The label is its name, or empty."""
    FIXED = 6
    """A branch whose children each have a role of their own: a fraction, a script, brackets."""
    CALL = 7
    """A named function or a large operator, with any scripts, and then what it is applied to."""
    CHAIN = 8
    """Any number of operands in a row: a < b < c, a list, the cells of a table's row."""
    BAG = 9
    """A chain that usually means the same in another order: a sum, a product, an equation."""
