"""Tells apart what a teacher would, however alike it looks: linear, quadratic, radical."""

from collections import defaultdict

from mathgrep.exercises.members import Member
from mathgrep.formula import Kind, Node

# By a branch's label and the position of a child: what that does to an unknown within the child.
_OPERATIONS = {
    ("^", 0): "power",
    ("^", 1): "exponential",
    ("/", 1): "division",
    ("÷", 1): "division",
    ("√", 0): "root",
    ("||", 0): "absolute value",
    ("", 1): "function",
}


def by_kind(family: list[Member]) -> list[list[Member]]:
    """A short list has too few near neighbours to set a yardstick by, and joins too much.

    So a family is split if it has no operation in common, and two kinds with several members.
    """
    kinds = defaultdict[frozenset[str], list[Member]](list)
    for member in family:
        _find_operations(member.formula.tree, found := set[str]())
        kinds[frozenset(found)].append(member)
    is_mixed = sum(len(some) > 1 for some in kinds.values()) > 1
    return list(kinds.values()) if is_mixed and not frozenset.intersection(*kinds) else [family]


def _find_operations(node: Node, found: set[str]) -> bool:
    """Add those that are applied to an unknown, and tell whether the tree has one."""
    holding = [at for at, child in enumerate(node.children) if _find_operations(child, found)]
    found.update(filter(None, (_OPERATIONS.get((node.label, at)) for at in holding)))
    return bool(holding) or node.kind == Kind.VARIABLE
