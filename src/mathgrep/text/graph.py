"""In MCAT's dependency graph, an edge leads from a formula to each other one that it contains.

No pairs are compared. Each formula is indexed under the few keys by which it can appear within
another, and each subtree of each formula is looked up in that index.
"""

from bisect import bisect_left
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import accumulate

from mathgrep.documents.document import Passage
from mathgrep.formula import Formula, Kind, Node
from mathgrep.formula.tree import MARKS

MAX_INHERITED = 10
_LONGEST_RUN = 4
"""The most adjacent operands that are looked up together, like the two of `f(x)` in a product."""
_DEFINING = frozenset({"=", "≔", "≡", "≝", "∈", ":", "⊂", "⊆", "∼"})
"""The relations whose left side is the thing being defined."""
_FIXED, _CHAIN = Kind.FIXED.value, Kind.CHAIN.value


def subject(tree: Node) -> Node:
    """Returns the left side of an equation or other defining relation, or else the whole tree."""
    if not tree.children:
        return tree
    if tree.label == "relations" or (tree.label == "^" and tree.children[0].label in _DEFINING):
        tree = tree.children[0]
    if tree.kind >= Kind.CHAIN and tree.label in _DEFINING and tree.children[0].label:
        return tree.children[0]
    return tree


def paragraph_numbers(passages: Iterable[Passage]) -> list[int]:
    """Numbers the paragraphs. A passage that opens with a formula or lower case continues one."""
    openings = (next(iter(passage.parts), "") for passage in passages)
    return list(
        accumulate(int(isinstance(one, str) and not one.lstrip()[:1].islower()) for one in openings)
    )


def _lookup_keys(formula: Formula) -> Iterator[str]:
    """Yields the codes of the formula, of its left side, and of that side without scripts."""
    left = bare = subject(formula.tree)
    while bare.label in ("_", "^") and bare.children:
        is_power = bare.label == "^" and bare.children[1].kind == Kind.NUMBER
        if is_power:
            break
        bare = bare.children[0]
    if formula.tree.kind != Kind.NUMBER:
        yield formula.code.decode()
    if left is not formula.tree and left.kind != Kind.NUMBER:
        yield left.code
    if bare is not left and bare.kind == Kind.VARIABLE:
        yield bare.code


def _find_parts(node: Node, wanted: Container[str], found: list[str]) -> str:
    """Adds the tree's `wanted` parts to `found`, smaller first, and returns the tree's code."""
    code = MARKS[node.kind] + node.label
    if node.kind >= _FIXED:
        operands = [_find_parts(child, wanted, found) for child in node.children]
        if node.kind >= _CHAIN and len(operands) > 2:
            for length in range(2, min(len(operands), _LONGEST_RUN + 1)):
                for start in range(len(operands) - length + 1):
                    run = f"{code}{''.join(operands[start : start + length])}\0"
                    if run in wanted:
                        found.append(run)
        code = f"{code}{''.join(operands)}\0"
    if code in wanted:
        found.append(code)
    return code


class Graph:
    """The dependency graph of a document's formulas, each known by its index in reading order."""

    def __init__(
        self, formulas: Sequence[Formula], children: Sequence[int], paragraphs: Sequence[int]
    ) -> None:
        """Only formulas listed in `children` get incoming edges.

        `paragraphs` has the paragraph number of every formula.
        """
        self._formulas, self._paragraphs = formulas, paragraphs
        self._by_key: dict[str, list[int]] = {}
        self._parts: dict[bytes, list[list[int]]] = {}
        keys: dict[bytes, list[str]] = {}
        for at in children:
            formula = formulas[at]
            if formula.code not in keys:
                keys[formula.code] = list(_lookup_keys(formula))
            for key in keys[formula.code]:
                self._by_key.setdefault(key, []).append(at)

    def children(self, at: int) -> list[int]:
        """Returns, for each part of a formula, the nearest other formula that stands for it.

        Nearest are those before it in its paragraph, then those after it there, as in a "where"
        clause, then any others before it, and then the rest. The nearest come first.
        """
        formula = self._formulas[at]
        parts = self._parts.get(formula.code)
        if parts is None:
            found: list[str] = []
            if self._by_key:
                _find_parts(formula.tree, self._by_key, found)
            parts = self._parts[formula.code] = [self._by_key[part] for part in set(found)]
        paragraphs, nearest = self._paragraphs, set()
        for places in parts:
            cut = bisect_left(places, at)
            before, after = places[max(0, cut - 1)], places[min(cut, len(places) - 1)]
            if after != at:  # Otherwise the formula itself describes this part.
                is_where = paragraphs[before] < paragraphs[at] == paragraphs[after]
                one = after if is_where else before
                nearest.add((paragraphs[one] != paragraphs[at], one > at, abs(one - at), one))
        return [one for *_, one in sorted(nearest)[:MAX_INHERITED]]
