"""Scores every formula of a segment for a query, one term's postings at a time."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from mathgrep.runtime.compiled import Array, kernel, step
from mathgrep.store.embedded.formulas.segment import CAPACITY, Segment
from mathgrep.store.queries import MOST_TIERS, TIER, FormulaQuery, Linear, Terms

Postings = Annotated[NDArray[np.uint16], Array(np.uint16)]
Spans = Annotated[NDArray[np.int64], Array(np.int64, 2)]
Counts = Annotated[NDArray[np.int64], Array(np.int64)]
Sizes = Annotated[NDArray[np.int32], Array(np.int32)]
Flags = Annotated[NDArray[np.bool_], Array(np.bool_)]
Scores = Annotated[NDArray[np.float32], Array(np.float32)]

# One accumulator holds a formula's weight in its low bits, and above them a count for each tier.
_WEIGHT_BITS, _COUNT_BITS = 31, 8
_MOST_WEIGHT, _MOST_COUNT = (1 << _WEIGHT_BITS) - 1, (1 << _COUNT_BITS) - 1


class Scan:
    """A query, prepared once for all the segments that it is run on."""

    def __init__(self, query: FormulaQuery) -> None:
        self._any_of = query.any_of
        # Weights are rounded up, and a tier needs only its first terms. Both only raise a score.
        unit = 2 * (query.weights.sum() or 1) / _MOST_WEIGHT
        tiers = [tier[:_MOST_COUNT] for tier in query.tiers]
        terms = [query.terms, *tiers]
        increments = [np.ceil(query.weights / unit).astype(np.int64)]
        self._needed = np.full(MOST_TIERS, -1)
        for at, tier in enumerate(tiers):
            increments.append(np.full(len(tier), 1 << (_WEIGHT_BITS + at * _COUNT_BITS)))
            self._needed[at] = len(tier)
        self._terms, columns = np.unique(np.concatenate(terms), return_inverse=True)
        self._increments = np.zeros(len(self._terms), np.int64)
        np.add.at(self._increments, columns, np.concatenate(increments))
        self._functions = [
            one._replace(per_weight=one.per_weight * unit) for one in (*query.limits, query.norm)
        ]

    def score(self, segment: Segment, wanted: Flags, scores: Scores) -> None:
        """Write the scores of the wanted formulas that match, and leave the others' at 0."""
        if self._any_of is not None:
            having = [_having_all(segment, terms) for terms in self._any_of]
            wanted = wanted & np.any(having, axis=0)
        if wanted.any():
            sums = _sums(segment, self._terms, self._increments)
            first, second, norm = self._functions
            _score(sums, segment.sizes, wanted, self._needed, first, second, norm, scores)


def frequencies(segment: Segment, terms: Terms) -> NDArray[np.int64]:
    """How many of the segment's formulas have each term. Removed ones do not count."""
    spans = segment.spans(terms)
    counts: NDArray[np.int64] = spans[:, 1] - spans[:, 0]
    if segment.removed:
        _count_live(segment.postings, spans, np.resize(segment.live, CAPACITY), counts)
    return counts


def _having_all(segment: Segment, terms: Terms) -> Flags:
    spans = segment.spans(terms)
    if (spans[:, 0] == spans[:, 1]).any():
        return np.zeros(len(segment.keys), np.bool_)
    having: Flags = _sums(segment, terms, np.ones(len(terms), np.int64)) == len(terms)
    return having


def _sums(segment: Segment, terms: Terms, increments: Counts) -> Counts:
    # Kernels check no bounds, so there is room for any posting that a damaged file could hold.
    sums = np.zeros(CAPACITY, np.int64)
    _accumulate(segment.postings, segment.spans(terms), increments, sums)
    return sums[: len(segment.keys)]


@kernel
def _accumulate(postings: Postings, spans: Spans, increments: Counts, sums: Counts) -> None:
    for term in range(len(spans)):
        increment = increments[term]
        for ordinal in postings[spans[term, 0] : spans[term, 1]]:
            sums[ordinal] += increment


@kernel
def _count_live(postings: Postings, spans: Spans, live: Flags, counts: Counts) -> None:
    for term in range(len(spans)):
        count = 0
        for ordinal in postings[spans[term, 0] : spans[term, 1]]:
            count += live[ordinal]
        counts[term] = count


@step
def _value(function: Linear, weight: float, size: float) -> float:
    return function.constant + function.per_weight * weight + function.per_node * size


@kernel
def _score(
    sums: Counts,
    sizes: Sizes,
    wanted: Flags,
    needed: Counts,
    first: Linear,
    second: Linear,
    norm: Linear,
    scores: Scores,
) -> None:
    for at in range(len(sums)):
        weight, size = float(np.int32(sums[at] & _MOST_WEIGHT)), float(sizes[at])
        limit = min(_value(first, weight, size), _value(second, weight, size))
        tier = 0
        for below in range(MOST_TIERS):
            count = (sums[at] >> (_WEIGHT_BITS + below * _COUNT_BITS)) & _MOST_COUNT
            tier = below + 1 if count == needed[below] else tier
        score = min(1.0, limit / _value(norm, weight, size)) + np.int32(TIER * tier)
        scores[at] = score if wanted[at] & (limit > 0) else 0.0
