"""Searches for a list of topics, and writes the hits as a TREC run."""

import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import msgspec

from mathgrep.documents.readers import records
from mathgrep.index import Index
from mathgrep.runtime.errors import Error, about
from mathgrep.search.hits import Hit

_STEP = 1e-6
"""The least share by which scores fall: evaluation tools read them in single precision."""
_SEPARATORS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]")


class Topic(msgspec.Struct, frozen=True):
    id: str | int
    query: str


class Line(NamedTuple):
    topic: str
    id: str
    rank: int
    score: float

    def __str__(self) -> str:
        return f"{self.topic} Q0 {self.id} {self.rank} {self.score:.9g} mathgrep"


def read_topics(path: Path) -> list[Topic]:
    topics: dict[str, Topic] = {}
    with about(path):
        for line, fields in records.objects(path):
            try:
                topic = msgspec.convert(fields, Topic)
            except msgspec.ValidationError as problem:
                raise Error(f"line {line}: not a topic: {problem}") from None
            if topics.setdefault(str(topic.id), topic) is not topic:
                raise Error(f"line {line}: the id {topic.id!r} is already used")
        if not topics:
            raise Error("there are no topics in it")
    return list(topics.values())


def run(index: Index, topics: Iterable[Topic], k: int = 1000, **options: Any) -> Iterator[Line]:
    """Up to `k` lines a topic. The options are those of `Index.search`."""
    index.info()  # So that a missing index is not blamed on the first topic.
    for topic in topics:
        with about(f"topic {topic.id}"):
            hits = index.search(topic.query, k=k, **options)
        ceiling = math.inf
        for rank, (name, score) in enumerate(_scores_by_id(hits, k).items(), 1):
            score = min(score, ceiling)
            ceiling = score - _STEP * max(1, abs(score))
            yield Line(_one_word(str(topic.id)), name, rank, score)


def _scores_by_id(hits: Iterable[Hit], k: int) -> dict[str, float]:
    # Records in different files may have one id, which a run may list only once.
    scores: dict[str, float] = {}
    for hit in hits:
        if len(scores) >= k:
            break
        for name in hit.ids(k - len(scores)):
            scores.setdefault(_one_word(name), hit.score)
    return scores


def _one_word(name: str) -> str:
    return _SEPARATORS.sub(lambda found: quote(found[0]), name)
