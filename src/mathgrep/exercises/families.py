"""Clusters formulas by average linkage on the graph of their nearest neighbours.

How similar two exercises must be depends on the rest of the list: in a page of trigonometric
equations small differences count, and in a whole book they do not. So each similarity is divided by
the local scale of its two formulas, which is how similar they are to their own nearest neighbours.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mathgrep.exercises.neighbours import similarity_graph
from mathgrep.formula import Node, form
from mathgrep.matching.forest import Indices, Scores


class Settings(NamedTuple):
    """The tuned constants of the clustering.

    `benchmarks/grouping.py` measures each one's effect.
    """

    neighbours: int = 12
    """How many candidates each formula is aligned with."""
    scale_neighbours: int = 3
    """A formula's local scale is its mean similarity to this many of its nearest neighbours."""
    min_scale: float = 0.7
    """The lowest local scale. Without it, an outlier would join the least dissimilar family."""
    merge_threshold: float = 0.85
    """Two families merge while their mean scaled similarity is above this."""
    unaligned_similarity: float = 0.8
    """The scaled similarity that is assumed for two formulas that were never aligned."""


SETTINGS = Settings()


def outline(tree: Node) -> bytes:
    """Returns the tree's form without minus signs. Equal outlines always share a cluster."""
    return form(_unsigned(tree)).encode()


def _unsigned(node: Node) -> Node:
    if not node.children:
        return node
    if node.label == "−":
        return _unsigned(node.children[0])
    return Node(node.kind, node.label, tuple(map(_unsigned, node.children)))


def partition(outlines: Sequence[bytes], counts: Indices) -> tuple[Indices, Scores]:
    """Clusters distinct outlines, of which `counts` gives the frequencies.

    Returns each outline's cluster, and a score for how typical of that cluster it is.
    """
    graph = similarity_graph(outlines, SETTINGS.neighbours)
    rows, columns = graph.tocoo().coords
    scales = _local_scales(graph)
    links = graph.copy()
    links.data = graph.data / np.sqrt(scales[rows] * scales[columns])
    links.data -= SETTINGS.unaligned_similarity
    labels = _average_linkage(links, SETTINGS.merge_threshold - SETTINGS.unaligned_similarity)
    graph.data *= labels[rows] == labels[columns]
    return labels, graph @ counts + counts


def _local_scales(graph: sparse.csr_array) -> Scores:
    rows = (graph.data[start:end] for start, end in pairwise(graph.indptr.tolist()))
    nearest = SETTINGS.scale_neighbours
    means = np.array([np.sort(row)[-nearest:].sum() for row in rows]) / nearest
    scales: Scores = np.maximum(means, SETTINGS.min_scale)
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
