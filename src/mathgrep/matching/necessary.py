"""For each way of matching a query, the query's terms that a matching tree must have.

The inverted index finds the trees that have them, and only those need to be looked at.
"""

from functools import cache

import numpy as np

from mathgrep.formula.tree import Kind
from mathgrep.matching.forest import SUBSCRIPT, Flags, Forest, Indices
from mathgrep.matching.terms import Family, Terms

_OF_NODES = Family.SYMBOL, Family.PATH, Family.BRANCH_PATH


def to_contain(query: Forest, terms: Terms) -> Terms:
    return terms.where(_in(terms, *_OF_NODES, Family.SUBTREE) & _hold_inside(query, terms))


def to_contain_reordered(query: Forest, terms: Terms) -> Terms:
    """The terms of a tree that holds the query with its sums and products in any order."""
    return terms.where(_in(terms, *_OF_NODES, Family.GENERAL_SUBTREE) & _hold_inside(query, terms))


def to_contain_renamed(query: Forest, terms: Terms, freest: Kind) -> Terms:
    """The terms of a tree that holds the query with other variables, or other numbers too."""
    return terms.where(_survive_renaming(query, terms, freest) & _hold_inside(query, terms))


def despite_subscripts(terms: Terms) -> Terms:
    """Those of the terms that a tree keeps when its letters get subscripts."""
    return terms.where(_in(terms, *_OF_NODES, Family.GENERAL_PATH))


def for_same_form(query: Forest, terms: Terms) -> Terms:
    return terms.where(_survive_renaming(query, terms, Kind.NUMBER))


def for_identity(query: Forest, terms: Terms) -> Terms:
    """The terms of a tree that is the query, with any wildcards filled in."""
    return terms.where(_in(terms, *_OF_NODES, Family.SUBTREE, Family.FORM))


def for_common_nodes(query: Forest, terms: Terms) -> Terms:
    """One term for each query node, which a tree has if it shares that node and the node's parent.

    The term is the path from the node to its parent. The tree overlapping paper's measures treat
    all functions as equal, so a call and its children have no such term. Nor has the base of a
    subscript, since its paths skip its parent.
    """
    nodes, families = query.nodes, terms.families
    owners = nodes[_owners(query, terms)]
    is_call = (owners["kind"] == Kind.CALL) | (nodes["kind"][owners["parent"]] == Kind.CALL)
    is_base = (nodes["label"][owners["parent"]] == SUBSCRIPT) & (owners["position"] == 0)
    # A node's paths follow its symbol, the shortest first. Each general one follows the exact one.
    steps = 1 + (owners["kind"] <= Kind.NUMBER)
    is_shortest = families[np.maximum(0, np.arange(len(families)) - steps)] == Family.SYMBOL
    is_path = np.where(
        steps == 1, _in(terms, Family.PATH, Family.BRANCH_PATH), _in(terms, Family.GENERAL_PATH)
    )
    return terms.where(is_path & is_shortest & ~is_call & ~is_base)


def _in(terms: Terms, *families: Family) -> Flags:
    return _chosen(families)[terms.families]


@cache
def _chosen(families: tuple[Family, ...]) -> Flags:
    return np.array([family in families for family in Family])


def _owners(query: Forest, terms: Terms) -> Indices:
    """For a symbol or a path, the node where it starts. Every node but a wildcard has a symbol."""
    having_symbols = np.flatnonzero(query.nodes["kind"] != Kind.WILDCARD.value)
    owners: Indices = having_symbols[(terms.families == Family.SYMBOL.value).cumsum() - 1]
    return owners


def _survive_renaming(query: Forest, terms: Terms, freest: Kind) -> Flags:
    """Which terms stay as they are when the leaves of kinds up to `freest` get other labels."""
    is_fixed = query.nodes["kind"][_owners(query, terms)] > freest.value
    is_general = _in(terms, Family.GENERAL_PATH, Family.GENERAL_SUBTREE, Family.FORM)
    survive: Flags = is_general | (_in(terms, *_OF_NODES) & is_fixed)
    return survive


def _hold_inside(query: Forest, terms: Terms) -> Flags:
    """Which terms stay when the query is a part of a larger tree."""
    is_form: Flags = terms.families == Family.FORM.value
    if query.nodes["kind"][0] < Kind.CHAIN.value:
        return ~is_form
    # A chain may be part of a longer one, so drop the whole tree's terms, which come last.
    return ~np.logical_or.accumulate(is_form)
