"""Decides whether two trees are equivalent. The verdict is yes, no or unknown."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from mathgrep.formula import Kind, Node
from mathgrep.matching.equivalence.conventions import CONVERSES, Ambiguity
from mathgrep.matching.equivalence.expressions import Expression, UnclearError, subtract, variables
from mathgrep.matching.equivalence.points import corners
from mathgrep.matching.equivalence.reading import Reader
from mathgrep.matching.equivalence.sampling import Trial
from mathgrep.matching.equivalence.spelling import ambiguous_spellings

_UNITS = frozenset("iI")
"""The letters that may be the imaginary unit or the identity matrix, and not free variables."""


def equivalent(a: Node, b: Node) -> bool | None:
    """Whether two formulas are equivalent over the real numbers, or None if that is unknown."""
    return _verdict(a, b, refute=True)


def matches(query: Node, other: Node) -> Node | None:
    """Returns `other`, or a side of its equation, if that is certainly equivalent to the query."""
    sides = () if is_relation(query) else sides_of(other)
    candidates = sorted((other, *sides), key=lambda part: part.label != query.label)
    return next((part for part in candidates if _verdict(query, part, refute=False)), None)


def is_relation(tree: Node) -> bool:
    """Whether a tree is an equation or an inequality with two sides."""
    return tree.label in CONVERSES and len(tree.children) == 2


def sides_of(tree: Node) -> Sequence[Node]:
    """The sides of an equation or of a chain of them, or none."""
    return tree.children if tree.label == "=" else ()


def _verdict(a: Node, b: Node, *, refute: bool) -> bool | None:
    """Compares two trees. Without `refute`, no work is spent on telling False from None."""
    if _says_the_same(a, b):
        return None if chr(Kind.WILDCARD) in a.code else True
    try:
        verdicts = {_compare(*first, *second, refute) for first, second in _readings(a, b)}
    except (UnclearError, RecursionError):
        return None
    return verdicts.pop() if len(verdicts) == 1 else None


def _is_spelt_alike(a: Node, b: Node) -> bool:
    return a.label == b.label and a == b and [*ambiguous_spellings(a)] == [*ambiguous_spellings(b)]


def _says_the_same(a: Node, b: Node) -> bool:
    """Whether two trees are identical, or are the same relation written in reverse."""
    if a.children and CONVERSES.get(a.label) == b.label and len(a.children) == len(b.children):
        backwards = reversed(b.children)
        if all(map(_is_spelt_alike, a.children, backwards)):
            return True
    return _is_spelt_alike(a, b)


Statement = tuple[str, Expression]
"""A relation and an expression that it compares with zero. A bare expression's relation is ""."""


def _difference(relation: str, left: Expression, right: Expression) -> tuple[str, Expression]:
    """Rewrites a relation as one of =, ≠, < and ≤ between an expression and zero."""
    if relation in (">", "≥"):
        return CONVERSES[relation], subtract(right, left)
    return relation, subtract(left, right)


def _statement(tree: Node, reader: Reader) -> Statement:
    reader.size = 0
    reader.matrices.clear()
    if is_relation(tree):
        return _difference(tree.label, *map(reader.read, tree.children))
    return "", reader.read(tree)


def _readings(a: Node, b: Node) -> Iterator[tuple[Statement, Statement]]:
    """Yields the statements of the two trees under each way of resolving their ambiguities."""
    reader = Reader()
    yield _statement(a, reader), _statement(b, reader)
    met: list[Ambiguity] = list(dict.fromkeys(reader.met))
    for count in range(1, len(met) + 1):
        for second in combinations(met, count):
            reader = Reader(second)
            yield _statement(a, reader), _statement(b, reader)


def _compare(
    relation: str, a: Expression, other_relation: str, b: Expression, refute: bool
) -> bool | None:
    if relation != other_relation:
        return False
    if a == b and not relation:
        return True
    trial = Trial(a, b)
    ordered = relation in ("<", "≤")
    verdict: bool | None
    if not relation:
        verdict = trial.equal()
    elif trial.proportional(positively=ordered):
        verdict = True
    else:
        verdict = False if refute and trial.solutions_differ(ordered=ordered) else None
    if verdict:
        # An identity between analytic functions holds for an imaginary i too. Others need not.
        edges = corners(a)[0] + corners(b)[0] if "i" in trial.names else ()
        return None if any("i" in variables(edge) for edge in edges) else True
    return verdict if all(map(_is_free, trial.names)) else None


def _is_free(name: str) -> bool:
    """Whether a variable is independent of all others. x_{n+1} is not, as it equals x_{1+n}."""
    return name not in _UNITS and chr(Kind.BAG) + "+" not in name
