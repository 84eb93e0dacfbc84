"""Tree overlapping, and structural and subexpression similarity (Ponomarev and Pyshkin, 2016).

They work on any ordered tree. All variables count as one label, and so do all numbers. Each
measure is a count of common nodes; the paper's "nodes ratio" is twice that count, divided by the
number of nodes in both trees.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from mathgrep.formula import Formula, Kind, Node
from mathgrep.matching.forest import Forest, IndexRows, Indices, Nodes, Scores, mix
from mathgrep.runtime.compiled import counts_from_start, kernel, step


class Measure(IntEnum):
    OVERLAP = 0
    """S_TO: the greatest C_TO = |N_TO| + |P_TO| over all placements of one node on another."""
    STRUCTURAL = 1
    """The common part from the roots down, as far as the production rules agree."""
    SUBEXPRESSION = 2
    """The largest whole subtree that both have."""
    ROOTED = 3
    """|N_TO| with the roots placed on each other, as in the paper's Table 2."""
    BASE = 4
    """The algorithm that the paper starts from: equal production rules, and no relaxation."""


class Side(NamedTuple):
    """One of two formulas that were compared, its tree, and the nodes that overlap the other's."""

    formula: Formula
    tree: Node
    common: frozenset[int]
    """The positions of those nodes in preorder."""


class Overlaps(NamedTuple):
    common: IndexRows
    """For each of the other trees, its count by each `Measure`."""
    pairs: IndexRows
    """The set L of the placement that gives the last tree its S_TO."""


def overlaps(query: Forest, others: Forest, only: Measure | None = None) -> Overlaps:
    """If `only` is given, the counts by the other measures may be too low, and it is faster."""
    wanted = np.array([Measure.SUBEXPRESSION, Measure.BASE] if only is None else [only, only])
    common = np.zeros((len(others.sizes), len(Measure)), np.int64)
    pairs, last = np.zeros((2, _PAIR_FIELDS, len(query.nodes)), np.int64)
    _overlap(query.nodes, _rules_of(query), *others, _rules_of(others), wanted, pairs, common, last)
    return Overlaps(common, last)


def nodes_ratios(query: Forest, others: Forest, measure: Measure) -> Scores:
    return (
        2 * overlaps(query, others, measure).common[:, measure] / (len(query.nodes) + others.sizes)
    )


def common_part(found: Overlaps) -> list[tuple[int, int]]:
    """The pairs of nodes in the sets N_TO and P_TO, after one tree was compared with one other."""
    left, right, parents, rules_agree, n_to = found.pairs[: _N_TO + 1].tolist()
    common, on_path = [], dict[int, bool]()
    for pair, parent in enumerate(parents):
        on_path[pair] = bool(n_to[pair]) and not rules_agree[pair] and on_path.get(parent, True)
        if rules_agree[pair] or on_path[pair]:
            common.append((left[pair], right[pair]))
    return common


def _rules_of(forest: Forest) -> IndexRows:
    rules = np.empty((2, len(forest.nodes)), np.int64)
    _find_rules(forest.nodes, rules)
    return rules


# Rows of `rules`: each node's label after normalising, and its production rule PR.
_LABEL, _RULE = 0, 1
# Rows of `pairs`, which has a column for each pair of the set L, parents first.
_LEFT, _RIGHT, _PARENT, _AGREE, _N_TO, _P_TO, _BASE, _STRUCTURAL = range(8)
_PAIR_FIELDS = 8


@kernel
@counts_from_start
def _find_rules(nodes: Nodes, rules: IndexRows) -> None:
    for at in range(len(nodes) - 1, -1, -1):
        kind = nodes[at]["kind"]
        # A call's function is its first child, and counts there.
        rule = kind if kind <= Kind.NUMBER or kind == Kind.CALL else nodes[at]["label"]
        rule = Kind.VARIABLE.value if kind == Kind.WILDCARD else rule
        rules[_LABEL, at] = rule
        child = at + 1
        for _ in range(nodes[at]["arity"]):
            rule = mix(rule, rules[_LABEL, child])
            child += nodes[child]["size"]
        rules[_RULE, at] = rule  # Relaxation 1: a terminal is a rule too.


