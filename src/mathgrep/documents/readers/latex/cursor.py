"""The place that the reading of a LaTeX text has reached, and the scopes that are open there."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from mathgrep.documents.readers.passages import Passages
from mathgrep.formula.tex import Macros, Source

Handlers = dict[str, Callable[[], object]]
"""Maps a command to the function that reads its arguments and carries it out."""

END_SCOPE = r"\@endscope"
"""Stands in pushed text, with a scope's name as its argument, where that scope ends."""
TITLE = "@title"
"""The name of the scope of a heading or a statement's name, in which no block can begin."""
_LONGEST_LINE = 20_000
"""No column is reported past this one, so that time stays linear."""
_MOST_SCOPES = 64


@dataclass(slots=True, eq=False)
class Scope:
    """An environment, or a command's argument, whose end has an effect."""

    name: str
    close: Callable[[], object]
    label: Callable[[str], object] | None = None
    """Receives each `\\label` in the scope. If it is None, the enclosing scope receives them."""


class Cursor:
    def __init__(self, macros: Macros, walk: Callable[[], None]) -> None:
        self._walk = walk
        self.macros = macros
        self.passages = Passages(macros)
        self.source = Source("")
        self.has_lines = True
        """Whether the source's lines are those of the document's file."""
        self.text: str | None = None
        """The text of the document's file."""
        self.scopes: list[Scope] = []
        self.drawings = 0
        """How many drawings are open. Of a drawing only the formulas are read."""
        self.braces = 0
        """How many braces are open."""

    def start(self, source: Source) -> None:
        self.source, self.text = source, source.text

    @contextmanager
    def reading(self, source: Source, *, has_lines: bool) -> Iterator[None]:
        """Turns to another source for a while."""
        outer = self.source, self.has_lines
        self.source, self.has_lines = source, has_lines
        try:
            yield
        finally:
            self.source, self.has_lines = outer

    def column(self, position: int) -> int | None:
        """The column of a position in the current text, if that is the file's own text."""
        if self.source.text is not self.text:
            return None
        start = self.source.text.rfind("\n", max(0, position - _LONGEST_LINE), position)
        return position - start if start >= 0 or position <= _LONGEST_LINE else None

    def push(self, *pieces: str) -> None:
        """Makes these pieces of TeX the next to be read."""
        self.macros.insert(pieces, self.source, self.source.depth)

    def words(self, words: str) -> None:
        if not self.drawings:
            self.passages.words(words, self.source.line())

    def enter(self, scope: Scope) -> None:
        """If too many scopes are open, the new one is closed at once."""
        if len(self.scopes) < _MOST_SCOPES:
            self.scopes.append(scope)
        else:
            scope.close()

    def read_in(self, scope: Scope, text: str) -> None:
        """Reads an argument as the whole of a new scope. Nothing in it can run past its end."""
        self.enter(scope)
        if scope in self.scopes:
            self.read(text)
        else:
            self.push(text)
        if scope in self.scopes:
            self.return_to(scope)
            self.scopes.pop().close()

    def read(self, text: str) -> None:
        """Reads an argument that has just been taken from the source."""
        line = self.source.line() - (text.count("\n") if self.has_lines else 0)
        source, braces = type(self.source)(text, max(1, line)), self.braces
        source.depth = self.source.depth
        with self.reading(source, has_lines=self.has_lines):
            self._walk()
        self.braces = braces

    def innermost(self, *names: str) -> Scope | None:
        for scope in reversed(self.scopes):
            if scope.name in names:
                return scope
        return None

    def leave(self, name: str) -> bool:
        """Closes the innermost scope of this name, and any left open in it, if there is one."""
        if scope := self.innermost(name):
            self.return_to(scope)
            self.scopes.pop().close()
        return scope is not None

    def return_to(self, scope: Scope) -> None:
        while self.scopes[-1] is not scope:
            self.scopes.pop().close()

    def label(self, label: str) -> None:
        """Gives a label to what TeX numbered last."""
        for scope in reversed(self.scopes):
            if scope.label:
                scope.label(label)
                return
        self.passages.label(label)

    def key(self, text: str) -> str:
        """Spells out a label, which may be made with macros."""
        text = self.macros.expand(text) if "\\" in text else text
        return " ".join(text.replace("%\n", "").split())
