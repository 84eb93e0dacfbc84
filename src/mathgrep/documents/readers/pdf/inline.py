"""Tells the formulas in a paragraph from its words.

Some atoms can only be mathematics. A formula is such an atom with all that is bound to it, by
touching it, by an operator or by brackets.
"""

from collections.abc import Iterator, Sequence

from mathgrep.documents.readers.pdf.atoms import Atom
from mathgrep.documents.readers.pdf.bonds import TOUCHING, Bonds
from mathgrep.documents.readers.pdf.evidence import MATH, SHARED_KINDS, WORD, Evidence
from mathgrep.documents.readers.pdf.symbols import Kind

_LONGEST_BRACKET = 60
_SENTENCE_MARKS = frozenset(".,;:?")


def formulas_in(
    lines: Sequence[Sequence[Atom]], evidence: list[Evidence]
) -> Iterator[tuple[int, int]]:
    """Yields where each formula starts and stops among the atoms of all these lines."""
    if MATH not in evidence:
        return
    bonds, done = Bonds(lines, evidence), 0
    for seed in [at for at, one in enumerate(evidence) if one is MATH]:
        if seed >= done:
            start = seed
            while start > done and bonds.binds(start):
                start -= 1
            done = _end(bonds, start, seed)
            start, stop = _trimmed(bonds, start, done)
            if _is_formula(bonds, start, stop):
                yield start, stop


def _end(bonds: Bonds, start: int, seed: int) -> int:
    opened: list[int] = []
    at = start
    while at < len(bonds.atoms):
        if at > seed and not bonds.binds(at):
            if not (closing := opened and _closing(bonds, opened[-1], at)):
                break
            at = closing
        kind = bonds.nuclei[at].kind
        if kind is Kind.OPEN:
            opened.append(at)
        elif kind is Kind.CLOSE and opened:
            opened.pop()
        at += 1
    return at


def _closing(bonds: Bonds, opening: int, start: int) -> int | None:
    """Where a bracket closes, if it is a formula's and so holds everything up to there."""
    is_bound = opening > 0 and (bonds.gaps[opening] < TOUCHING or bonds.is_operator(opening - 1))
    is_math = bonds.nuclei[opening].font.is_math
    may_hold_words = is_math or (is_bound and bonds.evidence[opening - 1] > WORD)
    depth = 0
    for at in range(start, min(len(bonds.atoms), start + _LONGEST_BRACKET)):
        kind = bonds.nuclei[at].kind
        if bonds.evidence[at] <= WORD and not may_hold_words:
            return None
        if kind is Kind.CLOSE and not depth:
            return at
        depth += (kind is Kind.OPEN) - (kind is Kind.CLOSE)
    return None


def _trimmed(bonds: Bonds, start: int, stop: int) -> tuple[int, int]:
    """Leaves out the sentence's own punctuation and brackets."""
    kinds = [one.kind for one in bonds.nuclei[start:stop] if one.text not in ("⟨", "⟩")]
    excess = kinds.count(Kind.OPEN) - kinds.count(Kind.CLOSE)
    while start < stop:
        first, last = bonds.nuclei[start], bonds.nuclei[stop - 1]
        may_be_text = bonds.evidence[stop - 1] is not MATH
        if last.text in _SENTENCE_MARKS or (may_be_text and last.text in ("/", "(")):
            stop, excess = stop - 1, excess - (last.text == "(")
        elif last.kind is Kind.CLOSE and excess < 0 and may_be_text and first.text != "]":
            stop, excess = stop - 1, excess + 1
        elif first.kind is Kind.PUNCTUATION and not _opens_a_definition(bonds, start, stop):
            start += 1
        elif first.text == ")" and bonds.evidence[start] is not MATH:
            start, excess = start + 1, excess + 1
        elif first.text == "(" and bonds.evidence[start] is not MATH and excess > 0:
            start, excess = start + 1, excess - 1
        elif first.text == "(" and may_be_text and _is_aside(bonds, start, stop):
            start, stop = start + 1, stop - 1
        else:
            break
    return start, stop


def _opens_a_definition(bonds: Bonds, start: int, stop: int) -> bool:
    is_colon = bonds.nuclei[start].text == ":" and start + 1 < stop
    return is_colon and bonds.nuclei[start + 1].kind is Kind.RELATION


def _is_aside(bonds: Bonds, start: int, stop: int) -> bool:
    """Whether parentheses enclose a whole statement, as those of a sentence do."""
    depth, signs = 0, set()
    for one in bonds.nuclei[start : stop - 1]:
        depth += (one.kind is Kind.OPEN) - (one.kind is Kind.CLOSE)
        if not depth:
            return False
        if depth == 1 and (one.kind is Kind.RELATION or one.text == ":"):
            signs.add(one.text)
    is_closed = bonds.nuclei[stop - 1].text == ")" and not bonds.atoms[stop - 1].scripts
    return is_closed and bool(signs) and signs.isdisjoint(":→")


def _is_formula(bonds: Bonds, start: int, stop: int) -> bool:
    """A lone sign, bracket or number is not a formula, nor is a word with a plus, as in C++."""
    atoms, evidence = bonds.atoms[start:stop], bonds.evidence[start:stop]
    if len(atoms) == 1 and not atoms[0].scripts:
        kind = atoms[0].nucleus.kind
        return evidence[0] is MATH and kind not in SHARED_KINDS and kind is not Kind.BINARY
    if WORD not in evidence:
        return MATH in evidence
    return any(one.font.is_math for atom in atoms for one in atom.scripts) or any(
        one.is_variable or one.font.is_math if one.kind is Kind.WORD else one.kind != Kind.BINARY
        for one, own in zip(bonds.nuclei[start:stop], evidence, strict=True)
        if own is MATH
    )
