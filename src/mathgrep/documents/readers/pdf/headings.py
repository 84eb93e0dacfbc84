"""Recognises the title and the headings by their size and weight."""

import re
from itertools import dropwhile, takewhile

from mathgrep.documents.document import Math
from mathgrep.documents.kinds import KIND_OF_WORD
from mathgrep.documents.readers.pdf.paragraphs import Paragraph, Words

LARGER = 1.12
"""Print that is this many times the size of the text stands out from it."""
SECTION_NUMBER = re.compile(r"§? ?((?:\d{1,3}|[A-Z](?=\.\d))(?:\.\d{1,3})*)\.?\s+")
_LONGEST_HEADING = 150
_MOST_LINES = 3
_FILE_NAME = re.compile(r"\.\w{2,4}$|^untitled", re.IGNORECASE)


def title_of(paragraphs: list[Paragraph], body: float, stated: str) -> str | None:
    """The largest words on the first page if they stand out, or else the title that is stated."""
    first_page = takewhile(lambda one: one.page == paragraphs[0].page, paragraphs)
    worded = [one for one in first_page if len(one.text.strip()) > 3 and one.lines <= _MOST_LINES]
    size = max((one.size for one in worded), default=0)
    from_largest = dropwhile(lambda one: one.size < size, worded)
    largest = list(takewhile(lambda one: one.size == size, from_largest))[:_MOST_LINES]
    if not largest or size < LARGER * body or SECTION_NUMBER.match(largest[0].text):
        return stated if stated and not _FILE_NAME.search(stated) else None
    lines = (
        "".join(part.text if isinstance(part, Words) else f"${part.source}$" for part in one.parts)
        for one in largest
    )
    return " ".join(" ".join(lines).split())


def is_heading(one: Paragraph, body: float) -> bool:
    text = one.text.strip()
    is_short = one.lines <= _MOST_LINES and 1 < len(text) < _LONGEST_HEADING
    if not (is_short and any(map(str.isalpha, text))):
        return False
    if any(isinstance(part, Math) and part.display for part in one.parts):
        return False
    if one.size > LARGER * body:
        return one.lines == 1 or not text.endswith((".", ","))
    words = [part for part in one.parts if isinstance(part, Words)]
    is_bold = all(part.style == "strong" for part in words if any(map(str.isalpha, part.text)))
    is_statement = text.split()[0].rstrip(".:").lower() in KIND_OF_WORD
    is_sentence = text.endswith((".", ":")) and not (one.marker or SECTION_NUMBER.match(text))
    return is_bold and one.size > 0.95 * body and not (is_statement or is_sentence)


def level_of(heading: Paragraph, number: str | None) -> int:
    """Larger headings hold smaller ones. At one size, a shorter number holds a longer one."""
    return -10 * round(heading.size) + (number.count(".") if number else 9)
