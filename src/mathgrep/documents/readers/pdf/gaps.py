"""Finds the pages that cannot be read in full, and tells the user why and what to do."""

from collections import defaultdict
from collections.abc import Sequence
from enum import Enum
from itertools import groupby

import numpy as np

from mathgrep.documents.document import Math
from mathgrep.documents.readers.pdf.glyphs import Floats, Page
from mathgrep.documents.readers.pdf.limits import MOST_GLYPHS_ON_A_PAGE
from mathgrep.documents.readers.pdf.paragraphs import Paragraph
from mathgrep.documents.readers.pdf.tables.encodings import UNKNOWN
from mathgrep.documents.readers.pdf.tables.signs import UNKNOWN_COMMAND

_OCR = "add text by OCR, as `ocrmypdf --force-ocr` does"
_SOURCE = "index the source, if you have it"
_MOST_RANGES = 6
_MARGIN = 0.1
"""A library's stamp on a scan stands within this share of the page's top or bottom."""
_LARGEST_STAMP = 0.025
"""Print that is larger than this share of the page's height is a slide's title."""
_FEWEST_GLYPHS = 10
_SMALLEST_SCAN = 0.4
"""The share of its page that a scanned image covers."""
_FEWEST_OUTLINES = 15
"""Text in outlines has shapes of at least this many sizes. The marks of a plot have few."""
_MOST_COMPARED = 2_000
_NEAR = 3.5
"""A shape belongs to a line within this many ems of one of its glyphs."""
_FEWEST_UNKNOWN = 3


class Gap(Enum):
    SCAN = f"a scan or a picture, with no text; to search its words, {_OCR}"
    OCR = f"a scan with text from OCR, so only words were read; for formulas, {_SOURCE}"
    OUTLINES = f"the text is drawn as outlines, which cannot be read; {_SOURCE}, or {_OCR}"
    OUTLINED_FORMULAS = f"formulas are drawn as outlines, which cannot be read; {_SOURCE}"
    FONTS = f"the fonts do not say which characters they show; {_SOURCE}, or {_OCR}"
    SIGNS = f"many formulas have signs that their fonts do not name; {_SOURCE}"
    DAMAGED = "damaged, and left out; download or copy the file again"
    TANGLED = f"mathgrep failed on the layout, and left it out; {_SOURCE}"
    CROWDED = f"more than the limit of {MOST_GLYPHS_ON_A_PAGE:,} glyphs on a page, so left out"


def gap_in(page: Page) -> Gap | None:
    left, top, right, bottom = page.drawings.T
    width, height = right - left, bottom - top
    is_picture = (width * height)[~page.is_path].sum() > _SMALLEST_SCAN * page.width * page.height
    if is_picture and page.is_invisible:
        return Gap.OCR
    if 2 * _unknown_glyphs(page) > len(page.code) >= _FEWEST_GLYPHS:
        return Gap.FONTS
    is_small = page.is_path & (height > 3) & (height < 20) & (width > 1) & (width < 2 * height)
    shapes, (y, size) = page.drawings[is_small], page.place[:, [1, 3]].T
    is_in_margin = (y < _MARGIN * page.height) | (y > (1 - _MARGIN) * page.height)
    if (~is_in_margin).sum() >= _FEWEST_GLYPHS or (size > _LARGEST_STAMP * page.height).any():
        return Gap.OUTLINED_FORMULAS if _are_letters(_in_lines(shapes, page)) else None
    return Gap.OUTLINES if _are_letters(shapes) else Gap.SCAN if is_picture else None


def gap_in_formulas(paragraphs: list[Paragraph]) -> Gap | None:
    sources = [part.source for one in paragraphs for part in one.parts if isinstance(part, Math)]
    unknown = sum(UNKNOWN_COMMAND in source for source in sources)
    return Gap.SIGNS if unknown >= max(_FEWEST_UNKNOWN, len(sources) / 5) else None


def reports(gaps: Sequence[Gap | None]) -> list[str]:
    """One message for each kind of gap, given the gap of each page."""
    pages = defaultdict(list)
    for number, gap in enumerate(gaps, 1):
        if gap:
            pages[gap].append(number)
    return [
        gap.value if len(own) == len(gaps) else f"{_listed(own)}: {gap.value}"
        for gap, own in pages.items()
    ]


def _listed(pages: list[int]) -> str:
    runs = [
        [page for _, page in run] for _, run in groupby(enumerate(pages), lambda p: p[1] - p[0])
    ]
    shown = [f"{run[0]}-{run[-1]}" if run[1:] else f"{run[0]}" for run in runs[:_MOST_RANGES]]
    others = sum(map(len, runs[_MOST_RANGES:]))
    rest = f" and {others:,} more" if others else ""
    return f"{'pages' if pages[1:] else 'page'} {', '.join(shown)}{rest}"


def _unknown_glyphs(page: Page) -> int:
    """Only a glyph with no Unicode, a control code or a private code can be unknown."""
    code = page.code
    is_doubtful = (code < 0x20) | ((code >= 0xE000) & (code < 0xF900)) | (code == ord(UNKNOWN))
    if 2 * is_doubtful.sum() <= len(code):
        return 0
    pairs = np.column_stack([page.font, code])[is_doubtful]
    distinct, counts = np.unique(pairs, axis=0, return_counts=True)
    return sum(
        count
        for (index, one), count in zip(distinct.tolist(), counts.tolist(), strict=True)
        if not (font := page.fonts[index]).is_drawing and font.character(one) == UNKNOWN
    )


def _in_lines(shapes: Floats, page: Page) -> Floats:
    """The shapes that stand on a line of text, beside its glyphs and not on them."""
    if len(shapes) < _FEWEST_OUTLINES:
        return shapes
    x, y, end, size = page.place[:, :4].T
    found = []
    for at, (left, _, right, bottom) in enumerate(shapes[:_MOST_COMPARED].tolist()):
        level, middle = np.flatnonzero(abs(y - bottom) < 0.15 * size), (left + right) / 2
        distances = np.maximum(x[level] - middle, middle - end[level]) / size[level]
        if 0 < distances.min(initial=np.inf) < _NEAR:
            found.append(at)
    return shapes[found]


def _are_letters(shapes: Floats) -> bool:
    sizes = (shapes[:, 2:] - shapes[:, :2]).round(1)
    return len(sizes) >= _FEWEST_OUTLINES and len(np.unique(sizes, axis=0)) >= _FEWEST_OUTLINES
