"""Scores every formula of a segment for a query, one term's postings at a time."""

import numpy as np

from mathgrep.runtime.compiled import counts_from_start, kernel, step
from mathgrep.store.embedded.formulas.dictionary import END, FORM, START, Spans, find
from mathgrep.store.embedded.formulas.levels import ANY_OF, MAP, Flags, Sizes, if_set, level_row
from mathgrep.store.embedded.formulas.postings import (
    BITMAP,
    CAPACITY,
    GAPS,
    LEAP,
    LIST,
    ROW,
    WORD_BITS,
    Bytes,
    Numbers,
    Starts,
    Words,
    bit_of,
    word_of,
)
from mathgrep.store.embedded.formulas.segment import Segment
from mathgrep.store.queries import FormulaQuery, Linear

_AT_ONCE = 4
# The scratch array holds bitmaps of the largest length: those that levels need, and then these.
_HAVING, _NARROWED = ANY_OF + 1, ANY_OF + 2


class Scan:
    """A query, prepared once for all the segments that it is run on."""

    def __init__(self, query: FormulaQuery) -> None:
        any_of = [np.zeros(0, np.int64)] if query.any_of is None else query.any_of
        parts = *query.tiers, *any_of
        self._query = (
            np.concatenate([query.weights, *parts]),
            np.cumsum([len(query.weights), *map(len, parts)]),
            len(query.tiers),
            *query.limits,
            query.norm,
        )

    def score(
        self, segment: Segment, spans: Spans, wanted: Flags, sums: Words, levels: Words
    ) -> None:
        """Write each formula's weight, and its level if it is wanted and matches, or else 0.

        `spans` are those of the query's terms. `sums` has room for any ordinal that a damaged file
        could hold. `levels` ends with the segment's last tile.
        """
        scratch = np.empty((_NARROWED + 1) * MAP, np.uint16)
        _scan(*segment.postings, segment.sizes, spans, *self._query, wanted, scratch, sums, levels)


@kernel
@counts_from_start
def _scan(
    buckets: Starts,
    lows: Words,
    counts: Bytes,
    lists: Words,
    gaps: Bytes,
    bitmaps: Words,
    sizes: Sizes,
    spans: Spans,
    query: Numbers,
    cuts: Numbers,
    tiers: int,
    first: Linear,
    second: Linear,
    norm: Linear,
    wanted: Flags,
    scratch: Words,
    sums: Words,
    levels: Words,
) -> None:
    # `cuts` divide `query` into its weights, and the terms of its tiers and `any_of`. The
    # latter come first, since they leave nothing to do in most segments.
    length, is_any_wanted = len(levels) // WORD_BITS, False
    scratch[: _HAVING * MAP] = 0
    levels[:] = 0
    for part in range(len(cuts) - 2, -1, -1):
        if part < tiers and not is_any_wanted:
            return
        terms = query[cuts[part] : cuts[part + 1]]
        having, found = (
            scratch[_HAVING * MAP :],
            scratch[MAP * (part if part < tiers else ANY_OF) :],
        )
        if _have_all(buckets, lows, counts, lists, gaps, bitmaps, terms, length, having):
            is_any_wanted = True
            for at in range(length):
                found[at] |= having[at]
    if not is_any_wanted:
        return
    _add_up(lists, gaps, bitmaps, spans, query, length, sums)
    for start in range(0, len(sizes), ROW):
        level_row(start, sizes, sums, wanted, scratch, first, second, norm, levels)


@step
def _have_all(
    buckets: Starts,
    lows: Words,
    counts: Bytes,
    lists: Words,
    gaps: Bytes,
    bitmaps: Words,
    terms: Numbers,
    length: int,
    scratch: Words,
) -> bool:
    """Whether any formula has all the terms. If so, their bitmap is at the start of `scratch`."""
    having, narrowed = scratch[:length], scratch[MAP:]
    having[:] = CAPACITY - 1
    for term in terms:
        form, count, start, end = find(buckets, lows, counts, lists, term)
        if not count or (form == BITMAP and start + length > len(bitmaps)):
            return False
        if form != BITMAP:
            narrowed[:length] = 0
        if form == LIST:
            for ordinal in lists[start:end]:
                narrowed[word_of(ordinal)] |= bit_of(ordinal)
        elif form == GAPS:
            reached = 0
            for gap in gaps[start:end]:
                reached += gap
                narrowed[word_of(reached)] |= bit_of(reached) * (gap != LEAP)
        words, left = bitmaps[start:] if form == BITMAP else narrowed, np.uint16(0)
        for at in range(length):
            having[at] &= words[at]
            left = np.uint16(left | having[at])
        if not left:
            return False
    return True


@step
def _add_up(
    lists: Words,
    gaps: Bytes,
    bitmaps: Words,
    spans: Spans,
    weights: Numbers,
    length: int,
    sums: Words,
) -> None:
    """Give each formula the sum of its terms' weights. A bitmap has this `length`."""
    sums[: WORD_BITS * length] = 0
    # Up to three bitmaps wait for a fourth. An empty place among them has no weight.
    a = b = c = weight_a = weight_b = weight_c = waiting = 0
    for at in range(len(spans)):
        weight, form, start, end = weights[at], spans[at, FORM], spans[at, START], spans[at, END]
        if form == LIST:
            for ordinal in lists[start:end]:
                sums[ordinal] += weight
        elif form == GAPS:
            reached = np.uint16(0)
            for gap in gaps[start:end]:
                reached = np.uint16(reached + gap)
                sums[reached] += weight * (gap != LEAP)
        elif start + length <= len(bitmaps):
            waiting += 1
            if waiting == _AT_ONCE:
                four = weight_a, weight_b, weight_c, weight
                _add_bitmaps(bitmaps, length, (a, b, c, start), four, sums)
                weight = weight_a = weight_b = waiting = 0
            a, b, c, weight_a, weight_b, weight_c = start, a, b, weight, weight_a, weight_b
    if waiting:
        _add_bitmaps(bitmaps, length, (a, b, c, a), (weight_a, weight_b, weight_c, 0), sums)


@step
def _add_bitmaps(
    bitmaps: Words, length: int, starts: tuple[int, ...], weights: tuple[int, ...], sums: Words
) -> None:
    """Add the weights of four terms at once, which spares most reads and writes of the sums."""
    for tile in range(0, length, ROW):
        a, b = bitmaps[starts[0] + tile :], bitmaps[starts[1] + tile :]
        c, d = bitmaps[starts[2] + tile :], bitmaps[starts[3] + tile :]
        for place in range(WORD_BITS):
            row, bit = sums[WORD_BITS * tile + place * ROW :], 1 << place
            for at in range(ROW):
                row[at] += (
                    if_set(a[at], bit, weights[0])
                    + if_set(b[at], bit, weights[1])
                    + if_set(c[at], bit, weights[2])
                    + if_set(d[at], bit, weights[3])
                )
