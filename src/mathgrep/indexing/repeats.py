"""Finds the ids that a file uses twice."""

from array import array
from bisect import bisect_left

_MOST_DIGITS = 18


class UsedIds:
    """Most long files number their records in rising order. Such an id takes only 16 bytes."""

    def __init__(self) -> None:
        self._rising, self._lines = array("q", [-1]), array("q", [0])
        self._others: dict[str, int] = {}

    def use(self, name: str, line: int) -> int | None:
        """Note an id. If it was used before, this gives the line of that use."""
        if name.isdecimal() and len(name) <= _MOST_DIGITS and name == str(number := int(name)):
            if number > self._rising[-1]:
                self._rising.append(number)
                self._lines.append(line)
                return None
            if self._rising[at := bisect_left(self._rising, number)] == number:
                return self._lines[at]
        if name in self._others:
            return self._others[name]
        self._others[name] = line
        return None
