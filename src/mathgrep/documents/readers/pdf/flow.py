"""Joins the paragraphs that go on in the next column or page, past footnotes and floats."""

from collections.abc import Iterator

from msgspec.structs import replace

from mathgrep.documents.document import CELL_BREAK, Math
from mathgrep.documents.kinds import KIND_OF_WORD
from mathgrep.documents.readers.pdf.headings import is_heading, is_statement_title
from mathgrep.documents.readers.pdf.paragraphs import LINE_END, Paragraph, Words

_MOST_ASIDES = 40
"""A sentence is interrupted by no more footnotes, captions and rows of tables than this."""
_STOPS = (".", ":", "?", "!", "。", "：", "□", ".)", ".”")


def in_flow(paragraphs: list[Paragraph], body: float) -> Iterator[Paragraph]:
    """What interrupts a sentence is moved to after its paragraph."""
    last: Paragraph | None = None
    asides: list[Paragraph] = []
    for one in paragraphs:
        if last and is_statement_title(last, body) and _is_prose(one, body):
            last = _joined(last, one)
            continue
        if last and not _ends_a_sentence(last):
            if len(asides) < _MOST_ASIDES and _is_aside(one, last):
                asides.append(one)
                continue
            is_elsewhere = one.page > last.page or one.top < last.bottom - 0.1
            if is_elsewhere and _goes_on(last, one, body):
                if last.is_open and not _is_display(one.parts[0]):
                    last = _joined(last, one)
                else:
                    yield last
                    last = one
                continue
        if last:
            yield last
        yield from asides
        last, asides = one, []
    if last:
        yield last
    yield from asides


def _is_prose(one: Paragraph, body: float) -> bool:
    opening = one.parts[0]
    is_bold = isinstance(opening, Words) and opening.style == "strong"
    is_apart = one.marker or is_bold or _is_display(opening) or CELL_BREAK in one.text
    return not is_apart and abs(one.size - body) < 0.05 * body


def _is_display(part: Words | Math) -> bool:
    return isinstance(part, Math) and part.display


def _ends_a_sentence(one: Paragraph) -> bool:
    return isinstance(last := one.parts[-1], Words) and last.text.rstrip().endswith(_STOPS)


def _is_aside(one: Paragraph, last: Paragraph) -> bool:
    """Whether it is a footnote, or a part of a float that stands in the middle of a sentence."""
    if _is_display(one.parts[0]):
        return False
    if one.size < 0.95 * last.size and one.page == last.page and one.top > last.top:
        return True
    if not last.is_open or last.lines < 2:
        return False
    word, _, rest = one.text.partition(" ")
    is_caption = KIND_OF_WORD.get(word.rstrip(".").lower()) == "caption" and rest[:1].isdigit()
    return is_caption or CELL_BREAK in one.text


def _goes_on(last: Paragraph, one: Paragraph, body: float) -> bool:
    if one.marker or CELL_BREAK in one.text:
        return False
    opening = one.parts[0]
    if _is_display(opening):
        return True
    is_small_letter = isinstance(opening, Words) and opening.text[:1].islower()
    if _is_display(last.parts[0]):
        return is_small_letter
    if not last.is_open or abs(one.size - last.size) > 0.05 * last.size:
        return False
    is_plain = isinstance(opening, Math) or not opening.style
    return is_small_letter or (is_plain and last.lines > 1 and not is_heading(one, body))


def _joined(first: Paragraph, second: Paragraph) -> Paragraph:
    ending, opening = first.parts[-1], second.parts[0]
    if isinstance(ending, Words) and isinstance(opening, Words) and ending.style == opening.style:
        seam = Words(ending.text + LINE_END + opening.text, ending.style)
        first.parts[-1:] = [seam, *second.parts[1:]]
    else:
        first.parts.extend([Words(" ", ""), *second.parts])
    return replace(first, is_open=second.is_open, lines=first.lines + second.lines)
