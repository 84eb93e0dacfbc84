"""Chooses the signals that a search is ranked by. A new signal is one more entry in a plan."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, NamedTuple

from mathgrep.matching.forest import Flags
from mathgrep.search import expansion
from mathgrep.search.choices import By
from mathgrep.search.context import SearchContext
from mathgrep.search.expansion import Loader, Units
from mathgrep.search.ranking import Signal
from mathgrep.search.signals import mcat
from mathgrep.search.signals.exercise import ExerciseScorer
from mathgrep.search.signals.formulas import BoundedScorer, FormulaRetriever
from mathgrep.search.signals.instruction import InstructionSignal, wording_of
from mathgrep.search.signals.names import by_content, by_name
from mathgrep.search.signals.overlap import OverlapScorer
from mathgrep.search.signals.text import Rows, TextSignal
from mathgrep.store.rows import BARE, OCCURRENCE, PASSAGE
from mathgrep.store.values import Field


class Plan(NamedTuple):
    """One ranking. Where a search has several, a hit gets its best score in any of them."""

    unit: By
    """What the candidates are."""
    signals: Sequence[Signal]
    accepts: Callable[[Sequence[Any]], Flags] | None = None
    """Under a filter, tells which candidates pass."""
    best_row: Callable[[Hashable], Loader | None] = lambda _: None
    """Given a candidate, returns a function that fetches its row whose text matched best."""
    arrival: Callable[[Hashable], int] = lambda _: 0
    """Orders passages or documents with equal scores. Formulas come in reading order."""
    expand: Callable[[SearchContext, int], Units] = expansion.wherever_it_occurs
    """If the candidates are formulas and the hits are not, gives the hits for a formula."""


def plans_for(context: SearchContext) -> list[Plan]:
    snapshot, trees = context.snapshot, context.trees
    if (measure := context.measure) is not None:
        # A mean of ratios is not the paper's measure, so each query formula gets its own ranking.
        scorers = (OverlapScorer(snapshot, tree, context.tuning.effort, measure) for tree in trees)
        return [_by_best_formula(context, scorer) for scorer in scorers]
    if run := mcat.RUNS.get(context.options.rank):
        return [_by_text(context, mcat.rows_for(snapshot, context.weighting, run, context.tuning))]
    if context.exercise:
        return [_by_exercise(context, ExerciseScorer(snapshot, context.exercise, context.tuning))]
    if not context.query.words and len(trees) == 1:
        return [_by_best_formula(context, *context.shape_scorers)]
    if not context.query.words and context.by == "formula":
        return [_by_trees(context, context.shape_scorers, _share(context))]
    if context.by == "formula":
        return _by_meaning(context)
    weighting, tuning = context.weighting, context.tuning
    if trees and not context.query.is_either:
        rows = Rows.of(snapshot, PASSAGE, by_content(weighting, trees, tuning.text))
        return [_by_text(context, rows), *_by_bare_records(context)]
    is_name = context.by == "passage" and not context.options.ranks_exercises
    words = by_name(weighting, tuning.names) if is_name else by_content(weighting, [], tuning.text)
    # If the query can be read as a formula too, the better of the two readings counts.
    as_formula = [_by_best_formula(context, one) for one in context.shape_scorers]
    return [_by_text(context, Rows.of(snapshot, PASSAGE, words)), *as_formula]


def _by_best_formula(context: SearchContext, scorer: BoundedScorer) -> Plan:
    """A passage or document scores as its best formula does, even one that fails the filter."""
    match = context.filter
    # These two filters pass the highest bands, so the best formula there is one that passes.
    passes_the_best = context.measure is None and context.options.match in ("identical", "contains")
    if match is None or context.by == "formula" or passes_the_best:
        return _by_trees(context, [scorer], 1)
    retriever = FormulaRetriever(context.snapshot, scorer, None, match.units_by_formula)
    expand = partial(expansion.where_the_filter_passes, match, scorer)
    return Plan("formula", [Signal(retriever, scorer)], expand=lambda _, formula: expand(formula))


def _by_exercise(context: SearchContext, scorer: ExerciseScorer) -> Plan:
    """A passage or document scores as its best formula that passes the filter does."""
    plan = _by_trees(context, [scorer], 1)
    if not (wording := wording_of(context, int(scorer.analysis.traits[0]))):
        return plan
    signal = InstructionSignal(context, plan.signals[0], wording)
    return Plan(context.by, [Signal(signal, signal)], None, signal.best_row, signal.arrival)


def _by_meaning(context: SearchContext) -> list[Plan]:
    """Rank formulas by the text around them, and by their trees if the query has formulas.

    All the words together weigh as much as one of the query's formulas.
    """
    weights = context.tuning.text
    fields = {
        Field.CONTEXT: 1,
        Field.DESCRIPTIONS: weights.descriptions,
        Field.INHERITED: weights.inherited,
    }
    rows = Rows.of(context.snapshot, OCCURRENCE, context.weighting.for_occurrences(fields))
    if context.query.is_either:  # The better of the two readings counts.
        as_words = [_by_text(context, rows)] if rows.query.whole.tokens else []
        return [_by_trees(context, context.shape_scorers, 1), *as_words]
    meaning = _by_text(context, rows, _share(context))
    shapes = _by_trees(context, context.shape_scorers, _share(context))
    return [meaning._replace(signals=[*meaning.signals, *shapes.signals])]


def _by_bare_records(context: SearchContext) -> list[Plan]:
    """Rank the records that are a formula with no words, and so have no passage to be found by.

    Each scores as it would by formula if none of the query's words matched.
    """
    snapshot, among = context.snapshot, None
    if not (context.trees and (count := snapshot.count_kind(BARE))):
        return []
    if count < context.tuning.effort.few_bare_records * snapshot.count_kind(OCCURRENCE.name):
        (among,) = snapshot.columns({"kind": [BARE]}, "formula")
    plan = _by_trees(context, context.shape_scorers, _share(context), among)
    return [plan._replace(expand=expansion.where_it_is_bare)]


def _share(context: SearchContext) -> float:
    return 1 / (len(context.trees) + bool(context.query.words))


def _by_trees(
    context: SearchContext,
    scorers: Sequence[BoundedScorer],
    weight: float,
    among: list[int] | None = None,
) -> Plan:
    match = context.filter
    any_of, accepts = (match.term_sets, match.accepts) if match else (None, None)
    signals = [
        Signal(FormulaRetriever(context.snapshot, one, any_of, among), one, weight)
        for one in scorers
    ]
    return Plan("formula", signals, accepts)


def _by_text(context: SearchContext, rows: Rows, weight: float = 1) -> Plan:
    match = context.filter
    text = TextSignal(rows, context.by, match, context.tuning)
    accepts = match.accepts_units if match else None
    return Plan(context.by, [Signal(text, text, weight)], accepts, text.best_row, text.arrival)
