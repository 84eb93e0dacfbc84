"""Tells whether two neighbouring atoms belong to one formula, if either of them does.

TeX sets no space, a thin space or an operator's own space within a formula. Between words it sets
a space that is the same along a line.
"""

import statistics
from collections.abc import Iterator, Sequence

from mathgrep.documents.readers.pdf.atoms import Atom
from mathgrep.documents.readers.pdf.evidence import EN_DASH, MATH, TEXT, WORD, Evidence
from mathgrep.documents.readers.pdf.latex import QUAD, WORD_SPACE, gap_between
from mathgrep.documents.readers.pdf.spelling import is_operator_name
from mathgrep.documents.readers.pdf.symbols import OPERATORS, Kind
from mathgrep.formula.notation.symbols import CONNECTIVES

TOUCHING = 0.1
"""A narrower gap than this, in ems, is no space at all."""
_THIN = 0.19
_LINE_END = 99.0
_WIDEST_GAP = 1.4
_ARGUMENTS = Kind.OPEN, Kind.VARIABLE, Kind.COMPOUND
_STRETCH = 0.025
"""A gap is told from the spaces of its line if it differs from them by this many ems."""
_PADDING = 0.08
"""A padded font sets up to this many ems beside a glyph."""
_PRECISION = 0.007
"""Two gaps that were set equal differ by fewer ems than this."""


