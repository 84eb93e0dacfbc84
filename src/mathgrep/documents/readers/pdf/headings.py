"""Recognises the title and the headings by their size and weight."""

import re
from itertools import pairwise, takewhile

from mathgrep.documents.document import CELL_BREAK, Math
from mathgrep.documents.kinds import KIND_OF_WORD
from mathgrep.documents.readers.pdf.paragraphs import Paragraph, Words
from mathgrep.documents.readers.pdf.tables.signs import BULLETS

LARGER = 1.12
"""Print that is this many times the size of the text stands out from it."""
SECTION_NUMBER = re.compile(r"§? ?((?:\d{1,3}|[A-Z](?=\.\d))(?:\.\d{1,3})*)\.?\s+")
_LONGEST_HEADING = 150
_MOST_LINES = 3
_FILE_NAME = re.compile(r"\.\w{2,4}$|^untitled", re.IGNORECASE)


def title_block(paragraphs: list[Paragraph], body: float) -> tuple[range, range]:
    """The indexes of the title's paragraphs, and of those under it that name the authors.

    The title is the largest words on the first page if they stand out, or else a bold opening.
    """
    page = list(takewhile(lambda one: one.page == paragraphs[0].page, paragraphs))
    sizes = [one.size if _may_be_a_title(one) else 0 for one in page]
    if not any(sizes):
        return range(0), range(0)
    start = sizes.index(max(sizes))
    if sizes[start] < LARGER * body:
        start = 0
        if not (sizes[0] and abs(page[0].middle - 0.5) < 0.06 and _is_bold(page[0])):
            return range(0), range(0)
    if page[start].marker or SECTION_NUMBER.match(page[start].text):
        return range(0), range(0)
    alike = takewhile(lambda one: _is_like(one, page[start]), page[start : start + _MOST_LINES])
    end = start + len(list(alike))
    byline = takewhile(lambda pair: _is_in_byline(*pair, page[start], body), pairwise(page[end:]))
    return range(start, end), range(end, end + len(list(byline)))


def _is_in_byline(one: Paragraph, following: Paragraph, title: Paragraph, body: float) -> bool:
    """The authors are centred under the title. A heading may be too, but is bold and over text."""
    heads_text = _is_bold(one) and not is_heading(following, body)
    return abs(one.middle - title.middle) < 0.015 and not (_is_numbered(one) or heads_text)


def title_of(printed: list[Paragraph], stated: str) -> str | None:
    """The title that is printed, or else the one that the file states."""
    if not printed:
        return stated if stated and not _FILE_NAME.search(stated) else None
    lines = (
        "".join(part.text if isinstance(part, Words) else f"${part.source}$" for part in one.parts)
        for one in printed
    )
    return " ".join(" ".join(lines).split())


def _may_be_a_title(one: Paragraph) -> bool:
    return len(text := one.text.strip()) > 3 and one.lines <= _MOST_LINES and "©" not in text


def _is_like(one: Paragraph, other: Paragraph) -> bool:
    return one.size == other.size and _is_bold(one) == _is_bold(other)


def _is_bold(one: Paragraph) -> bool:
    words = [part for part in one.parts if isinstance(part, Words)]
    return all(part.style == "strong" for part in words if any(map(str.isalpha, part.text)))


def _is_numbered(one: Paragraph) -> bool:
    return bool(SECTION_NUMBER.match(f"{one.marker} " if one.marker else one.text))


def run_in_heading(one: Paragraph) -> int:
    """How many of a paragraph's parts are a heading such as "2.1. **Name.**" that opens it."""
    number = one.parts[0]
    found = isinstance(number, Words) and SECTION_NUMBER.match(number.text + " ")
    if not found or "." not in found[1] or one.marker:
        return 0
    for at, part in enumerate(one.parts):
        if isinstance(part, Words) and any(map(str.isalpha, part.text)):
            if part.style != "strong" or part.text.split()[0].strip(".").lower() in KIND_OF_WORD:
                break
            if part.text.rstrip().endswith("."):
                return at + 1
    return 0


def is_heading(one: Paragraph, body: float) -> bool:
    text = one.text.strip()
    is_short = one.lines <= _MOST_LINES and 1 < len(text) < _LONGEST_HEADING
    if not (is_short and any(map(str.isalpha, text))) or text[0] + text[-1] == "()":
        return False
    if any(isinstance(part, Math) and part.display for part in one.parts):
        return False
    if one.size > LARGER * body:
        return one.lines == 1 or not text.endswith((".", ","))
    if one.size < 0.95 * body or (one.marker and one.marker[0] in "([") or one.marker in BULLETS:
        return False
    if one.is_centred and one.lines == 1 and _is_numbered(one) and not text.endswith("."):
        return CELL_BREAK not in text  # It may be in small capitals, as in the journals of the AMS.
    is_sentence = text.endswith((".", ":")) and not (one.marker or SECTION_NUMBER.match(text))
    return _is_bold(one) and not (_opens_a_statement(one) or is_sentence)


def is_statement_title(one: Paragraph, body: float) -> bool:
    """Whether it is only a title such as "Theorem 2 (Name)", on the line above its statement."""
    first = one.parts[0]
    is_bold = isinstance(first, Words) and first.style == "strong" and _is_bold(one)
    return one.lines == 1 and is_bold and _opens_a_statement(one) and not is_heading(one, body)


def _opens_a_statement(one: Paragraph) -> bool:
    return one.text.strip().partition(" ")[0].rstrip(".:").lower() in KIND_OF_WORD


def level_of(heading: Paragraph, number: str | None) -> int:
    """Larger headings hold smaller ones. At one size, a shorter number holds a longer one."""
    return -10 * round(heading.size) + (number.count(".") if number else 9)
