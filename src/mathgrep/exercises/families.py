"""Clusters exercises by average linkage on the graph of their nearest neighbours.

How near two exercises must be depends on the rest of the list: in a page of trigonometric equations
small differences count, and in a whole book they do not. So each distance is lessened by the local
scale of its two ends, which is how far they are from their own nearest neighbours.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mathgrep.exercises.neighbours import similarity_graph
from mathgrep.formula import Node, form
from mathgrep.matching.algebra.analysis import Analysis
from mathgrep.matching.algebra.distance import Weights, distance
from mathgrep.matching.forest import Indices, Scores


class Settings(NamedTuple):
    """The tuned constants of the clustering. `benchmarks/grouping.py` cross-validates them."""

    neighbours: int = 12
    """How many candidates each formula of a long list is aligned with."""
    kind: float = 0.35
    """This and the next three are `Weights`, beside 1 for trees of which nothing aligns."""
    trait: float = 0.06
    length: float = 0.35
    magnitude: float = 0.12
    scale_neighbours: int = 2
    """A formula's local scale is its mean distance to this many of its nearest neighbours."""
    max_scale: float = 1.5
    """The largest local scale. Without it, an outlier would join the least distant family."""
    threshold: float = 0.22
    """In a list of one kind, two families merge while their mean scaled distance is below this."""
    per_kind: float = 0.08
    """The threshold rises by this for each factor of e in the number of kinds."""
    unaligned: float = 0.05
    """Two formulas that were never aligned are assumed to lie this far beyond the threshold."""


SETTINGS = Settings()


class Shapes(NamedTuple):
    """The distinct shapes of a list's formulas. Each of these has an entry for each shape."""

    outlines: Sequence[bytes]
    analysis: Analysis
    kinds: Indices
    topics: Indices
    """Shapes with different topics never share a cluster."""
    counts: Indices


def outline(tree: Node) -> bytes:
    """Returns the tree's form without minus signs."""
    return form(_unsigned(tree)).encode()


def _unsigned(node: Node) -> Node:
    if not node.children:
        return node
    if node.label == "−":
        return _unsigned(node.children[0])
    return Node(node.kind, node.label, tuple(map(_unsigned, node.children)))


def partition(shapes: Shapes) -> tuple[Indices, Scores]:
    """Returns each shape's cluster, and a score for how typical of its kind it is."""
    settings, kinds, counts = SETTINGS, shapes.kinds, shapes.counts
    graph = similarity_graph(shapes.outlines, settings.neighbours).tocoo()
    rows, columns = graph.coords
    is_one_kind = kinds[rows] == kinds[columns]
    weights = Weights(settings.kind, settings.trait, settings.length, settings.magnitude)
    ends = shapes.analysis.at(rows), shapes.analysis.at(columns)
    distances = 1 - graph.data + distance(*ends, is_one_kind, weights)
    scales = _local_scales(rows, distances, counts)
    threshold = settings.threshold + settings.per_kind * np.log(len(np.unique(kinds)))
    links = threshold + settings.unaligned - distances + (scales[rows] + scales[columns]) / 2
    is_near = shapes.topics[rows] == shapes.topics[columns]
    totals = sparse.csr_array((links[is_near], (rows[is_near], columns[is_near])), graph.shape)
    typicality = np.bincount(rows, graph.data * is_one_kind * counts[columns], len(counts))
    return _average_linkage(totals, settings.unaligned), typicality.astype(np.float64) + counts


def _local_scales(rows: Indices, distances: Scores, counts: Indices) -> Scores:
    """A shape's further copies are its nearest neighbours, and a missing neighbour is far."""
    wanted, far = SETTINGS.scale_neighbours, SETTINGS.max_scale
    order = np.lexsort([distances, rows])
    rows, nearness = rows[order], far - distances[order]
    ranks = np.arange(len(rows)) - rows.searchsorted(rows) + counts[rows] - 1
    total = np.bincount(rows, nearness * (ranks < wanted), len(counts))
    scales: Scores = far - (total + far * np.minimum(counts - 1, wanted)).clip(0) / wanted
    return scales


def _average_linkage(totals: sparse.csr_array, threshold: float) -> Indices:
    """Merges clusters until no mean link exceeds `threshold`, and returns each node's cluster.

    All pairs of mutual best matches merge at once, which gives the same result as merging one pair
    at a time.
    """
    labels = np.arange(totals.shape[0])
    while True:
        sizes, edges = np.bincount(labels), totals.tocoo()
        rows, columns = edges.coords
        means = edges.data / (sizes[rows] * sizes[columns])
        strong = (rows < columns) & (means > threshold)
        if not strong.any():
            return labels
        pairs = np.stack([rows[strong], columns[strong]])
        # Ties are broken at random. In index order, a long chain of equal links would merge only
        # one pair per round.
        shuffled = np.random.default_rng(0).permutation(pairs.shape[1])
        pairs = pairs[:, np.lexsort([shuffled, means[strong]])]
        ranks, best = np.arange(pairs.shape[1]), np.zeros(len(sizes), np.int64)
        for ends in pairs:
            np.maximum.at(best, ends, ranks)
        kept, joined = pairs[:, (best[pairs] == ranks).all(axis=0)]
        targets = np.arange(len(sizes))
        targets[joined] = kept
        targets = np.unique(targets, return_inverse=True)[1]
        labels, shape = targets[labels], (len(sizes) - len(joined),) * 2
        totals = sparse.csr_array((edges.data, (targets[rows], targets[columns])), shape)
