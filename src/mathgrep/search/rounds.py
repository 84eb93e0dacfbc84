"""Ranks in rounds of growing depth, so that a hit's rank never depends on how many are wanted.

Each round takes its own candidates and fixes the next stretch of the list. The first is small,
since it is the one that most searches need.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import count
from typing import TypeVar

Item = TypeVar("Item")
Ranked = Iterable[tuple[float, Item]]
Round = tuple[Iterable[tuple[float, Hashable, Item]], bool]
"""Each item's score and identity with the item, the best first; and whether there are no more."""

_BOTTOMLESS = 15


def quota(depth: int) -> int:
    """The length of the list after a round: 10, then 1,000, 10,000 and so on."""
    return int(100 * 10**depth) if depth else 10


def in_rounds(rank: Callable[[int], Round[Item]], first: int = 0) -> Iterator[tuple[float, Item]]:
    """Items with falling scores. `rank` is given the round's depth."""
    seen: set[Hashable] = set()
    ceiling = math.inf
    for depth in count(first):
        (ranked, is_last), wanted = rank(depth), quota(depth)
        for score, identity, item in ranked:
            if identity not in seen:
                seen.add(identity)
                # An item that an earlier round missed may score more than one that it kept.
                if score < ceiling:
                    ceiling = score
                yield ceiling, item
                if len(seen) == wanted:
                    break
        else:
            if is_last:
                return


def distinct(ranked: Ranked[Item], identity: Callable[[Item], Hashable]) -> Ranked[Item]:
    """Each item where it first comes, with falling scores: one round that has no quota."""
    items = ((score, identity(item), item) for score, item in ranked)
    return in_rounds(lambda _: (items, True), _BOTTOMLESS)
