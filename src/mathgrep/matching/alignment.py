"""Lays a query's tree over other trees, node by node, and tells how well it fits each.

A node's partner stays below its parent's partner, and siblings keep their order except in sums and
products. A node of either tree may be skipped, at a cost. While the alignment is being found, any
variable matches any other. Their names are checked afterwards, once the pairs are known.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from mathgrep.formula.tree import Kind
from mathgrep.matching.forest import Forest, IndexRows, Indices, Nodes, ScoreRows, Scores
from mathgrep.runtime.compiled import kernel, step

MOST_PAIRS = 1 << 20
"""Two trees with more pairs of nodes than this are not aligned."""
_TIE = 0.99
"""This factor makes a match only just worse, so that the better of two equals is chosen."""
_NONE = -1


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


class Credits(NamedTuple):
    """What an imperfect match earns, as a share of what a perfect one does."""

    renamed: float
    """A variable under another name, the same wherever it occurs."""
    unlike: float
    """Another node of the same kind: 3 for 2, cos for sin, a variable renamed inconsistently."""
    skipped: float
    """Everything that is matched below a skipped node, which the other tree lacks."""
    reordered: float
    """The operands of a sum or a product in another order."""


class Alignments(NamedTuple):
    matched: Scores
    """The weight of the query's nodes that each tree accounts for."""
    fits: Indices
    partners: Indices
    """For each of the query's nodes, its node in the tree that was aligned last, or -1."""


def align(query: Forest, weights: Scores, others: Forest, credits: Credits) -> Alignments:
    """Align the query, whose nodes have these weights, with each of the other trees."""
    sizes = others.sizes
    height, width = len(query.nodes), int(sizes.max())
    tables = np.empty((4, min(height * width, MOST_PAIRS)))
    lists = np.full((3, height + width), _NONE, np.int64)
    matched, fits = np.zeros(len(sizes)), np.full(len(sizes), Fit.UNKNOWN, np.int64)
    _align(query.nodes, weights, *others, credits, tables, lists, matched, fits)
    return Alignments(matched, fits, lists[_PARTNER, :height])


# Rows of `tables`. The first two hold query node i and tree node j at i * len(tree) + j.
_PLACED = 0  # The score of i's subtree with i placed on j.
_BEST = 1  # That score if i or j may also be skipped in favour of a descendant.
_GRID, _FREE = 2, 3  # Scratch, for pairing two nodes' children.
# Rows of `lists`.
_PARTNER = 0  # For each query node, its tree node.
_LEFT, _RIGHT = 1, 2  # Scratch.


@kernel
def _align(
    query: Nodes,
    weights: Scores,
    nodes: Nodes,
    starts: Indices,
    credits: Credits,
    tables: ScoreRows,
    lists: IndexRows,
    matched: Scores,
    fits: Indices,
) -> None:
    for number in range(len(fits)):
        tree = nodes[starts[number] : starts[number + 1]]
        width = len(tree)
        if not 0 < len(query) * width <= MOST_PAIRS:
            continue
        fits[number] = Fit.PARTLY
        top, top_score = 0, 0.0
        for i in range(len(query) - 1, -1, -1):
            j = _fill_row(query, i, weights[i], tree, credits, tables, lists)
            if tables[_PLACED, i * width + j] >= top_score:
                top, top_score = i * width + j, tables[_PLACED, i * width + j]
        if top_score:
            _trace(query, tree, top, credits, tables, lists)
            share, fits[number] = _check_names(query, weights, tree, credits, lists)
            matched[number] = top_score * share


@step
def _fill_row(
    query: Nodes,
    i: int,
    weight: float,
    tree: Nodes,
    credits: Credits,
    tables: ScoreRows,
    lists: IndexRows,
) -> int:
    """Score query node i on every node of the tree, and return the one where it does best."""
    width = len(tree)
    placed, best = tables[_PLACED][i * width :], tables[_BEST][i * width :]
    for j in range(width):
        placed[j] = best[j] = weight * _likeness(query, i, tree, j, credits)
    if query[i]["arity"]:
        for j in range(width):
            if placed[j]:
                placed[j] += _pair_children(query, i, tree, j, credits, tables, lists, False)
                best[j] = placed[j]
    child = i + 1
    for _ in range(query[i]["arity"]):
        below = tables[_BEST][child * width :]
        for j in range(width):
            best[j] = max(best[j], credits.skipped * below[j])
        child += query[child]["size"]
    top, top_score = 0, placed[0]
    for back in range(1, width):
        at = np.uintp(width - back)  # Unsigned indices spare numba the test for negative ones.
        above, score = np.uintp(tree[at]["parent"]), placed[at]
        best[above] = max(best[above], credits.skipped * best[at])
        top, top_score = width - back if score >= top_score else top, max(top_score, score)
    return top


