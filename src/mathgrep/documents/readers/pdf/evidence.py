"""Rates how likely an atom, taken by itself, is to belong to a formula or to prose."""

from enum import IntEnum

from mathgrep.documents.readers.pdf.atoms import Atom
from mathgrep.documents.readers.pdf.spelling import is_operator_name
from mathgrep.documents.readers.pdf.symbols import Kind
from mathgrep.documents.readers.pdf.usage import Usage

SHARED_KINDS = frozenset({Kind.NUMBER, Kind.OPEN, Kind.CLOSE, Kind.PUNCTUATION, Kind.BAR})
"""The kinds that are common both in words and in formulas."""
EN_DASH = "–"
_SHARED_MARKS = frozenset("/…*'%")
_TICKS = frozenset("✓✔✗✘∎■")
_ONE_LETTER_WORDS = frozenset("aAIàyeoé")
_LONGEST_BASE = 3
"""A raised number after a longer number, such as a year, refers to a note."""


class Evidence(IntEnum):
    TEXT = 0
    """It is never a part of a formula."""
    WORD = 1
    """It is prose, unless it is set as a name in a formula."""
    EITHER = 2
    MATH = 3


TEXT, WORD, EITHER, MATH = Evidence


def evidence_of(atom: Atom, usage: Usage) -> Evidence:
    one = atom.nucleus
    kind, font = one.kind, one.font
    if kind is Kind.WORD:
        return _of_a_word(atom, usage)
    if font.is_monospace and kind is not Kind.COMPOUND:
        return WORD if kind is Kind.NUMBER else TEXT
    if kind in SHARED_KINDS:
        if kind is Kind.NUMBER and atom.scripts:
            if is_ordinal(atom):
                return WORD
            return MATH if len(one.text) <= _LONGEST_BASE or not _has_a_note(atom) else EITHER
        return MATH if font.is_math or font in usage.formulas else EITHER
    if kind in (Kind.MARK, Kind.ACCENT, Kind.IDEOGRAPHS):
        return EITHER if one.text in _SHARED_MARKS else TEXT
    return TEXT if one.text in _TICKS else MATH


def _of_a_word(atom: Atom, usage: Usage) -> Evidence:
    one = atom.nucleus
    font, text = one.font, one.text
    if font.is_math or font in usage.formulas:
        return EITHER if font in usage.prose and len(text) > 1 else MATH
    is_name = one.is_variable or is_operator_name(text) or font.alphabet == "sans-serif"
    if atom.scripts and (is_name or len(text) < 3 or not _has_a_note(atom)):
        return MATH
    if len(text) > 1:
        return EITHER if is_name else WORD
    if one.is_variable:
        return EITHER if font in usage.prose and text in _ONE_LETTER_WORDS else MATH
    return EITHER if font.is_bold else WORD


def mark_bold_letters(atoms: list[Atom], evidence: list[Evidence]) -> None:
    """A bold letter after a word that is not bold is a vector or a matrix, unless it is a label."""
    for at in [at for at, own in enumerate(evidence) if own is EITHER]:
        one = atoms[at].nucleus
        if one.font.is_bold and at and len(one.text) == 1 and one.kind is Kind.WORD:
            before, *after = [atom.nucleus for atom in atoms[at - 1 : at + 2 : 2]]
            is_alone = not any(other.font.is_bold for other in (before, *after))
            if (
                is_alone
                and one.follows_space
                and before.kind is Kind.WORD
                and before.text.islower()
            ):
                evidence[at] = MATH


def mark_typed_minus_signs(atoms: list[Atom], evidence: list[Evidence]) -> None:
    """Word processors turn a typed minus into an en dash in the variables' italic font."""
    for at in [at for at, atom in enumerate(atoms[1:-1], 1) if atom.nucleus.text == EN_DASH]:
        before, dash, after = (atom.nucleus for atom in atoms[at - 1 : at + 2])
        is_between_operands = evidence[at - 1] is evidence[at + 1] is MATH
        if is_between_operands and dash.font.is_italic and dash.font in (before.font, after.font):
            evidence[at] = MATH


def is_ordinal(atom: Atom) -> bool:
    return len(atom.scripts) == 1 and atom.scripts[0].text in ("st", "nd", "rd", "th")


def _has_a_note(atom: Atom) -> bool:
    """Whether its scripts look like the mark of a footnote."""
    baseline = atom.nucleus.baseline
    return all(one.baseline < baseline and one.kind is not Kind.VARIABLE for one in atom.scripts)
