"""Tells displayed formulas from lines of text, and takes off their numbers."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from mathgrep.documents.document import Box
from mathgrep.documents.kinds import KIND_OF_WORD
from mathgrep.documents.readers.pdf.atoms import Atom, atoms_of, reference_of
from mathgrep.documents.readers.pdf.inline import Evidence, evidence_of
from mathgrep.documents.readers.pdf.latex import gap_between, latex_of
from mathgrep.documents.readers.pdf.matrices import with_matrices
from mathgrep.documents.readers.pdf.symbols import Kind, Symbol, box_of
from mathgrep.documents.readers.pdf.tables.signs import BULLETS
from mathgrep.documents.readers.pdf.usage import Usage

_NUMBER = re.compile(r"\(((?:[A-Z]{1,3}[.-]?)?\d{1,4}(?:[.\-–]\d{1,3})*\.?[a-z]?[′'’∗*]*|[∗*⋆†]{1,3})\)")
_MARKER = re.compile(r"\(?(?:\d{1,3}|[^\W\d_]|[ivx]{1,4})[.)]|\[\w{1,8}\]")
_LONGEST_NUMBER = 9
_FEWEST_WORDS = 4
_CELL_GAP = 0.8
_END_OF_PROOF = frozenset("□■∎◻")


@dataclass(eq=False, slots=True)
class Line:
    atoms: list[Atom]
    evidence: list[Evidence]
    top: float
    bottom: float
    baseline: float
    size: float
    words: int
    """How many words of prose it has."""
    marker: str = ""
    """The bullet or number of a list's item that it begins with."""
    number: str | None = None
    is_display: bool = False
    is_row: bool = False
    """Whether it is a row of a table."""
    margins: tuple[float, float] = (0, 0)
    """The left and right ends of the text around it."""
    after: list[Atom] = field(default_factory=list)
    """The sign that ends a proof, if that follows a display."""

    @property
    def left(self) -> float:
        return self.atoms[0].left

    @property
    def right(self) -> float:
        return self.atoms[-1].right

    @property
    def box(self) -> Box:
        return self.left, self.top, self.right, self.bottom

    def cells(self) -> list[list[Atom]]:
        """Its atoms, parted at the gaps that are wide enough to stand between a table's columns."""
        cells = [self.atoms[:1]]
        for before, atom in pairwise(self.atoms):
            if atom.left - before.right > _CELL_GAP * self.size:
                cells.append([])
            cells[-1].append(atom)
        return cells

    def keep(self, part: slice) -> None:
        self.atoms, self.evidence = self.atoms[part], self.evidence[part]


def line_of(symbols: list[Symbol], usage: Usage) -> Line:
    symbols = list(with_matrices(symbols, latex_of))
    atoms, reference = atoms_of(symbols), reference_of(symbols)
    evidence = [evidence_of(atom, usage) for atom in atoms]
    words = sum(
        1 if atom.nucleus.kind == Kind.WORD else len(atom.nucleus.text) // 2
        for atom, own in zip(atoms, evidence, strict=True)
        if own <= Evidence.WORD and len(atom.nucleus.text) > 1
    )
    _, top, _, bottom = box_of(symbols)
    return Line(atoms, evidence, top, bottom, reference.baseline, reference.size, words)


def mark_displays(lines: list[Line], width: float) -> list[Line]:
    """Returns the lines without those that hold only the number of a display."""
    prose = [line for line in lines if line.words >= _FEWEST_WORDS and line.evidence[0] <= 2]
    for at, line in enumerate(lines):
        line.margins = _margins(line, prose, lines, width)
        if line.is_row:
            continue
        if Evidence.MATH in line.evidence:
            _take_number(line)
        line.marker = "" if line.number else _marker(line)
        if Evidence.MATH in line.evidence and not line.marker:
            line.is_display = _is_display(line, lines[at - 1] if at else None)
        if line.is_display and len(line.atoms) > 1 and line.atoms[-1].nucleus.text in _END_OF_PROOF:
            if gap_between(*line.atoms[-2:]) > 1:
                line.after = line.atoms[-1:]
                line.keep(slice(-1))
    kept = []
    for at, line in enumerate(lines):
        number = len(line.atoms) <= _LONGEST_NUMBER and _NUMBER.fullmatch(_text(line.atoms))
        near = [
            other
            for other in (lines[max(0, at - 6) : at + 3] if number else ())
            if other.is_display
            and not other.number
            and max(other.top - line.bottom, line.top - other.bottom) < 1.5 * line.size
        ]
        if number and near:
            min(near, key=lambda other: abs(other.baseline - line.baseline)).number = number[1]
        else:
            kept.append(line)
    return kept


