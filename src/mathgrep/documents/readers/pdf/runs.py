"""Makes symbols of a page's glyphs. A run of letters or digits becomes one symbol."""

import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from mathgrep.documents.readers.pdf.fonts import Font
from mathgrep.documents.readers.pdf.glyphs import Floats, Page
from mathgrep.documents.readers.pdf.symbols import SCRIPT, Kind, Symbol, kind_of
from mathgrep.documents.readers.pdf.tables.encodings import UNKNOWN
from mathgrep.documents.readers.pdf.tables.signs import COMBINING

_LETTER_GAP = 0.12
"""The widest gap within a word, in ems."""
_CODE_BITS = 34
_SMALLEST = 0.5
_TALLEST_LETTER = 1.05
_NEAR_AN_ACCENT = 1, -1, -2, -3, -4, -5, 2
"""Where an accent's letter may be in the order of drawing, the likeliest place first."""
_KINDS = list(Kind)
_BIGGEST_BRACKET = 3.0
"""The height in ems of the bracket that has the code of a space in TeX's extension fonts."""


def symbols_of(page: Page) -> list[Symbol]:
    glyphs = _glyphs(page)
    if hiding := [index for index, font in enumerate(page.fonts) if font.hides_variants]:
        _mark_variants(glyphs, np.flatnonzero(np.isin(glyphs.font, hiding)))
    glyphs = _with_accents(glyphs)
    symbols = _runs(glyphs, page.fonts) if len(glyphs.texts) else []
    for font, box in page.lost:
        if font.encoding == "extension":
            _restore_bracket(symbols, font, *box)
    return symbols


class _Glyphs(NamedTuple):
    texts: NDArray[np.object_]
    kinds: NDArray[np.int64]
    font: NDArray[np.int64]
    place: Floats
    spaces: NDArray[np.bool_]
    is_alone: NDArray[np.bool_]
    """Whether it joins no run, because an accent of a formula stands over it."""

    def chosen(self, which: NDArray[np.bool_]) -> "_Glyphs":
        return _Glyphs(*[column[which] for column in cast(Any, self)])


def _glyphs(page: Page) -> _Glyphs:
    keys = (page.font << _CODE_BITS) + _code_points(page) + (1 << _CODE_BITS - 1)
    distinct, which = np.unique(keys, return_inverse=True)
    indexes, codes = np.divmod(distinct, 1 << _CODE_BITS)
    fonts = [page.fonts[index] for index in indexes.tolist()]
    known = list(map(_described, fonts, (codes - (1 << _CODE_BITS - 1)).tolist()))
    texts = np.array([text for text, _ in known], object)
    kinds = np.array([kind for _, kind in known], np.int64)
    is_shown = (texts != "")[which] & (page.place[:, 3] > _SMALLEST)
    columns = texts[which], kinds[which], page.font, page.place, page.follows_space
    return _Glyphs(*columns, np.zeros(len(which), bool)).chosen(is_shown)


def _mark_variants(glyphs: _Glyphs, own: NDArray[np.intp]) -> None:
    """Marks as unknown the glyphs that were given ASCII characters for lack of their own.

    They are tall, or they are smaller than the last variable and stand beside no variable.
    """
    _, y, _, size, _, top, _, bottom = glyphs.place[own].T
    is_ascii = np.array([text <= "ÿ" or text in "∼∖" for text in glyphs.texts[own]], bool)
    is_variable = glyphs.kinds[own] == Kind.VARIABLE
    last = np.maximum.accumulate(np.where(is_variable, np.arange(len(own)), 0))
    levels = y.round() + 1j * size.round()
    is_script = (size < SCRIPT * size[last]) & ~np.isin(levels, levels[is_variable])
    hidden = own[is_ascii & (is_script | (bottom - top > _TALLEST_LETTER * size))]
    glyphs.texts[hidden], glyphs.kinds[hidden] = UNKNOWN, Kind.SIGN


