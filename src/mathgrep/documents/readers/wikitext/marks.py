"""Defines the control characters that are placeholders for what was taken out of the text."""

import html
import re
from typing import NamedTuple

from mathgrep.documents.document import Math
from mathgrep.documents.readers.parts import Label
from mathgrep.documents.readers.structure.drafts import Edge

STASHED = "\x01"
"""Encloses the index of an item in the `Stash`."""
GAP = "\x02"
"""Stands for something that was dropped."""
LOST_LINE = "\x03"
"""Stands for a line break in something that was taken out, so that lines can still be counted."""
CODE = "\x04"
"""Stands for code that was left out."""
MARK = re.compile(f"{STASHED}([0-9]+){STASHED}")
_ENTITY = re.compile(r"&#?\w{1,32};")


class Aside(NamedTuple):
    """A note or a caption, which is set aside so that it does not interrupt its sentence."""

    text: str
    line: int
    is_caption: bool = False


class Box(NamedTuple):
    """The start of a statement or a proof, or, without a name, its end."""

    name: str = ""
    title: str = ""


Stashed = Math | Aside | Box | Label | Edge


class Stash(list[Stashed]):
    def put(self, item: Stashed) -> str:
        """Stores the item, and returns its placeholder."""
        self.append(item)
        return f"{STASHED}{len(self) - 1}{STASHED}"


def line_breaks(text: str) -> int:
    return text.count("\n") + text.count(LOST_LINE)


def unescaped(text: str) -> str:
    """Decodes the entities in a text. Unlike HTML's, a wiki's must end in a semicolon."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
