"""Tells displayed formulas from lines of text, and takes off their numbers and list markers."""

import re
from bisect import bisect
from itertools import pairwise

from mathgrep.documents.kinds import KIND_OF_WORD
from mathgrep.documents.readers.pdf.atoms import Atom
from mathgrep.documents.readers.pdf.evidence import MATH, WORD
from mathgrep.documents.readers.pdf.latex import gap_between
from mathgrep.documents.readers.pdf.lines import Line
from mathgrep.documents.readers.pdf.symbols import OPERATORS, Kind
from mathgrep.documents.readers.pdf.tables.signs import BULLETS

_NUMBER = re.compile(
    r"\(((?:[A-Z]{1,3}[.-]?)?\d{1,4}(?:[.\-–]\d{1,3})*\.?[a-z]?[′'’∗*]*|[∗*⋆†]{1,3})\)"
)
_MARKER = re.compile(r"\(?(?:\d{1,3}|[^\W\d_]|[ivx]{1,4})[.)]|\[\w{1,8}\]")
_LONGEST_NUMBER = 9
_FEWEST_WORDS = 4
"""A line with this many words shows where the margins are."""
_NEIGHBOURS = 8
_INDENT = 2.6
"""A paragraph is indented by fewer ems than this."""


def mark_displays(lines: list[Line], width: float) -> list[Line]:
    """Returns the lines without those that hold only the number of a display."""
    _set_margins(lines, width)
    for at, line in enumerate(lines):
        if line.is_row:
            continue
        has_math = MATH in line.evidence
        if not (has_math and _take_number(line)):
            _take_marker(line)
        if has_math and not line.marker:
            line.is_display = bool(line.number) or _is_display(line, lines[at - 1] if at else None)
    for line, below in pairwise(lines):
        # The first row of a long display may begin at the margin.
        if below.is_display and not (line.words or line.marker or line.is_row):
            is_near = 0 < below.baseline - line.baseline < 4 * line.size
            is_linked = line.ends_in_operator() or below.atoms[0].nucleus.kind in OPERATORS
            line.is_display |= is_near and is_linked and MATH in line.evidence
    return [
        line
        for at, line in enumerate(lines)
        if not _gives_number(line, lines[max(0, at - 6) : at + 4])
    ]


def is_broken(first: Line, second: Line) -> bool:
    """Whether two rows of a display are one formula, which runs from margin to margin."""
    left, right = first.margins
    starts_at_left = first.left < left + 4 * first.size
    ends_at_right = second.right > right - 5 * first.size and second.left > first.left + first.size
    is_aligned = any(
        atom.nucleus.kind is Kind.RELATION and abs(atom.left - second.left) < 2 * first.size
        for atom in first.atoms
    )
    is_linked = first.ends_in_operator() or second.atoms[0].nucleus.kind in OPERATORS
    is_one = is_linked and not (is_aligned or (first.number and second.number))
    return is_one and starts_at_left and ends_at_right


def _text(atoms: list[Atom]) -> str:
    return "".join([one.text for atom in atoms for one in atom.symbols()])


def _set_margins(lines: list[Line], width: float) -> None:
    """The margins are those of the prose above and below a line, or else of the page."""
    spans = [
        (one.left, one.right, at) for at, one in enumerate(lines) if one.words >= _FEWEST_WORDS
    ]
    start = min([line.left for line in lines], default=0)
    places = [at for _, _, at in spans]
    for at, line in enumerate(lines):
        left, right, middle = line.left, line.right, bisect(places, at)
        near = spans[max(0, middle - _NEIGHBOURS) : middle + _NEIGHBOURS]
        if around := [span for span in near if span[0] < right and left < span[1]]:
            rights, outliers = sorted([span[1] for span in around]), len(around) // 5
            line.margins = sorted(around)[outliers][0], rights[-1 - outliers]
        else:
            line.margins = start, max(right, width - start)