@step
def _likeness(query: Nodes, i: int, tree: Nodes, j: int, credits: Credits) -> float:
    # Written without branches, which a processor cannot predict here.
    node, other = query[i], tree[j]
    same = (node["label"] == other["label"]) | (node["kind"] == Kind.WILDCARD)
    renamed = (node["kind"] == Kind.VARIABLE) & (other["kind"] == Kind.VARIABLE)
    return float(max(1.0 * same, _TIE * renamed, credits.unlike * (node["kin"] == other["kin"])))


@step
def _pair_children(
    query: Nodes,
    i: int,
    tree: Nodes,
    j: int,
    credits: Credits,
    tables: ScoreRows,
    lists: IndexRows,
    tracing: bool,
) -> float:
    """Pair the children of i and j, and return their score. `tracing` also notes the pairs."""
    width, rows, columns = len(tree), query[i]["arity"], tree[j]["arity"]
    tie = 1.0 if rows == columns else _TIE
    child, other, score = i + 1, j + 1, 0.0
    if query[i]["kind"] < Kind.CHAIN:
        for _ in range(min(rows, columns)):
            if tracing:
                lists[_PARTNER, child] = other
            score += tables[_BEST, child * width + other]
            child, other = child + query[child]["size"], other + tree[other]["size"]
        return tie * score

    # Two pairings are tried at once: a greedy one in any order, and the best one that keeps order.
    for column in range(columns):
        lists[_RIGHT, column] = other
        tables[_FREE, column], tables[_GRID, column] = 1, 0
        other += tree[other]["size"]
    ordered = 0.0
    for row in range(rows):
        choice = 0
        gain = ordered = diagonal = 0.0
        for column in range(columns):
            value = tables[_BEST, child * width + lists[_RIGHT, column]]
            free = value * tables[_FREE, column]
            choice, gain = column if free > gain else choice, max(free, gain)
            above = tables[_GRID, row * columns + column]
            ordered, diagonal = max(ordered, above, diagonal + value), above
            tables[_GRID, (row + 1) * columns + column] = ordered
        tables[_FREE, choice] *= gain == 0
        score += gain
        if tracing:
            lists[_LEFT, row] = child
            lists[_PARTNER, child] = lists[_RIGHT, choice] if gain else _NONE
        child += query[child]["size"]
    score *= credits.reordered * (query[i]["kind"] == Kind.BAG)
    if tracing and ordered >= score:
        column = columns - 1
        for row in range(rows - 1, -1, -1):
            cell = (row + 1) * columns
            while column > 0 and tables[_GRID, cell + column] == tables[_GRID, cell + column - 1]:
                column -= 1
            lists[_PARTNER, lists[_LEFT, row]] = _NONE
            if (
                column >= 0
                and tables[_GRID, cell + column] > tables[_GRID, cell - columns + column]
            ):
                lists[_PARTNER, lists[_LEFT, row]] = lists[_RIGHT, column]
                column -= 1
    return tie * max(score, ordered)


@step
def _trace(
    query: Nodes, tree: Nodes, top: int, credits: Credits, tables: ScoreRows, lists: IndexRows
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
            # Node i or node j was skipped. Go on with the child of either that scored best.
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
            _pair_children(query, i, tree, j, credits, tables, lists, True)


@step
def _check_names(
    query: Nodes, weights: Scores, tree: Nodes, credits: Credits, lists: IndexRows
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
    if last - first >= query[0]["arity"] > 0:  # Other operands stand between the query's.
        fit = min(fit, Fit.REORDERED.value) if query[0]["kind"] == Kind.BAG else Fit.PARTLY.value
    return earned / expected, fit
