"""Makes one document of the paragraphs of all the pages."""

import re
from collections import Counter

from mathgrep.documents.document import CELL_BREAK, Document, Math
from mathgrep.documents.readers.passages import Passages
from mathgrep.documents.readers.pdf.flow import in_flow
from mathgrep.documents.readers.pdf.furniture import without_furniture
from mathgrep.documents.readers.pdf.headings import (
    SECTION_NUMBER,
    is_heading,
    level_of,
    run_in_heading,
    title_block,
    title_of,
)
from mathgrep.documents.readers.pdf.paragraphs import LINE_END, Paragraph, Words

_HYPHENATED = re.compile(r"\b(\w++)[-‐]\n(\w+)")
_BETWEEN_IDEOGRAPHS = re.compile("(?<=[\u3000-\u9fff\uff00-\uffef])\n(?=[\u3000-\u9fff])")
_UNDER_ALL = 100
"""The level of the title, which is no section and so holds none."""


def document_of(paragraphs: list[Paragraph], stated_title: str) -> Document:
    sizes: Counter[float] = Counter()
    for one in paragraphs:
        sizes[one.size] += len(one.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    paragraphs = list(in_flow(without_furniture(paragraphs, body), body))
    compounds = {
        word.strip(".,;:()").lower()
        for one in paragraphs
        if "-" in (text := one.text)
        for word in text.split()
        if "-" in word
    }
    title, byline = title_block(paragraphs, body)
    passages, is_in_table = Passages(), False
    for at, one in enumerate(paragraphs):
        passages.page = one.page
        parts = [_mended(part, compounds) for part in one.parts]
        is_row = CELL_BREAK in one.text
        if is_in_table and not is_row:
            passages.close()
        elif is_row and not is_in_table:
            passages.open("table")
        if is_in_table := is_row:
            _add_row(passages, parts)
        elif at not in byline and is_heading(one, body):
            _add_heading(passages, one, parts, at in title)
        elif all(isinstance(part, Words) and part.style == "code" for part in parts):
            passages.omitted("code")
        else:
            if count := run_in_heading(one):
                _add_heading(passages, one, parts[:count], False)
                parts = parts[count:]
            passages.item(one.marker, 1 if one.marker else 0)
            _add(passages, parts)
            passages.end()
    printed = [paragraphs[at] for at in title]
    return Document(passages.finish(), title=title_of(printed, stated_title))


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


def _add_heading(
    passages: Passages, one: Paragraph, parts: list[Words | Math], is_title: bool
) -> None:
    number = one.marker.strip("().") if one.marker[-1:] in (".", ")") else None
    if isinstance(first := parts[0], Words) and (found := SECTION_NUMBER.match(first.text + " ")):
        number, parts = found[1], [Words(first.text[found.end() :], ""), *parts[1:]]
    if isinstance(last := parts[-1], Words):
        parts = [*parts[:-1], Words(last.text.rstrip(". "), "")]
    passages.item("", 0)
    passages.begin_heading(number=number)
    _add(passages, [Words(p.text, "") if isinstance(p, Words) else p for p in parts])
    passages.end_heading(_UNDER_ALL if is_title else level_of(one, number))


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
