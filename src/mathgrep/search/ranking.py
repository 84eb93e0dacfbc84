"""Ranks candidates by the fused scores of some signals, with Fagin's threshold algorithm.

Each retriever gives its candidates in batches, with a bound on the score of any that it has not
given yet. Every scorer scores every candidate. Once a candidate's fused score is above the fused
bounds, nothing unseen can beat it, and it is given out. So the hits are those that scoring
everything would give, whether the caller reads a few of them or all.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import compress
from typing import Any, NamedTuple, Protocol

import numpy as np

from mathgrep.matching.forest import Flags, Indices, Scores
from mathgrep.runtime.cancellation import checkpoint


class Batch(NamedTuple):
    candidates: Sequence[Hashable]
    bound: float
    """No candidate that comes later gets a higher score than this from the signal's scorer."""
    score: Callable[[Indices], Scores] | None = None
    """Gives the scorer's scores for the candidates at these places, from what the retriever has
    already learnt of them. A retriever that offers this gives no candidate twice."""


class Retriever(Protocol):
    def retrieve(self, wanted: int) -> Iterator[Batch]:
        """Yield every candidate that the signal scores above 0. About `wanted` hits are read."""


class Scorer(Protocol):
    def score(self, candidates: Sequence[Any]) -> Scores:
        """A score is never negative, and depends only on the query, the candidate and the index."""


class Signal(NamedTuple):
    """One kind of evidence that a candidate is what was asked for."""

    retriever: Retriever
    scorer: Scorer
    weight: float = 1.0


class Scored(NamedTuple):
    candidates: list[Any]
    scores: list[float]


def fuse(signals: Sequence[Signal], scores: Iterable[Any]) -> Any:
    """The weighted sum of the signals' scores, or of their bounds."""
    return sum(signal.weight * score for signal, score in zip(signals, scores, strict=True))


def rank(
    signals: Sequence[Signal],
    accepts: Callable[[Sequence[Any]], Flags] | None,
    wanted: int,
    least: float,
) -> Iterator[Scored]:
    """The accepted candidates that score above 0 and at least `least`, the best first.

    They come in runs. Candidates with equal scores are in the same run, in the order of retrieval.
    """
    streams = [signal.retriever.retrieve(wanted) for signal in signals]
    seen: set[Hashable] = set()
    waiting: list[Hashable] = []
    scores, threshold, given = np.zeros(0), np.inf, 0
    while threshold > 0 and threshold >= least:
        checkpoint()
        batches = [next(stream, _EXHAUSTED) for stream in streams]
        threshold = fuse(signals, (batch.bound for batch in batches))
        if len(batches) == 1 and (score := batches[0].score):
            new, found = _scored_by_retriever(batches[0].candidates, score, accepts)
            waiting += new
            scores = np.concatenate([scores, fuse(signals, [found])])
        else:
            retrieved = dict.fromkeys(one for batch in batches for one in batch.candidates)
            new = [one for one in retrieved if one not in seen]
            seen.update(new)
            if accepts and new:
                new = list(compress(new, accepts(new).tolist()))
            if new:
                waiting += new
                found = fuse(signals, (one.scorer.score(new) for one in signals))
                scores = np.concatenate([scores, found])
        ready = np.flatnonzero((scores > threshold) & (scores >= least))
        ready = ready[np.argsort(-scores[ready], kind="stable")]
        for run in _runs(ready, scores[ready], wanted - given if given < wanted else given):
            yield Scored(list(map(waiting.__getitem__, run.tolist())), scores[run].tolist())
        scores[ready], given = -1, given + len(ready)  # They have been given out.


_EXHAUSTED = Batch((), 0.0)


def _scored_by_retriever(
    candidates: Sequence[Hashable],
    score: Callable[[Indices], Scores],
    accepts: Callable[[Sequence[Any]], Flags] | None,
) -> tuple[Sequence[Hashable], Scores]:
    if not accepts:
        return candidates, score(np.arange(len(candidates)))
    places = np.flatnonzero(accepts(candidates))
    return [candidates[at] for at in places.tolist()], score(places) if len(places) else np.zeros(0)


def _runs(positions: Any, scores: Scores, length: int) -> Iterator[Any]:
    """Cut the ranking into runs, so that later stages do no work on hits that nobody reads."""
    rising, start = -scores, 0
    while start < len(positions):
        last = min(start + max(length, start), len(positions)) - 1
        end = int(rising.searchsorted(rising[last], side="right"))
        yield positions[start:end]
        start = end
