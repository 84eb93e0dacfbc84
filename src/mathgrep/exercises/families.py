"""Average linkage on the graph of nearest neighbours.

How alike two exercises must be depends on their company: in a page of trigonometric equations
small differences count, and in a whole book they do not. So each likeness is measured against
those of both ends to their own nearest neighbours.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mathgrep.exercises.neighbours import likeness_graph
from mathgrep.formula import Node, form
from mathgrep.matching.forest import Indices, Scores


class Settings(NamedTuple):
    """`benchmarks/grouping.py` shows what each is worth."""

    neighbours: int = 12
    """How many others each formula proposes to be aligned with."""
    company: int = 3
    """The mean likeness of so many of the nearest is a formula's yardstick."""
    least_yardstick: float = 0.7
    """Without this, a formula that is like no other would join the least unlike."""
    joining: float = 0.85
    """Two families join while their mean likeness, by the yardsticks, is above this."""
    unknown: float = 0.8
    """What two formulas that were never aligned count as, in that mean."""


SETTINGS = Settings()


def outline(tree: Node) -> bytes:
    """The tree's form without its minus signs. Equal outlines are always of one family."""
    return form(_unsigned(tree)).encode()


def _unsigned(node: Node) -> Node:
    if not node.children:
        return node
    if node.label == "−":
        return _unsigned(node.children[0])
    return Node(node.kind, node.label, tuple(map(_unsigned, node.children)))


def partition(outlines: Sequence[bytes], counts: Indices) -> tuple[Indices, Scores]:
    """For distinct outlines that occur so often: each one's family, and how typical of it it is."""
    graph = likeness_graph(outlines, SETTINGS.neighbours)
    rows, columns = graph.tocoo().coords
    yardsticks = _yardsticks(graph)
    links = graph.copy()
    links.data = graph.data / np.sqrt(yardsticks[rows] * yardsticks[columns]) - SETTINGS.unknown
    labels = _average_linkage(links, SETTINGS.joining - SETTINGS.unknown)
    graph.data *= labels[rows] == labels[columns]
    return labels, graph @ counts + counts


def _yardsticks(graph: sparse.csr_array) -> Scores:
    rows = (graph.data[start:end] for start, end in pairwise(graph.indptr.tolist()))
    means = np.array([np.sort(row)[-SETTINGS.company :].sum() for row in rows]) / SETTINGS.company
    yardsticks: Scores = np.maximum(means, SETTINGS.least_yardstick)
    return yardsticks


def _average_linkage(totals: sparse.csr_array, least: float) -> Indices:
    """Each node's cluster, when no two clusters have a mean link above `least` any more.

    All pairs that are each other's best join at once, which gives what one join at a time would.
    """
    labels = np.arange(totals.shape[0])
    while True:
        sizes, edges = np.bincount(labels), totals.tocoo()
        rows, columns = edges.coords
        means = edges.data / (sizes[rows] * sizes[columns])
        strong = (rows < columns) & (means > least)
        if not strong.any():
            return labels
        pairs = np.stack([rows[strong], columns[strong]])
        # Ties go by a shuffle: in their own order, a long row of equals would join one a round.
        shuffled = np.random.default_rng(0).permutation(pairs.shape[1])
        pairs = pairs[:, np.lexsort([shuffled, means[strong]])]
        ranks, best = np.arange(pairs.shape[1]), np.zeros(len(sizes), np.int64)
        for ends in pairs:
            np.maximum.at(best, ends, ranks)
        kept, joined = pairs[:, (best[pairs] == ranks).all(axis=0)]
        homes = np.arange(len(sizes))
        homes[joined] = kept
        homes = np.unique(homes, return_inverse=True)[1]
        labels, shape = homes[labels], (len(sizes) - len(joined),) * 2
        totals = sparse.csr_array((edges.data, (homes[rows], homes[columns])), shape)
