"""Finds the rows and columns that stand beside tall brackets: matrices, cases and binomials."""

from bisect import bisect
from collections.abc import Callable, Sequence

from mathgrep.documents.readers.pdf.atoms import reference_of, rows_of
from mathgrep.documents.readers.pdf.symbols import AXIS, SCRIPT, Kind, Symbol, by_left, compound
from mathgrep.documents.readers.pdf.tables.signs import MATRICES

Writer = Callable[[Sequence[Symbol]], str]

_COLUMN_GAP = 0.72
"""The narrowest gap between two columns, in ems."""
FAR = 2.6
"""What stands beyond a gap of this many ems is no column of the cases before it."""
_MOST_COLUMNS = {"cases": 2, "matrix": 10}
"""LaTeX refuses more columns than these, except in an `array`."""
_BRACKETS = Kind.OPEN, Kind.CLOSE, Kind.BAR


def with_matrices(symbols: Sequence[Symbol], write: Writer) -> Sequence[Symbol]:
    """Replaces each matrix by a compound. `write` gives the LaTeX of a cell."""
    tall = sorted([one for one in symbols if one.is_centred and one.kind in _BRACKETS], key=by_left)
    opened: list[Symbol] = []
    for bracket in tall:
        partners = [] if bracket.kind == Kind.OPEN else [o for o in opened if _pair(o, bracket)]
        if partners:
            opened.remove(partners[-1])
            symbols = _read(symbols, partners[-1], bracket, write)
        elif bracket.kind != Kind.CLOSE:
            opened.append(bracket)
        elif bracket.text == "}":
            symbols = _read(symbols, None, bracket, write)
    for bracket in reversed(opened):
        if bracket.kind == Kind.OPEN:
            symbols = _read(symbols, bracket, None, write)
    return symbols


def _pair(first: Symbol, second: Symbol) -> bool:
    is_level = abs(first.top - second.top) + abs(first.bottom - second.bottom) < 0.4 * first.size
    return is_level and (first.kind == Kind.BAR) == (second.kind == Kind.BAR)


def _read(
    symbols: Sequence[Symbol], opening: Symbol | None, closing: Symbol | None, write: Writer
) -> Sequence[Symbol]:
    brackets = [one for one in (opening, closing) if one]
    first = brackets[0]
    left, right = opening.middle if opening else -1e9, closing.middle if closing else 1e9
    top, bottom = first.top - 0.3 * first.size, first.bottom + 0.3 * first.size
    inside = [
        one
        for one in symbols
        if left < one.middle < right and top < one.axis < bottom and one not in brackets
    ]
    if not inside or first not in symbols:
        return symbols
    if len(brackets) == 1:
        inside = _up_to_the_axis(inside, first, is_leftwards=not opening)
    rows = rows_of(inside) if inside else []
    sides = "".join([one.text for one in brackets])
    if len(rows) < (1 if sides in ("()", "[]") else 2):
        return symbols
    cells = _cells(rows)
    if len(rows) == 1 and not _is_row_vector(cells[0]):
        return symbols
    body = r" \\ ".join(" & ".join(map(write, row)).rstrip("& ") for row in cells)
    name, columns = "cases" if sides == "{" else MATRICES.get(sides), len(cells[0])
    if sides == "()" and _is_binomial(cells, first):
        latex = f"\\binom{{{write(cells[0][0])}}}{{{write(cells[1][0])}}}"
    elif sides in ("{}", "⟨⟩") and _is_binomial(cells, first):  # Stirling's and Euler's numbers.
        pair = f"{{{write(cells[0][0])} \\atop {write(cells[1][0])}}}"
        latex = f"\\left{write(brackets[:1])}{pair}\\right{write(brackets[1:])}"
    elif name and columns <= _MOST_COLUMNS.get(name, _MOST_COLUMNS["matrix"]):
        latex = f"\\begin{{{name}}} {body} \\end{{{name}}}"
    else:
        before, after = (write([one]) if one else "." for one in (opening, closing))
        array = f"\\begin{{array}}{{{('l' if sides == '{' else 'c') * columns}}}"
        latex = f"\\left{before} {array} {body} \\end{{array}} \\right{after}"
    members = {*inside, *brackets}
    whole = compound(latex, [*brackets, *inside], first.axis + AXIS * first.size, first.size)
    whole.is_centred = True
    return [*[one for one in symbols if one not in members], whole]


def _up_to_the_axis(inside: list[Symbol], brace: Symbol, is_leftwards: bool) -> list[Symbol]:
    """Leaves out what goes on along the brace's own line, beyond the rows that it holds."""
    if not is_leftwards:
        inside, reached = sorted(inside, key=by_left), brace.right
        for count, one in enumerate(inside):
            if one.left > reached + FAR * brace.size:
                del inside[count:]
                break
            reached = max(reached, one.right)
    stacked = [one for one in inside if abs(one.axis - brace.axis) > 0.3 * brace.size]
    stacked = [one for one in stacked if one.size > SCRIPT * brace.size] or stacked
    if not stacked:
        return []
    edge = min(one.left for one in stacked) if is_leftwards else max(one.right for one in stacked)
    sign = -1 if is_leftwards else 1
    beyond = [one for one in inside if sign * (one.middle - edge) > 0]
    level = [one for one in beyond if abs(one.axis - brace.axis) < 0.1 * brace.size]
    has_middle_row = any(
        abs(one.axis - brace.axis) < 0.1 * brace.size and one.size > SCRIPT * brace.size
        for one in inside
        if one not in beyond
    )
    if has_middle_row or not level:
        return inside
    limit = min(sign * one.middle for one in level)
    return [one for one in inside if sign * one.middle < limit]


def _cells(rows: list[list[Symbol]]) -> list[list[list[Symbol]]]:
    everything = [one for row in rows for one in row]
    gap = _COLUMN_GAP * max([one.size for one in everything])
    shared, own = _cuts(everything, gap), [_cuts(row, gap) for row in rows]
    # Columns may overlap, where a wide cell stands under a narrow one.
    are_alike = len({len(cuts) for cuts in own}) == 1 and len(own[0]) > len(shared)
    are_alike &= not any(one.kind in (Kind.PUNCTUATION, Kind.RELATION) for one in everything)
    cells = []
    for row, cuts in zip(rows, own if are_alike else [shared] * len(rows), strict=True):
        cells.append(its_cells := [list[Symbol]() for _ in range(len(cuts) + 1)])
        for one in row:
            its_cells[bisect(cuts, one.left)].append(one)
    return cells


def _cuts(symbols: list[Symbol], gap: float) -> list[float]:
    """Where a symbol begins after a gap."""
    ordered = sorted(symbols, key=by_left)
    cuts, reached = [], ordered[0].right
    for one in ordered:
        if one.left > reached + gap:
            cuts.append(one.left)
        reached = max(reached, one.right)
    return cuts


def _is_row_vector(cells: list[list[Symbol]]) -> bool:
    """Whether the cells between two brackets are separated only by wide gaps."""
    apart = Kind.PUNCTUATION, Kind.RELATION, Kind.WORD
    return len(cells) > 1 and not any(one.kind in apart for cell in cells for one in cell)


def _is_binomial(cells: list[list[list[Symbol]]], bracket: Symbol) -> bool:
    """A column vector's rows are a line apart. A binomial's are small, or at another distance."""
    if len(cells) != 2 or len(cells[0]) != 1:
        return False
    upper, lower = reference_of(cells[0][0]), reference_of(cells[1][0])
    is_small = bracket.bottom - bracket.top < 2 * bracket.size
    return is_small or not 1.18 < (lower.baseline - upper.baseline) / upper.size < 1.31
