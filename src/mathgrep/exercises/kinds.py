"""Splits families that look alike but that a teacher would separate: linear, quadratic, radical."""

from collections import defaultdict

from mathgrep.exercises.exercise import Exercise
from mathgrep.formula import Kind, Node

# Maps a branch's label and a child's position to the operation applied to an unknown in that child.
_OPERATIONS = {
    ("^", 0): "power",
    ("^", 1): "exponential",
    ("/", 1): "division",
    ("÷", 1): "division",
    ("√", 0): "root",
    ("||", 0): "absolute value",
    ("", 1): "function",
}


def by_kind(family: list[Exercise]) -> list[list[Exercise]]:
    """Splits a family by the operations that its members apply to their unknowns.

    A short list has too few near neighbours for a good local scale, so clustering merges too much.
    A family is split if no operation is common to all of it, and at least two of its kinds have
    several members.
    """
    kinds = defaultdict[frozenset[str], list[Exercise]](list)
    for member in family:
        _find_operations(member.formula.tree, found := set[str]())
        kinds[frozenset(found)].append(member)
    is_mixed = sum(len(some) > 1 for some in kinds.values()) > 1
    return list(kinds.values()) if is_mixed and not frozenset.intersection(*kinds) else [family]


def _find_operations(node: Node, found: set[str]) -> bool:
    """Adds the operations applied to an unknown to `found`.

    Returns whether the tree has an unknown.
    """
    holding = [at for at, child in enumerate(node.children) if _find_operations(child, found)]
    found.update(filter(None, (_OPERATIONS.get((node.label, at)) for at in holding)))
    return bool(holding) or node.kind == Kind.VARIABLE
