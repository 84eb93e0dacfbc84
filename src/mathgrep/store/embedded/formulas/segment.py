"""A segment: some distinct formulas and their postings, as arrays in a file that never changes."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from mmap import mmap
from typing import Any, NamedTuple, get_args

import numpy as np
from msgspec import Struct, msgpack
from numpy.typing import NDArray

from mathgrep.documents.document import DocumentKind
from mathgrep.runtime.caches import cached_property
from mathgrep.runtime.errors import Error
from mathgrep.store.embedded.formulas import postings
from mathgrep.store.embedded.formulas.postings import CAPACITY, WORD_BITS, Postings
from mathgrep.store.terms import Analyser
from mathgrep.store.values import Place

_ANALYSED_AT_ONCE = 2048
_WORD = 8

Content = bytes | mmap
Ordinals = NDArray[np.intp]
"""An ordinal is a formula's index in its segment, where formulas are sorted by key."""


class StoredFormula(Struct, frozen=True, array_like=True, gc=False):
    code: bytes
    first: Place
    """Where it first occurs. With this at hand, a hit needs no second query for its id."""
    fingerprints: list[int]


class _Arrays(NamedTuple):
    """The parts of the file, in order. Item `n` of a list lies from `starts[n]` to the next."""

    keys: Any
    sizes: Any
    buckets: Any
    lows: Any
    counts: Any
    lists: Any
    gaps: Any
    bitmaps: Any
    code_starts: Any
    codes: Any
    record_starts: Any
    records: Any
    files: Any


_TYPES = _Arrays("<i8", "<i4", *postings.TYPES, "<u4", "u1", "<u4", "u1", "u1")
_Record = tuple[int, int, str, int, int, list[int]]
"""A formula's first place and its fingerprints. Its file and its kind are given as indexes."""
_KINDS: tuple[DocumentKind, ...] = get_args(DocumentKind)
_decode_record = msgpack.Decoder(_Record).decode


class Segment:
    """A segment's file, as one commit sees it: without the formulas that were removed since."""

    def __init__(self, name: str, content: Content, removed: Sequence[int] = ()) -> None:
        self.name, self.content, self.removed = name, content, removed
        counts = np.frombuffer(content, "<i8", len(_TYPES)).tolist()
        arrays, offsets = [], [_WORD * len(counts)]
        for dtype, count in zip(_TYPES, counts, strict=True):
            arrays.append(np.frombuffer(content, dtype, count, offsets[-1]))
            offsets.append(offsets[-1] + arrays[-1].nbytes + -arrays[-1].nbytes % _WORD)
        self._arrays, self._offsets = _Arrays(*arrays), _Arrays(*offsets[:-1])
        self.keys, self.sizes = self._arrays.keys, self._arrays.sizes
        self.postings = Postings(*(getattr(self._arrays, part) for part in Postings._fields))
        if offsets[-1] != len(content) or not 0 < len(self.keys) == len(self.sizes) <= CAPACITY:
            raise ValueError(f"{name} has the wrong length")
        self.live = np.ones(len(self.keys), np.bool_)
        self.live[list(removed)] = False
        self.removed_ordinals = np.sort(np.array(removed, np.int64))

    def __len__(self) -> int:
        return len(self.keys) - len(self.removed)

    def locate(self, keys: NDArray[np.int64]) -> tuple[NDArray[np.intp], Ordinals]:
        """Return the positions in `keys` of the formulas that are here, and their ordinals."""
        ordinals = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        positions = np.flatnonzero((self.keys[ordinals] == keys) & self.live[ordinals])
        return positions, ordinals[positions]

    def codes(self, ordinals: Ordinals) -> list[bytes]:
        return self._items(self._offsets.codes, self._arrays.code_starts, ordinals)

    def first_places(self, ordinals: Ordinals) -> list[Place]:
        files = self._files
        return [
            Place(files[file], start, name, _KINDS[kind], number)
            for file, start, name, kind, number, _ in self._records(ordinals)
        ]

    def formulas(self, ordinals: Ordinals) -> dict[int, StoredFormula]:
        fingerprints = [record[-1] for record in self._records(ordinals)]
        found = map(StoredFormula, self.codes(ordinals), self.first_places(ordinals), fingerprints)
        return dict(zip(self.keys[ordinals].tolist(), found, strict=True))

    def purged_content(self) -> bytes:
        """The file of this segment without its removed formulas. Nothing is analysed again."""
        pairs = postings.decode(self.postings, len(self.keys))
        ordinals = pairs.astype(np.uint16)
        pairs -= np.cumsum(~self.live, dtype=np.uint16).take(ordinals)
        pairs = pairs[self.live.take(ordinals)]
        inverted = self.sizes[self.live], *postings.encode(pairs, len(self))
        return _content(self.formulas(np.flatnonzero(self.live)), inverted)

    def _records(self, ordinals: Ordinals) -> Iterable[_Record]:
        starts = self._arrays.record_starts
        return map(_decode_record, self._items(self._offsets.records, starts, ordinals))

    def _items(self, offset: int, starts: NDArray[np.uint32], ordinals: Ordinals) -> list[bytes]:
        begins = (starts[ordinals] + np.int64(offset)).tolist()
        ends = (starts[ordinals + 1] + np.int64(offset)).tolist()
        return list(map(self.content.__getitem__, map(slice, begins, ends)))

    @cached_property
    def _files(self) -> list[str]:
        return msgpack.decode(self._arrays.files.data, type=list[str])


