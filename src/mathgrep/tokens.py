"""What indexing and searching have to agree on, for text.

A store only adds up the weights of the tokens that a row has. How often a word occurs and how
long the row is, the other two ingredients of BM25, are therefore put in as the row is written.
"""

from collections.abc import Iterable, Mapping

WORDLESS = "wordless"
"""The trait of a record that is a formula and nothing else. It has no paragraph."""

MCAT = "mcat"
"""The trait of a document whose formulas have MCAT's fields."""

WORD_REPEATS = {2: 0.6, 4: 0.4}
"""A word that occurs this often has a further token, worth this share of the first."""
TERM_REPEATS = {2: 0.5}
"""Likewise a term that this many of a passage's formulas have."""

_SHORTEST = 80
_LONGEST = 100_000
_LENGTH_POWER = 0.3
_TERMS_PER_WORD = 25


def with_repeats(token: str, steps: Mapping[int, float]) -> list[tuple[str, float]]:
    """The tokens to ask for, and the share of the token's weight that each has."""
    return [(token, 1), *((f"{token}×{n}", share) for n, share in steps.items())]


def repeated(counts: Mapping[str, int], steps: Iterable[int]) -> list[str]:
    return [f"{token}×{n}" for n in steps for token, count in counts.items() if count >= n]


def brevity(words: int, terms: int = 0) -> float:
    """The weight of a row with this many words, or paths, and formula terms."""
    length = min(_SHORTEST + words + terms / _TERMS_PER_WORD, _LONGEST)
    return float((_LONGEST / length) ** _LENGTH_POWER)
