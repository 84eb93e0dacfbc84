"""Keeps the distinct formulas in step with their occurrences during an update.

A segment never changes. A formula that loses its last occurrence is marked as removed. A formula
whose first place changes is also marked as removed, and is written again into a new segment. An
update that removes anything replaces each segment that has marks by a copy without those formulas.
"""

from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import islice

import numpy as np
from msgspec.structs import replace

from mathgrep.runtime.cancellation import Cancellation
from mathgrep.store.embedded.formulas.files import SegmentFiles, new_segment
from mathgrep.store.embedded.formulas.postings import CAPACITY
from mathgrep.store.embedded.formulas.segment import Segment, StoredFormula, content_of
from mathgrep.store.embedded.snapshot import EmbeddedSnapshot
from mathgrep.store.rows import OCCURRENCE
from mathgrep.store.terms import Analyser
from mathgrep.store.values import Place

_BUILDERS = 3
"""So many threads keep up with the most workers that indexing starts."""
_MOST_NOTED = 1 << 14


class FormulaWriter:
    def __init__(self, files: SegmentFiles, before: EmbeddedSnapshot, analyse: Analyser) -> None:
        self._files, self._before, self._analyse = files, before, analyse
        self._seen = np.array([-1], np.int64)
        """The sorted keys of the formulas that were looked up already. There may be millions."""
        self._noted: dict[int, StoredFormula] = {}
        """The formulas of new documents that have not yet been looked for in the index."""
        self._new_firsts: dict[int, Place] = {}
        """For formulas that were there before, their first place among the new documents."""
        self._unwritten: dict[int, StoredFormula] = {}
        self._builders, self._cancellation = ThreadPoolExecutor(_BUILDERS), Cancellation()
        self._building: deque[Future[bytes]] = deque()
        self._written: list[Segment] = []

    def note(self, formulas: Mapping[int, StoredFormula]) -> None:
        """Take note of new documents' formulas. They come in the order of their places."""
        for key, formula in formulas.items():
            self._noted.setdefault(key, formula)
        if len(self._noted) >= min(_MOST_NOTED, CAPACITY):
            self._look_up_noted()
            self._write_full_segments()

    def close(self) -> None:
        """Give up the segments that are still being built."""
        self._cancellation.cancel()
        self._builders.shutdown(cancel_futures=True)

    def finish(self, removed: set[int], purge: bool) -> list[Segment]:
        """Return the segments of the new commit, given the keys of the removed documents."""
        self._look_up_noted()
        kept = []
        # A segment is merged into the new one unless it is much larger. There are then few
        # segments, and a formula is written again only a logarithmic number of times.
        for segment in sorted(self._after_removals(removed), key=len):
            is_small = len(segment) <= min(2 * len(self._unwritten), CAPACITY // 2)
            if is_small or len(segment) <= len(segment.removed):
                self._unwritten |= segment.formulas(np.flatnonzero(segment.live))
                self._write_full_segments()
            elif purge and segment.removed:
                kept.append(new_segment(self._files, segment.purged_content()))
            else:
                kept.append(segment)
        self._write_full_segments()
        rest = content_of(self._unwritten, self._analyse) if self._unwritten else None
        self._written += [new_segment(self._files, one.result()) for one in self._building]
        return kept + self._written + ([new_segment(self._files, rest)] if rest else [])

    def _look_up_noted(self) -> None:
        keys = np.sort(np.array(list(self._noted), np.int64))
        after = np.searchsorted(self._seen, keys, "right")
        is_new = self._seen[after - 1] != keys
        self._seen = np.insert(self._seen, after[is_new], keys[is_new])
        for key in keys[~is_new].tolist():
            del self._noted[key]
        for key in self._before.first_places(list(self._noted)):
            self._new_firsts[key] = self._noted.pop(key).first
        self._unwritten |= self._noted
        self._noted = {}

    def _after_removals(self, removed: set[int]) -> Iterator[Segment]:
        """The old segments, without the formulas that are gone or have another first place."""
        (lost,) = self._before.columns({"document": removed, "kind": [OCCURRENCE.name]}, "formula")
        touched = np.array(sorted({*self._new_firsts, *lost}), np.int64)
        for segment in self._before.formulas.segments:
            ordinals, gone = segment.locate(touched)[1], list(segment.removed)
            stored = segment.formulas(ordinals).items()
            for ordinal, (key, formula) in zip(ordinals.tolist(), stored, strict=True):
                survivor = self._first_survivor(key, formula.first, removed)
                first = min(filter(None, (survivor, self._new_firsts.get(key))), default=None)
                if first != formula.first:
                    gone.append(ordinal)
                    if first:
                        self._unwritten[key] = replace(formula, first=first)
            self._write_full_segments()
            yield Segment(segment.name, segment.content, gone)

    def _first_survivor(self, key: int, first: Place, removed: set[int]) -> Place | None:
        """The first of a formula's old places that is not in a removed document."""
        places, total = [first], 2
        while True:
            for place in places:
                if place.document not in removed:
                    return place
            if len(places) >= total:
                return None
            occurrences, total = self._before.occurrences(key, 8 * len(places))
            places = [occurrence.place for occurrence in occurrences]

    def _write_full_segments(self) -> None:
        """Threads build them, as that is mostly the work of kernels, which run without the GIL."""
        while len(self._unwritten) >= CAPACITY:
            waiting = iter(self._unwritten.items())
            build = partial(content_of, dict(islice(waiting, CAPACITY)), self._analyse)
            self._unwritten = dict(waiting)
            building = self._building
            while len(building) >= _BUILDERS or (building and building[0].done()):
                self._written.append(new_segment(self._files, building.popleft().result()))
            building.append(self._builders.submit(self._cancellation.run, build))
