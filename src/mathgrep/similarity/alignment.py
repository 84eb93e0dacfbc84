"""Lays a query's tree over other trees, node by node, and tells how well it fits each.

The alignment keeps ancestry and, outside sums and products, order. It may pass over a node of
either tree, at a cost. It is found almost blind to the variables' names; they are judged
afterwards, when it is known which stands for which.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from mathgrep.compiled import kernel, step
from mathgrep.forest import Forest, Indices, Nodes, Scores
from mathgrep.formula.tree import Kind

MOST_PAIRS = 1 << 20
"""Two trees with more pairs of nodes than this are not aligned."""
_TIE = 0.99
"""A factor that settles ties and no more."""
_NONE = -1


class Fit(IntEnum):
    """How much of the query a tree holds."""

    UNKNOWN = -1
    PARTLY = 0
    RENAMED = 1
    """All of it in one piece, with the variables renamed one to one."""
    REORDERED = 2
    """All of it in one piece, with the same symbols in another order."""
    EXACTLY = 3


class Credits(NamedTuple):
    """What an imperfect match earns, as a share of what a perfect one does."""

    renamed: float
    """A variable under another name, the same wherever it occurs."""
    unlike: float
    """Another node of the same kind: 3 for 2, cos for sin, a variable renamed inconsistently."""
    skipped: float
    """Everything below a node that the other tree lacks."""
    reordered: float
    """The operands of a sum or a product in another order."""


class Alignments(NamedTuple):
    matched: Scores
    """The weight of the query's nodes that each tree accounts for."""
    fits: Indices


def align(
    query: Forest, weights: Scores, others: Forest, credits: Credits, chosen: Indices | None = None
) -> Alignments:
    """Align the one query, whose nodes have these weights, with the other trees or some of them."""
    sizes = others.sizes
    height, width = len(query.nodes), int(sizes.max())
    tables = np.empty((3, min(height * width, MOST_PAIRS)))
    lists = np.empty((4, height + width), np.int64)
    result = Alignments(np.zeros(len(sizes)), np.full(len(sizes), Fit.UNKNOWN, np.int64))
    chosen = np.arange(len(sizes)) if chosen is None else chosen
    _align(query.nodes, weights, *others, chosen, credits, tables, lists, *result)
    return result


# Rows of `tables`. The first two hold query node i and tree node j at i * len(tree) + j.
_PLACED = 0  # The score of i's subtree with i placed on j.
_BEST = 1  # The same where i or j may be passed over.
_GRID = 2  # Scratch, for pairing two nodes' children.
# Rows of `lists`.
_PARTNER = 0  # For each query node, its tree node.
_LEFT, _RIGHT, _TAKEN = 1, 2, 3  # Scratch.


@kernel
def _align(
    query: Nodes,
    weights: Scores,
    nodes: Nodes,
    starts: Indices,
    chosen: Indices,
    credits: Credits,
    tables: Scores,
    lists: Indices,
    matched: Scores,
    fits: Indices,
) -> None:
    for number in chosen:
        tree = nodes[starts[number] : starts[number + 1]]
        width = len(tree)
        if not 0 < len(query) * width <= MOST_PAIRS:
            continue
        fits[number] = Fit.PARTLY
        top, top_score = 0, 0.0
        for i in range(len(query) - 1, -1, -1):
            row, arity = i * width, query[i]["arity"]
            for j in range(width):
                tables[_BEST, row + j] = 0
            child = i + 1
            for _ in range(arity):
                for j in range(width):
                    below = tables[_BEST, child * width + j]
                    tables[_BEST, row + j] = max(tables[_BEST, row + j], below)
                child += query[child]["size"]
            for j in range(width - 1, -1, -1):
                score = weights[i] * _likeness(query, i, tree, j, credits)
                if arity and score:
                    score += _pair_children(query, i, tree, j, credits, tables, lists)
                best = max(score, credits.skipped * tables[_BEST, row + j])
                tables[_PLACED, row + j], tables[_BEST, row + j] = score, best
                if j:
                    above = row + tree[j]["parent"]
                    tables[_BEST, above] = max(tables[_BEST, above], best)
                if score >= top_score:
                    top, top_score = row + j, score
        if top_score:
            _trace(query, tree, top, credits, tables, lists)
            share, fits[number] = _judge(query, weights, tree, credits, lists)
            matched[number] = top_score * share


@step
def _likeness(query: Nodes, i: int, tree: Nodes, j: int, credits: Credits) -> float:
    kind, other = query[i]["kind"], tree[j]["kind"]
    if query[i]["label"] == tree[j]["label"] or kind == Kind.WILDCARD:
        return 1.0
    if kind == Kind.VARIABLE and other == Kind.VARIABLE:
        return _TIE
    both_leaves, both_chains = max(kind, other) <= Kind.TEXT, min(kind, other) >= Kind.CHAIN
    return credits.unlike if both_leaves or both_chains or kind == other == Kind.CALL else 0.0


