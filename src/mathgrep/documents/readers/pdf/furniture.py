"""Drops what is printed on the pages but is no part of the text: running heads and page numbers."""

import re
from collections import Counter, defaultdict

from mathgrep.documents.readers.pdf.headings import LARGER
from mathgrep.documents.readers.pdf.paragraphs import Paragraph

_EDGE = 0.13
"""Running heads stand within this share of the page's top or bottom, or else carry a number."""
_PAGE_NUMBER = re.compile(r"[-– ]*(?:\d+|[ivxlc]+)(?: ?/ ?\S+)?[-– ]*")
_NUMBER_AT_AN_END = re.compile(r"^(\d+)\s|\s(\d+)$")
_VARYING = re.compile(r"[\d\s]+")


def without_furniture(paragraphs: list[Paragraph], body: float) -> list[Paragraph]:
    """What is printed larger than the `body` is a heading, even if it recurs as on slides."""
    extents: dict[int, tuple[float, float]] = {}
    for one in paragraphs:
        top, bottom = extents.get(one.page, (1, 0))
        extents[one.page] = min(top, one.bottom), max(bottom, one.top)
    alike: dict[tuple[str, int], list[Paragraph]] = defaultdict(list)
    dropped = set()
    for one in paragraphs:
        (top, bottom), text = extents[one.page], one.text
        if one.lines > 2 or one.size > LARGER * body or not text.strip(".,; "):
            continue
        is_outermost = one.top < top or one.bottom > bottom
        is_at_edge = one.bottom < _EDGE or one.top > 1 - _EDGE
        number = _NUMBER_AT_AN_END.search(text) if is_outermost else None
        # A number at the start may be a footnote's or a section's, but not in small print on top.
        is_head = one.bottom < _EDGE and one.size < 0.95 * body
        own = number and (number[2] or (is_head and number[1]))
        is_own_number = is_at_edge and own == str(one.page) and one.lines == 1
        if is_own_number or (is_outermost and len(one.parts) == 1 and _PAGE_NUMBER.fullmatch(text)):
            dropped.add(id(one))
        if is_at_edge or number:
            alike[_VARYING.sub("", text), round(one.top * 100)].append(one)
    recurring: Counter[int] = Counter()
    for (_, height), same in alike.items():
        recurring[height] += len(same) if len(same) > 1 else 0
    for (_, height), same in alike.items():
        # A head that changes with the section is known by standing where the others do.
        if recurring[height] >= max(2, len(extents) / 4):
            dropped.update(map(id, same))
    return [one for one in paragraphs if id(one) not in dropped]
