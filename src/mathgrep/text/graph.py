"""MCAT's dependency graph: an edge leads from a formula to each other one that it contains.

No pairs are compared. Each formula is filed under the few forms in which it can stand within
another, and each part of each formula is looked up there.
"""

from bisect import bisect_left
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import accumulate

from mathgrep.documents.document import Passage
from mathgrep.formula import Formula, Kind, Node
from mathgrep.formula.tree import MARKS

MOST_INHERITED = 10
_LONGEST_RUN = 4
"""Of neighbouring operands, such as the two of `f(x)` within a product."""
_DEFINING = frozenset({"=", "≔", "≡", "≝", "∈", ":", "⊂", "⊆", "∼"})
"""Relations whose left side is what is being introduced."""
_FIXED, _CHAIN = Kind.FIXED.value, Kind.CHAIN.value


def subject(tree: Node) -> Node:
    """The left side of an equation or its like; any other formula as a whole."""
    if tree.label == "relations" or (tree.label == "^" and tree.children[0].label in _DEFINING):
        tree = tree.children[0]
    if tree.kind >= Kind.CHAIN and tree.label in _DEFINING and tree.children[0].label:
        return tree.children[0]
    return tree


def is_seen_in(symbol: Node, code: bytes) -> bool:
    """An edge leads from `m` to `m_1` too, but only `m_i` or its like shows that symbol."""
    if symbol.label not in ("_", "^") or not symbol.children:
        return True
    return (MARKS[symbol.kind] + symbol.label + symbol.children[0].code).encode() in code


def paragraph_numbers(passages: Iterable[Passage]) -> list[int]:
    """A passage that opens with a formula or a small letter goes on with the one before."""
    openings = (next(iter(passage.parts), "") for passage in passages)
    return list(
        accumulate(int(isinstance(one, str) and not one.lstrip()[:1].islower()) for one in openings)
    )


def _guises(formula: Formula) -> Iterator[str]:
    """Itself, its left side, and that without scripts."""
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
    """Add the wanted parts of a tree to `found`, the smaller first, and return its code."""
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
    """Over a document's formulas, which are known by their positions in reading order."""

    def __init__(
        self, formulas: Sequence[Formula], children: Sequence[int], paragraphs: Sequence[int]
    ) -> None:
        """Only the formulas at `children` can be the ends of edges. Each is in a paragraph."""
        self._formulas, self._paragraphs = formulas, paragraphs
        self._filed: dict[str, list[int]] = {}
        self._parts: dict[bytes, list[list[int]]] = {}
        guises: dict[bytes, list[str]] = {}
        for at in children:
            formula = formulas[at]
            if formula.code not in guises:
                guises[formula.code] = list(_guises(formula))
            for guise in guises[formula.code]:
                self._filed.setdefault(guise, []).append(at)

    def children(self, at: int) -> list[int]:
        """For each part of a formula, the nearest other formula that stands for it.

        Nearest are those before it in its paragraph, then those after it there, as in a "where"
        clause, then any others before it, and then the rest. The nearest come first.
        """
        formula = self._formulas[at]
        parts = self._parts.get(formula.code)
        if parts is None:
            found: list[str] = []
            if self._filed:
                _find_parts(formula.tree, self._filed, found)
            parts = self._parts[formula.code] = [self._filed[part] for part in set(found)]
        paragraphs, nearest = self._paragraphs, set()
        for places in parts:
            cut = bisect_left(places, at)
            before, after = places[max(0, cut - 1)], places[min(cut, len(places) - 1)]
            if after != at:  # Else the formula itself says what this part is.
                is_where = paragraphs[before] < paragraphs[at] == paragraphs[after]
                one = after if is_where else before
                nearest.add((paragraphs[one] != paragraphs[at], one > at, abs(one - at), one))
        return [one for *_, one in sorted(nearest)[:MOST_INHERITED]]
