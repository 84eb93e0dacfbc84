"""Locates parts of a formula in its layout, and marks or replaces them."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from mathgrep.formula.layout import PRESCRIPTS, SCRIPTS, Box, Role, Row
from mathgrep.formula.tree import Node


class Part(NamedTuple):
    """A stretch of one row of a formula's layout."""

    row: Row
    start: int
    end: int

    @property
    def layout(self) -> Row:
        return self.row[self.start : self.end]


def preorder(tree: Node) -> Iterator[Node]:
    """Yields the nodes in preorder, which is also their order in the tree's code."""
    waiting = [tree]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.children)


def parts_of(nodes: Iterable[Node]) -> list[Part]:
    """Returns the spans of adjacent operands, with the signs between them, as one part per row."""
    parts: list[Part] = []
    for node in nodes:
        if parts and parts[-1].row is node.row:
            parts[-1] = parts[-1]._replace(end=node.end)
        else:
            parts.append(Part(node.row, node.start, node.end))
    return parts


def whole_subtrees(nodes: Sequence[Node], chosen: Container[int]) -> list[Part]:
    """Returns the spans of the subtrees whose nodes are all chosen.

    `nodes` is a tree in preorder, and `chosen` holds positions in it.
    """
    whole: set[int] = set()
    for at in reversed(range(len(nodes))):
        if at in chosen and all(id(child) in whole for child in nodes[at].children):
            whole.add(id(nodes[at]))
    return [parts_of([node])[0] for node in nodes if id(node) in whole and node.layout]


def wildcard(name: str) -> Row:
    return (Box(Role.WILDCARD, Role.WILDCARD, name),)


def marked(row: Row) -> Row:
    """Returns the row marked for highlighting, which MathML prints with the class `match`."""
    return tuple(
        replace(box, rows=tuple(map(marked, box.rows)))
        if box.role in SCRIPTS + PRESCRIPTS + Role.CELLS
        else replace(box, marked=True)
        for box in row
    )


def edited(layout: Row, edits: Iterable[tuple[Part, Callable[[Row], Row]]]) -> Row:
    """Applies each edit to its part of the layout, skipping any that overlaps an earlier one."""
    by_row: dict[int, list[tuple[Part, Callable[[Row], Row]]]] = {}
    for edit in sorted(edits, key=lambda edit: (edit[0].start, -edit[0].end)):
        by_row.setdefault(id(edit[0].row), []).append(edit)

    def rewritten(row: Row) -> Row:
        boxes = [replace(box, rows=tuple(map(rewritten, box.rows))) for box in row]
        result: list[Box] = []
        done = 0
        for part, change in by_row.get(id(row), ()):
            if part.start >= done:
                result += *boxes[done : part.start], *change(tuple(boxes[part.start : part.end]))
                done = part.end
        return (*result, *boxes[done:])

    return rewritten(layout)
