"""A formula's *level* is its score in one word: its tier, and its fraction in steps."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from mathgrep.runtime.compiled import Array, step
from mathgrep.store.embedded.formulas.postings import (
    CAPACITY,
    ROW,
    WORD_BITS,
    Words,
    bit_of,
    word_of,
)
from mathgrep.store.queries import MOST_TIERS, TIER, Linear

Sizes = Annotated[NDArray[np.int32], Array(np.int32)]
Flags = Annotated[NDArray[np.bool_], Array(np.bool_)]
Scores = NDArray[np.float32]

_STEPS = 1 << 13
MAP = CAPACITY // WORD_BITS
"""The length of the largest bitmap."""
ANY_OF = MOST_TIERS
"""`maps` has a bitmap of the formulas in each tier, and then one of those that pass `any_of`."""


def scores_of(levels: Words) -> Scores:
    """A fraction is rounded up to the next step."""
    tiers, steps = np.divmod(levels - 1, _STEPS)
    return np.asarray(TIER * tiers + (steps + 1) / _STEPS, np.float32)


@step
def if_set(word: int, bit: int, value: int) -> np.uint16:
    # Operators would widen the words to 64 bits, and a vector would hold a quarter as many.
    return np.uint16(value if np.bitwise_and(np.uint16(word), np.uint16(bit)) else 0)


@step
def _value(function: Linear, weight: np.float32, size: np.float32) -> np.float32:
    f32 = np.float32
    return (
        f32(function.constant) + f32(function.per_weight) * weight + f32(function.per_node) * size
    )


@step
def level_row(
    start: int,
    sizes: Sizes,
    sums: Words,
    wanted: Flags,
    maps: Words,
    first: Linear,
    second: Linear,
    norm: Linear,
    levels: Words,
) -> None:
    """Write the levels of the row of formulas that begins at `start`."""
    f32 = np.float32
    sizes, sums, row = sizes[start : start + ROW], sums[start:], levels[start:]
    for at in range(len(sizes)):
        weight, size = f32(sums[at]), f32(sizes[at])
        limit = min(_value(first, weight, size), _value(second, weight, size))
        steps = min(f32(_STEPS - 1), f32(_STEPS) * limit / _value(norm, weight, size))
        row[at] = np.int32(steps) + 1 if limit > f32(0) else 0
    words, bit, wanted = maps[word_of(start) :], bit_of(start), wanted[start:]
    for at in range(len(sizes)):
        base = np.uint16(0)
        for tier in range(MOST_TIERS):
            base = max(base, if_set(words[tier * MAP + at], bit, (tier + 1) * _STEPS))
        level = if_set(words[ANY_OF * MAP + at], bit, row[at] + base)
        row[at] = level if wanted[at] & (row[at] != 0) else np.uint16(0)
