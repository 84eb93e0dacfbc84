"""Finds what a query is the label of."""

from collections.abc import Iterator
from functools import partial

from mathgrep.runtime.regexes import regex
from mathgrep.search.collapse import Found
from mathgrep.search.context import SearchContext
from mathgrep.search.expansion import itself
from mathgrep.search.units import keys_by
from mathgrep.store.protocol import Snapshot
from mathgrep.store.values import LONGEST_LABEL, Occurrence, StoredPassage, key_of
from mathgrep.text.context import parse

_MAY_BE_LABEL = regex(r"[^\\${}^=]+|[^\W\d_]{2,}[-:_.][^\\$]+")
"""A text with the signs of a formula is a label only after a prefix such as `eq:`."""


def passages_labelled(snapshot: Snapshot, label: str) -> list[StoredPassage]:
    is_possible = len(label) <= LONGEST_LABEL and label.isprintable()
    return snapshot.labelled(label) if is_possible and _MAY_BE_LABEL.fullmatch(label) else []


def labelled(context: SearchContext, label: str, passages: list[StoredPassage]) -> Iterator[Found]:
    """The hits for these passages, to which the label leads.

    They are passages unless `--by` asks for something else. Asked for formulas, the label of a
    statement gives those in its first passage.
    """
    by, score = context.options.by or "passage", context.tuning.labelled
    for passage in passages:
        document, formulas = passage.place.document, passage.passage.formulas
        is_of_a_formula = any(math.label == label for math in formulas)
        rows: list[Occurrence] = []
        if is_of_a_formula or by in ("formula", "occurrence"):
            here = context.snapshot.occurrences_in(document, passage.index)
            rows += [one for one in here if one.math.label == label or not is_of_a_formula]
        if by in ("passage", "document"):
            (unit,) = keys_by(by, [document], [passage.index], [])
            yield Found(
                score, unit, partial(itself, rows[0] if rows else passage), by=by, label=label
            )
            continue
        for one in rows:
            key = key_of(parse(one.math).code) if by == "formula" else one.place
            yield Found(score, key, partial(itself, one), by=by, label=label)
