"""A segment's inverted index: for each term, the ordinals of the formulas that have it.

A term's high half selects a bucket of the dictionary, so only its low half is stored. Its postings
take one of three forms, by their number:

- a few are a list of ordinals, which follows that of the term before it in the bucket;
- many are the gaps between the ordinals, in a byte each;
- those of one formula in 16 or more are a bitmap.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mathgrep.runtime.compiled import Array, counts_from_start, kernel, step

Bytes = Annotated[NDArray[np.uint8], Array(np.uint8)]
Words = Annotated[NDArray[np.uint16], Array(np.uint16)]
Starts = Annotated[NDArray[np.uint32], Array(np.uint32)]
Numbers = Annotated[NDArray[np.int64], Array(np.int64)]
Spans = Annotated[NDArray[np.int64], Array(np.int64, 2)]

WORD_BITS = 16
CAPACITY = 1 << WORD_BITS
"""At this limit an ordinal still fits in a word, and a scan's sums in the processor's cache."""
ROW = 256
TILE = WORD_BITS * ROW
"""A bitmap has `ROW` words for each tile of so many formulas. Bit n of those words stands for the
tile's nth row of formulas, so that vector instructions can treat a row at once."""

LIST, GAPS, BITMAP = range(3)
LEAP = 255
"""Among gaps, this one leads to no formula. It makes up a longer gap with those that follow."""
_LONGEST_LIST = 255
_HEADER = 4
"""Gaps and bitmaps have a count of 0 in the dictionary, and so many words in place of a list: the
number of postings less 1, the number of leaps or else `_IS_BITMAP`, and the halves of the start."""
_IS_BITMAP = _LOW = CAPACITY - 1
_BUCKET = 3
FORM, COUNT, START, END = range(4)
"""The columns of *spans*, which have a row for each term: what `find` gives for it."""


class Postings(NamedTuple):
    buckets: Starts
    """For each high half that occurs, and once more at the end: that half, and where its terms
    begin in `lows` and their postings in `lists`."""
    lows: Words
    counts: Bytes
    lists: Words
    gaps: Bytes
    bitmaps: Words


TYPES = "<u4", "<u2", "u1", "<u2", "u1", "<u2"


def tiled(formulas: int) -> int:
    """How many formulas there is room for in the tiles that so many take."""
    return formulas + -formulas % TILE


