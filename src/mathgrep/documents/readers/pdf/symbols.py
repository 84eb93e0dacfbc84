"""The symbol, which is what the steps after the glyphs work on, and its kinds."""

import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from operator import attrgetter

from msgspec import Struct

from mathgrep.documents.readers.pdf.fonts import Font
from mathgrep.documents.readers.pdf.tables import signs
from mathgrep.documents.readers.pdf.tables.encodings import HOOK, MAPS_FROM, STROKE
from mathgrep.formula.layout import Role
from mathgrep.formula.notation.fonts import split_font
from mathgrep.formula.notation.symbols import INFIX, SIGNS, SPELLINGS, Level

AXIS = 0.25
"""The height of a fraction's bar above the baseline, in ems."""
SCRIPT = 0.87
"""A script is smaller than this share of the size of its base."""


class Kind(IntEnum):
    WORD = 0
    """One or more letters of a text font, or upright letters of a mathematical one."""
    IDEOGRAPHS = 1
    VARIABLE = 2
    NUMBER = 3
    RELATION = 4
    BINARY = 5
    LARGE = 6
    OPEN = 7
    CLOSE = 8
    BAR = 9
    PUNCTUATION = 10
    ACCENT = 11
    RADICAL = 12
    SIGN = 13
    """Any other mathematical sign."""
    MARK = 14
    """Any other sign of text, such as a hyphen or a quotation mark."""
    COMPOUND = 15


OPERATORS = Kind.RELATION, Kind.BINARY


class Symbol(Struct, eq=False, gc=False):
    """A word, a number, a sign, or a part of a formula that has been put together."""

    text: str
    kind: Kind
    font: Font
    left: float
    right: float
    top: float
    bottom: float
    """`top` and `bottom` are the edges of its ink."""
    baseline: float
    size: float
    follows_space: bool = False
    is_centred: bool = False
    """Whether it is centred on the axis, as a fraction or a tall sign is, and has no baseline."""
    latex: str = ""
    """The LaTeX of a compound."""
    is_variable: bool = False
    """Whether it is a word whose letters, if it stands in a formula, are variables."""
    is_prose: bool = False
    """Whether it is a word that also stands before another word on its page."""

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def axis(self) -> float:
        return self.baseline - AXIS * self.size

    def centre(self) -> None:
        """Gives it the baseline of the line on whose axis its ink is centred."""
        self.is_centred, self.baseline = True, (self.top + self.bottom) / 2 + AXIS * self.size

    def cover(self, other: "Symbol") -> None:
        """Grows to take in another symbol."""
        self.left, self.right = min(self.left, other.left), max(self.right, other.right)
        self.top, self.bottom = min(self.top, other.top), max(self.bottom, other.bottom)

    def body(self) -> tuple[float, float]:
        """The top and bottom of the part that overlaps its scripts, and never another line."""
        if self.is_centred or (self.latex and self.kind is Kind.COMPOUND):
            inset = 0.15 * self.size
            top, bottom = self.top + inset, self.bottom - inset
            return min(top, self.baseline - 0.55 * self.size), max(bottom, self.baseline)
        return self.baseline - 0.55 * self.size, self.baseline


by_left = attrgetter("left")


def compound(latex: str, members: Sequence[Symbol], baseline: float, size: float) -> Symbol:
    left, top, right, bottom = box_of(members)
    text, font = "".join([one.text for one in members]), members[0].font
    return Symbol(text, Kind.COMPOUND, font, left, right, top, bottom, baseline, size, latex=latex)


def box_of(symbols: Sequence[Symbol]) -> tuple[float, float, float, float]:
    first = symbols[0]
    left, top, right, bottom = first.left, first.top, first.right, first.bottom
    for one in symbols:  # One plain loop is several times as fast as four calls of min and max.
        if one.left < left:
            left = one.left
        if one.top < top:
            top = one.top
        if one.right > right:
            right = one.right
        if one.bottom > bottom:
            bottom = one.bottom
    return left, top, right, bottom


_BY_ROLE = {
    Role.SIGN: Kind.BINARY,
    Role.LARGE: Kind.LARGE,
    Role.OPEN: Kind.OPEN,
    Role.CLOSE: Kind.CLOSE,
    Role.BAR: Kind.BAR,
    Role.RADICAL: Kind.RADICAL,
}
_OF_SIGNS = {
    **{s: Kind.RELATION for level, own in INFIX.items() for s in own if level <= Level.RELATION},
    **{s: Kind.BINARY for level, own in INFIX.items() for s in own if level > Level.RELATION},
    **{sign: kind for role, kind in _BY_ROLE.items() for sign in SIGNS[role]},
}
_USUAL = {other: sign for sign, others in SPELLINGS.items() for other in others}
_FIXED = {
    **dict.fromkeys(".,;:!?", Kind.PUNCTUATION),
    **dict.fromkeys("-‐–—'’‘\"“”„«»%&#@§¶©®™_•·*/\\~$…", Kind.MARK),
    **dict.fromkeys([*signs.ACCENT_NAMES, *signs.COMBINING], Kind.ACCENT),
    **dict.fromkeys(STROKE + MAPS_FROM + HOOK + "⫫", Kind.RELATION),
}


@lru_cache(1 << 14)
def kind_of(text: str, is_math_font: bool, alphabet: str) -> Kind:
    """The kind of one glyph, in a font with these properties."""
    first = text[0]
    if (kind := _FIXED.get(first)) is not None:
        return Kind.SIGN if is_math_font and kind == Kind.MARK else kind
    if unicodedata.east_asian_width(first) in "WF":
        return Kind.IDEOGRAPHS
    if first.isdecimal():
        return Kind.NUMBER
    if first.isalpha():
        is_styled = first >= "\U0001d400" or "\u2100" <= first <= "\u214f"
        is_greek = "Α" <= split_font(first)[0] <= "ϵ"
        is_variable = is_styled or (is_math_font and (is_greek or alphabet != "upright"))
        return Kind.VARIABLE if is_variable else Kind.WORD
    unstruck = unicodedata.normalize("NFD", first)[0]
    if (kind := _OF_SIGNS.get(_USUAL.get(unstruck, unstruck))) is not None:
        return Kind.RELATION if unstruck != first else kind
    return Kind.SIGN if is_math_font or unicodedata.category(first) == "Sm" else Kind.MARK
