"""Reports the paragraphs of office documents, where a display is a paragraph or a table's row."""

import re
from collections import deque
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from mathgrep.documents.document import Math
from mathgrep.documents.readers.boxes import add_caption, add_heading
from mathgrep.documents.readers.parts import Label, Part, spanned, words_of, write
from mathgrep.documents.readers.passages import Passages
from mathgrep.documents.readers.structure.openers import stated_by

_NUMBER = re.compile(
    r"(?P<stop>[.,;]?)[\s.…]*+"
    r"[(\[（]\s*+(?:Eq\.? ?)?(?P<number>(?:[A-Z]\.?)?\d++(?:[-–.]\d++)*+[a-z]?)\s*+[)\]）]"
)
_LONGEST_NUMBER = 200
_OWN_BOOKMARKS = ("_GoBack", "_Toc", "_Hlk", "_Hlt", "OLE_LINK", "__RefHeading", "__DdeLink")
"""The bookmarks that Word and LibreOffice set for their own use."""


class Paragraphs:
    def __init__(self) -> None:
        self.passages = Passages()
        self._asides: deque[Callable[[], None]] = deque()
        self._is_in_aside = False

    def add(self, parts: Sequence[Part], marker: str = "", depth: int = 0) -> None:
        """Adds a paragraph. With a depth it stands in a list, and with a marker it is an item."""
        if stated_by(marker):  # A list may number statements, with markers like "Theorem 1."
            parts, marker, depth = [*spanned("strong", [marker]), " ", *parts], "", 0
        self.passages.item(marker, depth)
        write(self.passages, parts if marker else _displayed(parts), None)
        self.passages.end()

    def add_heading(self, parts: Sequence[Part], level: int) -> None:
        add_heading(self.passages, parts, level, None)

    def add_caption(self, parts: Sequence[Part]) -> None:
        """An equation that is numbered as a figure would be has the style of a caption too."""
        if _number_beside(parts):
            self.add(parts)
        else:
            self.passages.item("", 0)
            add_caption(self.passages, parts, None)

    def add_table(self, rows: Sequence[Sequence[Sequence[Part]]]) -> None:
        """Adds rows of cells. A table that only numbers equations is added as displays."""
        flat = [[part for cell in row for part in cell] for row in rows]
        if all(map(_number_beside, flat)) or (len(flat) == 1 and _is_display(flat[0])):
            for row in flat:
                self.add(row)
            return
        self.passages.item("", 0)
        self.passages.open("table")
        for cells in rows:
            for index, cell in enumerate(cells):
                if index:
                    self.passages.next_cell()
                write(self.passages, cell, None)
            self.passages.end()
        self.passages.close()

    def set_aside(self, add: Callable[[], None]) -> None:
        """Defers a note or a text box to the end of its section, so that it splits no sentence."""
        self._asides.append(add)

    def add_asides(self) -> None:
        """Adds the deferred notes and text boxes. Call it before each heading, and at the end."""
        if not self._is_in_aside:
            self._is_in_aside = True
            while self._asides:
                self.passages.open("text")
                self._asides.popleft()()
                self.passages.close()
            self._is_in_aside = False

    def begin_slide(self, page: int) -> None:
        self.add_asides()
        self.passages.leave_section(0)
        self.passages.page = page


def bookmark(name: str) -> list[Part]:
    return [Label(name)] if name and not name.startswith(_OWN_BOOKMARKS) else []


def _has_math(parts: Sequence[Part]) -> bool:
    return any(isinstance(part, Math) for part in parts)


def _is_display(parts: Sequence[Part]) -> bool:
    return _has_math(parts) and not any(map(str.isalnum, words_of(parts)))


def _number_beside(parts: Sequence[Part]) -> re.Match[str] | None:
    """The number in brackets that is all the text beside an equation."""
    if not _has_math(parts) or len(words := words_of(parts)) > _LONGEST_NUMBER:
        return None
    return _NUMBER.fullmatch(words)


def _displayed(parts: Sequence[Part]) -> Sequence[Part]:
    """Marks the formulas of a paragraph without words as displayed, with their number and label."""
    number = _number_beside(parts)
    if not (number or _is_display(parts)):
        return parts
    shown = [replace(part, display=True) if isinstance(part, Math) else part for part in parts]
    if number:
        shown = [" " if isinstance(part, str) else part for part in shown]
    at, math = next((at, part) for at, part in enumerate(shown) if isinstance(part, Math))
    label = next((part for part in shown if isinstance(part, Label)), None)
    stated = number["number"] if number else math.number
    shown[at] = replace(math, number=stated, label=label.name if label else None)
    shown = [part for part in shown if part is not label]
    if number and number["stop"]:
        last = max(at for at, part in enumerate(shown) if isinstance(part, Math))
        shown.insert(last + 1, number["stop"])
    return shown
