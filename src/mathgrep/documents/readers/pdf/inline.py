"""Tells the formulas in a paragraph from its words.

Some atoms can only be mathematics. A formula is such an atom with all that is bound to it, by
touching it, by an operator or by brackets.
"""

import statistics
from collections.abc import Iterator, Sequence
from enum import IntEnum

from mathgrep.documents.readers.pdf.atoms import Atom
from mathgrep.documents.readers.pdf.latex import WORD_SPACE, gap_between, is_operator_name
from mathgrep.documents.readers.pdf.symbols import Kind
from mathgrep.documents.readers.pdf.usage import Usage

LINE_END = 99.0
"""The gap between the last atom of a line and the first of the next."""
_WIDEST_GAP = 1.4
_OPERATORS = Kind.RELATION, Kind.BINARY
_SHARED = Kind.NUMBER, Kind.OPEN, Kind.CLOSE, Kind.PUNCTUATION, Kind.BAR
_LONGEST_BRACKET = 60
_ONE_LETTER_WORDS = frozenset("aAIàyeoé")


class Evidence(IntEnum):
    TEXT = 0
    """It is never a part of a formula."""
    WORD = 1
    """It is prose, unless it is set as a name in a formula."""
    EITHER = 2
    MATH = 3


def evidence_of(atom: Atom, usage: Usage) -> Evidence:
    one = atom.nucleus
    kind, font = one.kind, one.font
    if kind == Kind.WORD:
        if font.is_math or font in usage.formulas:
            return Evidence.MATH if font not in usage.prose else Evidence.EITHER
        if atom.scripts and not is_footnote_mark(atom):
            return Evidence.MATH
        if len(one.text) > 1:
            is_name = is_operator_name(one.text) or (one.is_variable and font not in usage.prose)
            return Evidence.EITHER if is_name else Evidence.WORD
        if one.is_variable and (font not in usage.prose or one.text not in _ONE_LETTER_WORDS):
            return Evidence.MATH
        return Evidence.EITHER if font.is_bold or one.is_variable else Evidence.WORD
    if font.is_monospace:
        return Evidence.WORD if kind == Kind.NUMBER else Evidence.TEXT
    if kind == Kind.IDEOGRAPHS:
        return Evidence.TEXT
    if kind in _SHARED:
        is_power = kind == Kind.NUMBER and atom.scripts and len(one.text) < 4
        return Evidence.MATH if font.is_math or font in usage.formulas or is_power else Evidence.EITHER
    if kind in (Kind.MARK, Kind.ACCENT):
        return Evidence.EITHER if one.text in "/…*'%" else Evidence.TEXT
    return Evidence.MATH


def is_footnote_mark(atom: Atom) -> bool:
    """Whether the scripts of this word or punctuation mark refer to a note."""
    one = atom.nucleus
    is_word = len(one.text) > 2 and not is_operator_name(one.text) and not one.is_variable
    return (is_word or one.kind != Kind.WORD) and all(
        script.baseline < one.baseline and (script.kind != Kind.VARIABLE) for script in atom.scripts
    )


def formulas_in(
    lines: Sequence[Sequence[Atom]], evidence: list[Evidence]
) -> Iterator[tuple[int, int]]:
    """Yields where each formula starts and stops among the atoms of all these lines."""
    atoms = [atom for line in lines for atom in line]
    if Evidence.MATH not in evidence:
        return
    yield from _Paragraph(lines, atoms, evidence).formulas()