def encode(pairs: Numbers, formulas: int) -> Postings:
    """A pair is a term, followed by the bits of an ordinal. The pairs are sorted."""
    most, lengths = len(pairs), np.zeros(len(TYPES), np.int64)
    room = _BUCKET * (min(most, CAPACITY) + 1), most, most, most, 3 * most, most
    arrays = [np.empty(length, dtype) for length, dtype in zip(room, TYPES, strict=True)]
    _encode(pairs, tiled(formulas) // WORD_BITS, lengths, *arrays)
    return Postings(*(one[:length] for one, length in zip(arrays, lengths, strict=True)))


def decode(postings: Postings, formulas: int) -> Numbers:
    """The pairs that these postings were made from."""
    highs, starts, _ = postings.buckets.reshape(-1, _BUCKET).T.astype(np.int64)
    terms = np.repeat(highs[:-1], np.diff(starts)) << WORD_BITS | postings.lows
    lengths = np.where(postings.counts, postings.counts, _HEADER).astype(np.int64)
    is_list = np.repeat(postings.counts > 0, lengths)
    pairs = [np.repeat(terms << WORD_BITS, postings.counts) | postings.lists[is_list]]
    headers = postings.lists[~is_list].reshape(-1, _HEADER).tolist()
    for term, (last, leaps, high, low) in zip(terms[postings.counts == 0], headers, strict=True):
        start = high << WORD_BITS | low
        if leaps == _IS_BITMAP:
            words = postings.bitmaps[start : start + tiled(formulas) // WORD_BITS]
            bits = 1 << np.arange(WORD_BITS, dtype=np.uint16)
            ordinals = np.flatnonzero(words.reshape(-1, 1, ROW) & bits[:, None] > 0)
        else:
            gaps = postings.gaps[start : start + last + 1 + leaps]
            ordinals = gaps.cumsum(dtype=np.int64)[gaps != LEAP]
        pairs.append(term << WORD_BITS | ordinals)
    joined = np.concatenate(pairs)
    joined.sort(kind="stable")  # This merges the two sorted runs.
    return joined


@step
def word_of(ordinal: int) -> int:
    """Which word of a bitmap stands for a formula. Any number gives a word of the largest one."""
    return (ordinal & _LOW & -TILE) >> 4 | ordinal & (ROW - 1)


@step
def bit_of(ordinal: int) -> int:
    return 1 << (ordinal >> 8 & (WORD_BITS - 1))


@step
def _bucket_of(buckets: Starts, term: int) -> int:
    """The number of a term's bucket, or -1 if it has none."""
    high, last = term >> WORD_BITS, len(buckets) // _BUCKET - 2
    # In a large segment nearly every high half occurs, which leaves little to search.
    bucket, above = max(0, high - (_LOW - last)), min(high, last)
    while bucket < above:
        middle = (bucket + above) >> 1
        is_below = buckets[_BUCKET * middle] < high
        bucket, above = (middle + 1, above) if is_below else (bucket, middle)
    return bucket if bucket <= last and buckets[_BUCKET * bucket] == high else -1


@kernel
@counts_from_start
def look_up(
    buckets: Starts, lows: Words, counts: Bytes, lists: Words, terms: Numbers, spans: Spans
) -> None:
    """Write each term's row of `spans`."""
    # Nearly every read misses the cache. The first two passes only fetch what the third will need:
    # nothing in them waits for what is read, so the processor fetches many places at once.
    for at in range(len(terms)):
        spans[at, FORM] = buckets[min(_BUCKET * (terms[at] >> WORD_BITS) + 1, len(buckets) - 1)]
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
    first, end = buckets[_BUCKET * bucket + 1], buckets[_BUCKET * bucket + _BUCKET + 1]
    start, own_lows, own_counts = buckets[_BUCKET * bucket + 2], lows[first:end], counts[first:end]
    for at in range(min(len(own_lows), len(own_counts))):
        count = np.int64(own_counts[at])
        if own_lows[at] != term & _LOW:
            start += count or _HEADER
        elif count:
            return LIST, int(count), int(start), int(start + count)
        elif start + _HEADER <= len(lists):
            count, leaps = np.int64(lists[start]) + 1, np.int64(lists[start + 1])
            start = np.int64(lists[start + 2]) << WORD_BITS | np.int64(lists[start + 3])
            form = BITMAP if leaps == _IS_BITMAP else GAPS
            return form, int(count), int(start), int(start + count + leaps)
    return LIST, 0, 0, 0


@kernel
@counts_from_start
def _encode(
    pairs: Numbers,
    bitmap_length: int,
    lengths: Numbers,
    buckets: Starts,
    lows: Words,
    counts: Bytes,
    lists: Words,
    gaps: Bytes,
    bitmaps: Words,
) -> None:
    bucket = entry = listed = gap = mapped = at = 0
    while at < len(pairs):
        term, first, count = pairs[at] >> WORD_BITS, at, 0
        if not bucket or buckets[bucket - _BUCKET] != term >> WORD_BITS:
            buckets[bucket] = term >> WORD_BITS
            buckets[bucket + 1], buckets[bucket + 2] = entry, listed
            bucket += _BUCKET
        while at < len(pairs) and pairs[at] >> WORD_BITS == term:
            lists[listed + count] = pairs[at] & _LOW
            count += at == first or pairs[at] != pairs[at - 1]  # Two terms may have one hash.
            at += 1
        lows[entry], counts[entry] = term & _LOW, count * (count <= _LONGEST_LIST)
        entry += 1
        if count > _LONGEST_LIST:
            start, leaps, reached = gap, 0, 0
            if count >= bitmap_length:
                start, leaps, mapped = mapped, _IS_BITMAP, mapped + bitmap_length
                bitmaps[start:mapped] = 0
            for ordinal in lists[listed : listed + count]:
                if leaps == _IS_BITMAP:
                    bitmaps[start + word_of(ordinal)] |= bit_of(ordinal)
                    continue
                while ordinal - reached >= LEAP:
                    gaps[gap], gap, reached, leaps = LEAP, gap + 1, reached + LEAP, leaps + 1
                gaps[gap], gap = ordinal - reached, gap + 1
                reached += gaps[gap - 1]
            lists[listed], lists[listed + 1] = count - 1, leaps
            lists[listed + 2], lists[listed + 3] = start >> WORD_BITS, start & _LOW
            count = _HEADER
        listed += count
    buckets[bucket], buckets[bucket + 1], buckets[bucket + 2] = CAPACITY, entry, listed
    lengths[0], lengths[1], lengths[2] = bucket + _BUCKET, entry, entry
    lengths[3], lengths[4], lengths[5] = listed, gap, mapped
