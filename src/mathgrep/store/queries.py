"""The two ranked queries that a store answers, one for text and one for distinct formulas."""

from collections.abc import Callable, Collection, Sequence
from types import MappingProxyType
from typing import Generic, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mathgrep.store.rows import Selection, Value
from mathgrep.store.values import Field

Terms = NDArray[np.int64]
"""Distinct terms of a formula. Each is a hash of 32 bits."""

MOST_WEIGHT = (1 << 16) - 1
MOST_TIERS = 4
TIER = 2
"""Each tier adds this to a formula's score. The rest of the score is at most 1."""


class Bonus(NamedTuple):
    """A weight for having a phrase, in any of its spellings."""

    field: Field
    ways: Sequence[Sequence[str]]
    weight: float


class TextQuery(NamedTuple):
    """A row scores the summed weights of the tokens that it has, times a stored factor.

    The engines' own BM25 is no use here: tantivy sets a row's length against the mean over rows
    of all kinds, and both engines count removed rows in their statistics.
    """

    tokens: Sequence[tuple[Field, str, float]]
    phrases: Sequence[tuple[Field, Sequence[Sequence[str]]]] = ()
    """A row must have each of these phrases, in one of its spellings."""
    among: Selection = MappingProxyType({})
    factor: Literal["length_norm", "prior"] | None = "length_norm"
    """Which of the row's factors is applied, if any."""
    bonuses: Sequence[Bonus] = ()
    """These count as tokens do, but only for a row that has one of the tokens."""


class RowMatches(NamedTuple, Generic[Value]):
    """Rows by falling score, as columns. A row's value is fetched only when it is wanted."""

    scores: Sequence[float]
    documents: Sequence[int]
    passages: Sequence[int]
    formulas: Sequence[int]
    """This column is empty unless the rows are occurrences."""
    value: Callable[[int], Value]


class Linear(NamedTuple):
    """A linear function of the weight of the terms that a formula has, and of its size."""

    constant: float = 0.0
    per_weight: float = 0.0
    per_node: float = 0.0


_ONE = Linear(1.0)


class FormulaQuery(NamedTuple):
    """A formula scores `min(1, min(limits) / norm)`, plus `TIER` times its highest tier.

    A search sets the fields so that this score bounds the one that it will compute from the tree.
    A store may round it up. A formula for which a limit is 0 does not match.
    """

    terms: Terms = np.zeros(0, np.int64)
    weights: NDArray[np.int64] = np.zeros(0, np.int64)
    """They add up to at most `MOST_WEIGHT`."""
    limits: tuple[Linear, Linear] = _ONE, _ONE
    norm: Linear = _ONE
    tiers: Sequence[Terms] = ()
    """A formula is in tier n, counted from 1, if it has all the terms of the nth of these."""
    any_of: Sequence[Terms] | None = None
    """If given, the formulas that have all the terms of none of these may be left out."""
    among: Collection[int] | None = None
    """If given, a formula must have one of these keys."""


class FormulaMatches(NamedTuple):
    """One page of distinct formulas, by falling score."""

    keys: NDArray[np.int64]
    scores: NDArray[np.float32]
    codes: Callable[[NDArray[np.intp]], list[bytes]]
    """Gives the codes of the formulas at these places of the page."""
    weights: NDArray[np.uint16] | None = None
    """The weight of the query's terms that each formula has. A store gives these only if they
    and the tiers are exact, which spares a search the work of finding the formulas' terms."""
