"""Finds the most specific pattern that several formulas fit, which is their anti-unification.

The trees are walked together. Where they differ, a wildcard replaces that part of the first
formula. Two places get the same wildcard if each formula has the same part in both.
"""

import re
from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from string import ascii_lowercase
from typing import NamedTuple

from mathgrep.formula import Formula, Kind, Node, Role, Row, parse, read, to_latex
from mathgrep.formula.limits import MAX_DEPTH
from mathgrep.formula.parsing.tokens import token
from mathgrep.formula.parts import Part, edited, preorder, wildcard
from mathgrep.matching.forest import Forest
from mathgrep.matching.patterns import Freedom, fitting
from mathgrep.runtime.errors import Error

Run = tuple[Node, ...]
"""A run is a sequence of adjacent operands in one formula."""

ANYTHING = "?a"
_DEPTHS = MAX_DEPTH, 8, 6, 4, 3, 2, 1
_NEEDLESS_SPACE = re.compile(r"(?<=\?[a-z]) (?=[-+^_)|, ])")
_FRAMES = "table", "relations"
"""Chains whose children are table rows or single relations, which no wildcard can stand for."""
_RIGID = (*_FRAMES, "row")
"""Chains in which one wildcard cannot stand for several children."""


class _Gap(NamedTuple):
    """A place where the formulas differ, which becomes a wildcard."""

    part: Part
    """The place in the first formula."""
    contents: Hashable
    """What each formula has there."""
    before: str = ""
    """The sign that has to be written before the wildcard."""


def pattern_of(formulas: Sequence[Formula]) -> str:
    """Returns LaTeX with wildcards that all the formulas fit, spelt as the first one is."""
    first = formulas[0]
    trees = {formula.code: formula.tree for formula in formulas} | {first.code: first.tree}
    forest = Forest.decode(list(trees))
    # A wildcard can change how its neighbours are parsed, as in `d?a`. If the pattern then no
    # longer fits, a shallower one is tried.
    for depth in _DEPTHS:
        gaps = _gaps(list(trees.values()), depth)
        if gaps is None:
            break
        text = _written(first, gaps)
        code = parse(text, wildcards=True).code
        try:
            if code and fitting(Forest.decode([code]), forest, Freedom.NONE).all():
                # Braces usually keep a query without dollars from being read as calculator
                # notation.
                bare = (
                    one for one in (text, f"{{{text}}}") if read(one, wildcards=True).code == code
                )
                return next(bare, f"${text}$")
        except Error:
            continue
    return ANYTHING


def _written(first: Formula, gaps: list[_Gap]) -> str:
    if not gaps:
        return first.latex
    numbers: dict[Hashable, int] = {}
    edits = []
    for gap in gaps:
        lap, letter = divmod(numbers.setdefault(gap.contents, len(numbers)), len(ascii_lowercase))
        name = ascii_lowercase[letter] + str(lap or "")
        edits.append((gap.part, partial(_blank, gap.before, name)))
    return _NEEDLESS_SPACE.sub("", to_latex(edited(first.layout, edits)))


def _blank(before: str, name: str, _: Row) -> Row:
    return (*map(token, before), *wildcard(name))


def _gaps(nodes: Sequence[Node], depth: int) -> list[_Gap] | None:
    """Returns the places where these trees differ, or None if they have nothing in common."""
    first = nodes[0]
    if not depth:
        return None
    if not _agree(nodes):
        return _signed_products(nodes, depth)
    if first.kind >= Kind.CHAIN and first.label not in _RIGID:
        return _in_columns(first, _columns([node.children for node in nodes]), depth)
    if any(len(node.children) != len(first.children) for node in nodes):
        return None
    gaps = []
    for position, children in enumerate(zip(*(node.children for node in nodes), strict=True)):
        found = _gaps(children, depth - 1)
        if found is None and (first.label in _FRAMES or (position == 0 and _is_applied(first))):
            return None
        gaps += [_gap(first, [(child,) for child in children])] if found is None else found
    return gaps


