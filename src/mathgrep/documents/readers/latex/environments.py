"""Decides what each environment is, and passes it to the part of the reader that knows it."""

import re
from collections.abc import Callable

from mathgrep.documents.readers.latex import commands
from mathgrep.documents.readers.latex.cursor import END_SCOPE, Cursor, Handlers, Scope
from mathgrep.documents.readers.latex.declarations import STATEMENT
from mathgrep.documents.readers.latex.formulas import Formulas
from mathgrep.documents.readers.latex.layout import Layout
from mathgrep.documents.readers.latex.lists import Lists
from mathgrep.documents.readers.latex.statements import Statements
from mathgrep.formula.tex import COMMAND, Macro

_FORMULA_EDGE = re.compile(rf"\$\$|\\[\[\]]|\{{(?:{'|'.join(sorted(commands.FORMULAS))})\*?\}}")
_DECLARED = re.compile(rf"{re.escape(STATEMENT)}\{{[^{{}}]*+\}}\{{(\w++)\}}")
"""Matches the opening of a statement whose word is plain, which needs no expansion."""
_SKIPPED = r"\begin{comment}"


class Environments:
    def __init__(self, cursor: Cursor, formulas: Formulas, plain: Callable[[str], str]) -> None:
        self._cursor = cursor
        self._formulas = formulas
        self._statements = Statements(cursor, plain)
        self.lists = Lists(cursor, self._statements)
        self.layout = Layout(cursor)
        self.handlers: Handlers = {
            **self._statements.handlers,
            **self.layout.handlers,
            r"\setcounter": self.lists.set_counter,
            END_SCOPE: lambda: cursor.leave(cursor.source.argument()),
            _SKIPPED: self._skip_comment,
        }

    def edge(self, edge: str) -> None:
        """Reads a `\\begin{name}` or an `\\end{name}`."""
        begins, name = edge[1] == "b", edge[edge.index("{") + 1 : -1]
        kind = name.removesuffix("*")
        is_fixed = kind in commands.FORMULAS or kind in commands.FIXED_ENVIRONMENTS
        macro = None if is_fixed else self._cursor.macros.known.get(edge)
        if not macro and (kind in commands.FORMULAS or kind.endswith(commands.FORMULA_ENDINGS)):
            if begins:
                self._formulas.read(edge, rf"\end{{{name}}}")
        elif not begins:
            self._end(edge, name, macro)
        elif name == "slogan" and self._statements.slogan():
            pass
        elif macro:
            self._begin_own(edge, name, macro)
        elif not (
            self._statements.begin(name) or self.lists.begin(name) or self.layout.begin(name)
        ):
            self._begin_other(edge, name)

    def _begin_own(self, edge: str, name: str, macro: Macro) -> None:
        cursor = self._cursor
        if declared := _DECLARED.fullmatch(macro.body):
            self._statements.statement(name, declared[1])
            return
        if not _FORMULA_EDGE.search(macro.body) and _SKIPPED not in macro.body:
            cursor.passages.end()
            self._statements.wrap(name, macro.body)
        cursor.macros.use_in_text(edge, macro, cursor.source)

    def _begin_other(self, edge: str, name: str) -> None:
        cursor = self._cursor
        if name == "subequations":
            cursor.enter(Scope(name, lambda: None, cursor.passages.anchor))
            return
        if name.removesuffix("*") in commands.DRAWINGS:
            cursor.passages.omitted("figure")
            cursor.drawings += 1
            cursor.enter(Scope(name, self._leave_drawing))
        cursor.passages.end()
        if edge in commands.ENVIRONMENT_ARGUMENTS:
            commands.ENVIRONMENT_ARGUMENTS[edge].arguments(cursor.source)
        elif title := cursor.source.option():
            cursor.push(title, ". ")

    def _leave_drawing(self) -> None:
        self._cursor.drawings -= 1
        self._cursor.passages.end()

    def _end(self, edge: str, name: str, macro: Macro | None) -> None:
        cursor = self._cursor
        if macro and macro.body:
            if cursor.innermost(name):
                cursor.push(f"{END_SCOPE}{{{name}}}")
            elif not _FORMULA_EDGE.search(macro.body):
                cursor.passages.end()
            cursor.macros.use_in_text(edge, macro, cursor.source)
        elif not cursor.leave(name):
            cursor.passages.end()

    def _skip_comment(self) -> None:
        """Skips a comment environment that one of the author's own environments began."""
        source, macros, closer = self._cursor.source, self._cursor.macros, r"\end{comment}"
        while (name := macros.name_at(source.scan(COMMAND), source)) not in ("", closer):
            if (macro := macros.known.get(name)) and closer in macro.body:
                return