def content_of(formulas: Mapping[int, StoredFormula], analyse: Analyser) -> bytes:
    """The file of a segment that holds these formulas, which are given by their keys."""
    by_key = {key: formulas[key] for key in sorted(formulas)}
    return _content(by_key, _inverted(list(by_key.values()), analyse))


def _content(by_key: Mapping[int, StoredFormula], inverted: Iterable[NDArray[Any]]) -> bytes:
    keys, ordered = list(by_key), by_key.values()
    files = {file: at for at, file in enumerate({one.first.file: 0 for one in ordered})}
    records = [
        msgpack.encode(
            (files[at.file], at.start, at.name, _KINDS.index(at.kind), at.number, one.fingerprints)
        )
        for one in ordered
        for at in [one.first]
    ]
    codes = [one.code for one in ordered]
    parts = [
        keys,
        *inverted,
        *_joined(codes),
        *_joined(records),
        bytearray(msgpack.encode(list(files))),
    ]
    arrays = [np.asarray(part, dtype) for part, dtype in zip(parts, _TYPES, strict=True)]
    arrays.insert(0, np.array([len(array) for array in arrays], "<i8"))
    return b"".join(chain.from_iterable((one.data, bytes(-one.nbytes % _WORD)) for one in arrays))


def _joined(items: list[bytes]) -> tuple[NDArray[Any], NDArray[Any]]:
    starts = np.cumsum([0, *map(len, items)])
    if starts[-1] >> 32:
        raise Error(f"{len(items):,} formulas take over 4 GB; index fewer at a time")
    return starts, np.frombuffer(b"".join(items), np.uint8)


def _inverted(formulas: list[StoredFormula], analyse: Analyser) -> tuple[NDArray[Any], ...]:
    """Return the array `sizes` of a segment, and those of its postings."""
    fingerprints = [
        term << WORD_BITS | ordinal
        for ordinal, one in enumerate(formulas)
        for term in one.fingerprints
    ]
    pairs, sizes = [np.array(fingerprints, np.int64)], []
    for first in range(0, len(formulas), _ANALYSED_AT_ONCE):
        codes = [one.code for one in formulas[first : first + _ANALYSED_AT_ONCE]]
        found = analyse(codes)
        ordinals = np.repeat(first + np.arange(len(codes)), np.diff(found.starts))
        pairs.append(found.terms << WORD_BITS | ordinals)
        sizes.append(found.sizes)
    joined = np.concatenate(pairs)
    joined.sort()
    return np.concatenate(sizes), *postings.encode(joined, len(formulas))
