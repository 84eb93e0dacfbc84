"""Finds the traits of what a tree states: its relations, their sides and their unknowns."""

from mathgrep.formula.tree import Kind
from mathgrep.matching.algebra.points import conic, is_identity
from mathgrep.matching.algebra.polynomials import degree, has_rational_roots
from mathgrep.matching.algebra.signs import (
    IS_STATED,
    NOTHING,
    OPERATION,
    TRAITS,
    UNKNOWNS,
    Operation,
)
from mathgrep.matching.algebra.traits import NOT_POLYNOMIAL, Trait
from mathgrep.matching.forest import IndexRows, Nodes, ScoreRows
from mathgrep.runtime.compiled import step


@step
def stated_traits(nodes: Nodes, facts: IndexRows, values: ScoreRows, root: int, end: int) -> int:
    """The traits of a tree whose nodes have all been evaluated."""
    traits = facts[root, TRAITS] & ~(Trait.EQUATION | Trait.INEQUALITY)
    unknowns = highest = 0
    for at in range(root, end):
        operation = facts[at, OPERATION]
        if not facts[at, IS_STATED] or Operation.BRACE <= operation <= Operation.LIST:
            continue
        subject = at
        if operation == Operation.RELATION and nodes[at]["arity"] > 1:
            left, right = at + 1, at + 1 + nodes[at + 1]["size"]
            relation = facts[at, TRAITS] & (Trait.EQUATION | Trait.INEQUALITY)
            if _is_question(nodes, facts, right) and not facts[left, TRAITS] & Trait.BLANK:
                traits, relation, subject = traits & ~Trait.BLANK.value, 0, left
            elif _is_head(nodes, facts, left):
                traits &= ~Trait.APPLICATION.value | facts[right, TRAITS]
                traits, subject = traits | Trait.DEFINITION, right
            else:
                traits |= _sides(nodes, facts, values, left, right) | _curve(
                    nodes, facts, values, at
                )
            # The bits for several equations and inequalities are two above those for one.
            traits |= relation | (traits & relation) << 2
        unknowns |= facts[subject, UNKNOWNS]
        highest = max(highest, degree(values, subject))
        if degree(values, subject) == 2 and not has_rational_roots(values, subject):
            traits |= Trait.IRREDUCIBLE.value
    if traits & (Trait.EQUATION | Trait.INEQUALITY):
        traits &= ~Trait.LIST.value  # A system is the same with commas as in rows.
    others = unknowns & (unknowns - 1)
    if others or highest != 2 or traits & Trait.TRIGONOMETRY:
        traits &= ~Trait.IRREDUCIBLE.value
    traits |= Trait.UNKNOWN * (unknowns != 0) | Trait.TWO_UNKNOWNS * (others != 0)
    traits |= Trait.THREE_UNKNOWNS * (others & (others - 1) != 0)
    return int(traits | Trait.QUADRATIC * (highest > 1) | Trait.CUBIC * (highest > 2))


@step
def _is_question(nodes: Nodes, facts: IndexRows, side: int) -> bool:
    """Whether a side only marks where the answer goes, as in 3 + 4 = ?."""
    is_blank = facts[side, TRAITS] == Trait.BLANK and not facts[side, UNKNOWNS]
    return bool(is_blank or nodes[side]["label"] == NOTHING)


@step
def _is_head(nodes: Nodes, facts: IndexRows, side: int) -> bool:
    """Whether a side is a letter that is applied to a letter, as f(x) is."""
    return bool(
        nodes[side]["size"] == 4
        and facts[side, OPERATION] == Operation.PRODUCT
        and nodes[side + 1]["kind"] == nodes[side + 3]["kind"] == Kind.VARIABLE
        and facts[side + 2, OPERATION] == Operation.BRACKETS
    )


@step
def _sides(nodes: Nodes, facts: IndexRows, values: ScoreRows, left: int, right: int) -> int:
    own, theirs = facts[left, UNKNOWNS], facts[right, UNKNOWNS]
    is_letter = nodes[left]["size"] == 1 or facts[left, OPERATION] == Operation.SUBSCRIPT
    if own and is_letter and not own & theirs:
        return Trait.EXPLICIT.value
    is_zero = nodes[right]["kind"] == Kind.NUMBER and not values[right, 0]
    return int(Trait.ZERO_SIDE * is_zero | Trait.BOTH_SIDES * (own != 0 and theirs != 0))


@step
def _curve(nodes: Nodes, facts: IndexRows, values: ScoreRows, relation: int) -> int:
    traits, unknowns = facts[relation, TRAITS], facts[relation, UNKNOWNS]
    if traits & Trait.IN_TRIGONOMETRY:
        return Trait.IDENTITY * is_identity(nodes, facts, values, relation)
    others = unknowns & (unknowns - 1)
    is_plane = others != 0 and not others & (others - 1)
    if is_plane and degree(values, relation) == 2 and not traits & NOT_POLYNOMIAL:
        return conic(nodes, facts, values, relation)
    return 0
