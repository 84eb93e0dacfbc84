"""The distance between two exercises by their kinds, traits, lengths and sizes of numbers."""

from typing import NamedTuple

import numpy as np

from mathgrep.matching.algebra.analysis import Analysis
from mathgrep.matching.forest import Flags, Scores


class Weights(NamedTuple):
    kind: float
    """The distance between formulas of different kinds."""
    trait: float
    """The distance for each trait that only one of the two has."""
    length: float
    """The distance for each factor of e between their lengths."""
    magnitude: float
    """The distance for each factor of e between their numbers."""


def distance(first: Analysis, second: Analysis, is_one_kind: Flags, weights: Weights) -> Scores:
    distances: Scores = (
        weights.kind * ~is_one_kind
        + weights.trait * np.bitwise_count(first.traits ^ second.traits).astype(np.float64)
        + weights.length * abs(np.log(first.lengths / second.lengths))
        + weights.magnitude * abs(first.magnitudes - second.magnitudes)
    )
    return distances
