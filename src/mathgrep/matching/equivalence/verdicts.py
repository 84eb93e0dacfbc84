"""Decides whether two trees are equivalent. The verdict is yes, no or unknown."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from mathgrep.formula import Kind, Node
from mathgrep.matching.equivalence import units
from mathgrep.matching.equivalence.conventions import MIRRORS, Ambiguity
from mathgrep.matching.equivalence.expressions import Expression, UnclearError, variables
from mathgrep.matching.equivalence.reading import Reader
from mathgrep.matching.equivalence.reasons import ORDINALS, Verdict, Wording
from mathgrep.matching.equivalence.solutions import StatementPair
from mathgrep.matching.equivalence.spelling import ambiguous_spellings, is_application
from mathgrep.matching.equivalence.statements import (
    Statement,
    as_equation,
    clause,
    differences,
    is_relation,
    may_be_statement,
    read_side,
    read_statement,
    sides_of,
    stand_in,
)
from mathgrep.matching.equivalence.values import compare_values, has_imaginary_corner

_CROSSES = Ambiguity.CROSS, Ambiguity.SCHOOL_CROSS

Meaning = Expression | Statement
"""What a formula says. An expression begins with a name, and a statement with a case."""


def judge(a: Node, b: Node) -> Verdict:
    """Tells whether two formulas are equivalent over the real numbers, and why."""
    a, b = as_equation(a), as_equation(b)
    return _verdict(a, b, Wording((a, b)))


def equivalent(a: Node, b: Node) -> bool | None:
    """Whether two formulas are equivalent over the real numbers, or None if that is unknown."""
    return judge(a, b).equivalent


def matches(query: Node, other: Node) -> Node | None:
    """Returns `other`, or a side of its equation, if that is certainly equivalent to the query."""
    query = as_equation(query)
    sides = () if is_relation(query) else sides_of(other)
    candidates = sorted((other, *sides), key=lambda part: part.label != query.label)
    return next((part for part in candidates if _is_certain(query, part)), None)


def _is_certain(query: Node, part: Node) -> bool:
    return bool(_verdict(query, as_equation(part), None).equivalent)


def _verdict(a: Node, b: Node, wording: Wording | None) -> Verdict:
    """Without `wording`, no work is spent on a reason, or on telling False from None."""
    if _is_spelt_alike(a, b) or _is_mirrored(a, b):
        if chr(Kind.WILDCARD) in a.code:
            return Verdict(None, "A wildcard has no value.")
        same = "They are the same formula" + ("." if a == b else ", with its sides exchanged.")
        return Verdict(True, same)
    readers = Reader(), Reader()
    first = _meaning(a, readers[0])
    second = first and _meaning(b, readers[1])
    if not first or not second:
        which = ORDINALS[bool(first)]
        return Verdict(None, f"The {which} formula is not one whose value can be worked out.")
    try:
        verdict = _compare(first, second, wording)
        if verdict.equivalent is None or not (verdict.equivalent or wording):
            return verdict
        for ambiguity, meanings in _other_readings(a, b, *[reader.met for reader in readers]):
            one, other = meanings
            agrees = (
                one and other and _compare(one, other, wording).equivalent is verdict.equivalent
            )
            # Vectors obey more identities than one component of a cross product shows.
            if not agrees or (ambiguity in _CROSSES and not verdict.equivalent):
                return Verdict(None, f"The answer depends on {ambiguity.value}.")
        return _doubt(a, b, (first, second), verdict, wording) or verdict
    except (UnclearError, RecursionError):
        return Verdict(None, "The formulas, or their values, are too large to compare.")


def _is_spelt_alike(a: Node, b: Node) -> bool:
    return a.label == b.label and a == b and [*ambiguous_spellings(a)] == [*ambiguous_spellings(b)]


def _is_mirrored(a: Node, b: Node) -> bool:
    """Whether two trees are one relation written both ways round, or one equation reordered."""
    if not a.children or MIRRORS.get(a.label) != b.label or len(a.children) != len(b.children):
        return False
    if a.label == "=":
        return sorted(map(stand_in, a.children)) == sorted(map(stand_in, b.children))
    return all(map(_is_spelt_alike, a.children, reversed(b.children)))


def _meaning(tree: Node, reader: Reader) -> Meaning | None:
    if not may_be_statement(tree):
        return read_side(tree, reader)
    try:
        return read_statement(tree, reader)
    except (UnclearError, RecursionError):
        return None


def _with_units(a: Node, b: Node) -> list[Meaning | None]:
    """The trees as quantities. Relations must share a side, as d = 2 h and d = 9 s do."""
    if not is_relation(a) or not is_relation(b):
        return [units.quantity(tree, Reader().read) for tree in (a, b)]
    meanings: list[Meaning | None] = []
    for tree, other in (a, b), (b, a):
        left, right = (
            stand_in(side) if side in other.children else units.quantity(side, Reader().read)
            for side in tree.children
        )
        shared = sum(side in other.children for side in tree.children)
        meanings.append(
            ((clause(tree.label, left, right),),) if left and right and shared else None
        )
    return meanings


def _other_readings(
    a: Node, b: Node, *met: Sequence[Ambiguity]
) -> Iterator[tuple[Ambiguity, list[Meaning | None]]]:
    """Yields what the trees say under each other way of resolving their ambiguities."""
    doubts = list(dict.fromkeys(one for some in met for one in some))
    if Ambiguity.SCHOOL_CROSS in doubts and not all({*_CROSSES} & {*some} for some in met):
        doubts.remove(Ambiguity.SCHOOL_CROSS)
    for count in range(1, len(doubts) + 1):
        for second in combinations(doubts, count):
            yield second[0], [_meaning(tree, Reader(second)) for tree in (a, b)]
    quantities = _with_units(a, b)
    if all(quantities):
        yield Ambiguity.UNITS, quantities


def _is_expression(meaning: Meaning) -> bool:
    return isinstance(meaning[0], str)


def _compare(a: Meaning, b: Meaning, wording: Wording | None) -> Verdict:
    if _is_expression(a) != _is_expression(b):
        return Verdict(False, "One is a statement and the other is an expression.")
    if _is_expression(a):
        return compare_values(a, b, wording)
    return StatementPair(a, b, wording).verdict()


def _doubt(
    a: Node, b: Node, meanings: tuple[Meaning, Meaning], verdict: Verdict, wording: Wording | None
) -> Verdict | None:
    """Withholds a verdict that takes something for a free real variable which may not be one."""
    if _is_expression(meanings[0]) != _is_expression(meanings[1]):
        return None
    first, second = (one if _is_expression(one) else ("+", *differences(one)) for one in meanings)
    if verdict.equivalent or not wording:
        if first != second and (has_imaginary_corner(first) or has_imaginary_corner(second)):
            return Verdict(
                None, "They are equivalent for real numbers, but i or j may be imaginary."
            )
        return None
    sides = [side for tree in (a, b) if is_relation(tree) for side in tree.children]
    defined = {stand_in(side)[1] for side in sides if is_application(side)}
    defined &= variables(first) & variables(second)
    for name in sorted(variables(first) | variables(second)):
        # I may be the identity matrix, and x_{n+1} is not independent of x_{1+n}.
        if name not in defined and (name[0] == "?" or name == "I" or f"{chr(Kind.BAG)}+" in name):
            written = wording.name(name) or "the missing side"
            return Verdict(None, f"The answer depends on what {written} stands for.")
    return None
