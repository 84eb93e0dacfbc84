"""The dynamic programme of an alignment. A tree's node has a *column*: a score for each query node.

A column depends only on the node's subtree, and only on those of its labels that the query has. So
it is cached under a hash of these, and most nodes find their column already computed.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mathgrep.formula.tree import Kind
from mathgrep.matching.forest import IndexRows, Nodes, mix
from mathgrep.runtime.compiled import Array, step

Cells = Annotated[NDArray[np.float32], Array(np.float32, 2)]

TIE = float(np.float32(0.99))
"""This factor makes a match only just worse, so that the better of two equals is chosen."""
NONE = -1
LANES = 8
"""The cells that one vector instruction takes. Each column begins at a multiple of this."""
HASHES = 1 << 11

# Rows of `cells`. The first two hold a node's score for query node i at its column plus i.
PLACED = 0  # The score of i's subtree with i placed on the node.
BEST = 1  # That score if i or the node may also be skipped in favour of a descendant.
WEIGHTS, _GRID, _FREE = 2, 3, 4  # The query's weights, and scratch for pairing children.
CELL_ROWS = 5
# Rows of `lists`.
PARTNER, _NEXT_KIN = 0, 1  # For each query node, its tree node, and the next query node of its kin.
COLUMN = 2  # For each node of the tree, where its column begins.
LEFT, RIGHT, CHILDREN = 3, 4, 5  # Scratch.
_FIRST_KIN, _IS_ASKED, _KNOWN = 6, 7, 8  # By hash: of a kin, of a label, and of a subtree.
_KEY, _TOP = 9, 10  # For each cached column, its subtree's hash, and its best placed node.
LIST_ROWS = 11

_f32 = np.float32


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


@step
def _hashed(value: int) -> int:
    return int((value ^ value >> 40) & (HASHES - 1))


@step
def prepare(query: Nodes, lists: IndexRows) -> None:
    """List the query's nodes by kin. Every list ends with the wildcards."""
    wildcards = NONE
    for i in range(len(query)):
        if query[i]["kind"] == Kind.WILDCARD:
            lists[_NEXT_KIN, i], wildcards = wildcards, i
    for at in range(HASHES):
        lists[_FIRST_KIN, at], lists[_IS_ASKED, at], lists[_KNOWN, at] = wildcards, 0, 0
    for i in range(len(query)):
        if query[i]["kind"] != Kind.WILDCARD:
            kin = _hashed(query[i]["kin"])
            lists[_NEXT_KIN, i], lists[_FIRST_KIN, kin] = lists[_FIRST_KIN, kin], i
            lists[_IS_ASKED, _hashed(query[i]["label"])] = 1


@step
def fill(
    query: Nodes, tree: Nodes, credits: Credits, cells: Cells, lists: IndexRows, used: int
) -> tuple[int, int, int]:
    """Give each of the tree's nodes its column, given how many columns are cached.

    Return how many are cached now, and the query node and tree node that score best together.
    """
    height = len(query) + -len(query) % LANES
    top_i, top_j, top_score = 0, 0, _f32(0)
    for j in range(len(tree) - 1, -1, -1):
        node, child = tree[j], j + 1
        label = node["label"] * lists[_IS_ASKED, _hashed(node["label"])]
        key = mix(label + node["kind"], node["kin"])
        for position in range(node["arity"]):
            lists[RIGHT, position] = lists[COLUMN, child]
            key, child = mix(key, lists[RIGHT, position]), child + tree[child]["size"]
        known = key >> 40 & (HASHES - 1)
        slot = lists[_KNOWN, known]
        if slot >= used or lists[_KEY, slot] != key:
            slot, used = used, used + 1
            lists[_KNOWN, known], lists[_KEY, slot] = slot, key
            lists[COLUMN, j] = slot * height
            lists[_TOP, slot] = _fill_column(query, tree, j, height, credits, cells, lists)
        lists[COLUMN, j], i = slot * height, lists[_TOP, slot]
        score = cells[PLACED, slot * height + i]
        if (score > top_score) | ((score == top_score) & (i <= top_i)):
            top_i, top_j, top_score = i, j, score
    return used, top_i, top_j


