"""Puts together what a bar, an accent or a brace governs: fractions, roots and marked symbols.

The narrowest is taken first, so that whatever it holds has been put together already.
"""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mathgrep.documents.readers.pdf.atoms import reference_of
from mathgrep.documents.readers.pdf.latex import latex_of
from mathgrep.documents.readers.pdf.symbols import AXIS, SCRIPT, Kind, Symbol, box_of, by_left, compound
from mathgrep.documents.readers.pdf.tables import signs

_BRACES = {"⏟": ("underbrace", 1), "⏞": ("overbrace", -1)}
_ABOVE, _BELOW = -1, 1
_ARROWS = {"→": "overrightarrow", "⟶": "overrightarrow", "⟵": "overleftarrow"}
_MARKS = {*_BRACES, *_ARROWS}
_MARGIN = 0.07
"""The room on either side of a fraction, in ems, which is no space between words."""
_REACH = 80
"""How far from a bar its members are looked for, in points."""


class Rule(NamedTuple):
    """A thin horizontal line."""

    left: float
    right: float
    y: float


def with_structures(symbols: list[Symbol], rules: list[Rule]) -> tuple[list[Symbol], list[Rule]]:
    """Returns the symbols with compounds in place of their members, and the unused rules."""
    marks = [one for one in symbols if one.kind == Kind.ACCENT or one.text in _MARKS]
    if not (symbols and (marks or rules)):
        return symbols, rules
    sheet = _Sheet(symbols)
    braces = [mark for mark in marks if mark.text in _BRACES]
    tasks: list[tuple[float, float, Callable[[], None]]] = [
        (round(rule.right - rule.left), -rule.y, partial(sheet.read_rule, rule))
        for rule in rules
        if not any(_is_part_of(rule, brace) for brace in braces)
    ]
    for mark in marks:
        if mark.text in _BRACES:
            tasks.append((mark.right - mark.left + 3, 0, partial(sheet.read_brace, mark)))
        elif mark.text in _ARROWS:
            tasks.append((mark.right - mark.left, 0, partial(sheet.read_arrow, mark)))
        else:
            width = mark.right - mark.left
            tasks.append((width * _is_wide(mark), -mark.bottom, partial(sheet.read_accent, mark)))
    for _, _, task in sorted(tasks, key=lambda task: task[:2]):
        task()
    return [one for one in sheet.symbols if one], sheet.unused


def _is_part_of(rule: Rule, brace: Symbol) -> bool:
    return brace.left < rule.left < brace.right and brace.top - 1 < rule.y < brace.bottom + 1


def _is_wide(accent: Symbol) -> bool:
    return accent.right - accent.left > 0.52 * accent.size


