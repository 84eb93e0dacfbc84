"""What the inverted index knows of a tree: hashes of its symbols, paths and subtrees.

Most terms come in two versions: an exact one, and a general one in which all variables are
alike and all numbers are alike. A path passes over a subscript's node, so that Φ has the same paths
in dΦ and in dΦₘ.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from mathgrep.formula.tree import Kind
from mathgrep.matching.forest import SUBSCRIPT, Flags, Forest, IndexRows, Indices, Nodes, mix
from mathgrep.runtime.compiled import counts_from_start, kernel, step


class Family(IntEnum):
    """What a term describes. The family is kept in the lowest bits of the term's hash."""

    SYMBOL = 0
    """A node's label."""
    PATH = 1
    """A leaf and up to `PATH_EDGES` edges above it."""
    GENERAL_PATH = 2
    BRANCH_PATH = 3
    """A branch and the edge above it."""
    SUBTREE = 4
    """A branch and all below it, up to `LARGEST_SUBTREE` nodes."""
    GENERAL_SUBTREE = 5
    REPETITION = 6
    """Two places that hold the same variable, whatever its name."""
    FORM = 7
    """The general version of the whole tree, however large that is."""


PATH_EDGES = 3
LARGEST_SUBTREE = 12
"""Larger subtrees are nearly all unique: they would swell the index, and find nothing more."""
_FAMILY_BITS = 3
_MOST_PER_NODE = 2 * PATH_EDGES + 3
_TERM_MASK = (1 << 32) - 1
_NO_NODE = -1
_OPEN = 0
"""Stands in place of the hash of a subtree that holds a wildcard."""


class Terms(NamedTuple):
    """The terms of several trees, with repeats. Those of tree `t` begin at `starts[t]`."""

    hashes: Indices
    starts: Indices

    @property
    def longest(self) -> int:
        if len(self.starts) == 2:
            return len(self.hashes)
        return int((self.starts[1:] - self.starts[:-1]).max(initial=0))

    @property
    def families(self) -> Indices:
        return self.hashes & ((1 << _FAMILY_BITS) - 1)

    def where(self, flags: Flags) -> "Terms":
        """Some of one tree's terms."""
        hashes = self.hashes[flags]
        return Terms(hashes, np.array([0, len(hashes)]))

    def distinct(self) -> Indices:
        """The terms as the index holds them: in 32 bits, and with no two of one tree alike.

        Each repeat of a term within a tree gets a hash of its own. An index that only
        knows whether a formula has a term can then still count what two trees share.
        """
        numbered = np.empty_like(self.hashes)
        if len(numbered):
            _number_copies(self.hashes, self.starts, numbered, _table(self.longest))
        return numbered


def extract(forest: Forest) -> Terms:
    """Find the terms of each tree."""
    hashes = np.empty(len(forest.nodes) * _MOST_PER_NODE, np.int64)
    starts = np.zeros(len(forest.starts), np.int64)
    scratch = np.empty((6, len(forest.nodes)), np.int64)
    _extract(forest.nodes, forest.starts, hashes, starts, scratch)
    return Terms(hashes[: starts[-1]], starts)


def united(first: Terms, second: Terms) -> Terms:
    """For each tree, its terms in `first`, and then those that it has more often in `second`."""
    hashes = np.empty(len(first.hashes) + len(second.hashes), np.int64)
    starts = np.zeros_like(first.starts)
    _unite(*first, *second, hashes, starts, _table(3 * first.longest))
    return Terms(hashes[: starts[-1]], starts)


def shared(query: Indices, weights: Indices, others: Terms) -> Indices:
    """For each of the other trees, the total weight of the query's terms that it has too.

    All of these terms are `distinct` ones.
    """
    totals = np.zeros(len(others.starts) - 1, np.int64)
    # The table is mostly empty, so most terms that the query lacks miss at the first probe.
    _share(query, weights, *others, totals, _table(8 * len(weights)))
    return totals


def _table(entries: int) -> IndexRows:
    """An empty hash table: rows of a key and a value, in which a value of 0 marks a free row."""
    return np.zeros((2 << entries.bit_length(), 2), np.int64)


@step
def _row(table: IndexRows, mask: int, key: int) -> int:
    row = (key >> _FAMILY_BITS) & mask
    while table[row, 1] and table[row, 0] != key:
        row = (row + 1) & mask
    return row


@step
def _put(hashes: Indices, count: int, family: int, value: int) -> int:
    hashes[count] = (value << _FAMILY_BITS) | family
    return count + 1


