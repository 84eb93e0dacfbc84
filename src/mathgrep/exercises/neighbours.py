"""Builds a sparse similarity graph of trees. Shared terms find pairs, and alignment scores them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

from mathgrep.matching import terms
from mathgrep.matching.alignment import Credits, align
from mathgrep.matching.forest import Forest, Indices, Scores

_POSTINGS = 5000
"""A tree's terms are looked up, rarest first, until their posting lists total this length."""
_FEW = 50
"""In a list of at most so many trees, all pairs are aligned."""
_BATCH = 1000
_CREDITS = Credits(renamed=0.9, unlike=0.45, skipped=0.92, reordered=0.8)
"""The clustering settings were chosen with these, so they do not follow the search's."""


def similarity_graph(codes: Sequence[bytes], neighbours: int) -> sparse.csr_array:
    """Scores each tree with its nearest `neighbours` by the share of both that aligns, 0 to 1."""
    forest = Forest.decode(codes)
    if len(codes) <= _FEW:
        nearest = [np.arange(row) for row in range(len(codes))]
    else:
        nearest = list(_nearest(_vectors(forest), neighbours))
    starts = np.cumsum([0, *map(len, nearest)])
    shape = len(codes), len(codes)
    graph = sparse.csr_array((np.ones(starts[-1]), np.concatenate(nearest), starts), shape)
    graph = graph + graph.T

    weights = _node_weights(forest)
    for row, (start, end) in enumerate(pairwise(graph.indptr.tolist())):
        if start < end:
            others = Forest.decode([codes[other] for other in graph.indices[start:end].tolist()])
            own = weights[forest.starts[row] : forest.starts[row + 1]]
            graph.data[start:end] = align(
                Forest.decode([codes[row]]), own, others, _CREDITS
            ).matched
    graph = graph + graph.T
    totals = np.add.reduceat(weights, forest.starts[:-1])
    rows, columns = graph.tocoo().coords
    graph.data /= totals[rows] + totals[columns]
    return graph


def _counts(hashes: Indices, starts: Indices) -> tuple[sparse.csr_array, Indices]:
    """Returns a matrix of counts by tree and distinct hash, and the column of each given hash."""
    columns = np.unique(hashes, return_inverse=True)[1]
    counts = sparse.csr_array((np.ones(len(columns)), columns, starts), copy=True)
    counts.sum_duplicates()
    return counts, columns


def _idf(counts: sparse.csr_array) -> Scores:
    idf: Scores = np.log(1 + counts.shape[0] / np.bincount(counts.indices))
    return idf


def _node_weights(forest: Forest) -> Scores:
    counts, columns = _counts(forest.nodes["label"], forest.starts)
    return _idf(counts)[columns]


def _vectors(forest: Forest) -> sparse.csr_array:
    """Returns each tree's TF-IDF unit vector.

    The rarest terms come first, and terms that no other tree has are then dropped.
    """
    counts, _ = _counts(*terms.extract(forest))
    idf = _idf(counts)
    counts.data = np.sqrt(counts.data) * idf[counts.indices]
    lengths = np.sqrt(np.add.reduceat(counts.data**2, counts.indptr[:-1]))
    counts.data /= np.repeat(lengths, np.diff(counts.indptr))
    order = np.argsort(-idf, kind="stable")
    is_shared = np.bincount(counts.indices)[order] > 1
    return counts[:, order[is_shared]].sorted_indices()


def _nearest(vectors: sparse.csr_array, wanted: int) -> Iterator[Indices]:
    postings = vectors.T.tocsr()
    for first in range(0, vectors.shape[0], _BATCH):
        queries = vectors[first : first + _BATCH]
        spent = np.cumsum(np.append(0, np.diff(postings.indptr)[queries.indices]))
        before_row = np.repeat(spent[queries.indptr[:-1]], np.diff(queries.indptr))
        queries.data[spent[:-1] - before_row > _POSTINGS] = 0
        queries.eliminate_zeros()
        found = queries @ postings
        for row, (start, end) in enumerate(pairwise(found.indptr.tolist()), first):
            others, scores = found.indices[start:end], found.data[start:end]
            scores[others == row] = 0
            best = (
                np.argpartition(-scores, wanted)[:wanted] if end - start > wanted else slice(None)
            )
            yield others[best][scores[best] > 0]
