"""Restores the signs that KaTeX and MathJax draw, or stretch far and cut off, in a browser."""

import numpy as np

from mathgrep.documents.readers.pdf.fonts import Font, font_of
from mathgrep.documents.readers.pdf.glyphs import Page
from mathgrep.documents.readers.pdf.tables.encodings import UNKNOWN

_DRAWN = font_of("KaTeX_Main", b"", is_italic=False)
_FULL_WIDTH = 400
"""KaTeX draws roots, long arrows and braces this many ems wide."""
_LOWEST_ROOT = 0.85
_ROOT_WIDTHS = 0.83, 1.0
"""The width in ems of the smallest sign of a root, and of the taller ones."""
_VECTOR = np.array([0.44, 0.2])
"""The width and height in ems of KaTeX's arrow over a vector."""
_DASHES = [ord(one) for one in "–—−-_¯ˉ‾"]


def with_drawn_signs(page: Page) -> Page:
    if page.cut:
        page = _with_stretched_dashes(page)
    katex = [index for index, font in enumerate(page.fonts) if font.name.startswith("KaTeX")]
    if not katex or not len(sizes := page.place[np.isin(page.font, katex), 3]):
        return page
    signs, drawings = [], page.drawings.copy()
    for at, (left, top, right, bottom) in enumerate(page.drawings.tolist()):
        if size := page.cut.get((left, top, right, bottom), 0) / _FULL_WIDTH:
            height = (bottom - top) / size
            if height > _LOWEST_ROOT:
                right = left + _ROOT_WIDTHS[height > 1.1] * size
                drawings[at, [0, 3]] = right, top + 0.04 * size
            sign = "√" if height > _LOWEST_ROOT else UNKNOWN
            signs.append((sign, [left, bottom, right, size, left, top, right, bottom]))
    extents = (drawings[:, 2:] - drawings[:, :2]) / (size := float(np.median(sizes)))
    for left, top, right, bottom in drawings[(np.abs(extents - _VECTOR) < 0.02).all(axis=1)]:
        signs.append(("\u20d7", [left, bottom + 0.5 * size, right, size, left, top, right, bottom]))
    return _with_glyphs(page._replace(drawings=drawings), _DRAWN, signs) if signs else page


def _with_stretched_dashes(page: Page) -> Page:
    """A glyph that is wider than its page is a rule if it is a dash, and else a sign's filling."""
    is_stretched = page.place[:, 3] > page.width
    rules = page.place[is_stretched & np.isin(page.code, _DASHES), 4:]
    return page._replace(
        font=page.font[~is_stretched],
        code=page.code[~is_stretched],
        follows_space=page.follows_space[~is_stretched],
        place=page.place[~is_stretched],
        drawings=np.vstack([page.drawings, rules]),
        is_path=np.append(page.is_path, np.ones(len(rules), bool)),
    )


def _with_glyphs(page: Page, font: Font, signs: list[tuple[str, list[float]]]) -> Page:
    """Draws each sign just before the glyph that is nearest to its middle."""
    places = np.array([place for _, place in signs])
    middles = (page.place[:, 4:6] + page.place[:, 6:]) / 2
    slots = [np.abs(middles - (one[4:6] + one[6:]) / 2).sum(axis=1).argmin() for one in places]
    return page._replace(
        fonts=[*page.fonts, font],
        font=np.insert(page.font, slots, len(page.fonts)),
        code=np.insert(page.code, slots, [ord(sign) for sign, _ in signs]),
        follows_space=np.insert(page.follows_space, slots, False),
        place=np.insert(page.place, slots, places, axis=0),
    )
