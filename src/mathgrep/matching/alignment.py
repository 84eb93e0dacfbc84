"""Lays a query's tree over other trees, node by node, and tells how well it fits each.

A node's partner stays below its parent's partner, and siblings keep their order except in sums and
products. A node of either tree may be skipped, at a cost. While the alignment is being found, any
variable matches any other. Their names are checked afterwards, once the pairs are known.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from mathgrep.formula.tree import Kind
from mathgrep.matching.columns import (
    BEST,
    CELL_ROWS,
    CHILDREN,
    COLUMN,
    HASHES,
    LANES,
    LEFT,
    LIST_ROWS,
    NONE,
    PARTNER,
    PLACED,
    RIGHT,
    TIE,
    WEIGHTS,
    Cells,
    Credits,
    fill,
    likeness,
    pair_children,
    prepare,
)
from mathgrep.matching.forest import Forest, IndexRows, Indices, Nodes, Scores
from mathgrep.runtime.compiled import counts_from_start, kernel, step

__all__ = ["Alignments", "Credits", "Fit", "align"]

MOST_PAIRS = 1 << 20
"""Two trees with more pairs of nodes than this are not aligned."""
_CACHED_COLUMNS = 512
"""The most columns that are cached from earlier trees. A full cache is emptied."""


class Fit(IntEnum):
    """How much of the query a tree holds."""

    UNKNOWN = -1
    """The trees are too large to align."""
    PARTLY = 0
    RENAMED = 1
    """The tree holds the whole query, with the variables renamed one to one."""
    REORDERED = 2
    """The tree holds the whole query, with the same symbols in another order."""
    EXACTLY = 3
    IDENTICAL = 4
    """The tree is the query. An alignment does not tell this from `EXACTLY`."""


class Alignments(NamedTuple):
    matched: Scores
    """The weight of the query's nodes that each tree accounts for."""
    fits: Indices
    partners: Indices
    """For each of the query's nodes, its node in the tree that was aligned last, or -1."""


def align(query: Forest, weights: Scores, others: Forest, credits: Credits) -> Alignments:
    """Align the query, whose nodes have these weights, with each of the other trees."""
    sizes, size = others.sizes, len(query.nodes)
    most, height = MOST_PAIRS // max(1, size), size + -size % LANES
    columns = min(int(sizes.max()), most) + min(_CACHED_COLUMNS, len(others.nodes), most)
    cells = np.empty((CELL_ROWS, (columns + 1) * height), np.float32)
    lists = np.empty((LIST_ROWS, max(HASHES, size + columns)), np.int64)
    cells[WEIGHTS, :size], cells[WEIGHTS, size:height], lists[PARTNER, :size] = weights, 0, NONE
    matched, fits = np.empty(len(sizes)), np.empty(len(sizes), np.int64)
    _align(query.nodes, *others, credits, columns, cells, lists, matched, fits)
    return Alignments(matched, fits, lists[PARTNER, :size])


@kernel
@counts_from_start
def _align(
    query: Nodes,
    nodes: Nodes,
    starts: Indices,
    credits: Credits,
    columns: int,
    cells: Cells,
    lists: IndexRows,
    matched: Scores,
    fits: Indices,
) -> None:
    prepare(query, lists)
    used = 0
    for number in range(len(fits)):
        tree = nodes[starts[number] : starts[number + 1]]
        matched[number], fits[number] = 0, Fit.UNKNOWN
        if not 0 < len(query) * len(tree) <= MOST_PAIRS:
            continue
        fits[number] = Fit.PARTLY
        used, i, j = fill(query, tree, credits, cells, lists, used * (used + len(tree) <= columns))
        score = cells[PLACED, lists[COLUMN, j] + i]
        if score:
            _trace(query, tree, i, j, credits, cells, lists)
            share, fits[number] = _check_names(query, tree, credits, cells, lists)
            matched[number] = score * share


