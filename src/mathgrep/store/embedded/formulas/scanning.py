"""Scores every formula of a segment for a query, one term's postings at a time."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from mathgrep.runtime.compiled import Array, counts_from_start, kernel, step
from mathgrep.store.embedded.formulas.postings import (
    BITMAP,
    CAPACITY,
    COUNT,
    END,
    FORM,
    GAPS,
    LEAP,
    LIST,
    ROW,
    START,
    WORD_BITS,
    Bytes,
    Numbers,
    Spans,
    Starts,
    Words,
    bit_of,
    find,
    look_up,
    word_of,
)
from mathgrep.store.embedded.formulas.segment import Segment
from mathgrep.store.queries import MOST_TIERS, TIER, FormulaQuery, Linear, Terms

Sizes = Annotated[NDArray[np.int32], Array(np.int32)]
Flags = Annotated[NDArray[np.bool_], Array(np.bool_)]
Scores = NDArray[np.float32]

_STEPS = 1 << 13
"""A formula's *level* is its score in a word: its tier, and its fraction in so many steps."""
_MAP = CAPACITY // WORD_BITS
_AT_ONCE = 4
# The scratch array holds bitmaps of the largest length: one for each tier, and then these.
_ANY_OF, _HAVING, _NARROWED = range(MOST_TIERS, MOST_TIERS + 3)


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
        scratch = np.empty((_NARROWED + 1) * _MAP, np.uint16)
        _scan(*segment.postings, segment.sizes, spans, *self._query, wanted, scratch, sums, levels)


def scores_of(levels: Words) -> Scores:
    """A fraction is rounded up to the next step."""
    tiers, steps = np.divmod(levels - 1, _STEPS)
    return np.asarray(TIER * tiers + (steps + 1) / _STEPS, np.float32)


def spans_in(segments: Sequence[Segment], terms: Terms) -> NDArray[np.int64]:
    """For each segment, the spans of the terms. Their counts leave out the removed formulas."""
    spans = np.empty((len(segments), len(terms), 4), np.int64)
    for segment, own in zip(segments, spans, strict=True):
        look_up(*segment.postings[:4], terms, own)
        if segment.removed:
            _leave_out(*segment.postings[3:], segment.removed_ordinals, own)
    return spans


@kernel
@counts_from_start
def _leave_out(lists: Words, gaps: Bytes, bitmaps: Words, removed: Numbers, spans: Spans) -> None:
    for at in range(len(spans)):
        form, count, start, end = spans[at, FORM], 0, spans[at, START], spans[at, END]
        if form == BITMAP:
            words = bitmaps[start:]
            for ordinal in removed:
                word = word_of(ordinal)
                count += word < len(words) and words[word] & bit_of(ordinal) != 0
        else:
            ordinal = passed = 0
            for one in range(start, min(end, len(gaps) if form == GAPS else len(lists))):
                ordinal = ordinal + gaps[one] if form == GAPS else np.int64(lists[one])
                while passed + 1 < len(removed) and removed[passed] < ordinal:
                    passed += 1
                count += removed[passed] == ordinal and (form == LIST or gaps[one] != LEAP)
        spans[at, COUNT] -= count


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
    # `cuts` divide `query` into its weights, and the terms of its tiers and `any_of`.
    length, is_any_wanted = len(levels) // WORD_BITS, False
    scratch[: _HAVING * _MAP] = 0
    levels[:] = 0
    for part in range(len(cuts) - 2, -1, -1):
        if part < tiers and not is_any_wanted:
            return
        terms = query[cuts[part] : cuts[part + 1]]
        having, found = (
            scratch[_HAVING * _MAP :],
            scratch[_MAP * (part if part < tiers else _ANY_OF) :],
        )
        if _have_all(buckets, lows, counts, lists, gaps, bitmaps, terms, length, having):
            is_any_wanted = True
            for at in range(length):
                found[at] |= having[at]
    if not is_any_wanted:
        return
    sums[: len(levels)] = 0
    a = b = c = weight_a = weight_b = weight_c = waiting = 0
    for at in range(len(spans)):
        weight, form, start, end = query[at], spans[at, FORM], spans[at, START], spans[at, END]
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
                weights = weight_a, weight_b, weight_c, weight
                _add_bitmaps(bitmaps, length, (a, b, c, start), weights, sums)
                weight = weight_a = weight_b = waiting = 0
            a, b, c, weight_a, weight_b, weight_c = start, a, b, weight, weight_a, weight_b
    if waiting:
        _add_bitmaps(bitmaps, length, (a, b, c, a), (weight_a, weight_b, weight_c, 0), sums)
    for start in range(0, len(sizes), ROW):
        _level_row(start, sizes, sums, wanted, scratch, first, second, norm, levels)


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
    having, narrowed = scratch[:length], scratch[_MAP:]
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
                    _if_set(a[at], bit, weights[0])
                    + _if_set(b[at], bit, weights[1])
                    + _if_set(c[at], bit, weights[2])
                    + _if_set(d[at], bit, weights[3])
                )


@step
def _if_set(word: int, bit: int, value: int) -> np.uint16:
    # Operators would widen the words to 64 bits, and a vector would hold a quarter as many.
    return np.uint16(value if np.bitwise_and(np.uint16(word), np.uint16(bit)) else 0)


@step
def _value(function: Linear, weight: np.float32, size: np.float32) -> np.float32:
    f32 = np.float32
    return (
        f32(function.constant) + f32(function.per_weight) * weight + f32(function.per_node) * size
    )


@step
def _level_row(
    start: int,
    sizes: Sizes,
    sums: Words,
    wanted: Flags,
    scratch: Words,
    first: Linear,
    second: Linear,
    norm: Linear,
    levels: Words,
) -> None:
    f32 = np.float32
    sizes, sums, row = sizes[start : start + ROW], sums[start:], levels[start:]
    for at in range(len(sizes)):
        weight, size = f32(sums[at]), f32(sizes[at])
        limit = min(_value(first, weight, size), _value(second, weight, size))
        steps = min(f32(_STEPS - 1), f32(_STEPS) * limit / _value(norm, weight, size))
        row[at] = np.int32(steps) + 1 if limit > f32(0) else 0
    words, bit, wanted = scratch[word_of(start) :], bit_of(start), wanted[start:]
    for at in range(len(sizes)):
        base = np.uint16(0)
        for tier in range(MOST_TIERS):
            base = max(base, _if_set(words[tier * _MAP + at], bit, (tier + 1) * _STEPS))
        level = _if_set(words[_ANY_OF * _MAP + at], bit, row[at] + base)
        row[at] = level if wanted[at] & (row[at] != 0) else np.uint16(0)