def _take_number(line: Line) -> bool:
    atoms = line.atoms
    for count in range(3, min(_LONGEST_NUMBER + 1, len(atoms))):
        if atoms[-count].nucleus.text == "(":
            gap = gap_between(atoms[-count - 1], atoms[-count])
            is_apart = gap > (1.5 if line.words > 2 else 0.45)
            is_at_margin = gap > 4 or line.right > line.margins[1] - 2 * line.size
            if is_apart and is_at_margin and (found := _NUMBER.fullmatch(_text(atoms[-count:]))):
                line.number = found[1]
                line.keep(slice(-count))
                return True
        if atoms[count - 1].nucleus.text == ")":
            gap = gap_between(atoms[count - 1], atoms[count])
            is_apart = gap > (2 if line.words else 0.9)
            if is_apart and (found := _NUMBER.fullmatch(_text(atoms[:count]))):
                line.number = found[1]
                line.keep(slice(count, None))
                return True
    return False


def _gives_number(line: Line, neighbours: list[Line]) -> bool:
    """Gives a number that stands on a line of its own to the nearest display."""
    number = len(line.atoms) <= _LONGEST_NUMBER and _NUMBER.fullmatch(_text(line.atoms))
    if not number:
        return False
    near = [
        other
        for other in neighbours
        if other.is_display
        and not other.number
        and other is not line
        and max(other.top - line.bottom, line.top - other.bottom) < 1.5 * line.size
    ]
    if near:
        min(near, key=lambda other: abs(other.baseline - line.baseline)).number = number[1]
    return bool(near)


def _take_marker(line: Line) -> None:
    atoms = line.atoms
    for count in range(1, min(4, len(atoms))):
        gap = gap_between(atoms[count - 1], atoms[count])
        if gap > 0.2 or (count == 3 and _changes_font_after_a_number(atoms)):
            text = _text(atoms[:count])
            is_apart = gap > 0.4 or line.words < _FEWEST_WORDS
            is_plain = not any(one.nucleus.kind is Kind.VARIABLE for one in atoms[:count])
            is_operand = atoms[count].nucleus.kind is Kind.RELATION and gap < 0.4
            is_bullet = text in BULLETS and (gap > 0.3 or line.evidence[count] <= WORD)
            if not is_operand and (
                is_bullet or (is_plain and is_apart and _MARKER.fullmatch(text))
            ):
                line.marker = text
                line.keep(slice(count, None))
            return


def _changes_font_after_a_number(atoms: list[Atom]) -> bool:
    """A word processor sets no space after an item's number, unless the author types one."""
    opening, number, _, following = [atom.nucleus for atom in atoms[:4]]
    is_number = opening.text == "(" and number.kind is Kind.NUMBER and not opening.font.is_math
    begins = following.kind in (Kind.VARIABLE, Kind.NUMBER, Kind.IDEOGRAPHS)
    return is_number and begins and following.font is not opening.font and not atoms[2].scripts


def _is_display(line: Line, above: Line | None) -> bool:
    left, right = line.margins
    indent, rest = (line.left - left) / line.size, (right - line.right) / line.size
    math = line.evidence.count(MATH)
    if above and not 0 < line.baseline - above.baseline < 8 * line.size:
        above = None
    is_set_off = not above or above.is_display or line.top - above.bottom > 0.55 * line.size
    is_centred = indent > 1 and abs(indent - rest) < 3 and rest > 0.8
    is_run_on = above is not None and not above.is_display and above.is_full()
    if above and is_run_on and above.ends_in_operator():
        return False
    if not line.words:
        fills_its_line = above is not None and is_set_off and math > 3 and rest < 3
        is_indented = indent > _INDENT and (is_set_off or not is_run_on)
        return is_centred or is_indented or (fills_its_line and not is_run_on)
    first = line.atoms[0].nucleus
    if not is_set_off or math < 2 or KIND_OF_WORD.get(first.text.lower()):
        return False
    opens_in_prose = max(line.evidence[:2]) <= WORD or first.kind is Kind.IDEOGRAPHS
    if abs(indent - rest) < 0.5 and indent > 1.8:
        return math > line.words or not opens_in_prose
    is_deep = indent > 4.5 or (is_centred and indent > _INDENT)
    return is_deep and not opens_in_prose and math >= line.words
