"""Scores a run against judgments."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from ir_measures import AP, Bpref, P, nDCG, pytrec_eval

from mathgrep.documents.readers.decoding import read_text
from mathgrep.runtime.errors import Error, about

Number = TypeVar("Number", int, float)
Judgments = Mapping[str, Mapping[str, int]]
Run = Mapping[str, Mapping[str, float]]

_HIGHEST_GRADE = 1000


def measure(judgments: Judgments, run: Run, relevant: int = 1) -> dict[str, float]:
    """The means over all judged topics. A primed measure first drops the hits not judged."""
    measures = {}
    for prime, judged_only in ("", False), ("'", True):
        for cutoff in 1, 5, 10:
            measures[f"P{prime}@{cutoff}"] = P(rel=relevant, judged_only=judged_only) @ cutoff
        measures[f"MAP{prime}"] = AP(rel=relevant, judged_only=judged_only)
        measures[f"nDCG{prime}"] = nDCG(judged_only=judged_only)
        measures[f"nDCG{prime}@10"] = nDCG(judged_only=judged_only) @ 10
    measures["bpref"] = Bpref(rel=relevant)
    means = pytrec_eval.calc_aggregate(measures.values(), dict(judgments), dict(run))
    return {name: means[one] for name, one in measures.items()}


def read_judgments(path: Path) -> Judgments:
    judgments = _read_table(path, "topic 0 id grade", "grade", _grade)
    if not judgments:
        raise Error(f"{path}: there are no judgments in it")
    return judgments


def read_run(path: Path) -> Run:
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