class _Paragraph:
    def __init__(
        self, lines: Sequence[Sequence[Atom]], atoms: list[Atom], evidence: list[Evidence]
    ) -> None:
        self.atoms, self.evidence = atoms, evidence
        self.gaps: list[float] = []
        """The gap before each atom, and one after the last."""
        self.spaces: list[float] = []
        """For each atom, the width of a space between words in its line, or -9 if it has none."""
        for line in lines:
            start = len(self.gaps)
            self.gaps += LINE_END, *map(gap_between, line, line[1:])
            spaces = [
                self.gaps[at]
                for at in range(start + 1, start + len(line))
                if evidence[at] == evidence[at - 1] == Evidence.WORD and self.gaps[at] > 0.12
            ]
            self.spaces += [statistics.median_high(spaces) if spaces else -9] * len(line)
        self.gaps.append(LINE_END)

    def formulas(self) -> Iterator[tuple[int, int]]:
        done = 0
        for seed, evidence in enumerate(self.evidence):
            if evidence == Evidence.MATH and seed >= done:
                start = seed
                while start > done and self._binds(start):
                    start -= 1
                done = self._end(start, seed)
                start, stop = self._trimmed(start, done)
                if self._is_formula(start, stop):
                    yield start, stop

    def _end(self, start: int, seed: int) -> int:
        opened: list[int] = []
        at = start
        while at < len(self.atoms):
            if at > seed and not self._binds(at):
                closing = self._closing(opened[-1], at) if opened else None
                if closing is None:
                    break
                at = closing
            kind = self.atoms[at].nucleus.kind
            if kind == Kind.OPEN:
                opened.append(at)
            elif kind == Kind.CLOSE and opened:
                opened.pop()
            at += 1
        return at

    def _closing(self, opening: int, start: int) -> int | None:
        """Where a bracket closes, if it is a formula's and so holds everything up to there."""
        bracket = self.atoms[opening].nucleus
        is_applied = self.gaps[opening] < 0.1 or (opening and self._is_operator(opening - 1))
        holds_words = bracket.font.is_math or (is_applied and self.evidence[opening - 1] > 1)
        depth = 0
        for at in range(start, min(len(self.atoms), start + _LONGEST_BRACKET)):
            kind = self.atoms[at].nucleus.kind
            if self.evidence[at] < Evidence.EITHER and not holds_words:
                return None
            if kind == Kind.CLOSE and not depth:
                return at
            depth += (kind == Kind.OPEN) - (kind == Kind.CLOSE)
        return None

    def _is_operator(self, at: int) -> bool:
        one = self.atoms[at].nucleus
        if one.text == ":":
            return 0.07 < self.gaps[at] < LINE_END or self.evidence[at] == Evidence.MATH
        return one.kind in _OPERATORS and self.evidence[at] == Evidence.MATH

    def _is_space(self, at: int) -> bool:
        """Whether the gap before an atom is as wide as those between the words of its line."""
        return abs(self.gaps[at] - self.spaces[at]) < 0.012

    def _binds(self, at: int) -> bool:
        """Whether an atom and the one before it belong to one formula, if either does."""
        before, after = self.evidence[at - 1], self.evidence[at]
        first, second, gap = self.atoms[at - 1].nucleus, self.atoms[at].nucleus, self.gaps[at]
        if Evidence.TEXT in (before, after) or _WIDEST_GAP < gap < LINE_END:
            return False
        if gap == LINE_END:
            goes_on = self._is_operator(at - 1) or (first.text == "," and before == Evidence.MATH)
            return goes_on and (after > Evidence.WORD or self._is_applied(at))
        if gap < WORD_SPACE and not self._is_space(at):
            if after == Evidence.WORD and first.kind not in (*_OPERATORS, Kind.OPEN):
                is_unit = gap > 0.14 and first.kind in (Kind.NUMBER, Kind.PUNCTUATION) and first.text != "."
                is_letter = gap < 0.1 and (second.font.is_bold or second.font.is_monospace or len(second.text) == 1)
                return self._is_applied(at) or is_unit or is_letter or is_operator_name(first.text)
            if before == Evidence.WORD and second.kind in (Kind.PUNCTUATION, Kind.CLOSE):
                return at > 1 and self.gaps[at - 1] < WORD_SPACE and self.evidence[at - 2] > 1 or self._is_operand(at - 1)
            return not (first.text in ".:" and after == Evidence.WORD)
        if self._is_operator(at - 1):
            return after > Evidence.WORD or self._is_applied(at) or self._is_operand(at)
        if self._is_operator(at):
            is_prefix = self.gaps[at + 1] < 0.1 and second.kind == Kind.BINARY
            if before == Evidence.WORD:
                return not is_prefix and self._is_operand(at - 1)
            return first.kind != Kind.PUNCTUATION or before == Evidence.MATH
        if first.kind == Kind.PUNCTUATION:
            return before == Evidence.MATH and after > Evidence.WORD and first.text != "."
        if Evidence.WORD in (before, after) or self._is_space(at):
            return before == after == Evidence.MATH and second.kind != Kind.OPEN
        if is_operator_name(first.text) or first.kind == Kind.LARGE or "mod" in second.text:
            return True
        if second.kind == Kind.OPEN and at + 1 < len(self.atoms):
            return after == Evidence.MATH or self.atoms[at + 1].nucleus.text == "mod"
        return before == after == Evidence.MATH or Kind.BAR in (first.kind, second.kind)

    def _is_applied(self, at: int) -> bool:
        """Whether a word is followed as a function's name is, by a bracket or a thin space."""
        if at + 1 >= len(self.atoms) or self.gaps[at + 1] > WORD_SPACE or self._is_space(at + 1):
            return False
        return self.atoms[at + 1].nucleus.kind in (Kind.OPEN, Kind.VARIABLE, Kind.COMPOUND)

    def _is_operand(self, at: int) -> bool:
        """Whether a word stands at an operator with the operator's own spacing."""
        for operator, own, other in ((at - 1, at, at - 1), (at + 1, at + 1, at + 2)):
            if 0 <= operator < len(self.atoms) and self._is_operator(operator):
                is_even = abs(self.gaps[own] - self.gaps[other]) < 0.04
                if is_even and not self._is_space(own):
                    return True
                if self.atoms[at].nucleus.is_variable or len(self.atoms[at].nucleus.text) == 1:
                    return True
        return False

    def _trimmed(self, start: int, stop: int) -> tuple[int, int]:
        """Leaves out the sentence's own punctuation and brackets."""
        while start < stop:
            kinds = [atom.nucleus.kind for atom in self.atoms[start:stop]]
            first, last = self.atoms[start].nucleus, self.atoms[stop - 1].nucleus
            excess = kinds.count(Kind.OPEN) - kinds.count(Kind.CLOSE)
            is_free = self.evidence[stop - 1] != Evidence.MATH
            if last.text in ".,;:?" or (is_free and last.text in "/" ) or (last.kind == Kind.OPEN and is_free and last.text == "("):
                stop -= 1
            elif last.kind == Kind.CLOSE and excess < 0 and is_free and first.text != "]":
                stop -= 1
            elif first.kind == Kind.PUNCTUATION and not self._is_operator(start):
                start += 1
            elif first.text == "(" and self.evidence[start] != Evidence.MATH and excess > 0:
                start += 1
            elif first.text == "(" and is_free and self._is_aside(start, stop):
                start, stop = start + 1, stop - 1
            else:
                break
        return start, stop

    def _is_aside(self, start: int, stop: int) -> bool:
        """Whether parentheses enclose a whole statement, as those of a sentence do."""
        depth, has_relation = 0, False
        for atom in self.atoms[start : stop - 1]:
            one = atom.nucleus
            depth += (one.kind == Kind.OPEN) - (one.kind == Kind.CLOSE)
            if not depth:
                return False
            has_relation |= depth == 1 and one.kind == Kind.RELATION
        last = self.atoms[stop - 1]
        return has_relation and last.nucleus.text == ")" and not last.scripts

    def _is_formula(self, start: int, stop: int) -> bool:
        """Digits, brackets and a bullet alone are none, whatever their font."""
        atoms = self.atoms[start:stop]
        if len(atoms) == 1 and atoms[0].nucleus.kind in (Kind.BINARY, *_SHARED):
            return bool(atoms[0].scripts) and atoms[0].nucleus.kind == Kind.NUMBER
        return any(
            evidence == Evidence.MATH and (atom.nucleus.kind not in _SHARED or atom.nucleus.font.is_math or bool(atom.scripts) or len(atoms) > 3)
            for atom, evidence in zip(atoms, self.evidence[start:stop], strict=True)
        )
