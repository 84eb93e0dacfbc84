"""Finds the squares that end proofs. Some are glyphs, and some are drawn with four rules."""

from itertools import pairwise

from mathgrep.documents.readers.pdf.latex import gap_between
from mathgrep.documents.readers.pdf.lines import Line
from mathgrep.documents.readers.pdf.sheet import Rule

END_OF_PROOF = "□"
_SQUARES = frozenset("□■∎◻◼▯")
_SMALLEST, _LARGEST = 4, 10
"""The limits of a drawn square's side, in points."""


def with_ends_of_proofs(lines: list[Line], rules: list[Rule]) -> list[Line]:
    """Marks the lines that end proofs, and takes the signs off. `rules` are the unused ones."""
    kept: list[Line] = []
    for line in lines:
        atoms = line.atoms
        if atoms[-1].nucleus.text in _SQUARES and not atoms[-1].scripts:
            if len(atoms) == 1 and kept:
                kept[-1].ends_a_proof = True
                continue
            if len(atoms) > 1 and (gap_between(*atoms[-2:]) > 0.9 or atoms[-2].nucleus.text == "."):
                line.ends_a_proof = True
                line.keep(slice(-1))
        kept.append(line)
    short = sorted([rule for rule in rules if _SMALLEST < rule.right - rule.left < _LARGEST])
    for top, bottom in pairwise(short):
        side = top.right - top.left
        if top[:2] == bottom[:2] and 0.8 * side < bottom.y - top.y < 1.3 * side:
            _mark(kept, bottom)
    return kept


def _mark(lines: list[Line], foot: Rule) -> None:
    """Marks the line that a square stands at the end of, or under. The nearest column has it."""
    before = [
        line
        for line in lines
        if line.left < foot.left and -4 < foot.y - line.baseline < 4 * line.size
    ]
    if before:
        start = max([line.left for line in before])
        column = [line for line in before if line.right > start]
        last = max(column, key=lambda line: line.baseline)
        last.ends_a_proof |= last.right < foot.right or foot.y > last.bottom + last.size / 2
