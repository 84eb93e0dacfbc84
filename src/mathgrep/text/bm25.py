"""The three parts of BM25, in the form that a store can add up.

A store only adds up the weights of the tokens that a row has. So the IDF is the weight that a
query gives a token, and term frequency and the length norm are put in as the row is written.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

_LONGEST = 100_000


def idf(frequency: int, total: int) -> float:
    return math.log((total + 1) / (frequency + 0.5))


def repeat_token(token: str) -> str:
    """The extra token that marks a row in which this token occurs more than once."""
    return token + "×2"


def repeat_tokens(counts: Mapping[str, int]) -> list[str]:
    return [repeat_token(token) for token, count in counts.items() if count > 1]


class LengthNorm(NamedTuple):
    """A factor on a row's score, which falls to 1 as the row grows."""

    added_words: float
    """Every row counts as this much longer than it is, so that the shortest gain little."""
    power: float
    terms_per_word: float
    """How many formula terms count as one word of length."""

    def of(self, words: int, terms: int = 0) -> float:
        length = min(self.added_words + words + terms / self.terms_per_word, _LONGEST)
        return float((_LONGEST / length) ** self.power)
