"""Reads the words alone of a page whose signs, sizes and fonts cannot be trusted, as after OCR."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from mathgrep.documents.readers.pdf.glyphs import Page
from mathgrep.documents.readers.pdf.paragraphs import LINE_END, Paragraph, Words
from mathgrep.documents.readers.pdf.runs import symbols_of
from mathgrep.documents.readers.pdf.symbols import Symbol, box_of
from mathgrep.documents.readers.pdf.tables.encodings import UNKNOWN

_WIDEST_LEADING = 1.4
"""A step between lines of more than this many times the usual one begins a paragraph."""


def words_of(page: Page, number: int) -> list[Paragraph]:
    symbols = [one for one in symbols_of(page) if UNKNOWN not in one.text]
    if not symbols:
        return []
    size = round(median(one.size for one in symbols))
    paragraphs = []
    for lines in _paragraphs(_lines(symbols), size):
        text = LINE_END.join(map(_text, lines))
        _, top, _, bottom = box_of([one for line in lines for one in line])
        place = top / page.height, bottom / page.height, size, len(lines)
        is_open = not text.endswith((".", "!", "?"))
        paragraphs.append(Paragraph([Words(text, "")], number, *place, "", is_open))
    return paragraphs


def _lines(symbols: list[Symbol]) -> list[list[Symbol]]:
    """An OCR program writes the words in reading order."""
    lines = [symbols[:1]]
    for one in symbols[1:]:
        last = lines[-1][-1]
        if abs(one.baseline - last.baseline) > 0.7 * max(one.size, last.size):
            lines.append([])
        lines[-1].append(one)
    return lines


def _paragraphs(lines: list[list[Symbol]], size: float) -> Iterator[list[list[Symbol]]]:
    steps = [b[0].baseline - a[0].baseline for a, b in pairwise(lines)]
    widest, start = _WIDEST_LEADING * min(median(steps or [0]), 3 * size), 0
    for at, step in enumerate(steps, 1):
        if not 0 < step <= widest or lines[at][0].left > lines[at - 1][0].left + size:
            yield lines[start:at]
            start = at
    yield lines[start:]


def _text(line: list[Symbol]) -> str:
    return "".join([" " * one.follows_space + one.text for one in line]).strip()
