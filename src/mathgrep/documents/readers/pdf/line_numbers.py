"""Drops the numbers that a draft has in its margin, at every line or every fifth."""

from collections import defaultdict
from itertools import pairwise
from statistics import median_low

from mathgrep.documents.readers.pdf.symbols import SCRIPT, Kind, Symbol

_FEWEST = 6
_MOST_DIGITS = 5


def without_line_numbers(symbols: list[Symbol]) -> list[Symbol]:
    """They are smaller than the words, stand apart from them, and count upwards in a column."""
    columns: dict[int, list[Symbol]] = defaultdict(list)
    number = Kind.NUMBER
    for one in [one for one in symbols if one.kind is number and len(one.text) <= _MOST_DIGITS]:
        columns[round(one.right)].append(one)
    dropped = {one for own in columns.values() if _are_line_numbers(own, symbols) for one in own}
    return [one for one in symbols if one not in dropped] if dropped else symbols


def _are_line_numbers(column: list[Symbol], symbols: list[Symbol]) -> bool:
    if len(column) < _FEWEST:
        return False
    if {int(b.text) - int(a.text) for a, b in pairwise(column)} not in ({1}, {5}):
        return False
    first, last = column[0], column[-1]
    beside = [one for one in symbols if first.top < one.baseline <= last.bottom + 1]
    sizes = [one.size for one in beside if one.kind is Kind.WORD]
    is_small = len(sizes) > len(column) and first.size < SCRIPT * median_low(sizes)
    return is_small and not any(
        0 <= one.left - first.right < 0.5 * first.size for one in beside if one.left > first.left
    )
