"""Chooses the signals that a search is ranked by. A new signal is one more entry in a plan."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from mathgrep.search.choices import By
from mathgrep.search.context import SearchContext
from mathgrep.search.ranking import Signal
from mathgrep.search.signals import mcat
from mathgrep.search.signals.formulas import BoundedScorer, FormulaRetriever
from mathgrep.search.signals.overlap import OverlapScorer
from mathgrep.search.signals.text import Rows, TextSignal
from mathgrep.store.rows import BARE, OCCURRENCE, PASSAGE
from mathgrep.store.values import Field, Occurrence, StoredPassage

Loader = Callable[[], Occurrence | StoredPassage]

_FEW_BARE_RECORDS = 0.1
"""A bare record is a formula with no words. If such records are less than this share of all
occurrences, it is faster to list their formulas first than to check every candidate."""


class Plan(NamedTuple):
    """One ranking. Where a search has several, a hit gets its best score in any of them."""

    unit: By
    """What the candidates are."""
    signals: Sequence[Signal]
    best_row: Callable[[Hashable], Loader | None] = lambda _: None
    """Given a candidate, returns a function that fetches its row whose text matched best."""
    only_bare: bool = False
    """Whether a formula counts only where it is a whole record with no words."""


def plans_for(context: SearchContext) -> list[Plan]:
    snapshot, trees = context.snapshot, context.trees
    if (measure := context.measure) is not None:
        # A mean of ratios is not the paper's measure, so each query formula gets its own ranking.
        scorers = (OverlapScorer(snapshot, tree, measure) for tree in trees)
        return [Plan("formula", [_by_tree(context, scorer, 1)]) for scorer in scorers]
    if run := mcat.RUNS.get(context.options.rank):
        return [_by_text(context, mcat.rows_for(snapshot, context.weighting, run, context.tuning))]
    if not context.query.words and (context.by == "formula" or len(trees) == 1):
        return [Plan("formula", _by_shapes(context, 1 / len(trees)))]
    if context.by == "formula":
        return _by_meaning(context)
    passages = _by_text(context, Rows.of(snapshot, PASSAGE, context.weighting.for_passages()))
    return [passages, *_by_bare_records(context)]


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
        return [Plan("formula", _by_shapes(context, 1)), *as_words]
    meaning, shapes = _by_text(context, rows, _share(context)), _by_shapes(context, _share(context))
    return [meaning._replace(signals=[*meaning.signals, *shapes])]


def _by_bare_records(context: SearchContext) -> list[Plan]:
    """Rank the records that are a formula with no words, and so have no passage to be found by.

    Each scores as it would by formula if none of the query's words matched.
    """
    snapshot, among = context.snapshot, None
    if not (context.trees and (count := snapshot.count_kind(BARE))):
        return []
    if count < _FEW_BARE_RECORDS * snapshot.count_kind(OCCURRENCE.name):
        (among,) = snapshot.columns({"kind": [BARE]}, "formula")
    return [Plan("formula", _by_shapes(context, _share(context), among), only_bare=True)]


def _by_shapes(
    context: SearchContext, weight: float, among: list[int] | None = None
) -> list[Signal]:
    return [_by_tree(context, scorer, weight, among) for scorer in context.shape_scorers]


def _share(context: SearchContext) -> float:
    return 1 / (len(context.trees) + bool(context.query.words))


def _by_tree(
    context: SearchContext, scorer: BoundedScorer, weight: float, among: list[int] | None = None
) -> Signal:
    any_of = context.filter.term_sets if context.filter else None
    return Signal(FormulaRetriever(context.snapshot, scorer, any_of, among), scorer, weight)


def _by_text(context: SearchContext, rows: Rows, weight: float = 1) -> Plan:
    tuning = context.tuning.text
    counted = tuning.best_passages if (context.by, rows.kind) == ("document", PASSAGE) else 1
    shares = [tuning.next_passage**n for n in range(counted)]
    text = TextSignal(rows, context.by, shares, context.filter)
    return Plan(context.by, [Signal(text, text, weight)], text.best_row)
