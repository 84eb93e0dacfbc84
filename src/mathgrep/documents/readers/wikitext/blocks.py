"""Reads flattened wikitext line by line: headings, lists, tables and paragraphs."""

import re
from collections import deque

from mathgrep.documents.document import Passage
from mathgrep.documents.readers.passages import Passages
from mathgrep.documents.readers.wikitext.marks import (
    GAP,
    LOST_LINE,
    MARK,
    STASHED,
    Aside,
    Stash,
    unescaped,
)

_APPENDICES = frozenset(
    {"see also", "references", "external links", "further reading", "bibliography", "sources"}
)
"""Sections of links and citations, from which only lines with formulas are taken."""
_BLANK = f" \t{GAP}{LOST_LINE}"
_CELL_BREAK = re.compile(r"\|\||!!")
_CELL_ATTRIBUTES = re.compile(rf"^[^|{STASHED}]*+\|")
_GALLERY_FILE = re.compile(rf"^\w++:[^|{STASHED}]*\.(?i:svg|png|jpe?g|gif) *+(?:\||$)")
_FORMULAS_ALONE = re.compile(
    rf"(?:[\s.,;{GAP}{LOST_LINE}]*+{MARK.pattern})++[\s.,;{GAP}{LOST_LINE}]*+"
)
_BREAKING_TAG = re.compile(rf"</?(?i:br|p|div|li|t[dhr]|d[dt]|blockquote)\b[^<>{STASHED}]*+>")
_ADDRESS = rf"(?:https?:|ftp:)?//[^\s\[\]<{STASHED}]++"
_EXTERNAL_LINK = re.compile(rf"\[{_ADDRESS} *+([^\[\]]*+)\]")
_UNSEEN = re.compile(
    rf"''+|</?[a-zA-Z][a-z0-9]*+(?:[\s/][^<>{STASHED}]*+)?>|__[A-Z]++__|{GAP}|{LOST_LINE}"
    rf"|https?://[^\s<{STASHED}]++"
)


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
        self._in_appendix = False
        self._at_break = False
        """Whether a blank line or the end of a list's item has come since the last words."""
        self._after_display = False

    def add(self, row: str, line: int) -> None:
        text = row.strip(_BLANK)
        if not text or text.startswith("----"):
            self._at_break = True
        elif text[0] == "=" == text[-1]:
            self._heading(text.strip("= "), line)
        elif text.lstrip(": ").startswith("{|"):
            self._open_tables += 1
            self._end()
        elif self._open_tables and text[0] in "|!":
            self._table_row(text, line)
        # A line that begins with a space is code.
        elif STASHED in text or not (self._in_appendix or row[0] == " "):
            self._paragraph_row(text, line)

    def finish(self) -> tuple[Passage, ...]:
        self._end()
        return self._passages.finish()

    def _heading(self, title: str, line: int) -> None:
        self._end()
        self._in_appendix = title.lower() in _APPENDICES
        if not self._in_appendix:
            self._write(_words(title), line)
            self._end()

    def _table_row(self, text: str, line: int) -> None:
        if text.startswith("|}"):
            self._open_tables -= 1
            self._end()
            self._write(_words(text[2:]), line)
        elif text.startswith("|-"):
            self._end()
        else:
            for cell in _CELL_BREAK.split(text[2:] if text.startswith("|+") else text[1:]):
                self._write(_words(_CELL_ATTRIBUTES.sub("", cell)), line)

    def _paragraph_row(self, text: str, line: int) -> None:
        content = text.lstrip("*#;:")
        is_item = len(content) < len(text.lstrip(":"))
        words = _words(_GALLERY_FILE.sub("", content))
        is_display = text[0] == ":" or bool(_FORMULAS_ALONE.fullmatch(words))
        continues = is_display or (self._after_display and words[:1].islower())
        if is_item or (self._at_break and not continues):
            self._end()
        self._write(words, line)
        self._at_break, self._after_display = is_item, is_display

    def _write(self, words: str, line: int) -> None:
        for index, piece in enumerate(f"{words} ".split(STASHED)):
            if index % 2 == 0:
                self._passages.words(unescaped(piece), line)
            elif isinstance(item := self._stash[int(piece)], Aside):
                self._asides.append(item)
            else:
                self._passages.formula(item.source, item.notation, item.line)

    def _end(self) -> None:
        """Ends the passage, and then adds its notes and captions, including nested ones."""
        self._passages.end()
        while self._asides:
            aside = self._asides.popleft()
            rows = [row.lstrip("*#;: ") for row in aside.text.split("\n")]
            self._write(_words(" ".join(rows)), aside.line)
            self._passages.end()


def _words(text: str) -> str:
    """Text without the markup that stays within a line."""
    text = _EXTERNAL_LINK.sub(r"\1", _BREAKING_TAG.sub(" ", text))
    return _UNSEEN.sub("", text).strip()
