"""The distinct formulas of one commit, read from all of its segments."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from mathgrep.runtime.caches import cached_property
from mathgrep.runtime.threads import in_parts
from mathgrep.store.embedded.formulas import scanning
from mathgrep.store.embedded.formulas.scanning import Flags, Scan, Scores
from mathgrep.store.embedded.formulas.segment import CAPACITY, Ordinals, Segment
from mathgrep.store.queries import FormulaMatches, FormulaQuery, Terms
from mathgrep.store.values import Place

_SAMPLE_STEP = 64
_PAGE_GROWTH = 4


class FormulaReader:
    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = segments
        self._starts = np.cumsum([0, *(len(segment.keys) for segment in segments)]).tolist()

    def matching(
        self, query: FormulaQuery, expected: int, scope: Flags | None
    ) -> Iterator[FormulaMatches]:
        """If there is a `scope`, it is the result of `flags` for the formulas that may be found."""
        wanted = self._live if scope is None else scope
        if query.among is not None:
            wanted = wanted & self.flags(query.among)
        scan, scores = Scan(query), np.zeros(self._starts[-1], np.float32)

        def score(numbers: Sequence[int]) -> None:
            for number in numbers:
                own = slice(self._starts[number], self._starts[number + 1])
                scan.score(self.segments[number], wanted[own], scores[own])

        in_parts(score, range(len(self.segments)), len(scores) // CAPACITY)
        return (FormulaMatches(self._keys[at], scores[at]) for at in _pages(scores, expected))

    def flags(self, keys: Collection[int]) -> Flags:
        """For every formula of every segment, whether it has one of these keys."""
        flags, ordered = np.zeros(self._starts[-1], np.bool_), np.sort(_array(keys))
        for segment, start in zip(self.segments, self._starts, strict=False):
            flags[start + segment.locate(ordered)[1]] = True
        return flags

    def frequencies(self, terms: Terms) -> tuple[NDArray[np.int64], int]:
        counts = np.zeros(len(terms), np.int64)
        for segment in self.segments:
            counts += scanning.frequencies(segment, terms)
        return counts, sum(map(len, self.segments))

    def codes(self, keys: Sequence[int]) -> list[bytes]:
        codes = [b""] * len(keys)
        for segment, positions, ordinals in self.locate(keys):
            for position, code in zip(positions, segment.codes(ordinals), strict=True):
                codes[position] = code
        return codes

    def first_places(self, keys: Sequence[int]) -> dict[int, Place]:
        return {
            keys[position]: place
            for segment, positions, ordinals in self.locate(keys)
            for position, place in zip(positions, segment.first_places(ordinals), strict=True)
        }

    def locate(self, keys: Collection[int]) -> Iterator[tuple[Segment, list[int], Ordinals]]:
        """For each segment that holds some of the keys, give what `Segment.locate` does."""
        wanted = _array(keys)
        order = wanted.argsort()  # A binary search is faster for keys that come in order.
        wanted = wanted[order]
        for segment in self.segments:
            positions, ordinals = segment.locate(wanted)
            if len(positions):
                yield segment, order[positions].tolist(), ordinals

    @cached_property
    def _keys(self) -> NDArray[np.int64]:
        return np.concatenate([np.zeros(0, np.int64), *(one.keys for one in self.segments)])

    @cached_property
    def _live(self) -> Flags:
        return np.concatenate([np.zeros(0, np.bool_), *(one.live for one in self.segments)])


def _array(keys: Collection[int]) -> NDArray[np.int64]:
    return np.fromiter(keys, np.int64, len(keys))


def _pages(scores: Scores, expected: int) -> Iterator[NDArray[np.intp]]:
    """The positions of the positive scores, the highest first, in pages that grow.

    Only what is read is sorted. A sample of the scores tells where to cut the next page.
    """
    sample = np.sort(scores[::_SAMPLE_STEP])[::-1]
    rank, above = 2 + 2 * expected // _SAMPLE_STEP, np.inf
    while above > 0:
        cut = sample[rank] if rank < len(sample) else 0
        page = np.flatnonzero((scores > cut) & (scores <= above))
        if len(page):
            yield page[np.argsort(-scores[page])]
        rank, above = rank * _PAGE_GROWTH, cut
