"""Chooses the glosses: the descriptions that are shown under a hit.

Ranking gains from a doubtful description, but a reader is misled by one. A formula's own gloss is a
confident description. Its legend has its symbols' glosses, from definitions that are in scope.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from mathgrep.documents.document import Block, Passage
from mathgrep.formula import Formula, Kind, Node
from mathgrep.formula.notation.tables import words
from mathgrep.text.graph import subject

if TYPE_CHECKING:
    from mathgrep.text.descriptions import Description

T = TypeVar("T")

REACH = 8
"""A definition holds for at most this many passages after its own."""
_SCRIPTS = "_", "^"
_MARKS = "′", "″", "∗"
"""These superscripts make a new symbol, as any subscript does."""
_INDEXES = "i", "j", "k", "n"
_INCREMENTS = "Δ", "δ", "d"
_ARITHMETIC = "·", "×", "/", "^", "−", "()"
_STATEMENT_NOUNS = words(
    """
    approximation assumption asymptote case circle condition constraint curve decomposition ellipse
    equality equation expansion expression factorisation factorization form formula hyperbola
    identity law line model parabola plane problem relation relationship result rule statement
    surface system theorem
    """
)
"""Beside an equation, these nouns name all of it or its graph, and not its left side."""


class Gloss(NamedTuple):
    text: str
    names_symbol: bool
    """Whether the text also says what the formula's subject stands for in other formulas."""


def gloss(formula: Formula, descriptions: Iterable["Description"]) -> Gloss | None:
    """Returns the likeliest confident description. A number stands for nothing, and gets none."""
    best = next((one for one in descriptions if one.head), None)
    if best is None or _is_quantity(formula.tree):
        return None
    named = subject(formula.tree)
    is_statement = named is not formula.tree and formula.tree.label == "="
    is_of_whole = is_statement and best.head in _STATEMENT_NOUNS
    return Gloss(best.text, _is_symbol(named) and not is_of_whole)


def legend(formula: Formula, defined: Iterable[tuple[Formula, T]]) -> list[tuple[Node, T]]:
    """Pairs each symbol that the formula shows with the first gloss that `defined` has for it."""
    seen = set(map(_family, _uses(formula.tree)))
    found: dict[str, tuple[Node, T]] = {}
    for definition, text in defined:
        symbol = subject(definition.tree)
        if (family := _family(symbol)) in seen:
            found.setdefault(family, (symbol, text))
    return list(found.values())


def is_in_scope(passages: Sequence[Passage], defined: int, used: int) -> bool:
    """Whether a definition in the passage with the index `defined` holds in the passage `used`."""
    if defined == used:
        return True
    if not 0 < used - defined <= REACH or passages[defined].section != passages[used].section:
        return False
    source, target = _blocks(passages[defined]), _blocks(passages[used])
    shared = len(source)
    if source == target[:shared]:  # An exercise brings its own symbols.
        return all(one.kind != "exercise" for one in target[shared:])
    # A proof or a solution goes on with the symbols of the block just before it.
    return any(
        one.kind in ("proof", "solution") and _blocks(passages[one.first - 1])[:shared] == source
        for one in target
    )


def _blocks(passage: Passage) -> list[Block]:
    return [one for one in passage.blocks if one.kind != "text"]


def _is_quantity(node: Node) -> bool:
    """Whether the tree is a number, or a multiple of something: `-2`, `3 m/s`."""
    while node.children and node.label in _ARITHMETIC:
        node = node.children[0]
    return node.kind == Kind.NUMBER


def _is_letter(node: Node) -> bool:
    if node.kind == Kind.FIXED and node.label.isalpha() and len(node.children) == 1:
        return _is_letter(node.children[0])  # An accent.
    return node.kind == Kind.VARIABLE


def _is_symbol(node: Node) -> bool:
    """Whether the tree is a name: a letter with any accents and scripts, `f(x)` or `Δt`."""
    if node.label in _SCRIPTS and node.children:
        base, script = node.children
        return _is_symbol(base) and not (node.label == "^" and script.kind == Kind.NUMBER)
    if node.label == "·" and len(node.children) == 2:
        left, right = node.children
        is_increment = left.label in _INCREMENTS and _is_symbol(right)
        return is_increment or (_is_symbol(left) and right.label == "()")
    return _is_letter(node)


def _family(symbol: Node) -> str:
    """A symbol's code without the letter that indexes it: `x_i` and `x_j` are one family."""
    if symbol.label == "_" and symbol.children and symbol.children[1].label in _INDEXES:
        return symbol.children[0].code + "_"
    return symbol.code


def _uses(node: Node) -> Iterator[Node]:
    """Yields the parts of the tree, but not the letter under an accent or the `m` of `m_1`."""
    yield node
    children = node.children
    if node.label == "·":
        yield from (Node(node.kind, node.label, two) for two in pairwise(children))
    if not children or _is_letter(node):
        return
    if node.label == "_" or (node.label == "^" and children[1].label in _MARKS):
        children = children[1:] if _is_symbol(children[0]) else children
    for child in children:
        yield from _uses(child)
