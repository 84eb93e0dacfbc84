"""Gathers a page's symbols into the bands that its lines take up.

A line is what overlaps vertically. Lines of different columns stay apart because they are neither
drawn one after the other nor near each other, and they keep the order in which they were drawn.
"""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from mathgrep.documents.readers.pdf.atoms import reference_of, rows_of
from mathgrep.documents.readers.pdf.matrices import FAR
from mathgrep.documents.readers.pdf.symbols import AXIS, SCRIPT, Kind, Symbol, by_left
from mathgrep.formula.notation.symbols import LIMITS

_RECENT = 4
"""A fragment that follows a line by no more fragments than this may join it from afar."""
_MOST_LINES = 150
"""How many lines back a fragment looks for its own."""
_NEAR = 0.7
"""A gutter between columns is wider than this many ems."""
_TAKE_LIMITS = {*LIMITS, "⏟", "⏞"}


@dataclass(eq=False, slots=True)
class Band:
    symbols: list[Symbol]
    top: float
    bottom: float
    left: float = 0
    right: float = 0
    size: float = 0
    turn: int = 0
    """The number of the last fragment that joined it."""

    def take(self, other: "Band") -> None:
        self.symbols += other.symbols
        self.top, self.bottom = min(self.top, other.top), max(self.bottom, other.bottom)
        self.left, self.right = min(self.left, other.left), max(self.right, other.right)
        self.size, self.turn = max(self.size, other.size), max(self.turn, other.turn)


def bands_of(symbols: list[Symbol]) -> list[list[Symbol]]:
    lines: list[Band] = []
    for turn, fragment in enumerate(_fragments(symbols)):
        own = fragment.symbols
        fragment.left, fragment.right = min([o.left for o in own]), max([o.right for o in own])
        fragment.size, fragment.turn = max([one.size for one in own]), turn
        top, bottom, near = fragment.top, fragment.bottom, _NEAR * fragment.size
        joined = [
            line
            for line in lines[-_MOST_LINES:]
            if line.top < bottom
            and top < line.bottom
            and (
                turn - line.turn <= _RECENT
                or (fragment.left < line.right + near and line.left < fragment.right + near)
            )
        ]
        if not joined:
            lines.append(fragment)
            continue
        for other in joined[1:]:
            lines.remove(other)
        for other in (*joined[1:], fragment):
            joined[0].take(other)
    return [part for line in _with_limits(lines) for part in _rows(line)]


def _rows(line: Band) -> list[list[Symbol]]:
    """Separates the lines that a band holds, if it holds more than one."""
    if line.bottom - line.top < 1.1 * line.size:
        return [line.symbols]
    return [row for part in _level_parts(line) for row in _untangled(part, line.size)]


def _untangled(symbols: list[Symbol], size: float) -> list[list[Symbol]]:
    """Separates lines of prose whose scripts or fractions reach into one another."""
    words = Counter(
        round(one.baseline)
        for one in symbols
        if one.kind is Kind.WORD and len(one.text) > 1 and one.size > SCRIPT * size
    )
    baselines = sorted([baseline for baseline, count in words.items() if count > 1])
    if len(baselines) < 2 or min(b - a for a, b in pairwise(baselines)) < 0.8 * size:
        return [symbols]
    if any(_is_tall(one) and one.bottom - one.top > 2 * size for one in symbols):
        return [symbols]
    rows: dict[int, list[Symbol]] = {baseline: [] for baseline in baselines}
    for one in symbols:
        rows[min(baselines, key=lambda y: abs(y - AXIS * size - one.axis))].append(one)
    return [row for row in rows.values() if row]


def _is_tall(one: Symbol) -> bool:
    return one.is_centred and Kind.OPEN <= one.kind <= Kind.BAR


def _level_parts(line: Band) -> list[list[Symbol]]:
    """Splits a line at wide gaps where its baseline changes, as before a number between rows."""
    if len(parts := _parts(line)) == 1:
        return [line.symbols]
    levels: list[tuple[float, list[Symbol]]] = []
    for row in [row for part in parts for row in rows_of(part)]:
        axis = reference_of(row).axis
        if same := next((own for y, own in levels if abs(y - axis) < 0.2 * line.size), None):
            same += row
        else:
            levels.append((axis, row))
    return [row for _, row in sorted(levels, key=lambda level: level[0])]


def _parts(line: Band) -> list[list[Symbol]]:
    """Cuts a line at its wide gaps, other than those that a tall bracket spans."""
    parts: list[list[Symbol]] = []
    reached, bracket = -math.inf, None
    for one in sorted(line.symbols, key=by_left):
        gap = (one.left - reached) / line.size
        if gap > (_NEAR if not bracket else FAR if bracket.text == "{" else math.inf):
            parts.append([])
        parts[-1].append(one)
        reached = max(reached, one.right)
        if not _is_tall(one):
            continue
        if bracket:
            is_partner = abs(bracket.top - one.top) < 1 and one.kind != Kind.OPEN
            bracket = None if is_partner else bracket
        elif one.kind == Kind.CLOSE:
            parts = [[symbol for part in parts for symbol in part]]
        else:
            bracket = one
    return parts


def _fragments(symbols: list[Symbol]) -> list[Band]:
    """Cuts the symbols, in the order of drawing, wherever one leaves the height of those before."""
    fragments: list[Band] = []
    band = None
    for one in symbols:
        top, bottom = one.body()
        if band and top < band.bottom and bottom > band.top:
            band.symbols.append(one)
            if top < band.top:
                band.top = top
            if bottom > band.bottom:
                band.bottom = bottom
        else:
            fragments.append(band := Band([one], top, bottom))
    return fragments


def _with_limits(lines: list[Band]) -> list[Band]:
    """Gives each line of limits or raised scripts to the line that it belongs to."""
    for at, line in enumerate(lines):
        hosts = [
            (distance, other)
            for other in lines[max(0, at - 6) : at + 7]
            if line.size < SCRIPT * other.size
            and other is not line
            and other.symbols
            and max(line.top - other.bottom, other.top - line.bottom) < 1.2 * other.size
            and (distance := _distance(line, other)) is not None
        ]
        if hosts:
            min(hosts, key=lambda host: host[0])[1].take(line)
            line.symbols = []
    return [line for line in lines if line.symbols]


def _distance(limit: Band, line: Band) -> float | None:
    """How far a small line is from the nearest symbol that may carry it, if any is near enough."""
    top, bottom = min([o.top for o in limit.symbols]), max([o.bottom for o in limit.symbols])
    distances = []
    for one in line.symbols:
        if one.right + 0.1 * one.size > limit.left and one.left < limit.right:
            distance = max(top - one.bottom, one.top - bottom) / line.size
            if one.kind in (Kind.LARGE, Kind.RELATION) or one.text in _TAKE_LIMITS:
                distance -= 0.3
            elif len(limit.symbols) > 3 and not (
                one.size < SCRIPT * line.size and one.font.is_math
            ):
                distance += 0.3
            distances.append(distance)
    return nearest if (nearest := min(distances, default=1)) < 0.3 else None
