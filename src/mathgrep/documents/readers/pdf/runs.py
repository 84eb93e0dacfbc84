"""Makes symbols of a page's glyphs. A run of letters or digits becomes one symbol."""

import unicodedata

import numpy as np

from mathgrep.documents.readers.pdf.fonts import Font
from mathgrep.documents.readers.pdf.glyphs import Page
from mathgrep.documents.readers.pdf.symbols import Kind, Symbol, kind_of
from mathgrep.documents.readers.pdf.tables.signs import COMBINING

_LETTER_GAP = 0.12
"""The widest gap within a word, in ems."""
_CODE_BITS = 34
_KINDS = list(Kind)
_BIGGEST_BRACKET = 3.0
"""The height in ems of the bracket that has the code of a space in TeX's extension fonts."""


def symbols_of(page: Page) -> list[Symbol]:
    if not len(page.code):
        return []
    keys = (page.font << _CODE_BITS) + _code_points(page) + (1 << _CODE_BITS - 1)
    distinct, which = np.unique(keys, return_inverse=True)
    known = [_described(page.fonts, key) for key in distinct.tolist()]
    is_shown = np.array([bool(text) for text, _ in known])[which] & (page.place[:, 3] > 0.5)
    which, font, place = which[is_shown], page.font[is_shown], page.place[is_shown]
    spaces = page.follows_space[is_shown]
    texts = np.array([text for text, _ in known], object)[which]
    kinds = np.array([kind for _, kind in known])[which]

    accents = np.flatnonzero(np.array([text in COMBINING for text, _ in known])[which])
    if len(accents):
        kept = np.ones(len(texts), bool)
        for at in accents.tolist():
            for letter in (at + 1, at - 1):
                is_letter = 0 <= letter < len(texts) and kinds[letter] == Kind.WORD
                if is_letter and font[letter] == font[at] and _is_over(place[at], place[letter]):
                    plain = texts[letter].replace("ı", "i")
                    accented = unicodedata.normalize("NFC", plain + COMBINING[texts[at]])
                    if len(accented) == 1:
                        texts[letter], kept[at] = accented, False
                        spaces[letter] = spaces[min(at, letter)]
                        break
        texts, kinds, font, place, spaces = (a[kept] for a in (texts, kinds, font, place, spaces))
    if not len(texts):
        return []

    x, y, end, size, ink_left, top, ink_right, bottom = place.T
    gap = (x[1:] - end[:-1]) / size[1:]
    is_accent = kinds == Kind.ACCENT
    is_expert = np.array([one.is_expert for one in page.fonts])[font]
    spaces[1:] = (gap > _LETTER_GAP) | (spaces[1:] & (gap > 0.02))
    continues = (
        (kinds[1:] == kinds[:-1])
        & ((kinds[1:] <= Kind.IDEOGRAPHS) | (kinds[1:] == Kind.NUMBER))
        & ((font[1:] == font[:-1]) | is_expert[1:] | is_expert[:-1])
        & (np.abs(y[1:] - y[:-1]) + np.abs(size[1:] - size[:-1]) < 0.05 * size[1:])
        & (x[1:] > x[:-1] - 0.01)
        & ~spaces[1:]
        & ~np.roll(is_accent, 1)[:-1]
    )
    starts = np.flatnonzero(np.concatenate([[True], ~continues]))
    offsets = np.concatenate([[0], np.cumsum(np.fromiter(map(len, texts), int, len(texts)))])
    whole, cuts = "".join(texts), [*offsets[starts].tolist(), int(offsets[-1])]
    symbols = list(
        map(
            Symbol,
            [whole[start:stop] for start, stop in zip(cuts, cuts[1:], strict=False)],
            [_KINDS[kind] for kind in kinds[starts].tolist()],
            [page.fonts[index] for index in font[starts].tolist()],
            np.where(is_accent, ink_left, x)[starts].tolist(),
            np.maximum.reduceat(np.where(is_accent, ink_right, np.maximum(x, end)), starts).tolist(),
            np.minimum.reduceat(top, starts).tolist(),
            np.maximum.reduceat(bottom, starts).tolist(),
            y[starts].tolist(),
            size[starts].tolist(),
            spaces[starts].tolist(),
        )
    )
    for lost_font, box in page.lost:
        if lost_font.encoding == "extension":
            _restore_bracket(symbols, lost_font, *box)
    return symbols


def _code_points(page: Page) -> np.ndarray:
    """The codes with each surrogate pair joined. Its second half becomes a zero-width space."""
    codes = page.code.copy()
    high = np.flatnonzero((codes[:-1] >> 10 == 0x36) & (codes[1:] >> 10 == 0x37))
    codes[high] = 0x10000 + ((codes[high] & 0x3FF) << 10) + (codes[high + 1] & 0x3FF)
    codes[high + 1] = 0x200B
    return codes


def _described(fonts: list[Font], key: int) -> tuple[str, Kind]:
    index, code = divmod(key, 1 << _CODE_BITS)
    font = fonts[index]
    text = "" if font.is_drawing else font.character(code - (1 << _CODE_BITS - 1))
    return text, kind_of(text, font.is_math, font.alphabet) if text else Kind.MARK


def _is_over(accent: np.ndarray, letter: np.ndarray) -> bool:
    is_level = abs(accent[1] - letter[1]) < 0.5 * letter[3]
    return bool(is_level and letter[0] < (accent[4] + accent[6]) / 2 < letter[2])


def _restore_bracket(
    symbols: list[Symbol], font: Font, left: float, top: float, right: float, bottom: float
) -> None:
    size = (bottom - top) / _BIGGEST_BRACKET
    inside = (i for i, one in enumerate(symbols) if top < one.baseline < bottom and one.left > left)
    bracket = Symbol("(", Kind.OPEN, font, left - 0.2 * size, right, top, bottom, top, size)
    symbols.insert(next(inside, len(symbols)), bracket)
