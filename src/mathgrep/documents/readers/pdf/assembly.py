"""Makes one document of the paragraphs of all the pages."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from mathgrep.documents.document import CELL_BREAK, Document, Math
from mathgrep.documents.readers.passages import Passages
from mathgrep.documents.readers.pdf.furniture import without_furniture
from mathgrep.documents.readers.pdf.headings import (
    LARGER,
    SECTION_NUMBER,
    is_heading,
    level_of,
    title_of,
)
from mathgrep.documents.readers.pdf.paragraphs import LINE_END, Paragraph, Words

_HYPHENATED = re.compile(r"\b(\w++)[-‐]\n(\w+)")
_BETWEEN_IDEOGRAPHS = re.compile("(?<=[\u3000-\u9fff\uff00-\uffef])\n(?=[\u3000-\u9fff])")


def document_of(paragraphs: list[Paragraph], stated_title: str) -> Document:
    sizes: Counter[float] = Counter()
    for one in paragraphs:
        sizes[one.size] += len(one.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    paragraphs = list(_joined(without_furniture(paragraphs, LARGER * body)))
    compounds = {
        word.strip(".,;:()").lower()
        for one in paragraphs
        if "-" in (text := one.text)
        for word in text.split()
        if "-" in word
    }
    passages, is_in_table = Passages(), False
    for one in paragraphs:
        passages.page = one.page
        parts = [_mended(part, compounds) for part in one.parts]
        is_row = CELL_BREAK in one.text
        if is_in_table and not is_row:
            passages.close()
        elif is_row and not is_in_table:
            passages.open("table")
        if is_in_table := is_row:
            _add_row(passages, parts)
        elif is_heading(one, body):
            _add_heading(passages, one, parts)
        elif all(isinstance(part, Words) and part.style == "code" for part in parts):
            passages.omitted("code")
        else:
            passages.item(one.marker, 1 if one.marker else 0)
            _add(passages, parts)
            passages.end()
    return Document(passages.finish(), title=title_of(paragraphs, body, stated_title))


def _joined(paragraphs: list[Paragraph]) -> Iterator[Paragraph]:
    """Joins a paragraph that goes on in the next column or page. Footnotes then follow it."""
    held: list[Paragraph] = []
    for one in paragraphs:
        if held and held[0].is_open:
            first = held[0]
            if one.size < 0.95 * first.size and one.page == first.page and one.top > first.top:
                held.append(one)
                continue
            is_elsewhere = one.page > first.page or one.top < first.bottom
            opening = one.parts[0]
            goes_on = isinstance(opening, Words) and opening.text[:1].islower()
            if is_elsewhere and goes_on and one.size == first.size and not one.marker:
                if isinstance(ending := first.parts[-1], Words) and isinstance(opening, Words):
                    seam = [Words(ending.text + LINE_END + opening.text, ending.style)]
                    first.parts[-1:] = [*seam, *one.parts[1:]]
                else:
                    first.parts.extend([Words(" ", ""), *one.parts])
                held[0] = replace(first, is_open=one.is_open, lines=first.lines + one.lines)
                continue
        yield from held
        held = [one]
    yield from held


def _mended(part: Words | Math, compounds: set[str]) -> Words | Math:
    """Joins the lines. A hyphen at a line's end stays if the document has the word with one."""
    if isinstance(part, Math) or LINE_END not in part.text:
        return part

    def whole(found: re.Match[str]) -> str:
        compound = f"{found[1]}-{found[2]}"
        is_broken = found[2][0].islower() or found[0].isupper()
        return found[1] + found[2] if is_broken and compound.lower() not in compounds else compound

    text = _HYPHENATED.sub(whole, part.text) if "-\n" in part.text else part.text
    text = _BETWEEN_IDEOGRAPHS.sub("", text).replace("-\n", "-")
    return Words(text.replace(LINE_END, " "), part.style)


def _add_heading(passages: Passages, one: Paragraph, parts: list[Words | Math]) -> None:
    number = one.marker.strip("().") if one.marker[-1:] in (".", ")") else None
    if isinstance(first := parts[0], Words) and (found := SECTION_NUMBER.match(first.text)):
        number, parts = found[1], [Words(first.text[found.end() :], ""), *parts[1:]]
    passages.item("", 0)
    passages.begin_heading(number=number)
    _add(passages, [Words(p.text, "") if isinstance(p, Words) else p for p in parts])
    passages.end_heading(level_of(one, number))


def _add_row(passages: Passages, parts: list[Words | Math]) -> None:
    for part in parts:
        if isinstance(part, Math):
            passages.add(part)
            continue
        for at, cell in enumerate(part.text.split(CELL_BREAK)):
            if at:
                passages.next_cell()
            passages.words(cell, None)
    passages.end()


def _add(passages: Passages, parts: list[Words | Math]) -> None:
    for part in parts:
        if isinstance(part, Math):
            passages.add(part)
        elif part.style and part.text.strip():
            words = part.text.strip()
            before, _, after = part.text.partition(words)
            passages.words(before, None)
            with passages.span(part.style):
                passages.words(words, None)
            passages.words(after, None)
        else:
            passages.words(part.text, None)
