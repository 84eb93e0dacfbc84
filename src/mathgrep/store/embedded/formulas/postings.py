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
HEADER = 4
"""Gaps and bitmaps have a count of 0 in the dictionary, and so many words in place of a list: the
number of postings less 1, the number of leaps or else `IS_BITMAP`, and the halves of the start."""
IS_BITMAP = LOW = CAPACITY - 1
BUCKET = 3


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
    room = BUCKET * (min(most, CAPACITY) + 1), most, most, most, 3 * most, most
    arrays = [np.empty(length, dtype) for length, dtype in zip(room, TYPES, strict=True)]
    _encode(pairs, tiled(formulas) // WORD_BITS, lengths, *arrays)
    return Postings(*(one[:length] for one, length in zip(arrays, lengths, strict=True)))


def decode(postings: Postings, formulas: int) -> Numbers:
    """The pairs that these postings were made from."""
    highs, starts, _ = postings.buckets.reshape(-1, BUCKET).T.astype(np.int64)
    terms = np.repeat(highs[:-1], np.diff(starts)) << WORD_BITS | postings.lows
    lengths = np.where(postings.counts, postings.counts, HEADER).astype(np.int64)
    is_list = np.repeat(postings.counts > 0, lengths)
    pairs = [np.repeat(terms << WORD_BITS, postings.counts) | postings.lists[is_list]]
    headers = postings.lists[~is_list].reshape(-1, HEADER).tolist()
    for term, (last, leaps, high, low) in zip(terms[postings.counts == 0], headers, strict=True):
        start = high << WORD_BITS | low
        if leaps == IS_BITMAP:
            words = postings.bitmaps[start : start + tiled(formulas) // WORD_BITS]
            bits = 1 << np.arange(WORD_BITS, dtype=np.uint16)
            ordinals = np.flatnonzero(words.reshape(-1, 1, ROW) & bits[:, None] > 0)
        else:
            gaps = postings.gaps[start : start + last + 1 + leaps]
            ordinals = gaps.cumsum(dtype=np.int64)[gaps != LEAP]
        pairs.append(term << WORD_BITS | ordinals)
    joined: Numbers = np.concatenate(pairs, dtype=np.int64)
    joined.sort(kind="stable")  # This merges the two sorted runs.
    return joined


@step
def word_of(ordinal: int) -> int:
    """Which word of a bitmap stands for a formula. Any number gives a word of the largest one."""
    return (ordinal & LOW & -TILE) >> 4 | ordinal & (ROW - 1)


@step
def bit_of(ordinal: int) -> int:
    return 1 << (ordinal >> 8 & (WORD_BITS - 1))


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
        if not bucket or buckets[bucket - BUCKET] != term >> WORD_BITS:
            buckets[bucket] = term >> WORD_BITS
            buckets[bucket + 1], buckets[bucket + 2] = entry, listed
            bucket += BUCKET
        while at < len(pairs) and pairs[at] >> WORD_BITS == term:
            lists[listed + count] = pairs[at] & LOW
            count += at == first or pairs[at] != pairs[at - 1]  # Two terms may have one hash.
            at += 1
        lows[entry], counts[entry] = term & LOW, count * (count <= _LONGEST_LIST)
        entry += 1
        if count > _LONGEST_LIST:
            start, leaps, reached = gap, 0, 0
            if count >= bitmap_length:
                start, leaps, mapped = mapped, IS_BITMAP, mapped + bitmap_length
                bitmaps[start:mapped] = 0
            for ordinal in lists[listed : listed + count]:
                if leaps == IS_BITMAP:
                    bitmaps[start + word_of(ordinal)] |= bit_of(ordinal)
                    continue
                while ordinal - reached >= LEAP:
                    gaps[gap], gap, reached, leaps = LEAP, gap + 1, reached + LEAP, leaps + 1
                gaps[gap], gap = ordinal - reached, gap + 1
                reached += gaps[gap - 1]
            lists[listed], lists[listed + 1] = count - 1, leaps
            lists[listed + 2], lists[listed + 3] = start >> WORD_BITS, start & LOW
            count = HEADER
        listed += count
    buckets[bucket], buckets[bucket + 1], buckets[bucket + 2] = CAPACITY, entry, listed
    lengths[0], lengths[1], lengths[2] = bucket + BUCKET, entry, entry
    lengths[3], lengths[4], lengths[5] = listed, gap, mapped
