"""Searches for a list of topics, and writes the hits as a run."""

import math
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import quote

from mathgrep.documents.readers import arqmath
from mathgrep.evaluation.topics import Topic
from mathgrep.index import Index
from mathgrep.runtime.errors import Error, about
from mathgrep.search.hits import Hit
from mathgrep.search.query import EmptyQueryError

_STEP = 1e-6
"""The least share by which scores fall: evaluation tools read them in single precision."""
_SEPARATORS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]")
_MOST_OCCURRENCES = 1000
"""Only so many of a formula's records are read for their ids. `x` has hundreds of thousands."""
_TAG = "mathgrep"

_Listed = tuple[str, Hit]
"""An id that a run lists, with the hit that it stands for."""


class Line(NamedTuple):
    topic: str
    id: str
    rank: int
    score: float


class Ranking(NamedTuple):
    topic: Topic
    listed: list[_Listed]

    def lines(self) -> Iterator[Line]:
        topic, ceiling = _one_word(self.topic.id), math.inf
        for rank, (name, hit) in enumerate(self.listed, 1):
            score = min(hit.score, ceiling)
            ceiling = score - _STEP * max(1, abs(score))
            yield Line(topic, name, rank, score)

    def as_trec(self) -> Iterator[str]:
        return (f"{one} Q0 {id} {rank} {score:.9g} {_TAG}" for one, id, rank, score in self.lines())

    def as_arqmath(self) -> Iterator[str]:
        """The lab takes a formula by its own id and its post's, and finds its visual id itself."""
        for (topic, name, rank, score), (_, hit) in zip(self.lines(), self.listed, strict=True):
            ids = [name]
            if self.topic.task == "formulas":
                if "post_id" not in hit.fields:
                    raise Error(f"{hit.id} has no `post_id`; index only ARQMath's formula files")
                ids = [_one_word(hit.id), _one_word(str(hit.fields["post_id"]))]
            yield "\t".join([topic, *ids, str(rank), f"{score:.9g}", _TAG])


def run(
    index: Index,
    topics: Iterable[Topic],
    k: int = 1000,
    *,
    id_field: str | None = None,
    warn: Callable[[str], None] = warnings.warn,
    **options: Any,
) -> Iterator[Ranking]:
    """Up to `k` ids a topic. The further options are those of `Index.search`.

    A record that has the field `id_field` is listed under its value.
    """
    index.info()  # So that a missing index is not blamed on the first topic.
    for topic in topics:
        search = partial(index.search, topic.query, **options)
        if topic.task == "answers" and not options.get("by"):
            search = partial(search, by="document")
        with about(f"topic {topic.id}"):
            try:
                listed = _first(k, search, partial(_ids, topic, id_field))
            except EmptyQueryError:
                warn(f"topic {topic.id} is left out, since its query is empty")
                continue
        if id_field and listed and not any(id_field in hit.fields for _, hit in listed):
            warn(f"topic {topic.id}: no hit has the field {id_field!r}, so each has its own id")
        yield Ranking(topic, listed)


def _first(
    k: int, search: Callable[..., list[Hit]], ids: Callable[[Hit, int], Iterable[_Listed]]
) -> list[_Listed]:
    """A run may list an id only once, so more hits are fetched while repeats leave it short."""
    listed: dict[str, Hit] = {}
    seen, wanted = 0, k
    while True:
        hits = search(k=wanted)
        for hit in hits[seen:]:
            for name, listing in ids(hit, k - len(listed)):
                listed.setdefault(_one_word(name), listing)
                if len(listed) == k:
                    return list(listed.items())
        if len(hits) < wanted:
            return list(listed.items())
        seen, wanted = wanted, 2 * wanted


def _ids(topic: Topic, field: str | None, hit: Hit, wanted: int) -> Iterable[_Listed]:
    is_task_2 = topic.task == "formulas"
    if not (field or (is_task_2 and hit.fields)):
        return ((name, hit) for name in hit.ids(wanted))
    is_alone = hit.by != "formula" or hit.count == 1
    places = [hit] if is_alone else islice(hit.everywhere(), _MOST_OCCURRENCES)
    return (
        (_value(one, field or arqmath.VISUAL_ID), one)
        for one in places
        if not is_task_2 or arqmath.may_be_returned(one.fields)
    )


def _value(hit: Hit, field: str) -> str:
    value = hit.fields.get(field)
    return hit.id if value in (None, "") else str(value)


def _one_word(name: str) -> str:
    return _SEPARATORS.sub(lambda found: quote(found[0]), name)
