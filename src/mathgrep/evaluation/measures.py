"""Scores a run against relevance judgments, with the measures as trec_eval defines them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

import numpy as np

from mathgrep.runtime.errors import Error

Judgments = Mapping[str, Mapping[str, int]]
"""The qrels: for each topic, the relevance grade of each judged document."""
Run = Mapping[str, Mapping[str, float]]
"""For each topic, the score of each retrieved document."""

_UNJUDGED = -1
"""The grade of a document that has no judgment. Any negative grade means the same."""


def measure(judgments: Judgments, run: Run, relevant: int = 1) -> dict[str, float]:
    """Return the mean of each measure over all judged topics."""
    return means(by_topic(judgments, run, relevant))


def means(topics: Mapping[str, Mapping[str, float]]) -> dict[str, float]:
    names = next(iter(topics.values()))
    return {name: fmean(figures[name] for figures in topics.values()) for name in names}


def by_topic(judgments: Judgments, run: Run, relevant: int = 1) -> dict[str, dict[str, float]]:
    """Return each measure for each judged topic.

    A document is relevant if its grade is at least `relevant`; nDCG uses the grades themselves as
    gains. A primed measure first drops the unjudged documents from the ranking. A topic scores 0
    if the run lacks it or if it has no relevant document.
    """
    if not judgments:
        raise Error("there are no judgments to score the run against")
    if relevant < 1:
        raise Error(f"the lowest relevant grade must be at least 1, not {relevant}")
    figures = {}
    for topic, grades in judgments.items():
        ranked = [grades.get(document, _UNJUDGED) for document in _ranking(run.get(topic, {}))]
        figures[topic] = dict(_measure_topic(ranked, _judged([*grades.values()]), relevant))
    return figures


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