def _with_accents(glyphs: _Glyphs) -> _Glyphs:
    """Puts each accent that was printed apart on its letter, if that is in the same text font."""
    texts, kinds, font, place, spaces, is_alone = glyphs
    kept = np.ones(len(texts), bool)
    for at in np.flatnonzero(kinds == Kind.ACCENT).tolist():
        near = (at + step for step in _NEAR_AN_ACCENT if 0 <= at + step < len(texts))
        base = next(
            (i for i in near if kinds[i] <= Kind.NUMBER and _is_over(place[at], place[i])), -1
        )
        if base < 0:
            continue
        mark = COMBINING.get(texts[at], texts[at])
        accented = unicodedata.normalize("NFC", texts[base].replace("ı", "i") + mark)
        if len(accented) == 1 and kinds[base] == Kind.WORD and font[base] == font[at]:
            texts[base], kept[at], spaces[base] = accented, False, spaces[min(at, base)]
        else:
            is_alone[base] = True
    return glyphs if kept.all() else glyphs.chosen(kept)


def _runs(glyphs: _Glyphs, fonts: list[Font]) -> list[Symbol]:
    texts, kinds, font, place, spaces, is_alone = glyphs
    x, y, end, size, ink_left, top, ink_right, bottom = place.T
    lengths = np.fromiter(map(len, texts), int, len(texts))
    gap = (x[1:] - end[:-1]) / size[1:]
    is_accent = kinds == Kind.ACCENT
    # A ligature may be borrowed from another font. Its letters all have the same origin.
    repeats = np.concatenate([[False], (x[1:] == x[:-1]) & (y[1:] == y[:-1])])
    is_ligature = repeats | np.roll(repeats, -1) | (lengths > 1)
    spaces[1:] = (gap > _LETTER_GAP) | (spaces[1:] & (gap > 0.02))
    continues = (
        (kinds[1:] == kinds[:-1])
        & ((kinds[1:] <= Kind.IDEOGRAPHS) | (kinds[1:] == Kind.NUMBER))
        & ((font[1:] == font[:-1]) | is_ligature[1:] | is_ligature[:-1])
        & (np.abs(y[1:] - y[:-1]) + np.abs(size[1:] - size[:-1]) < 0.05 * size[1:])
        & (x[1:] > x[:-1] - 0.01)
        & ~spaces[1:]
        & ~(is_alone[1:] | is_alone[:-1])
    )
    starts = np.flatnonzero(np.concatenate([[True], ~continues]))
    lasts = np.append(starts[1:], len(x)) - 1
    offsets = np.concatenate([[0], np.cumsum(lengths)])
    whole, cuts = "".join(texts), [*offsets[starts].tolist(), int(offsets[-1])]
    return list(
        map(
            Symbol,
            [whole[start:stop] for start, stop in pairwise(cuts)],
            [_KINDS[kind] for kind in kinds[starts].tolist()],
            [fonts[index] for index in font[np.where(is_ligature[starts], lasts, starts)].tolist()],
            np.where(is_accent, ink_left, x)[starts].tolist(),
            np.maximum.reduceat(
                np.where(is_accent, ink_right, np.maximum(x, end)), starts
            ).tolist(),
            np.minimum.reduceat(top, starts).tolist(),
            np.maximum.reduceat(bottom, starts).tolist(),
            y[starts].tolist(),
            size[starts].tolist(),
            spaces[starts].tolist(),
        )
    )


def _code_points(page: Page) -> NDArray[np.int64]:
    """The codes with each surrogate pair joined. Its second half becomes a zero-width space."""
    codes = page.code.copy()
    high = np.flatnonzero((codes[:-1] >> 10 == 0x36) & (codes[1:] >> 10 == 0x37))
    codes[high] = 0x10000 + ((codes[high] & 0x3FF) << 10) + (codes[high + 1] & 0x3FF)
    codes[high + 1] = 0x200B
    return codes


@lru_cache(1 << 13)
def _described(font: Font, code: int) -> tuple[str, Kind]:
    text = "" if font.is_drawing else font.character(code)
    return text, kind_of(text, font.is_math, font.alphabet) if text else Kind.MARK


def _is_over(accent: Floats, letter: Floats) -> bool:
    is_level = abs(accent[1] - letter[1]) < 0.5 * letter[3]
    return bool(is_level and letter[0] < (accent[4] + accent[6]) / 2 < letter[2])


def _restore_bracket(
    symbols: list[Symbol], font: Font, left: float, top: float, right: float, bottom: float
) -> None:
    size = (bottom - top) / _BIGGEST_BRACKET
    inside = (i for i, one in enumerate(symbols) if top < one.baseline < bottom and one.left > left)
    bracket = Symbol("(", Kind.OPEN, font, left - 0.2 * size, right, top, bottom, top, size)
    symbols.insert(next(inside, len(symbols)), bracket)
