"""Reads flattened wikitext line by line: headings, lists, tables and paragraphs."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import cast

from msgspec.structs import replace

from mathgrep.documents.document import Math, Passage
from mathgrep.documents.readers.boxes import add_caption, add_heading, open_box
from mathgrep.documents.readers.markers import BULLET
from mathgrep.documents.readers.parts import Omitted, Part, is_shown, words_of, write
from mathgrep.documents.readers.passages import Passages
from mathgrep.documents.readers.structure.drafts import Edge
from mathgrep.documents.readers.wikitext.inline import holds_content, parts_of
from mathgrep.documents.readers.wikitext.marks import GAP, LOST_LINE, STASHED, Aside, Box, Stash

_APPENDICES = frozenset(
    {"see also", "references", "external links", "further reading", "bibliography", "sources"}
)
"""Sections of links and citations, from which only lines with formulas are taken."""
_BLANK = f" \t{GAP}{LOST_LINE}"
_CELL_BREAK = re.compile(r"\|\||!!")
_CELL_ATTRIBUTES = re.compile(rf"^[^|{STASHED}]*+\|")
_GALLERY_FILE = re.compile(rf"^\w++:[^|{STASHED}]*\.(?i:svg|png|jpe?g|gif) *+(?:\||$)")
_DEEPEST = 12


def lay_out(text: str, line: int, stash: Stash) -> tuple[Passage, ...]:
    layout = _Layout(stash)
    for row in text.split("\n"):
        layout.add(row, line)
        line += 1 + row.count(LOST_LINE)
    return layout.finish()


class _Layout:
    def __init__(self, stash: Stash) -> None:
        self._stash = stash
        self._passages = Passages()
        self._asides: deque[Aside] = deque()
        self._open_tables = 0
        self._has_cell = False
        """Whether the table's row has begun."""
        self._list: list[tuple[str, int]] = []
        """The sign and the count of each open list."""
        self._in_lead = True
        self._in_appendix = False
        self._at_break = False
        """Whether a blank line or the end of a list's item has come since the last words."""
        self._after_display = False

    def add(self, row: str, line: int) -> None:
        text = row.strip(_BLANK)
        if not text or text.startswith("----"):
            self._at_break = True
        elif text[0] == "=" == text[-1]:
            self._heading(text, line)
        elif text.lstrip(": ").startswith("{|"):
            self._end()
            self._leave_lists()
            self._open_tables += 1
            self._passages.open("table")
        elif self._open_tables and text[0] in "|!":
            self._table_row(text, line)
        elif self._in_appendix and not holds_content(text, self._stash):
            return
        elif row[0] == " " and not holds_content(text, self._stash):
            self._passages.omitted("code")  # A line that begins with a space is code.
        else:
            self._paragraph_row(text, line)

    def finish(self) -> tuple[Passage, ...]:
        self._end()
        return self._passages.finish()

    def _heading(self, text: str, line: int) -> None:
        self._end()
        self._leave_lists()
        while self._passages.block:  # A table that is never closed would hold all that follows.
            self._passages.close()
        self._open_tables = 0
        level = min(len(text) - len(text.lstrip("=")), len(text) - len(text.rstrip("=")))
        title = text.strip("= ")
        self._in_lead, self._in_appendix = False, title.lower() in _APPENDICES
        if self._in_appendix:
            self._passages.leave_section(level)
        else:
            add_heading(self._passages, self._undivided(title), level, line)

    def _table_row(self, text: str, line: int) -> None:
        if text.startswith(("|}", "|-")):
            self._passages.end()
            self._leave_lists()
            self._has_cell = False
            if text.startswith("|}"):
                self._open_tables -= 1
                self._close("table")
                self._end()
                self._write(self._parts(text[2:]), line)
        elif text.startswith("|+"):
            caption = self._undivided(_CELL_ATTRIBUTES.sub("", text[2:]))
            add_caption(self._passages, caption, line, "Table")
        else:
            for cell in _CELL_BREAK.split(text[1:]):
                if self._has_cell:
                    self._passages.next_cell()
                self._write(self._parts(_CELL_ATTRIBUTES.sub("", cell)), line)
                self._has_cell = True
        self._at_break = False

    def _paragraph_row(self, text: str, line: int) -> None:
        content = text.lstrip("*#;:")
        signs = text[: len(text) - len(content)].lstrip(":")
        parts = self._parts(_GALLERY_FILE.sub("", content))
        words = words_of(parts)
        is_alone = not words.strip(" .,;") and Math in map(type, parts)
        is_display = text[0] == ":" or is_alone
        if signs.endswith(":") or (is_display and not signs):
            # A formula alone on an unindented line of its paragraph is still a part of the text.
            is_set_apart = text[0] in "*#:" or self._at_break
            parts = _displayed(parts, is_alone=is_alone) if is_set_apart else parts
        continues = is_display or (self._after_display and words[:1].islower())
        if signs.endswith(("*", "#", ";")) or (self._at_break and not continues):
            self._end()
            self._item(signs)
        self._write([Edge("strong", True), *parts] if signs.endswith(";") else parts, line)
        self._at_break, self._after_display = bool(signs), is_display

    def _item(self, signs: str) -> None:
        """Begins the item, the further paragraph of an item, or the plain text that follows."""
        lists, before = [sign for sign in signs[:_DEEPEST] if sign in "*#"], self._list
        self._list = [
            before[at] if at < len(before) and before[at][0] == sign else (sign, 0)
            for at, sign in enumerate(lists)
        ]
        marker = ""
        if signs.endswith(("*", "#")) and self._list:
            sign, count = self._list[-1]
            self._list[-1], marker = (sign, count + 1), f"{count + 1}." if sign == "#" else BULLET
        self._passages.item(marker, len(lists))

    def _leave_lists(self) -> None:
        if self._list:
            self._item("")

    def _parts(self, text: str) -> list[Part | Box]:
        """What is bold in an article's lead is the term that the article defines."""
        parts: list[Part | Box] = []
        for part in parts_of(
            text, self._stash, bold_is_term=self._in_lead and not self._open_tables
        ):
            if isinstance(part, Aside):
                self._asides.append(part)
            else:
                parts.append(part)
        return parts

    def _undivided(self, text: str) -> list[Part]:
        parts = self._parts(text)
        return [
            one
            for part in parts
            for one in (self._undivided(part.title) if isinstance(part, Box) else [part])
        ]

    def _write(self, parts: Sequence[Part | Box], line: int) -> None:
        for is_box, run in groupby([*parts, " "], lambda part: isinstance(part, Box)):
            if not is_box:
                write(self._passages, cast("Iterable[Part]", run), line)
                continue
            for box in cast("Iterable[Box]", run):
                if box.name:
                    open_box(self._passages, box.name, self._undivided(box.title), line)
                else:
                    self._leave_lists()
                    self._close("theorem", "proof")

    def _close(self, *kinds: str) -> None:
        if (block := self._passages.block) and block.kind in kinds:
            self._passages.close()

    def _end(self) -> None:
        """Ends the passage, and then adds its notes and captions, including nested ones."""
        self._passages.end()
        while self._asides:
            aside = self._asides.popleft()
            text = " ".join(row.lstrip("*#;: ") for row in aside.text.split("\n"))
            if aside.is_caption:
                add_caption(self._passages, [Omitted("figure"), *self._undivided(text)], aside.line)
            else:
                self._write(self._parts(text), aside.line)
                self._passages.end()


def _displayed(parts: list[Part | Box], *, is_alone: bool) -> list[Part | Box]:
    """Displays the formulas that fill an indented line, or the one that begins it."""
    first = next(filter(is_shown, parts), None)
    return [
        replace(part, display=True)
        if isinstance(part, Math) and (is_alone or part is first)
        else part
        for part in parts
    ]