@step
def _pair_children(
    query: Nodes, i: int, tree: Nodes, j: int, credits: Credits, tables: Scores, lists: Indices
) -> float:
    """Give i's children partners among j's, and return what they score together."""
    width, rows, columns = len(tree), query[i]["arity"], tree[j]["arity"]
    tie = 1.0 if rows == columns else _TIE
    child = j + 1
    for column in range(columns):
        lists[_RIGHT, column], lists[_TAKEN, column] = child, False
        child += tree[child]["size"]
    child, score = i + 1, 0.0
    for row in range(rows):
        lists[_LEFT, row], lists[_PARTNER, child] = child, _NONE
        if query[i]["kind"] < Kind.CHAIN and row < columns:
            lists[_PARTNER, child] = lists[_RIGHT, row]
            score += tables[_BEST, child * width + lists[_RIGHT, row]]
        child += query[child]["size"]
    if query[i]["kind"] < Kind.CHAIN:
        return tie * score

    # In any order, greedily; and in order, as a heaviest common subsequence.
    stride = columns + 1
    for column in range(stride):
        tables[_GRID, column] = 0
    for row in range(rows):
        child, cell = lists[_LEFT, row], (row + 1) * stride
        tables[_GRID, cell] = 0
        choice, gain = _NONE, 0.0
        for column in range(columns):
            value = tables[_BEST, child * width + lists[_RIGHT, column]]
            if value > gain and not lists[_TAKEN, column]:
                choice, gain = column, value
            cell += 1
            without = max(tables[_GRID, cell - 1], tables[_GRID, cell - stride])
            tables[_GRID, cell] = max(without, tables[_GRID, cell - stride - 1] + value)
        if gain:
            lists[_TAKEN, choice], lists[_PARTNER, child] = True, lists[_RIGHT, choice]
            score += gain
    ordered = tables[_GRID, rows * stride + columns]
    if query[i]["kind"] == Kind.BAG and credits.reordered * score > ordered:
        return tie * credits.reordered * score
    column = columns
    for row in range(rows, 0, -1):
        cell = row * stride
        while column and tables[_GRID, cell + column] == tables[_GRID, cell + column - 1]:
            column -= 1
        lists[_PARTNER, lists[_LEFT, row - 1]] = _NONE
        if tables[_GRID, cell + column] > tables[_GRID, cell - stride + column]:
            column -= 1
            lists[_PARTNER, lists[_LEFT, row - 1]] = lists[_RIGHT, column]
    return float(tie * ordered)


@step
def _trace(
    query: Nodes, tree: Nodes, top: int, credits: Credits, tables: Scores, lists: Indices
) -> None:
    """Follow the best alignment down from `top`, leaving each query node's partner."""
    width = len(tree)
    for i in range(len(query)):
        lists[_PARTNER, i] = _NONE
    lists[_PARTNER, top // width] = top % width
    for i in range(top // width, len(query)):
        j = lists[_PARTNER, i]
        if j != _NONE and not tables[_BEST, i * width + j]:
            j = _NONE
        while j != _NONE and tables[_BEST, i * width + j] > tables[_PLACED, i * width + j]:
            # One of the two is passed over, for the best child of either.
            cell, child = i * width + j, j + 1
            value = 0.0
            for _ in range(tree[j]["arity"]):
                if tables[_BEST, i * width + child] > value:
                    cell, value = i * width + child, tables[_BEST, i * width + child]
                child += tree[child]["size"]
            child = i + 1
            for _ in range(query[i]["arity"]):
                if tables[_BEST, child * width + j] > value:
                    cell, value = child * width + j, tables[_BEST, child * width + j]
                child += query[child]["size"]
            lists[_PARTNER, cell // width] = cell % width
            j = cell % width if cell // width == i else _NONE
        lists[_PARTNER, i] = j
        if j != _NONE and query[i]["arity"]:
            _pair_children(query, i, tree, j, credits, tables, lists)


@step
def _judge(
    query: Nodes, weights: Scores, tree: Nodes, credits: Credits, lists: Indices
) -> tuple[float, int]:
    """What share of the alignment's score is left once names count, and how the query fits."""
    fit = Fit.EXACTLY.value
    expected = earned = 0.0
    names, first, last = 0, len(tree), 0
    for i in range(len(query)):
        j = lists[_PARTNER, i]
        if j == _NONE:
            fit = Fit.PARTLY.value
            continue
        node, other = query[i], tree[j]
        credit = _likeness(query, i, tree, j, credits)
        expected += weights[i] * credit
        if node["kind"] == Kind.VARIABLE and credit >= _TIE:
            known = 0
            while known < names and not (
                lists[_LEFT, known] == node["label"] or lists[_RIGHT, known] == other["label"]
            ):
                known += 1
            if known == names:
                lists[_LEFT, known], lists[_RIGHT, known] = node["label"], other["label"]
                names += 1
            if lists[_LEFT, known] != node["label"] or lists[_RIGHT, known] != other["label"]:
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
        if i and other["parent"] != lists[_PARTNER, node["parent"]]:
            fit = Fit.PARTLY.value
        if node["parent"] == 0:
            first, last = min(first, other["position"]), max(last, other["position"])
        if i and other["position"] != node["position"] + (first if node["parent"] == 0 else 0):
            fit = min(fit, Fit.REORDERED.value)
    if last - first >= query[0]["arity"] > 0:
        fit = Fit.PARTLY.value
    return earned / expected, fit
