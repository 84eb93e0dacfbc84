"""Formulas' terms as a store is given them, and as text for the engines that index only text."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_FIRST_DIGIT = ord("0")
_SHIFTS = np.arange(0, 36, 6)
_WIDTH = len(_SHIFTS) + 1


class FormulaTerms(NamedTuple):
    """The terms of several formulas. Those of formula `n` begin at `starts[n]`."""

    terms: NDArray[np.int64]
    starts: NDArray[np.int64]
    sizes: NDArray[np.int64]
    """The number of nodes in each formula's tree."""

    def as_text(self) -> list[str]:
        text, cuts = as_text(self.terms), (self.starts * _WIDTH).tolist()
        return list(map(text.__getitem__, map(slice, cuts, cuts[1:])))


Analyser = Callable[[Sequence[bytes]], FormulaTerms]
"""Gives the terms of the formulas that have these codes."""


def as_text(terms: NDArray[np.int64] | Sequence[int]) -> str:
    """Each term as a word of six characters, followed by a space."""
    text = np.full((len(terms), _WIDTH), ord(" "), np.uint8)
    text[:, :-1] = _FIRST_DIGIT + (np.asarray(terms, np.int64)[:, None] >> _SHIFTS & 63)
    return text.tobytes().decode()
