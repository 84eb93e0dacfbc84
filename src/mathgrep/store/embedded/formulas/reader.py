"""The distinct formulas of one commit, read from all of its segments."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mathgrep.runtime.caches import cached_property
from mathgrep.runtime.threads import in_parts
from mathgrep.store.embedded.formulas.dictionary import COUNT, spans_in
from mathgrep.store.embedded.formulas.levels import Flags, scores_of
from mathgrep.store.embedded.formulas.postings import CAPACITY, Words, tiled
from mathgrep.store.embedded.formulas.scanning import Scan
from mathgrep.store.embedded.formulas.segment import Ordinals, Segment
from mathgrep.store.queries import FormulaMatches, FormulaQuery, Terms
from mathgrep.store.values import Place

_SAMPLE_STEP = 64
_LEAST_RANK = 8
_PAGE_GROWTH = 4
_FORMULAS_PER_THREAD = 2 * CAPACITY


class FormulaReader:
    """A formula's *position* is its ordinal plus the room in the tiles of the segments before."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = segments
        self._latest: tuple[Terms, NDArray[np.int64]] | None = None
        self._starts = np.cumsum([0, *(tiled(len(one.keys)) for one in segments)]).tolist()
        self._threads = self._starts[-1] // _FORMULAS_PER_THREAD

    def matching(
        self, query: FormulaQuery, expected: int, scope: Flags | None
    ) -> Iterator[FormulaMatches]:
        """If there is a `scope`, it is the result of `flags` for the formulas that may be found."""
        wanted = self._live if scope is None else scope
        if query.among is not None:
            wanted = wanted & self.flags(query.among)
        scan, spans, starts = Scan(query), self._spans(query.terms), self._starts
        sums, levels = np.empty(starts[-1] + CAPACITY, np.uint16), np.empty(starts[-1], np.uint16)

        def score(numbers: Sequence[int]) -> None:
            for number in numbers:
                own = slice(starts[number], starts[number + 1])
                scan.score(
                    self.segments[number],
                    spans[number],
                    wanted[own],
                    sums[own.start :],
                    levels[own],
                )

        in_parts(score, range(len(self.segments)), self._threads)
        return (
            FormulaMatches(
                self._keys[at], scores_of(levels[at]), partial(self._codes, at), sums[at]
            )
            for at in _pages(levels, expected)
        )

    def _codes(self, page: NDArray[np.intp], some: NDArray[np.intp]) -> list[bytes]:
        order = page[some].argsort()
        positions = page[some[order]]
        cuts = positions.searchsorted(self._starts).tolist()
        parts = zip(self.segments, self._starts, cuts, cuts[1:], strict=False)
        found = (one.codes(positions[a:b] - start) for one, start, a, b in parts if a < b)
        return list(map(list(chain.from_iterable(found)).__getitem__, order.argsort().tolist()))

    def flags(self, keys: Collection[int]) -> Flags:
        """For every formula of every segment, whether it has one of these keys."""
        flags, ordered = np.zeros(self._starts[-1], np.bool_), np.sort(_array(keys))
        for segment, start in zip(self.segments, self._starts, strict=False):
            flags[start + segment.locate(ordered)[1]] = True
        return flags

    def frequencies(self, terms: Terms) -> tuple[NDArray[np.int64], int]:
        return self._spans(terms)[:, :, COUNT].sum(axis=0), sum(map(len, self.segments))

    def _spans(self, terms: Terms) -> NDArray[np.int64]:
        """A search asks for its terms' frequencies, and then scans them. They are found once."""
        latest = self._latest
        if latest is None or latest[0] is not terms:
            parts = in_parts(partial(spans_in, terms=terms), self.segments, self._threads)
            latest = self._latest = terms, np.concatenate(parts)
        return latest[1]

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
        return self._by_position((one.keys for one in self.segments), np.int64)

    @cached_property
    def _live(self) -> Flags:
        return self._by_position((one.live for one in self.segments), np.bool_)

    def _by_position(self, columns: Iterable[NDArray[Any]], dtype: type) -> NDArray[Any]:
        joined: NDArray[Any] = np.zeros(self._starts[-1], dtype)
        for column, start in zip(columns, self._starts, strict=False):
            joined[start : start + len(column)] = column
        return joined


def _array(keys: Collection[int]) -> NDArray[np.int64]:
    return np.fromiter(keys, np.int64, len(keys))


def _pages(levels: Words, expected: int) -> Iterator[NDArray[np.intp]]:
    """The positions of the positive levels, the highest first, in pages that grow.

    Only what is read is sorted. A sample of the levels tells where to cut the next page.
    """
    sample = np.sort(levels[::_SAMPLE_STEP].astype(np.int32))[::-1]
    rank, above = _LEAST_RANK + 4 * expected // _SAMPLE_STEP, CAPACITY - 1
    while above:
        cut = int(sample[rank]) if rank < len(sample) else 0
        page = np.flatnonzero(levels > cut)
        page = page[levels[page] <= above]
        if len(page):
            yield page[np.argsort(~levels[page], kind="stable")]
        rank, above = rank * _PAGE_GROWTH, cut
