"""Recognises TeX's fonts by the measures of their glyphs, where a PDF gives them no name.

Such are TeX's bitmaps, the fonts that dvips has renamed, and MathJax's as a browser prints them.
"""

import math
import re
import string
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from mathgrep.documents.readers.pdf.fonts import Font, font_of
from mathgrep.documents.readers.pdf.glyphs import Floats, Page
from mathgrep.documents.readers.pdf.tables.encodings import ENCODINGS, TEXT_ENCODINGS

_CLOSE, _SIMILAR = 0.018, 0.04
"""The mean error, in ems, of another size of a face, and of another design of a text face."""
_FEWEST_FOR_SIMILAR = 10
_FEWEST_RENUMBERED = 50
_UNMEASURED = 0.1
"""The error of a glyph that a face lacks."""
_OTHER_SIZE = 0.02
"""The penalty for a face that was designed for another size, per unit of the log ratio."""
_NO_NAME = re.compile(r"|F[a-zA-Z]|[FRT]\d+")
_OF_UNICODE = font_of("Math", b"", is_italic=False)
_STYLED = 0xD835
"""The first half of each of Unicode's mathematical letters."""


class _Face(NamedTuple):
    font: Font
    size: int
    codes: dict[str, int]
    measures: Floats
    """By code, as `measures_of` gives them. The last row is that of a glyph which it lacks."""


def measures_of(place: Floats) -> Floats:
    """Each glyph's width, and the left, top and bottom of its ink from its origin, in ems."""
    measures: Floats = (place[:, [2, 4, 5, 7]] - place[:, [0, 0, 1, 1]]) / place[:, 3:4]
    return measures


def with_faces(page: Page) -> Page:
    fonts = list(page.fonts)
    for index in [index for index, font in enumerate(fonts) if _is_nameless(font)]:
        own = np.flatnonzero((page.font == index) & (page.place[:, 3] > 0))
        codes, first = np.unique(page.code[own], return_index=True)
        if _STYLED in codes:
            fonts[index] = _OF_UNICODE
        elif 0 < len(codes) <= 256:
            fonts[index] = _nearest(codes.tolist(), page.place[own[first]]) or fonts[index]
    # Where the codes were renumbered, a font of few glyphs may match by chance.
    coded = page.font[page.code < 0]
    before, after = (
        np.array([not font.name for font in own], bool)[coded].sum() for own in (page.fonts, fonts)
    )
    return page if 2 * after > before >= _FEWEST_RENUMBERED else page._replace(fonts=fonts)


def _is_nameless(font: Font) -> bool:
    return not font.is_math and bool(_NO_NAME.fullmatch(font.name))


def _nearest(codes: list[int], place: Floats) -> Font | None:
    """The face whose glyphs at these codes have the measures of these places, if there is one."""
    best, least, measures = None, np.inf, measures_of(place)
    is_bitmap = len(codes) >= _FEWEST_FOR_SIMILAR and max(codes) < 0
    for font, size, known, expected in _faces():
        rows = [-1 - code if code < 0 else known.get(chr(code & 0xFFFF), -1) for code in codes]
        errors = np.abs(expected[np.minimum(rows, len(expected) - 1)] - measures).mean(axis=1)
        is_measured = ~np.isnan(errors)
        if 2 * is_measured.sum() < len(codes):
            continue
        limit = _SIMILAR if is_bitmap and not font.is_math else _CLOSE
        error = np.where(is_measured, errors, _UNMEASURED).mean()
        error += _OTHER_SIZE * abs(math.log(place[0, 3] / size))
        if error < least and errors[is_measured].mean() < limit:
            best, least = font, error
    return best


@cache
def _faces() -> list[_Face]:
    """A text face is tried in each of TeX's encodings for text."""
    faces = []
    table = files("mathgrep.documents.readers.pdf.tables").joinpath("measures.txt")
    for line in table.read_text(encoding="ascii").splitlines()[1:]:
        name, *entries = line.split()
        font = font_of(name, b"", is_italic=False)
        size = int(name.lstrip(string.ascii_lowercase))
        measures = np.array([entry.split(",") for entry in [*entries, "nan," * 3 + "nan"]], float)
        own = ENCODINGS.get(font.encoding, TEXT_ENCODINGS["text"])
        for encoding in [font.encoding] if font.is_math else TEXT_ENCODINGS:
            characters = TEXT_ENCODINGS.get(encoding, own)
            rows = range(128) if characters is own else [own.find(one) for one in characters]
            codes = {characters[code]: code for code in reversed(range(len(characters)))}
            expected = measures[[*rows, -1]] / 100
            faces.append(_Face(replace(font, encoding=encoding), size, codes, expected))
    return faces
