"""The kernel of the plain spelling. It rewrites each node once its children are plain."""

from mathgrep.formula.tree import Kind
from mathgrep.matching.forest import SUBSCRIPT, IndexRows, Indices, Nodes, kin_of
from mathgrep.matching.plain.aliases import ALIAS_ROWS
from mathgrep.matching.plain.arithmetic import respell_power, respell_product, respell_quotient
from mathgrep.matching.plain.derivatives import (
    derive,
    has_derivatives_as_subscripts,
    respell_subscript,
)
from mathgrep.matching.plain.labels import (
    AT_LEAST,
    AT_MOST,
    DERIVATIVE,
    DOT,
    EXP,
    FIXED,
    GREATER,
    LEFT_OUT,
    LESS,
    LIST,
    POWER,
    PRODUCT,
    QUOTIENT,
    ROOT,
    ROUND,
    SQUARE,
    THREE_DOTS,
    TWO_DOTS,
    VARIABLE,
    E,
    T,
)
from mathgrep.matching.plain.links import Links, become, is_binary, new, second
from mathgrep.matching.plain.operands import unbracket
from mathgrep.matching.plain.programs import index_arrays, name_functions
from mathgrep.runtime.compiled import counts_from_start, kernel, step

MOST_GROWTH = 10
"""A plain spelling is cut off at this many times the nodes of its tree. Only derivatives with
respect to derivatives can grow so far."""
MOST_LINKS = 32
"""The links that are allocated for each node. Kernels check no bounds, so the rules must make
fewer than this. They make at most 12."""


@kernel
@counts_from_start
def rewrite(
    trees: Nodes,
    tree_starts: Indices,
    aliases: IndexRows,
    subscripts: int,
    links: Links,
    sources: Indices,
    nodes: Nodes,
    starts: Indices,
) -> None:
    for number in range(len(starts) - 1):
        tree, start = trees[tree_starts[number] : tree_starts[number + 1]], starts[number]
        _link(tree, aliases, links)
        in_subscripts = has_derivatives_as_subscripts(links, len(tree))
        for at in range(len(tree), 0, -1):
            if links[at]["first"]:
                parent = tree[at - 1]["parent"]
                is_head = at == parent + 2 and at > 1 and tree[parent]["kind"] == Kind.CALL
                if not is_head:  # The scripts of sin⁻¹ and ∑ₓ mean something else.
                    _respell(links, at, in_subscripts)
        room = nodes[start : start + MOST_GROWTH * len(tree)]
        starts[number + 1] = start + _unlink(links, subscripts, sources, room)


@step
def _link(tree: Nodes, aliases: IndexRows, links: Links) -> None:
    """Make node n of the tree link n + 1, under its alias if it has one."""
    links[0]["used"] = 0
    new(links, 0, 0, 0)
    for at in range(len(tree)):
        node = tree[at]
        kind, label, row = node["kind"], node["label"], node["label"] & (ALIAS_ROWS - 1)
        while aliases[row, 0] and aliases[row, 0] != label:
            row = (row + 1) & (ALIAS_ROWS - 1)
        if aliases[row, 0] and (kind >= FIXED or kind == VARIABLE):
            label, kind = aliases[row, 1], aliases[row, 2]
        new(links, kind, label, (at + 2) * (node["arity"] > 0))
        is_followed = (at > 0) & (node["position"] + 1 < tree[max(0, node["parent"])]["arity"])
        links[at + 1]["next"] = (at + 1 + node["size"]) * is_followed


@step
def _respell(links: Links, at: int, in_subscripts: bool) -> None:
    label, first, last = links[at]["label"], links[at]["first"], second(links, at)
    if label == PRODUCT:
        name_functions(links, at)
        index_arrays(links, at)
        respell_product(links, at)
    elif is_binary(links, at, POWER):
        respell_power(links, at)
    elif is_binary(links, at, SUBSCRIPT):
        respell_subscript(links, at, in_subscripts)
    elif is_binary(links, at, QUOTIENT):
        respell_quotient(links, at)
    elif label in (GREATER, AT_LEAST):
        links[at]["label"], links[at]["first"] = LESS if label == GREATER else AT_MOST, 0
        while first:
            following, links[first]["next"] = links[first]["next"], links[at]["first"]
            links[at]["first"], first = first, following
    elif last:
        if links[at]["kind"] == Kind.CALL and links[first]["label"] == EXP:
            unbracket(links, last)
            links[at]["kind"], links[at]["label"] = FIXED, POWER
            links[first]["kind"], links[first]["label"] = Kind.SYMBOL.value, E
    elif label == LEFT_OUT:
        become(links, at, first)
    elif label == ROOT:
        unbracket(links, first)
    elif label in (DOT, TWO_DOTS, THREE_DOTS):
        become(links, at, first)
        for _ in range(1 + (label != DOT) + (label == THREE_DOTS)):
            derive(links, at, new(links, VARIABLE, T, 0))


@step
def _unlink(links: Links, subscripts: int, sources: Indices, nodes: Nodes) -> int:
    """Write as many of the linked nodes in preorder as there is room for, and tell how many."""
    at, parent, count = int(len(nodes) > 0), -1, 0
    while at or parent >= 0:
        if not at or count == len(nodes):
            if parent < 0:
                break
            nodes[parent]["size"] = count - parent
            at, parent = links[sources[parent]]["next"], nodes[parent]["parent"]
            continue
        sources[count], base = at, links[at]["first"]
        is_qualified = links[base]["kind"] == VARIABLE or links[base]["label"] == DERIVATIVE
        is_dropped = not subscripts and links[at]["label"] == SUBSCRIPT and is_qualified
        link = links[base if is_dropped else at]
        if link["label"] == SQUARE and links[link["first"]]["label"] != LIST:
            link["label"] = ROUND  # Until now, these could still have been an array's.
        node = nodes[count]
        node["label"], node["kind"], node["parent"] = link["label"], link["kind"], parent
        node["kin"] = kin_of(link["kind"], link["label"])
        node["arity"] = node["position"] = 0
        if parent >= 0:
            node["position"] = nodes[parent]["arity"]
            nodes[parent]["arity"] += 1
        at, parent, count = link["first"], count, count + 1
    return count