@step
def _place(
    query: Nodes,
    query_rules: IndexRows,
    tree: Nodes,
    rules: IndexRows,
    i: int,
    j: int,
    pairs: IndexRows,
) -> int:
    """Put node i on node j. List L(i, j), with the counts for each pair in it; return its size."""
    pairs[_LEFT, 0], pairs[_RIGHT, 0], pairs[_PARENT, 0] = i, j, -1
    size = 1
    for pair in range(len(query)):
        if pair == size:
            break
        left, right = pairs[_LEFT, pair], pairs[_RIGHT, pair]
        agree = query_rules[_RULE, left] == rules[_RULE, right]
        pairs[_AGREE, pair] = pairs[_N_TO, pair] = agree
        pairs[_P_TO, pair] = 0
        pairs[_BASE, pair] = agree and query[left]["arity"] > 0
        pairs[_STRUCTURAL, pair] = query_rules[_LABEL, left] == rules[_LABEL, right]
        child, other = left + 1, right + 1
        for _ in range(min(query[left]["arity"], tree[right]["arity"])):
            pairs[_LEFT, size], pairs[_RIGHT, size], pairs[_PARENT, size] = child, other, pair
            child, other, size = child + query[child]["size"], other + tree[other]["size"], size + 1
    for pair in range(size - 1, -1, -1):
        # Relaxation 2: pairs whose rules differ count if they lead down to one whose rules agree.
        pairs[_P_TO, pair] += pairs[_N_TO, pair] > 0 and not pairs[_AGREE, pair]
        parent = pairs[_PARENT, pair]
        if parent >= 0:
            pairs[_N_TO, parent] += pairs[_N_TO, pair]
            pairs[_BASE, parent] += pairs[_BASE, pair]
            pairs[_P_TO, parent] += pairs[_P_TO, pair] * (1 - pairs[_AGREE, parent])
            pairs[_STRUCTURAL, parent] += pairs[_STRUCTURAL, pair] * pairs[_AGREE, parent]
    return size


@kernel
@counts_from_start
def _overlap(
    query: Nodes,
    query_rules: IndexRows,
    nodes: Nodes,
    starts: Indices,
    rules: IndexRows,
    wanted: Indices,
    pairs: IndexRows,
    common: IndexRows,
    last: IndexRows,
) -> None:
    best_i = best_j = -1
    is_rooted = wanted[0] == Measure.STRUCTURAL.value or wanted[0] == Measure.ROOTED.value
    for tree in range(len(common)):
        root, counts, best_i = starts[tree], common[tree], -1
        for i in range(1 if is_rooted else len(query)):
            if query[i]["size"] <= min(counts[wanted[0]], counts[wanted[1]]):
                continue
            for j in range(
                root, min(root + 1, starts[tree + 1]) if is_rooted else starts[tree + 1]
            ):
                # Skip two children in the same position: placing their parents covers them. Also
                # skip two subtrees if the smaller is too small to improve on the counts so far.
                if i and j > root and query[i]["position"] == nodes[j]["position"]:
                    continue
                if nodes[j]["size"] <= min(counts[wanted[0]], counts[wanted[1]]):
                    continue
                size = _place(query, query_rules, nodes, rules, i, j, pairs)
                if i == 0 and j == root:
                    counts[Measure.STRUCTURAL.value] = pairs[_STRUCTURAL, 0]
                    counts[Measure.ROOTED.value] = pairs[_N_TO, 0]
                counts[Measure.BASE.value] = max(counts[Measure.BASE.value], pairs[_BASE, 0])
                for pair in range(size):
                    left, right, n_to = pairs[_LEFT, pair], pairs[_RIGHT, pair], pairs[_N_TO, pair]
                    if n_to + pairs[_P_TO, pair] > counts[Measure.OVERLAP.value]:
                        counts[Measure.OVERLAP.value] = n_to + pairs[_P_TO, pair]
                        best_i, best_j = left, right
                    if n_to == query[left]["size"] and n_to > counts[Measure.SUBEXPRESSION.value]:
                        counts[Measure.SUBEXPRESSION.value] = n_to
    if best_i >= 0:
        _place(query, query_rules, nodes, rules, best_i, best_j, last)
