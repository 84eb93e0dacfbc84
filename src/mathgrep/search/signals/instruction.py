"""Ranks exercises by their formulas, and lowers those whose words ask for something else."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mathgrep.matching.algebra.tasks import implied_task, task_of
from mathgrep.matching.forest import Scores
from mathgrep.search.context import SearchContext
from mathgrep.search.expansion import Loader
from mathgrep.search.ranking import Batch, Signal, rank
from mathgrep.search.signals.weighting import Weighting, rounded
from mathgrep.search.units import earliest, keys_by
from mathgrep.store.queries import TextQuery
from mathgrep.store.rows import OCCURRENCE, PASSAGE
from mathgrep.store.values import Field, Occurrence

_OccurrenceKey = tuple[int, int, int]
"""The document, the passage and the formula of an occurrence."""


def wording_of(context: SearchContext, traits: int) -> TextQuery | None:
    """A query that gives 1 to a short passage with all the words, or None if no passage has any.

    A formula alone asks for what is usually done with it. A task's other words stand in for the
    query's, so that "expand" finds "multiply".
    """
    tuning, asked = context.tuning, _asked(context)
    task = task_of(" ".join(asked)) or implied_task(traits)
    own, others = _stems(context, asked), _stems(context, task.words.split() if task else ())
    if not (own or others):
        return None
    whole = sum(own.values()) or 1
    weights = dict.fromkeys(others, 1.0)
    if own:
        most = tuning.exercise.other_word * whole
        weights = {stem: min(weight, most) for stem, weight in others.items()} | own
    whole *= tuning.length_norm.of(tuning.exercise.usual_words)
    return TextQuery(rounded([(Field.WORDS, one, weights[one] / whole) for one in sorted(weights)]))


def _stems(context: SearchContext, words: Sequence[str]) -> dict[str, float]:
    """The IDF of each stem that some passage has."""
    query = replace(context.query, words=tuple(words), is_either=False)
    weighting = Weighting(context.snapshot, query, context.tuning)
    has_words = words and weighting.content_words
    return dict(weighting.weighted_stems([Field.WORDS])) if has_words else {}


def _asked(context: SearchContext) -> tuple[str, ...]:
    """The query's words, unless they are only another reading of its formula."""
    return () if context.query.is_either else context.query.words


class InstructionSignal:
    """A unit scores as its best occurrence: its formula's score, times a factor for its passage.

    The factor is at most 1. So formulas are read in their own order, and a unit's score is final
    once the next formula scores less.
    """

    def __init__(self, context: SearchContext, formulas: Signal, wording: TextQuery) -> None:
        self._context, self._formulas, self._wording = context, formulas, wording
        self._best: dict[Hashable, tuple[float, _OccurrenceKey]] = {}

    def retrieve(self, wanted: int) -> Iterator[Batch]:
        context, waiting = self._context, set[Hashable]()
        accepts = context.filter.accepts if context.filter else None
        size = context.tuning.effort.formulas_per_exercise * wanted
        for formulas, scores in rank([self._formulas], accepts, size, 0):
            for unit, scored in self._occurrences(dict(zip(formulas, scores, strict=True))):
                if unit not in self._best or scored > self._best[unit]:
                    self._best[unit] = scored
                    waiting.add(unit)
            bound = math.nextafter(scores[-1], 0)
            final = [unit for unit in waiting if self._best[unit][0] > bound]
            waiting.difference_update(final)
            yield Batch(final, bound)
        yield Batch(list(waiting), 0)

    def score(self, candidates: Sequence[Any]) -> Scores:
        return np.array([self._best[unit][0] for unit in candidates])

    def arrival(self, unit: Hashable) -> int:
        """Orders units with equal scores, in the same way in every store."""
        document, passage, _ = self._best[unit][1]
        return document << 32 | passage

    def best_row(self, unit: Hashable) -> Loader:
        def load() -> Occurrence:
            document, passage, formula = self._best[unit][1]
            selection = {"document": [document], "passage": [passage], "formula": [formula]}
            return earliest(self._context.snapshot.find(OCCURRENCE, selection))

        return load

    def _occurrences(
        self, scores: dict[int, float]
    ) -> Iterator[tuple[Hashable, tuple[float, _OccurrenceKey]]]:
        context, tuning = self._context, self._context.tuning.exercise
        is_implied = not _asked(context)
        least = tuning.least_implied if is_implied else tuning.least_wording
        columns = context.snapshot.columns({"formula": scores}, "document", "passage", "formula")
        among = {PASSAGE.formula_column: scores}
        found = context.snapshot.matching(
            PASSAGE, self._wording._replace(among=among), len(columns[0]) + 1
        )
        shares = dict(
            zip(zip(found.documents, found.passages, strict=True), found.scores, strict=True)
        )
        for unit, key in zip(
            keys_by(context.by, *columns), zip(*columns, strict=True), strict=True
        ):
            score, share = scores[key[2]], min(1, shares.get(key[:2], 0))
            # Words that were only implied never put another formula before the query's own.
            factor = 1 if is_implied and score == 1 else least + (1 - least) * share
            yield unit, (score * factor, key)