@step
def _fill_column(
    query: Nodes, tree: Nodes, j: int, height: int, credits: Credits, cells: Cells, lists: IndexRows
) -> int:
    """Score every query node on node j, and return the one that does best there."""
    column, node, skipped = lists[COLUMN, j], tree[j], _f32(credits.skipped)
    placed, best = cells[PLACED][column:], cells[BEST][column:]
    for position in range(max(1, node["arity"])):
        # Each pass ends with a product, or the compiler would store by a mask, which is slow.
        factor = skipped if position == node["arity"] - 1 else _f32(node["arity"] > 0)
        if position:
            below = cells[BEST][lists[RIGHT, position] :]
            for i in range(height):
                best[i] = factor * max(best[i], below[i])
        else:
            below = cells[BEST][lists[RIGHT, 0] :] if node["arity"] else cells[WEIGHTS]
            for i in range(height):
                placed[i], best[i] = 0, factor * below[i]
    top, top_score = 0, _f32(0)
    i = lists[_FIRST_KIN, _hashed(node["kin"])]
    while i != NONE:
        score = cells[WEIGHTS, i] * likeness(query, i, tree, j, credits)
        if score and query[i]["arity"]:
            score += pair_children(query, i, node["arity"], credits, cells, lists, False)
        placed[i] = score
        if (score > top_score) | ((score == top_score) & (i < top)):
            top, top_score = i, score
        above = i
        while above != NONE and score > best[above]:
            best[above] = score
            above, score = query[above]["parent"], score * skipped
        i = lists[_NEXT_KIN, i]
    return top


@step
def likeness(query: Nodes, i: int, tree: Nodes, j: int, credits: Credits) -> np.float32:
    # Written without branches, which a processor cannot predict here.
    node, other = query[i], tree[j]
    is_kin = node["kin"] == other["kin"]
    same = (is_kin & (node["label"] == other["label"])) | (node["kind"] == Kind.WILDCARD)
    renamed = (node["kind"] == Kind.VARIABLE) & (other["kind"] == Kind.VARIABLE)
    least = _f32(credits.unlike) if is_kin else _f32(0)
    return _f32(1) if same else (_f32(TIE) if renamed else least)


@step
def pair_children(
    query: Nodes,
    i: int,
    columns: int,
    credits: Credits,
    cells: Cells,
    lists: IndexRows,
    tracing: bool,
) -> np.float32:
    """Pair the children of i with the first columns in `RIGHT`, and return their score.

    `tracing` also notes each child's partner. `CHILDREN` must then hold the node of each column.
    """
    rows, kind = query[i]["arity"], query[i]["kind"]
    tie = _f32(1) if rows == columns else _f32(TIE)
    child, score = i + 1, _f32(0)
    if kind < Kind.CHAIN:
        for position in range(min(rows, columns)):
            if tracing:
                lists[PARTNER, child] = lists[CHILDREN, position]
            score += cells[BEST, lists[RIGHT, position] + child]
            child += query[child]["size"]
        return tie * score

    # Two pairings are tried at once: a greedy one in any order, and the best one that keeps order.
    for column in range(columns):
        cells[_FREE, column], cells[_GRID, column] = 1, 0
    ordered = _f32(0)
    for row in range(rows):
        choice = 0
        gain = ordered = diagonal = _f32(0)
        for column in range(columns):
            value = cells[BEST, lists[RIGHT, column] + child]
            free = value * cells[_FREE, column]
            choice, gain = column if free > gain else choice, max(free, gain)
            above = cells[_GRID, row * columns + column]
            ordered, diagonal = max(ordered, above, diagonal + value), above
            cells[_GRID, (row + 1) * columns + column] = ordered
        cells[_FREE, choice] = _f32(0) if gain else cells[_FREE, choice]
        score += gain
        if tracing:
            lists[LEFT, row] = child
            lists[PARTNER, child] = lists[CHILDREN, choice] if gain else NONE
        child += query[child]["size"]
    score *= _f32(credits.reordered) if kind == Kind.BAG else _f32(0)
    if tracing and ordered >= score:
        column = columns - 1
        for row in range(rows - 1, -1, -1):
            cell = (row + 1) * columns
            while column > 0 and cells[_GRID, cell + column] == cells[_GRID, cell + column - 1]:
                column -= 1
            lists[PARTNER, lists[LEFT, row]] = NONE
            if column >= 0 and cells[_GRID, cell + column] > cells[_GRID, cell - columns + column]:
                lists[PARTNER, lists[LEFT, row]] = lists[CHILDREN, column]
                column -= 1
    return tie * max(score, ordered)
