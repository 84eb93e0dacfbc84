"""Looks up a page's symbols by their places, and replaces them by compounds."""

from typing import NamedTuple

import numpy as np

from mathgrep.documents.readers.pdf.atoms import reference_of
from mathgrep.documents.readers.pdf.latex import latex_of
from mathgrep.documents.readers.pdf.symbols import SCRIPT, Kind, Symbol, box_of, compound

ABOVE, BELOW = -1, 1
_REACH = 80
"""How far from a bar its members are looked for, in points."""


class Rule(NamedTuple):
    """A thin horizontal line."""

    left: float
    right: float
    y: float


class Sheet:
    """The symbols of a page, which can be looked up by place and replaced by compounds."""

    def __init__(self, symbols: list[Symbol], rules: list[Rule]) -> None:
        self.rules = rules
        self.symbols: list[Symbol | None] = list(symbols)
        self.unused: list[Rule] = []
        self._slots = {one: slot for slot, one in enumerate(symbols)}
        self._left = np.array([one.left for one in symbols])
        self._right = np.array([one.right for one in symbols])
        self._y = np.array([one.top + one.bottom for one in symbols]) / 2

    def __contains__(self, one: Symbol) -> bool:
        return one in self._slots

    def near(self, left: float, right: float, y: float, reach: float = _REACH) -> list[Symbol]:
        found = (self._right > left) & (self._left < right) & (np.abs(self._y - y) < reach)
        return [one for slot in found.nonzero()[0].tolist() if (one := self.symbols[slot])]

    def within(self, left: float, right: float, y: float, reach: float = _REACH) -> list[Symbol]:
        """The symbols that have more than an edge between `left` and `right`."""
        return [
            one
            for one in self.near(left, right, y, reach)
            if left <= one.left < one.right <= right
            or min(one.right, right) - max(one.left, left) > 0.6 * min(one.right - one.left, 5)
        ]

    def replace(self, members: list[Symbol], whole: Symbol) -> None:
        slots = [self._slots.pop(one) for one in members]
        for slot in slots:
            self.symbols[slot] = None
        slot = self._slots[whole] = min(slots)
        self.symbols[slot], self._y[slot] = whole, (whole.top + whole.bottom) / 2
        self._left[slot], self._right[slot] = whole.left, whole.right

    def wrap(self, command: str, members: list[Symbol], *marks: Symbol) -> Symbol:
        """Replaces the members and the marks by a command that has the members as its argument."""
        reference = reference_of(members)
        latex = f"\\{command}{{{latex_of(members)}}}"
        whole = compound(latex, [*members, *marks], reference.baseline, reference.size)
        whole.is_centred = reference.is_centred
        self.replace([*members, *marks], whole)
        return whole


class Fit(NamedTuple):
    fills: bool
    gap: float
    """The distance from the rule, in ems."""


def fit_of(members: list[Symbol], rule: Rule) -> Fit | None:
    """How the symbols stand at a rule, or None unless they are centred within its ends."""
    if not members:
        return None
    left, top, right, bottom = box_of(members)
    size = max([one.size for one in members])
    before, after = (left - rule.left) / size, (rule.right - right) / size
    if min(before, after) < -0.25 or abs(before - after) > 0.35:
        return None
    return Fit(before + after < 0.75, max(top - rule.y, rule.y - bottom) / size)


def nearest(near: list[Symbol], y: float, side: int) -> list[Symbol]:
    """The symbols nearest to a height on one side of it, with all that hang together with them."""
    spans = []
    for one in near:
        if side * ((one.top + one.bottom) / 2 - y) > 0:
            top, bottom = one.body()
            spans.append((top - y, bottom - y, one) if side > 0 else (y - bottom, y - top, one))
    spans.sort(key=lambda span: span[0])
    members: list[Symbol] = []
    reached = 0.0
    for start, end, one in spans:
        if members and start > reached and not _is_limit(one, members, start - reached):
            break
        members.append(one)
        reached = max(reached, end)
    return members


def _is_limit(one: Symbol, members: list[Symbol], gap: float) -> bool:
    """Whether a symbol and one of the members are an operator and its limit."""
    if gap > 0.5 * one.size:
        return False
    return any(
        (other.kind == Kind.LARGE and one.size < SCRIPT * other.size)
        or (one.kind == Kind.LARGE and other.size < SCRIPT * one.size)
        for other in members
    )