def _text(atoms: list[Atom]) -> str:
    return "".join([one.text for atom in atoms for one in atom.symbols()])


def _margins(line: Line, prose: list[Line], lines: list[Line], width: float) -> tuple[float, float]:
    left, right, middle = line.left, line.right, (line.left + line.right) / 2
    around = [
        (other.atoms[0].left, other.atoms[-1].right)
        for other in prose
        if other.atoms[0].left < right and left < other.atoms[-1].right
        and abs(other.baseline - line.baseline) < 25 * line.size
    ]  # fmt: skip
    if not around:
        start = min([other.atoms[0].left for other in lines if other.atoms[0].left <= middle], default=left)
        return start, max(right, width - start)
    lefts, rights = zip(*around, strict=True)
    return sorted(lefts)[len(lefts) // 5], sorted(rights)[-1 - len(rights) // 8]


def _take_number(line: Line) -> None:
    atoms = line.atoms
    for count in range(3, min(_LONGEST_NUMBER + 1, len(atoms))):
        if atoms[-count].nucleus.text == "(" and gap_between(atoms[-count - 1], atoms[-count]) > 0.45:
            is_at_margin = line.right > line.margins[1] - 2 * line.size
            is_apart = gap_between(atoms[-count - 1], atoms[-count]) > (1.5 if line.words > 2 else 0)
            if is_at_margin and is_apart and (found := _NUMBER.fullmatch(_text(atoms[-count:]))):
                line.number = found[1]
                return line.keep(slice(-count))
        if atoms[count - 1].nucleus.text == ")" and gap_between(atoms[count - 1], atoms[count]) > 0.9:
            if line.evidence[count] > Evidence.WORD or gap_between(*atoms[count - 1 : count + 1]) > 2:
                if found := _NUMBER.fullmatch(_text(atoms[:count])):
                    line.number = found[1]
                    return line.keep(slice(count, None))
    return None


def _marker(line: Line) -> str:
    """Takes the marker of a list's item off the line."""
    atoms = line.atoms
    for count in range(1, min(4, len(atoms))):
        if gap_between(atoms[count - 1], atoms[count]) > 0.2:
            text = _text(atoms[:count])
            is_plain = not any(atom.nucleus.kind == Kind.VARIABLE for atom in atoms[:count])
            is_apart = gap_between(atoms[count - 1], atoms[count]) > 0.4 or not line.words
            if text in BULLETS or (is_plain and is_apart and _MARKER.fullmatch(text)):
                if atoms[count].nucleus.kind != Kind.RELATION:
                    line.keep(slice(count, None))
                    return text
            break
    return ""


def _is_display(line: Line, above: Line | None) -> bool:
    left, right = line.margins
    indent, rest = (line.left - left) / line.size, (right - line.right) / line.size
    math = line.evidence.count(Evidence.MATH)
    if line.number:
        return True
    if above and not 0 < line.baseline - above.baseline < 8 * line.size:
        above = None
    is_set_off = not above or above.is_display or line.top - above.bottom > 0.55 * line.size
    is_centred = indent > 1 and abs(indent - rest) < 3 and rest > 0.8
    if not line.words:
        is_run_on = above and not above.is_display and above.right > right - line.size
        return is_centred or (indent > 2.6 and (is_set_off or not is_run_on)) or (is_set_off and not is_run_on and bool(above) and math > 3 and rest < 3)
    if not is_set_off or math < 2 or line.atoms[0].nucleus.text.lower() in KIND_OF_WORD:
        return False
    first = line.atoms[0].nucleus
    opens_in_prose = line.evidence[0] <= Evidence.WORD and len(line.atoms) > 1 and gap_between(*line.atoms[:2]) > 0.2 and line.evidence[1] <= Evidence.WORD
    if is_centred and abs(indent - rest) < 0.5 and indent > 1.8:
        return math > line.words or not opens_in_prose
    is_deep = indent > 4.5 or (is_centred and indent > 2.6)
    return is_deep and not opens_in_prose and math >= line.words and first.kind != Kind.IDEOGRAPHS