def _agree(nodes: Sequence[Node]) -> bool:
    return len({head_of(node) for node in nodes}) == 1


def head_of(node: Node) -> Hashable:
    """Returns what a pattern's node must share with a tree's. For a call, that is its function."""
    name = node
    while node.kind is Kind.CALL and name.children:
        name = name.children[0]
    return node.kind, name.label


def _is_applied(node: Node) -> bool:
    """Whether its first child is a function, which a wildcard would turn into a factor."""
    return node.kind is Kind.CALL or (
        node.label in ("^", "_") and node.row[node.start].role in Role.FUNCTION + Role.LARGE
    )


def _in_columns(chain: Node, columns: Sequence[Sequence[Run]], depth: int) -> list[_Gap]:
    gaps = []
    for runs in columns:
        are_single = all(len(run) == 1 for run in runs)
        found = _gaps([run[0] for run in runs], depth - 1) if are_single else None
        found = [_gap(chain, runs)] if found is None else found
        if found and found[0].part.row is chain.row and found[0].part.start == runs[0][0].start:
            found[0] = found[0]._replace(before=_sign_before(chain, runs[0][0]))
        gaps += found
    return gaps


def _sign_before(chain: Node, operand: Node) -> str:
    """Returns the sign that separates a wildcard that begins this operand from the previous one."""
    if operand is chain.children[0] or chain.row[operand.start - 1].level:
        return ""
    if chain.label == "·":
        before = (child for child in chain.children if child.end == operand.start)
        return (
            "⋅" if any(node.kind is Kind.CALL for one in before for node in preorder(one)) else ""
        )
    return chain.label if chain.label in ("+", ",") else ""


def _signed_products(nodes: Sequence[Node], depth: int) -> list[_Gap] | None:
    """Generalises products whose signs differ: -2x and 3x both fit `?a x`.

    That works because a wildcard at the start of a product also matches a minus sign.
    """
    products = [node.children[0] if node.label == "−" and node.children else node for node in nodes]
    if products[0].label != "·" or not _agree(products) or products[0].row is not nodes[0].row:
        return None
    opening, *columns = _columns([product.children for product in products])
    gap = _gap(products[0], opening)
    signs = tuple(node.label for node in nodes)
    signed = _Gap(gap.part._replace(start=nodes[0].start), (signs, gap.contents))
    return [signed, *_in_columns(products[0], columns, depth)]


def _gap(parent: Node, runs: Sequence[Run]) -> _Gap:
    contents = tuple(
        run[0].code if len(run) == 1 else (parent.label, *(node.code for node in run))
        for run in runs
    )
    first = runs[0]
    return _Gap(Part(first[0].row, first[0].start, first[-1].end), contents)


def _columns(rows: Sequence[Run]) -> list[Sequence[Run]]:
    """Cuts each formula's operands into runs that correspond across the formulas."""
    columns: list[Sequence[Run]] = []
    waiting = [rows]
    while waiting:
        rows = waiting.pop()
        lengths = set(map(len, rows))
        if min(lengths) == 1:
            columns.append(rows)
        elif len(lengths) == 1:
            columns += zip(*([(node,) for node in row] for row in rows), strict=True)
        else:
            cuts = list(zip(rows, next(_cuts(rows)), strict=True))
            waiting += [row[at:] for row, at in cuts], [row[:at] for row, at in cuts]
    return columns


def _cuts(rows: Sequence[Run]) -> Iterator[list[int]]:
    """Yields ways to cut rows of unequal length, best first: next to an operand they all have."""
    for key_of in _code, head_of:
        if len({key_of(row[0]) for row in rows}) == 1:
            yield [1] * len(rows)
        if len({key_of(row[-1]) for row in rows}) == 1:
            yield [len(row) - 1 for row in rows]
        inner = [{key_of(node): at for at, node in enumerate(row[1:-1], 1)} for row in rows]
        for key in inner[0]:
            if all(key in places for places in inner):
                yield [places[key] for places in inner]
    yield [1] * len(rows)


def _code(node: Node) -> Hashable:
    return node.code