class Bonds:
    """The atoms of a paragraph. An index also stands for the gap before the atom."""

    def __init__(self, lines: Sequence[Sequence[Atom]], evidence: list[Evidence]) -> None:
        self.atoms = [atom for line in lines for atom in line]
        self.nuclei = [atom.nucleus for atom in self.atoms]
        self.evidence = evidence
        self.gaps: list[float] = []
        self._spaces: list[float] = []
        """For each atom, the space between the words of its line, or 0 if that is not known."""
        for line in lines:
            start = len(self.gaps)
            self.gaps += _LINE_END, *map(gap_between, line, line[1:])
            spaces = [
                self.gaps[at]
                for at in range(start + 1, start + len(line))
                if evidence[at] is WORD
                and self.gaps[at] > TOUCHING
                and not self.nuclei[at].font.is_bold  # A bold label has wider spaces of its own.
                and (evidence[at - 1] is WORD or self.nuclei[at].is_prose)
            ]
            self._spaces += [statistics.median_low(spaces) if spaces else 0] * len(line)
        natural = next(filter(None, reversed(self._spaces)), 0)
        self._rigid = set(self._rigid_gaps(natural) if natural else ())
        self.gaps.append(_LINE_END)
        self._spaces.append(0)

    def _rigid_gaps(self, natural: float) -> Iterator[int]:
        """Yields the spaces at words that were not stretched with the others of their line.

        TeX stretches the spaces of a line, but not those of a formula's `\\text` or `\\quad`.
        `natural` is the width of a space in the paragraph's last line.
        """
        gaps, evidence, least = self.gaps, self.evidence, natural - _PRECISION
        for at, (gap, space) in enumerate(zip(gaps, self._spaces, strict=True)):
            if -_STRETCH < gap - space < _STRETCH or not (space and 0.2 < gap < _WIDEST_GAP):
                continue
            if self.nuclei[at - 1].text == "." or WORD not in evidence[at - 1 : at + 1]:
                continue
            if space < gap < space + _PADDING and any(
                one.font.is_padded for one in self.nuclei[at - 1 : at + 1]
            ):
                continue
            is_natural = gap < natural + _PRECISION and _ends_exactly(self.atoms[at - 1])
            if gap > least and (is_natural or gap < min(natural + 0.06, space - 0.1)):
                yield at
                is_word = evidence[at - 1] is WORD and least < gaps[at - 1] < _WIDEST_GAP
                if is_word and evidence[at - 2] > WORD and self.nuclei[at - 2].text != ".":
                    yield at - 1
            elif gap > max(QUAD, 1.5 * space) and self._is_connective(at):
                yield from (at, at + 1)

    def _is_connective(self, at: int) -> bool:
        """Whether an atom is a word such as "for" between two parts of formulas."""
        around = self.evidence[at - 1 : at + 2 : 2]
        return self.nuclei[at].text in CONNECTIVES and len(around) == 2 and min(around) > WORD

    def is_operator(self, at: int) -> bool:
        one = self.nuclei[at]
        if one.text == ":":
            return 0.07 < self.gaps[at] < _LINE_END or self.evidence[at] is MATH
        return (one.kind in OPERATORS or one.text == EN_DASH) and self.evidence[at] is MATH

    def binds(self, at: int) -> bool:
        before, after, gap = self.evidence[at - 1], self.evidence[at], self.gaps[at]
        widest = max(_WIDEST_GAP, 3 * self._spaces[at])
        if before is TEXT or after is TEXT or widest < gap < _LINE_END:
            return False
        if at in self._rigid:
            return True
        if gap == _LINE_END:
            goes_on = self.is_operator(at - 1) or (self.nuclei[at - 1].text, before) == (",", MATH)
            if goes_on:
                return after > WORD or self._is_applied(at) or self.nuclei[at].font.is_bold
            return before > WORD and self.nuclei[at].text == "=" and self.gaps[at - 1] < _LINE_END
        if self.is_operator(at - 1):
            return after > WORD or self._is_applied(at) or self._is_operand(at, at - 1)
        if self.is_operator(at):
            return self._is_left_operand(at - 1)
        return self._binds_closely(at) if self._is_close(at) else self._binds_over_a_space(at)

    def _is_space(self, at: int) -> bool:
        """Whether a gap is as wide as those between the words of its line."""
        return bool(self._spaces[at]) and abs(self.gaps[at] - self._spaces[at]) < 0.012

    def _is_close(self, at: int) -> bool:
        """Whether a gap is narrower than any between words."""
        space = self._spaces[at]
        return self.gaps[at] < (min(0.27, max(TOUCHING, space - 0.035)) if space else _THIN)

    def _binds_closely(self, at: int) -> bool:
        first, second, gap = self.nuclei[at - 1], self.nuclei[at], self.gaps[at]
        if self.evidence[at] is WORD and first.kind is not Kind.OPEN:
            if first.text in (".", ":"):
                return False
            if gap < TOUCHING:
                is_letters = second.font.is_bold or second.font.is_monospace or len(second.text) < 2
                is_enclosed = at + 1 < len(self.atoms) and self.evidence[at + 1] is MATH
                is_ratio = first.text == "/" and self.evidence[at - 2] is WORD  # As in km/h.
                is_name = second.text.isupper() or is_ratio or self._is_applied(at)
                return is_letters or is_name or (is_enclosed and self._is_close(at + 1))
            is_short = len(second.text) < 2 or first.kind in (Kind.NUMBER, Kind.PUNCTUATION)
            is_unit = 0.14 < gap < WORD_SPACE and is_short
            return is_unit or is_operator_name(first.text) or self._is_applied(at)
        if self.evidence[at - 1] is WORD:
            if second.kind in (Kind.PUNCTUATION, Kind.CLOSE):
                return at > 1 and self.evidence[at - 2] > WORD and self.binds(at - 1)
            if self._is_name_before(at):
                return True
            # A connective that is closely bound on its left leads on to more of the formula.
            return at > 1 and self._is_connective(at - 1) and self.binds(at - 1)
        return gap < TOUCHING or first.text != "." or self.evidence[at - 1] is MATH

    def _binds_over_a_space(self, at: int) -> bool:
        before, after = self.evidence[at - 1], self.evidence[at]
        first, second = self.nuclei[at - 1], self.nuclei[at]
        if first.kind is Kind.PUNCTUATION:
            follows_dots = self.nuclei[at - 2].text in ("…", "⋯")
            is_thin = self.gaps[at] < _THIN and not self._is_space(at)
            return (
                (before is MATH or follows_dots or is_thin) and after > WORD and first.text != "."
            )
        if WORD in (before, after):
            is_differential = second.text == "d" and self.gaps[at + 1] < TOUCHING
            return is_differential and before > WORD and self.evidence[at + 1] is MATH
        if second.kind is Kind.OPEN and self.nuclei[min(at + 1, len(self.atoms) - 1)].text == "mod":
            return True
        if second.is_centred and self.gaps[at] < 0.3:  # TeX sets a thin space before `\left`.
            return True
        if self.gaps[at] < _THIN and MATH in (before, after):
            return True
        if self._is_space(at):
            return first.kind is Kind.LARGE or (
                before is after is MATH and second.kind != Kind.OPEN
            )
        is_operator = is_operator_name(first.text) or first.kind is Kind.LARGE
        is_bar = Kind.BAR in (first.kind, second.kind)
        return before is after is MATH or is_operator or is_bar or is_operator_name(second.text)

    def _is_applied(self, at: int) -> bool:
        """Whether a word is followed as a function's name is, by a bracket or a thin space."""
        return self._is_name_before(at + 1) and self.nuclei[at + 1].kind in _ARGUMENTS

    def _is_name_before(self, at: int) -> bool:
        """Whether a gap after a word is none, or is thin and unlike a space between words."""
        word, gap, space = self.nuclei[at - 1], self.gaps[at], self._spaces[at]
        if gap < TOUCHING:
            return not (word.is_prose and self.nuclei[at].follows_space)
        may_be_a_name = len(word.text) < 2 or not (word.is_prose or word.font.is_italic)
        return may_be_a_name and gap < WORD_SPACE and not 0 < space < gap + 0.06

    def _is_left_operand(self, at: int) -> bool:
        one, operator = self.nuclei[at], self.nuclei[at + 1]
        is_sign = self.gaps[at + 2] < TOUCHING < self.gaps[at + 1] and operator.kind is Kind.BINARY
        if one.kind is Kind.PUNCTUATION:
            return self.evidence[at] is MATH or self._is_close(at + 1)
        if self.evidence[at] is WORD:
            return not is_sign and self._is_operand(at, at + 1)
        return not (is_sign and self._is_space(at + 1))

    def _is_operand(self, word: int, operator: int) -> bool:
        """Whether a word stands at an operator with the operator's own spacing."""
        one, beyond = self.nuclei[word], 2 * operator - word
        own, other = max(word, operator), max(operator, beyond)
        if len(one.text) == 1 or (one.font.is_bold and not one.is_prose and word > operator):
            return True
        if not 0 <= beyond < len(self.atoms):
            return False
        if self.gaps[own] < TOUCHING:
            return self.gaps[other] < TOUCHING or self.nuclei[beyond].kind in OPERATORS
        if self.nuclei[operator].kind is Kind.BINARY and self.evidence[beyond] is MATH:
            return self.nuclei[beyond].kind not in OPERATORS
        return abs(self.gaps[own] - self.gaps[other]) < 0.05 and not self._is_space(own)


def _ends_exactly(atom: Atom) -> bool:
    """Whether the gap after an atom is sure to hold no italic correction."""
    last = atom.scripts[-1] if atom.scripts else atom.nucleus
    return last.kind in (Kind.WORD, Kind.NUMBER, Kind.CLOSE) and not (
        last.font.is_italic or (atom.scripts and last.kind is not Kind.NUMBER)
    )