@kernel
@counts_from_start
def _extract(
    nodes: Nodes, tree_starts: Indices, hashes: Indices, starts: Indices, scratch: IndexRows
) -> None:
    edge, exact, general = scratch[0], scratch[1], scratch[2]
    seen_label, seen_edge, upper = scratch[3], scratch[4], scratch[5]
    count = 0
    for tree in range(len(tree_starts) - 1):
        root, end = tree_starts[tree], tree_starts[tree + 1]
        variables = 0
        for at in range(root, end):
            node = nodes[at]
            kind, label = node["kind"], node["label"]
            edge[at], upper[at] = 0, _NO_NODE
            if at > root:
                parent = nodes[root + node["parent"]]
                role = node["position"] if parent["kind"] < Kind.CHAIN else -1
                edge[at], upper[at] = mix(parent["label"], role), root + node["parent"]
                if parent["label"] == SUBSCRIPT and role == 0:
                    edge[at], upper[at] = edge[at - 1], upper[at - 1]
            if kind == Kind.WILDCARD:
                continue
            count = _put(hashes, count, Family.SYMBOL, mix(label, 0))
            path, general_path, above = label, int(kind), at
            for _ in range(1 if kind >= Kind.FIXED else PATH_EDGES):
                # A wildcard that opens a product may take a minus sign that stands above it.
                opens = nodes[above]["kind"] == Kind.BAG and above + 1 < end
                if upper[above] == _NO_NODE or (
                    opens and nodes[above + 1]["kind"] == Kind.WILDCARD
                ):
                    break
                path = mix(path, edge[above])
                family = Family.BRANCH_PATH if kind >= Kind.FIXED else Family.PATH
                count = _put(hashes, count, family, path)
                if kind <= Kind.NUMBER:
                    general_path = mix(general_path, edge[above])
                    count = _put(hashes, count, Family.GENERAL_PATH, general_path)
                above = upper[above]
            if kind == Kind.VARIABLE and upper[at] != _NO_NODE:
                place = mix(edge[at], edge[upper[at]])
                known = 0
                while known < variables and seen_label[known] != label:
                    known += 1
                if known < variables:
                    count = _put(hashes, count, Family.REPETITION, mix(seen_edge[known], place))
                variables = max(variables, known + 1)
                seen_label[known], seen_edge[known] = label, place
        for at in range(end - 1, root - 1, -1):
            node = nodes[at]
            kind, label = node["kind"], node["label"]
            exact[at] = label
            general[at] = kind if kind <= Kind.NUMBER else label
            closed = kind != Kind.WILDCARD
            child = at + 1
            for _ in range(node["arity"]):
                closed &= exact[child] != _OPEN
                exact[at] = mix(exact[at], exact[child])
                if kind == Kind.BAG:
                    general[at] += mix(general[child], label)
                else:
                    general[at] = mix(general[at], general[child])
                child += nodes[child]["size"]
            if not closed:
                exact[at] = _OPEN
                continue
            if at == root:
                count = _put(hashes, count, Family.FORM, mix(general[at], 0))
            if kind >= Kind.FIXED and node["size"] <= LARGEST_SUBTREE:
                count = _put(hashes, count, Family.GENERAL_SUBTREE, mix(general[at], 0))
                count = _put(hashes, count, Family.SUBTREE, mix(exact[at], 0))
        starts[tree + 1] = count


@kernel
@counts_from_start
def _number_copies(hashes: Indices, starts: Indices, numbered: Indices, copies: IndexRows) -> None:
    for tree in range(len(starts) - 1):
        mask = 1
        while mask < 2 * (starts[tree + 1] - starts[tree]):
            mask = 2 * mask + 1
        for at in range(starts[tree], starts[tree + 1]):
            row = _row(copies, mask, hashes[at])
            copies[row, 0] = hashes[at]
            copies[row, 1] += 1
            numbered[at] = mix(hashes[at], copies[row, 1]) & _TERM_MASK
        for row in range(mask + 1):
            copies[row, 1] = 0


@kernel
@counts_from_start
def _unite(
    first: Indices,
    first_starts: Indices,
    second: Indices,
    second_starts: Indices,
    hashes: Indices,
    starts: Indices,
    unpaired: IndexRows,
) -> None:
    # `unpaired` maps a term to 1 more than the number of its copies in `first` that are left.
    count = 0
    for tree in range(len(starts) - 1):
        own = first[first_starts[tree] : first_starts[tree + 1]]
        others = second[second_starts[tree] : second_starts[tree + 1]]
        for at in range(len(own)):
            hashes[count + at] = own[at]
        count += len(own)
        same, mask = 0, 1
        while same < min(len(own), len(others)) and own[same] == others[same]:
            same += 1
        while mask < 3 * (len(own) - same):
            mask = 2 * mask + 1
        for term in own[same:]:
            row = _row(unpaired, mask, term)
            unpaired[row, 0], unpaired[row, 1] = term, max(1, unpaired[row, 1]) + 1
        for term in others[same:]:
            row = _row(unpaired, mask, term)
            is_paired = unpaired[row, 1] > 1
            unpaired[row, 1] -= is_paired
            hashes[count] = term
            count += not is_paired
        for row in range(mask + 1):
            unpaired[row, 1] = 0
        starts[tree + 1] = count


@kernel
@counts_from_start
def _share(
    query: Indices,
    weights: Indices,
    hashes: Indices,
    starts: Indices,
    totals: Indices,
    table: IndexRows,
) -> None:
    mask = len(table) - 1
    for at in range(len(query)):
        row = _row(table, mask, query[at])
        table[row, 0], table[row, 1] = query[at], table[row, 1] + weights[at]
    for tree in range(len(totals)):
        for term in hashes[starts[tree] : starts[tree + 1]]:
            totals[tree] += table[_row(table, mask, term), 1]