@step
def _trace(
    query: Nodes, tree: Nodes, top: int, j: int, credits: Credits, cells: Cells, lists: IndexRows
) -> None:
    """Follow the best alignment down from `top` on j, leaving each query node's partner."""
    partners, best = lists[PARTNER], cells[BEST]
    for i in range(len(query)):
        partners[i] = NONE
    partners[top] = j
    for i in range(top, top + query[top]["size"]):
        j, arity = partners[i], query[i]["arity"]
        while j != NONE:
            column = lists[COLUMN, j]
            if 0 < best[column + i] <= cells[PLACED, column + i]:
                break
            # Node i or node j was skipped. Go on with the child of either that scored best.
            value, child, next_i, next_j = np.float32(0), j + 1, i, NONE
            for _ in range(tree[j]["arity"]):
                if best[lists[COLUMN, child] + i] > value:
                    next_j, value = child, best[lists[COLUMN, child] + i]
                child += tree[child]["size"]
            child = i + 1
            for _ in range(arity):
                if best[column + child] > value:
                    next_i, next_j, value = child, j, best[column + child]
                child += query[child]["size"]
            partners[next_i] = next_j
            j = next_j if next_i == i else NONE
        partners[i] = j
        if j != NONE and arity:
            _trace_children(query, i, tree, j, credits, cells, lists)


@step
def _trace_children(
    query: Nodes, i: int, tree: Nodes, j: int, credits: Credits, cells: Cells, lists: IndexRows
) -> None:
    child = j + 1
    for position in range(tree[j]["arity"]):
        lists[RIGHT, position], lists[CHILDREN, position] = lists[COLUMN, child], child
        child += tree[child]["size"]
    pair_children(query, i, tree[j]["arity"], credits, cells, lists, True)


@step
def _check_names(
    query: Nodes, tree: Nodes, credits: Credits, cells: Cells, lists: IndexRows
) -> tuple[float, int]:
    """What share of the alignment's score is left once names count, and how the query fits."""
    fit, weights = Fit.EXACTLY.value, cells[WEIGHTS]
    expected = earned = 0.0
    names, first, last = 0, len(tree), 0
    for i in range(len(query)):
        j = lists[PARTNER, i]
        if j == NONE:
            fit = Fit.PARTLY.value
            continue
        node, other = query[i], tree[j]
        credit = float(likeness(query, i, tree, j, credits))
        expected += weights[i] * credit
        if node["kind"] == Kind.VARIABLE and credit >= TIE:
            known = 0
            while known < names and not (
                lists[LEFT, known] == node["label"] or lists[RIGHT, known] == other["label"]
            ):
                known += 1
            if known == names:
                lists[LEFT, known], lists[RIGHT, known] = node["label"], other["label"]
                names += 1
            if lists[LEFT, known] != node["label"] or lists[RIGHT, known] != other["label"]:
                credit, fit = credits.unlike, Fit.PARTLY.value
            elif credit < 1:
                credit, fit = credits.renamed, min(fit, Fit.RENAMED.value)
        elif credit < 1:
            fit = Fit.PARTLY.value
        earned += weights[i] * credit

        # Only a chain at the query's root may have further operands, before and after.
        is_open = node["kind"] == Kind.WILDCARD or (i == 0 and node["kind"] >= Kind.CHAIN)
        if node["arity"] != other["arity"] and not is_open:
            fit = Fit.PARTLY.value
        if i and other["parent"] != lists[PARTNER, node["parent"]]:
            fit = Fit.PARTLY.value
        if node["parent"] == 0:
            first, last = min(first, other["position"]), max(last, other["position"])
        if i and other["position"] != node["position"] + (first if node["parent"] == 0 else 0):
            fit = min(fit, Fit.REORDERED.value)
    if last - first >= query[0]["arity"] > 0:  # Other operands stand between the query's.
        fit = min(fit, Fit.REORDERED.value) if query[0]["kind"] == Kind.BAG else Fit.PARTLY.value
    return earned / expected, fit
