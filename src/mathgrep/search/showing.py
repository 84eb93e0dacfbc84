"""Finds the passage that a hit's id stands for, and those around it."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Annotated

from msgspec import Meta, Struct

from mathgrep.display.results import json_field
from mathgrep.documents.document import Document, Passage
from mathgrep.runtime.caches import cached_property
from mathgrep.runtime.errors import Error
from mathgrep.runtime.regexes import regex
from mathgrep.search.located import Located, passages_of
from mathgrep.search.views import places_of
from mathgrep.store.names import Names
from mathgrep.store.protocol import Snapshot
from mathgrep.store.rows import OCCURRENCE
from mathgrep.store.values import Occurrence, Place, StoredPassage

_WITHIN = regex(r"(?P<document>.+)#(?P<is_passage>p?)(?P<number>[1-9][0-9]{0,8})", re.DOTALL)


class Request(Struct, frozen=True):
    id: str
    around: Annotated[int, Meta(ge=0, le=10_000)]
    path: str | None


class ShownPassage(Located):
    """A passage as it is stored."""

    def __init__(self, snapshot: Snapshot, names: Names, row: Occurrence | StoredPassage) -> None:
        self._snapshot, self._names, self._stored = snapshot, names, row

    def __repr__(self) -> str:
        return f"{type(self).__name__}(id={self.id!r}, text={self.text!r})"

    @json_field
    def id(self) -> str:
        return self._anchor

    @property
    def _row(self) -> Occurrence | StoredPassage:
        return self._stored

    @property
    def _occurrence(self) -> Occurrence | None:
        return self._stored if isinstance(self._stored, Occurrence) else None

    @cached_property
    def _passage(self) -> Passage:
        return passages_of(self._snapshot, [self._stored])[0]

    @cached_property
    def _header(self) -> Document:
        return self._snapshot.header(self._stored.place.document)


class Shown(ShownPassage):
    """A hit's passage, with the passages on either side of it."""

    _before: Sequence[StoredPassage] = ()
    _after: Sequence[StoredPassage] = ()

    @json_field
    def before(self) -> list[ShownPassage]:
        return [ShownPassage(self._snapshot, self._names, one) for one in self._before]

    @json_field
    def after(self) -> list[ShownPassage]:
        return [ShownPassage(self._snapshot, self._names, one) for one in self._after]


def show(snapshot: Snapshot, names: Names, asked: Request) -> Shown:
    rows = _rows_with(snapshot, names, asked)
    if not rows:
        raise Error("the index has nothing with this id; give the `id` of a hit")
    shown = Shown(snapshot, names, rows[0])
    if asked.around:
        at = shown._passage_index
        near = range(max(0, at - asked.around), at + asked.around + 1)
        passages = snapshot.passages_in(rows[0].place.document, near)
        shown._before = [one for one in passages if one.index < at]
        shown._after = [one for one in passages if one.index > at]
    return shown


def _rows_with(
    snapshot: Snapshot, names: Names, asked: Request
) -> Sequence[Occurrence | StoredPassage]:
    """A document's id stands for its first passage."""
    id = asked.id.encode(errors="replace").decode()
    if place := _place(snapshot, names, id, asked.path):
        first = snapshot.occurrences_in if place.kind == "formula" else snapshot.passages
        return first(place.document, 0)
    within = _WITHIN.fullmatch(id)
    if not (within and (place := _place(snapshot, names, within["document"], asked.path))):
        return []
    document, number = place.document, int(within["number"])
    if within["is_passage"]:
        return snapshot.passages(document, number - 1)
    (passages,) = snapshot.columns({"document": [document], "kind": [OCCURRENCE.name]}, "passage")
    near = (snapshot.occurrences_in(document, at) for at in sorted(passages)[number - 1 : number])
    return [one for some in near for one in some if one.place.number == number]


def _place(snapshot: Snapshot, names: Names, id: str, path: str | None) -> Place | None:
    """Two tables often number their records alike, and the wrong one must not be shown.

    A record from a program has no path to choose it by, so it needs none.
    """
    places = list(islice(places_of(snapshot, names, id, path), 2))
    files = [names.shown(place.file) for place in places]
    if places[1:] and files[0]:
        raise Error(f"{files[0]} and {files[1]} both have this id; give the hit's `path` too")
    return places[0] if places else None
