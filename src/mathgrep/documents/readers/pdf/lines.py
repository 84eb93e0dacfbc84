"""A line of a page, as a row of atoms."""

import re
from dataclasses import dataclass
from itertools import pairwise

from mathgrep.documents.document import Box
from mathgrep.documents.readers.pdf.atoms import Atom, atoms_of, reference_of
from mathgrep.documents.readers.pdf.evidence import (
    WORD,
    Evidence,
    evidence_of,
    mark_bold_letters,
    mark_typed_minus_signs,
)
from mathgrep.documents.readers.pdf.latex import latex_of
from mathgrep.documents.readers.pdf.matrices import with_matrices
from mathgrep.documents.readers.pdf.symbols import Kind, Symbol, box_of
from mathgrep.documents.readers.pdf.usage import Usage

_CELL_GAP = 0.8
_MOST_WORDS_IN_A_ROW = 4
_NUMBER = re.compile(r"[-−+]?\d[\d.,]*%?")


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
    ends_a_proof: bool = False
    """Whether the sign that ends a proof stood at its end."""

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
        """Its atoms, split at the gaps that are wide enough to stand between a table's columns."""
        cells = [self.atoms[:1]]
        for before, atom in pairwise(self.atoms):
            if atom.left - before.right > _CELL_GAP * self.size:
                cells.append([])
            cells[-1].append(atom)
        return cells

    def is_of_numbers(self) -> bool:
        """Whether it is mostly numbers in cells of their own, as a row of a table is."""
        if self.words > _MOST_WORDS_IN_A_ROW or self.atoms[-1].nucleus.kind is not Kind.NUMBER:
            return False
        cells = ["".join([atom.nucleus.text for atom in cell]) for cell in self.cells()]
        numbers = len([cell for cell in cells if _NUMBER.fullmatch(cell)])
        return numbers > max(1, len(cells) / 2)

    def keep(self, part: slice) -> None:
        self.atoms, self.evidence = self.atoms[part], self.evidence[part]

    def ends_in_operator(self) -> bool:
        return self.atoms[-1].nucleus.kind in (Kind.RELATION, Kind.BINARY)

    def ends_a_sentence(self) -> bool:
        return self.atoms[-1].nucleus.text[-1] in ".:?!。："

    def is_centred(self, margins: tuple[float, float]) -> bool:
        """Whether it stands in the middle between the margins, if its marker counts as well."""
        indent, rest = self.left - margins[0], margins[1] - self.right
        return (
            rest > 2 * self.size and abs(indent - rest) < (2.5 if self.marker else 0.5) * self.size
        )

    def is_full(self) -> bool:
        return self.right > self.margins[1] - 1.5 * self.size


def line_of(symbols: list[Symbol], usage: Usage) -> Line:
    whole = with_matrices(symbols, latex_of)
    atoms, reference = atoms_of(whole), reference_of(whole)
    evidence = [evidence_of(atom, usage) for atom in atoms]
    mark_bold_letters(atoms, evidence)
    mark_typed_minus_signs(atoms, evidence)
    words = 0
    for atom, own in zip(atoms, evidence, strict=True):
        if own <= WORD and len((one := atom.nucleus).text) > 1:
            words += 1 if one.kind is Kind.WORD else len(one.text) // 2
    _, top, _, bottom = box_of(whole)
    return Line(atoms, evidence, top, bottom, reference.baseline, reference.size, words)
