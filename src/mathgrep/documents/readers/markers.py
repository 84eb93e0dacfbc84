"""Writes the number of a list's item as the list prints it."""

from string import ascii_lowercase

BULLET = "•"
_ROMAN = (
    ("", "c", "cc", "ccc", "cd", "d", "dc", "dcc", "dccc", "cm"),
    ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"),
    ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"),
)
_HIGHEST = 999
_MOST_DIGITS = 9


def numeral(count: int, first: str) -> str:
    """Writes a number in the style whose first is "1", "a", "A", "i" or "I"."""
    if first.lower() not in ("a", "i") or not 0 < count <= _HIGHEST:
        return str(count)
    if first.lower() == "a":
        rounds, letter = divmod(count - 1, len(ascii_lowercase))
        written = ascii_lowercase[letter] * (rounds + 1)
    else:
        written = "".join(row[int(digit)] for row, digit in zip(_ROMAN, f"{count:03}", strict=True))
    return written.upper() if first.isupper() else written


def count_of(text: str | None, default: int) -> int:
    """Reads a start or a level from an attribute, which may hold anything."""
    return int(text) if text and text.isdecimal() and len(text) <= _MOST_DIGITS else default