class _Sheet:
    """The symbols of a page, which can be looked up by place and replaced by compounds."""

    def __init__(self, symbols: list[Symbol]) -> None:
        self.symbols: list[Symbol | None] = list(symbols)
        self.unused: list[Rule] = []
        self._slots = {one: slot for slot, one in enumerate(symbols)}
        self._left = np.array([one.left for one in symbols])
        self._right = np.array([one.right for one in symbols])
        self._y = np.array([one.top + one.bottom for one in symbols]) / 2

    def _near(self, left: float, right: float, y: float, reach: float = _REACH) -> list[Symbol]:
        found = (self._right > left) & (self._left < right) & (np.abs(self._y - y) < reach)
        return [one for slot in found.nonzero()[0].tolist() if (one := self.symbols[slot])]

    def _within(self, left: float, right: float, y: float, reach: float = _REACH) -> list[Symbol]:
        """The symbols that have more than an edge between `left` and `right`."""
        return [
            one
            for one in self._near(left, right, y, reach)
            if min(one.right, right) - max(one.left, left) > 0.6 * min(one.right - one.left, 5)
        ]

    def _replace(self, members: list[Symbol], whole: Symbol) -> None:
        slots = [self._slots.pop(one) for one in members]
        for slot in slots:
            self.symbols[slot] = None
        slot = self._slots[whole] = min(slots)
        self.symbols[slot], self._y[slot] = whole, (whole.top + whole.bottom) / 2
        self._left[slot], self._right[slot] = whole.left, whole.right

    def _wrap(self, command: str, members: list[Symbol], *marks: Symbol) -> Symbol:
        """Replaces the members and the marks by a command that has the members as its argument."""
        reference = reference_of(members)
        latex = f"\\{command}{{{latex_of(members)}}}"
        whole = compound(latex, [*members, *marks], reference.baseline, reference.size)
        whole.is_centred = reference.is_centred
        self._replace([*members, *marks], whole)
        return whole

    def read_accent(self, accent: Symbol) -> None:
        if accent not in self._slots or accent.font.is_monospace:
            return
        size, is_wide = accent.size, _is_wide(accent)
        near = self._near(accent.left, accent.right, accent.bottom, 2 * size)
        under = [
            one
            for one in near
            if one.kind != Kind.ACCENT
            and -0.2 * size < one.top - accent.bottom < 0.65 * size
            and one.size > SCRIPT * size * (0.5 if is_wide else 0.9)
        ]
        if not under:
            return
        members = [min(under, key=lambda one: abs(one.middle + 0.08 * size - accent.middle))]
        name = signs.ACCENT_NAMES[accent.text[0]]
        if is_wide:
            covered = [one for one in near if accent.left < one.middle < accent.right]
            covered = [one for one in covered if one is not accent]
            members = _beside(covered, accent.bottom - 0.2 * size, _BELOW) or members
            name = signs.WIDE_ACCENTS.get(name, name)
        left, _, right, _ = box_of(members)
        whole = self._wrap(name, members, accent)
        whole.left, whole.right = left, right
        if len(members) == 1 and members[0].kind in (Kind.RELATION, Kind.BINARY):
            whole.kind = members[0].kind

    def read_arrow(self, arrow: Symbol) -> None:
        if arrow not in self._slots:
            return
        near = self._within(arrow.left, arrow.right, arrow.bottom, 2 * arrow.size)
        members = _beside(near, arrow.bottom, _BELOW)
        fit = _fit(members, Rule(arrow.left, arrow.right, arrow.bottom))
        if fit and fit.gap < 0.2 and reference_of(members).size > SCRIPT * arrow.size:
            self._wrap(_ARROWS[arrow.text], members, arrow)

    def read_brace(self, brace: Symbol) -> None:
        if brace not in self._slots:
            return
        command, side = _BRACES[brace.text]
        y = (brace.top + brace.bottom) / 2
        near = [one for one in self._near(brace.left, brace.right, y) if one is not brace]
        if members := _beside([o for o in near if brace.left < o.middle < brace.right], y, -side):
            self._wrap(command, members, brace).text = brace.text

    def read_rule(self, rule: Rule) -> None:
        near = self._within(rule.left, rule.right, rule.y)
        for one in self._near(rule.left - 2, rule.left + 1, rule.y):
            is_joined = abs(one.top - rule.y) < 0.2 * one.size and one.left < rule.left
            if one.kind == Kind.RADICAL and is_joined:
                return self._read_root(one, rule, near)
        above, below = _beside(near, rule.y, _ABOVE), _beside(near, rule.y, _BELOW)
        over, under = _fit(above, rule), _fit(below, rule)
        is_bar = over and under and (over.fills or under.fills) and max(over.gap, under.gap) < 0.95
        if is_bar and self._divides(rule, above, below):
            size = max(one.size for one in above + below)
            latex = f"\\frac{{{latex_of(above)}}}{{{latex_of(below)}}}"
            whole = compound(latex, above + below, rule.y + AXIS * size, size)
            whole.left, whole.right = rule.left - _MARGIN * size, rule.right + _MARGIN * size
            whole.is_centred = True
            self._replace(above + below, whole)
        elif under and under.fills and under.gap < 0.35 and (_has_math(below) or _is_short(below)):
            self._wrap("overline", below).top = rule.y
        elif over and over.fills and over.gap < 0.35 and _has_math(above):
            self._wrap("underline", above).bottom = rule.y
        elif not self._read_underscore(rule):
            self.unused.append(rule)
        return None

    def _divides(self, rule: Rule, above: list[Symbol], below: list[Symbol]) -> bool:
        """Whether a rule is a fraction's bar, unlike one under a word or between a table's rows."""
        size = max([one.size for one in above])
        if all(one.kind == Kind.NUMBER for one in above + below) and len(above + below) == 2:
            return True
        if _has_math(above) and _has_math(below) and rule.right - rule.left < 5 * size:
            return True
        near = self._near(rule.left - 1.5 * size, rule.right + 1.5 * size, rule.y, size)
        beside = [one for one in near if not rule.left < one.middle < rule.right]
        if any(abs(one.axis - rule.y) < 0.12 * one.size for one in beside):
            return True
        gaps = [b.left - a.right for a, b in pairwise(sorted(above, key=by_left))]
        is_clear = rule.y - max([one.baseline for one in above]) > 0.18 * size
        has_math = _has_math(above + below)
        return has_math and max(gaps, default=0) < 0.7 * size and (is_clear or _has_math(above))

    def _read_underscore(self, rule: Rule) -> bool:
        """TeX's older fonts have no underscore, so a short rule on the baseline stands for one."""
        for one in self._near(rule.left - 2, rule.left + 0.3, rule.y, 10):
            is_short = rule.right - rule.left < 0.6 * one.size
            if is_short and one.kind <= Kind.NUMBER and abs(one.baseline - rule.y) < 0.1 * one.size:
                if one.kind != Kind.WORD or one.latex:
                    one.latex = latex_of([one]) + r"\_"
                one.text, one.right = one.text + "_", rule.right
                return True
        return False

    def _read_root(self, sign: Symbol, rule: Rule, near: list[Symbol]) -> None:
        members = [
            one
            for one in near
            if one is not sign
            and rule.left < one.middle < rule.right
            and rule.y < (one.top + one.bottom) / 2 < sign.bottom + 0.1 * sign.size
        ]
        if not members:
            return
        reference, height = reference_of(members), sign.bottom - sign.top
        index = [
            one
            for one in self._near(sign.left - 2 * sign.size, sign.right, sign.top, height)
            if one.size < 0.8 * sign.size
            and one.right < sign.right
            and sign.top - 0.1 * sign.size < one.baseline < sign.bottom - 0.3 * height
        ]
        index.sort(key=lambda one: -one.right)
        edge = sign.left + 0.3 * sign.size
        for count, one in enumerate(index):
            if one.right < edge:
                del index[count:]
                break
            edge = one.left - 0.1 * sign.size
        command = f"sqrt[{latex_of(index)}]" if index else "sqrt"
        whole = self._wrap(command, members, sign, *index)
        whole.right, whole.baseline = rule.right, reference.baseline


class _Fit(NamedTuple):
    fills: bool
    gap: float
    """The distance from the rule, in ems."""


def _fit(members: list[Symbol], rule: Rule) -> _Fit | None:
    """How the symbols stand at a rule, or None unless they are centred within its ends."""
    if not members:
        return None
    left, top, right, bottom = box_of(members)
    size = max([one.size for one in members])
    before, after = (left - rule.left) / size, (rule.right - right) / size
    if min(before, after) < -0.25 or abs(before - after) > 0.35:
        return None
    return _Fit(before + after < 0.75, max(top - rule.y, rule.y - bottom) / size)


def _has_math(members: list[Symbol]) -> bool:
    return any(
        one.font.is_math or one.is_variable or one.kind in (Kind.VARIABLE, Kind.COMPOUND)
        for one in members
    )


def _is_short(members: list[Symbol]) -> bool:
    return sum([len(one.text) for one in members]) <= 3


def _beside(near: list[Symbol], y: float, side: int) -> list[Symbol]:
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
