"""Finds where terms' postings lie in segments."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from mathgrep.runtime.compiled import Array, counts_from_start, kernel, step
from mathgrep.store.embedded.formulas.postings import (
    BITMAP,
    BUCKET,
    GAPS,
    HEADER,
    IS_BITMAP,
    LEAP,
    LIST,
    LOW,
    WORD_BITS,
    Bytes,
    Numbers,
    Starts,
    Words,
    bit_of,
    word_of,
)
from mathgrep.store.embedded.formulas.segment import Segment
from mathgrep.store.queries import Terms

Spans = Annotated[NDArray[np.int64], Array(np.int64, 2)]

FORM, COUNT, START, END = range(4)
"""The columns of *spans*, which have a row for each term: what `find` gives for it."""


def spans_in(segments: Sequence[Segment], terms: Terms) -> NDArray[np.int64]:
    """For each segment, the spans of the terms. Their counts leave out the removed formulas."""
    spans = np.empty((len(segments), len(terms), 4), np.int64)
    for segment, own in zip(segments, spans, strict=True):
        _look_up(*segment.postings[:4], terms, own)
        if segment.removed:
            _leave_out(*segment.postings[3:], segment.removed_ordinals, own)
    return spans


@step
def _bucket_of(buckets: Starts, term: int) -> int:
    """The number of a term's bucket, or -1 if it has none."""
    high, last = term >> WORD_BITS, len(buckets) // BUCKET - 2
    # In a large segment nearly every high half occurs, which leaves little to search.
    bucket, above = max(0, high - (LOW - last)), min(high, last)
    while bucket < above:
        middle = (bucket + above) >> 1
        is_below = buckets[BUCKET * middle] < high
        bucket, above = (middle + 1, above) if is_below else (bucket, middle)
    return bucket if bucket <= last and buckets[BUCKET * bucket] == high else -1


@kernel
@counts_from_start
def _look_up(
    buckets: Starts, lows: Words, counts: Bytes, lists: Words, terms: Numbers, spans: Spans
) -> None:
    """Write each term's row of `spans`."""
    # Nearly every read misses the cache. The first two passes only fetch what the third will need:
    # nothing in them waits for what is read, so the processor fetches many places at once.
    for at in range(len(terms)):
        spans[at, FORM] = buckets[min(BUCKET * (terms[at] >> WORD_BITS) + 1, len(buckets) - 1)]
    for at in range(len(terms) if len(counts) else 0):
        entry = min(spans[at, FORM], len(counts) - 1, len(lows) - 1)
        spans[at, COUNT] = lows[entry] + counts[entry]
    for at in range(len(terms)):
        found = find(buckets, lows, counts, lists, terms[at])
        spans[at, FORM], spans[at, COUNT], spans[at, START], spans[at, END] = found


@step
def find(
    buckets: Starts, lows: Words, counts: Bytes, lists: Words, term: int
) -> tuple[int, int, int, int]:
    """The form of a term's postings, their number, and where they begin and end.

    The arrays come from disk, and compiled code checks no bounds. So they are read by slices, here
    and by the caller, which no damage can take past their ends.
    """
    bucket = _bucket_of(buckets, term)
    if bucket < 0:
        return LIST, 0, 0, 0
    first, end = buckets[BUCKET * bucket + 1], buckets[BUCKET * bucket + BUCKET + 1]
    start, own_lows, own_counts = buckets[BUCKET * bucket + 2], lows[first:end], counts[first:end]
    for at in range(min(len(own_lows), len(own_counts))):
        count = np.int64(own_counts[at])
        if own_lows[at] != term & LOW:
            start += count or HEADER
        elif count:
            return LIST, int(count), int(start), int(start + count)
        elif start + HEADER <= len(lists):
            count, leaps = np.int64(lists[start]) + 1, np.int64(lists[start + 1])
            start = np.int64(lists[start + 2]) << WORD_BITS | np.int64(lists[start + 3])
            form = BITMAP if leaps == IS_BITMAP else GAPS
            return form, int(count), int(start), int(start + count + leaps)
    return LIST, 0, 0, 0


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
