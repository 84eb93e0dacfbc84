"""Control characters that stand in the text for what has been taken out of it."""

import html
import re
from typing import NamedTuple

from mathgrep.documents.document import Math

SHELVED = "\x01"
"""On either side of the number of something on the shelf."""
GAP = "\x02"
"""Something that is left out."""
LOST_LINE = "\x03"
"""A line break within something taken out, kept so that lines can still be counted."""
MARK = re.compile(f"{SHELVED}([0-9]+){SHELVED}")
_ENTITY = re.compile(r"&#?\w{1,32};")


class Aside(NamedTuple):
    """A note or a caption, which would break the sentence that it stands in."""

    text: str
    line: int


class Shelf(list[Math | Aside]):
    def put(self, item: Math | Aside) -> str:
        """Keeps the item, and gives its mark."""
        self.append(item)
        return f"{SHELVED}{len(self) - 1}{SHELVED}"


def line_breaks(text: str) -> int:
    return text.count("\n") + text.count(LOST_LINE)


def unescaped(text: str) -> str:
    """With characters for entities. Unlike HTML's, a wiki's must end in a semicolon."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
