"""What indexing and searching have to agree on, for text.

A store only adds up the weights of the tokens that a row has. How often a word occurs and how
long the row is, the other two ingredients of BM25, are therefore put in as the row is written.
"""

from collections.abc import Mapping

WORDLESS = "wordless"
"""The trait of a record that is a formula and nothing else. It has no paragraph."""

MCAT = "mcat"
"""The trait of a document whose formulas have MCAT's fields."""

REPEATS = {2: 0.4, 4: 0.3}
"""A word that occurs this often has a further token, worth this share of the first."""

_SHORTEST = 50
_LONGEST = 100_000
_LENGTH_POWER = 0.25
_MCAT_LENGTH_POWER = 0.3
_TERMS_PER_WORD = 10


def repeat_token(token: str, times: int) -> str:
    return f"{token}×{times}"


def repeated(counts: Mapping[str, int]) -> list[str]:
    often = [(token, count) for token, count in counts.items() if count > 1]
    return [repeat_token(token, n) for token, count in often for n in REPEATS if count >= n]


def mcat_brevity(paths: int) -> float:
    """The weight of an occurrence with this many ordered paths."""
    return float((_LONGEST / min(_SHORTEST + paths, _LONGEST)) ** _MCAT_LENGTH_POWER)


def brevity(words: int, terms: int) -> float:
    """The weight of a row with this many words and formula terms."""
    length = min(_SHORTEST + words + terms / _TERMS_PER_WORD, _LONGEST)
    return float((_LONGEST / length) ** _LENGTH_POWER)
