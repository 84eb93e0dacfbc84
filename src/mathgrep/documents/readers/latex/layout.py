"""Reads headings, slides, figures, tables and their captions."""

import re
from functools import partial

from mathgrep.documents.readers import typography
from mathgrep.documents.readers.latex.commands import ENVIRONMENT_ARGUMENTS, OVERLAY
from mathgrep.documents.readers.latex.cursor import TITLE, Cursor, Handlers, Scope
from mathgrep.documents.readers.structure.drafts import DraftBlock
from mathgrep.formula.notation.tables import each, words

_LEVELS = {
    command: level
    for level, names in enumerate(
        ("part addpart", "chapter addchap", "section addsec", "subsection", "subsubsection",
         "frametitle", "paragraph minisec", "subparagraph", "title")
    )
    for command in (f"\\{name}" for name in names.split())
}  # fmt: skip
_TITLE_RANKS = {r"\title": 0, r"\chapter": 2}
_FLOATS = {
    **each("figure subfigure wrapfigure sidewaysfigure marginfigure SCfigure", "Figure"),
    **each("table subtable wraptable sidewaystable margintable longtable", "Table"),
    "algorithm": "Algorithm",
}
_TABLES = words("tabular tabularx tabulary longtable supertabular tabbing tblr NiceTabular")
_LABEL_AFTER = re.compile(r"[\s%]*+\\label\{([^{}]*+)\}")


class _Float:
    """Gives a figure's or table's label to its caption, whichever of the two comes first."""

    def __init__(self, word: str | None) -> None:
        self.word = word
        self.caption: DraftBlock | None = None
        self.labels: list[str] = []

    def label(self, label: str) -> None:
        if self.caption and not self.caption.label:
            self.caption.label = label
        else:
            self.labels.append(label)


class Layout:
    def __init__(self, cursor: Cursor) -> None:
        self.titles: dict[int, str] = {}
        """The candidates for the document's title by rank. The lowest rank wins."""
        self._cursor = cursor
        self._floats: list[_Float] = []
        self._tables: list[int] = []
        """How many braces were open at the start of each open table."""
        self.handlers: Handlers = {
            **{command: partial(self._sectioning, command) for command in _LEVELS},
            r"\caption": self._caption,
            r"\subcaption": self._caption,
            r"\captionof": self._caption_of,
        }

    def begin(self, name: str) -> bool:
        cursor, kind = self._cursor, name.removesuffix("*")
        if kind == "frame":
            self._frame()
            return True
        if kind not in _FLOATS and kind not in _TABLES:
            return False
        cursor.passages.end()
        edge = rf"\begin{{{name}}}"
        ENVIRONMENT_ARGUMENTS.get(edge, ENVIRONMENT_ARGUMENTS[r"\begin{figure}"]).arguments(
            cursor.source
        )
        if kind in _FLOATS:
            self._enter_float(name, _FLOATS[kind])
        if kind in _TABLES and not cursor.innermost(TITLE):
            cursor.passages.open("table")
            self._tables.append(cursor.braces)
            cursor.enter(Scope("@table" if kind in _FLOATS else name, self._leave_table))
        return True

    def next_cell(self) -> None:
        if self._tables and not self._cursor.drawings:
            self._cursor.passages.next_cell()
        else:
            self._cursor.words(" ")

    def next_row(self) -> None:
        """A line break in a table ends a row, unless it stands within a cell's braces."""
        self._cursor.words(typography.mark(typography.NEW_LINE, " "))
        if self._tables and self._cursor.braces <= self._tables[-1]:
            self._cursor.passages.end()

    def _leave_table(self) -> None:
        self._tables.pop()
        self._cursor.passages.close()

    def _sectioning(self, command: str) -> None:
        source = self._cursor.source
        source.take(OVERLAY)
        source.accept("*")
        source.option()
        title = source.argument()
        if command in _TITLE_RANKS:
            self.titles.setdefault(_TITLE_RANKS[command], title)
        self._heading(_LEVELS[command], title)

    def _heading(self, level: int, title: str) -> None:
        cursor = self._cursor
        if cursor.innermost(TITLE):
            cursor.push(title)
            return
        cursor.leave("@question")
        # No statement goes on in the next section, even if conditional text began it twice.
        while level <= _LEVELS[r"\section"] and cursor.scopes:
            if cursor.scopes[-1].name == "questions":
                break
            cursor.scopes.pop().close()
        cursor.passages.begin_heading()
        cursor.read_in(
            Scope(TITLE, partial(self._end_heading, level), cursor.passages.label), title
        )

    def _end_heading(self, level: int) -> None:
        self._cursor.passages.end_heading(level)
        if level == _LEVELS[r"\title"]:  # The document's title is no section.
            self._cursor.passages.leave_section(level)

    def _frame(self) -> None:
        cursor, source, level = self._cursor, self._cursor.source, _LEVELS[r"\frametitle"]
        cursor.passages.leave_section(level)
        cursor.enter(Scope("frame", partial(cursor.passages.leave_section, level)))
        source.take(OVERLAY)
        source.option()
        source.option()
        if source.peek() == "{":
            self._heading(level, source.argument())

    def _enter_float(self, name: str, word: str | None) -> None:
        self._floats.append(_Float(word))
        self._cursor.enter(Scope(name, self._leave_float, self._floats[-1].label))

    def _leave_float(self) -> None:
        for label in self._floats.pop().labels:
            self._cursor.passages.anchor(label)
        self._cursor.passages.end()

    def _caption_of(self) -> None:
        self._cursor.source.accept("*")
        self._caption(_FLOATS.get(self._cursor.source.argument()))

    def _caption(self, word: str | None = None) -> None:
        cursor, source = self._cursor, self._cursor.source
        source.accept("*")
        source.option()
        text = source.argument()
        if cursor.innermost(TITLE, "@caption"):
            cursor.push(text)
            return
        around = self._floats[-1] if self._floats else _Float(word)
        cursor.passages.open("caption", word or around.word)
        around.caption = cursor.passages.block
        if around.labels:
            around.label(around.labels.pop(0))
        if not self._floats and (label := source.take(_LABEL_AFTER)):
            around.label(cursor.key(label[1]))
        cursor.read_in(Scope("@caption", cursor.passages.close, around.label), text)
