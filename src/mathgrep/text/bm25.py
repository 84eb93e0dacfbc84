"""What indexing and searching have to agree on, for text.

A store only adds up the weights of the tokens that a row has. Whether a word recurs and how
long the row is, the other two ingredients of BM25, are therefore put in as the row is written.
"""

from collections.abc import Mapping

WORDLESS = "wordless"
"""The trait of a record that is a formula and nothing else. It has no paragraph."""

MCAT = "mcat"
"""The trait of a document whose formulas have MCAT's fields."""

_SHORTEST = 80
_LONGEST = 100_000
_LENGTH_POWER = 0.3
_TERMS_PER_WORD = 25


def repeat_token(token: str) -> str:
    """The further token of a row that has this one more than once."""
    return token + "×2"


def repeated(counts: Mapping[str, int]) -> list[str]:
    return [repeat_token(token) for token, count in counts.items() if count > 1]


def length_norm(words: int, terms: int = 0) -> float:
    """The weight of a row with this many words, or paths, and formula terms."""
    length = min(_SHORTEST + words + terms / _TERMS_PER_WORD, _LONGEST)
    return float((_LONGEST / length) ** _LENGTH_POWER)
