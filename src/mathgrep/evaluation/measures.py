"""Scores a run against relevance judgments, with the measures as trec_eval defines them."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import TypeVar

import numpy as np

from mathgrep.documents.readers.decoding import read_text
from mathgrep.runtime.errors import Error, about

Number = TypeVar("Number", int, float)
Judgments = Mapping[str, Mapping[str, int]]
"""The qrels: for each topic, the relevance grade of each judged document."""
Run = Mapping[str, Mapping[str, float]]
"""For each topic, the score of each retrieved document."""

_HIGHEST_GRADE = 1000
_UNJUDGED = -1
"""The grade of a document that has no judgment. Any negative grade means the same."""


def measure(judgments: Judgments, run: Run, relevant: int = 1) -> dict[str, float]:
    """Return the mean of each measure over all judged topics.

    A document is relevant if its grade is at least `relevant`; nDCG uses the grades themselves as
    gains. A primed measure first drops the unjudged documents from the ranking. A topic scores 0
    if the run lacks it or if it has no relevant document.
    """
    if not judgments:
        raise Error("there are no judgments to score the run against")
    if relevant < 1:
        raise Error(f"the lowest relevant grade must be at least 1, not {relevant}")
    figures = defaultdict(list)
    for topic, grades in judgments.items():
        ranked = [grades.get(document, _UNJUDGED) for document in _ranking(run.get(topic, {}))]
        for name, figure in _measure_topic(ranked, _judged([*grades.values()]), relevant):
            figures[name].append(figure)
    return {name: fmean(by_topic) for name, by_topic in figures.items()}


def _ranking(scores: Mapping[str, float]) -> list[str]:
    """Order documents as trec_eval does: by score in single precision, then by id, both falling."""
    with np.errstate(over="ignore"):
        rounded = np.array([*scores.values()], np.float32).tolist()
    return [document for _, document in sorted(zip(rounded, scores, strict=True), reverse=True)]


def _judged(grades: Sequence[int]) -> list[int]:
    return [grade for grade in grades if grade >= 0]


def _measure_topic(
    ranked: Sequence[int], pool: Sequence[int], relevant: int
) -> Iterator[tuple[str, float]]:
    """`ranked` has the grades of the retrieved documents, and `pool` those of all judged ones."""
    relevant_count = sum(grade >= relevant for grade in pool)
    ideal = sorted(pool, reverse=True)
    for prime, grades in ("", ranked), ("'", _judged(ranked)):
        ranks = _relevant_ranks(grades, relevant)
        for cutoff in 1, 5, 10:
            yield f"P{prime}@{cutoff}", sum(rank <= cutoff for rank in ranks) / cutoff
        yield f"MAP{prime}", _average_precision(ranks, relevant_count)
        yield f"nDCG{prime}", _ratio(_dcg(grades), _dcg(ideal))
        yield f"nDCG{prime}@10", _ratio(_dcg(grades[:10]), _dcg(ideal[:10]))
    judged_ranks = _relevant_ranks(_judged(ranked), relevant)
    yield "bpref", _bpref(judged_ranks, relevant_count, len(pool) - relevant_count)


def _relevant_ranks(grades: Sequence[int], relevant: int) -> list[int]:
    return [rank for rank, grade in enumerate(grades, 1) if grade >= relevant]


def _average_precision(ranks: Sequence[int], relevant_count: int) -> float:
    return _ratio(sum(found / rank for found, rank in enumerate(ranks, 1)), relevant_count)


def _dcg(grades: Sequence[int]) -> float:
    """Return the discounted cumulative gain."""
    return sum(grade / math.log2(rank + 1) for rank, grade in enumerate(grades, 1) if grade > 0)


def _bpref(judged_ranks: Sequence[int], relevant_count: int, nonrelevant_count: int) -> float:
    """Each relevant hit earns 1, less a share for each judged nonrelevant hit that outranks it."""
    limit = min(relevant_count, nonrelevant_count)
    outranking = (rank - found for found, rank in enumerate(judged_ranks, 1))
    return _ratio(sum(1 - _ratio(min(count, limit), limit) for count in outranking), relevant_count)


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def read_judgments(path: Path) -> Judgments:
    """Read a qrels file in TREC's format."""
    judgments = _read_table(path, "topic 0 id grade", "grade", _grade)
    if not judgments:
        raise Error(f"{path}: there are no judgments in it")
    return judgments


def read_run(path: Path) -> Run:
    """Read a run file in TREC's format. Its scores decide the order, and its ranks are ignored."""
    return _read_table(path, "topic Q0 id rank score name", "score", _score)


def _grade(text: str) -> int:
    grade = float(text)
    if not (grade.is_integer() and abs(grade) <= _HIGHEST_GRADE):
        raise ValueError(text)
    return int(grade)


def _score(text: str) -> float:
    if not math.isfinite(float(text)):
        raise ValueError(text)
    return float(text)


def _read_table(
    path: Path, heading: str, column: str, convert: Callable[[str], Number]
) -> dict[str, dict[str, Number]]:
    """Read one column of a file whose columns `heading` names, by topic and document id."""
    columns = heading.split()
    table: dict[str, dict[str, Number]] = defaultdict(dict)
    with about(path):
        for number, line in enumerate(read_text(path).splitlines(), 1):
            if not line.strip():
                continue
            try:
                row = dict(zip(columns, line.split(), strict=True))
                value = convert(row[column])
            except ValueError:
                raise Error(f"line {number}: expected `{heading}`") from None
            if table[row["topic"]].setdefault(row["id"], value) != value:
                raise Error(f"line {number}: {row['id']} is listed twice for this topic")
    return table
