"""Walks through a LaTeX text, and separates its words from its formulas."""

import re
import unicodedata
from contextlib import suppress
from functools import partial

from mathgrep.documents.document import Document, Passage
from mathgrep.documents.macros import saved
from mathgrep.documents.readers import typography
from mathgrep.documents.readers.latex import commands
from mathgrep.documents.readers.latex.cursor import Cursor, Handlers
from mathgrep.documents.readers.latex.environments import Environments
from mathgrep.documents.readers.latex.finding import Place
from mathgrep.documents.readers.latex.formulas import Formulas
from mathgrep.documents.readers.latex.inclusion import Loader
from mathgrep.documents.readers.latex.lists import ITEMS
from mathgrep.documents.readers.latex.outline import BEGIN_DOCUMENT
from mathgrep.documents.readers.latex.phrases import Phrases
from mathgrep.documents.readers.structure.titles import as_title
from mathgrep.formula.tex import CLOSERS, COMMAND, RunawayError, Source
from mathgrep.formula.tex.letters import ACCENTS, LETTERS
from mathgrep.formula.tex.primitives import CHOICES

_STEP = re.compile(
    r"""( (?: [^\\${}%~&`'\n-]++ | -(?!-) | '(?!') | \n(?![ \t]*+\n) )*+ )
    (?: \$ ( (?: [^$\\%\n]++ | \\. | \n(?![ \t]*+\n) )++ ) \$
      | ( \\(?:[a-zA-Z@]++|.)? | \$\$? | %\n?[ \t]*+ | \n\s*+ | ``? | '' | ---? | . | ) )""",
    re.VERBOSE | re.DOTALL,
)
"""Matches words, then a simple inline formula or one token. It is the fast path for most text."""
_UNBRACED_VALUE = re.compile(
    r"(?:(?:[ ]*+(?:=|plus|minus|to|width|height|depth))?[ ]*+-?(?:\d{1,9}+\.?+\d{0,9}+|\.\d{1,9}+)"
    r"[ ]?(?:pt|em|ex|mm|cm|in|pc|fil{1,3})\b)++|=[ ]*+-?\d++"
)
"""Matches the value that a command such as `\\vskip` or `\\parindent` takes without braces."""
_NEXT_ARGUMENT = re.compile(r"\{(?=\w)")
_ROW_OPTIONS = re.compile(r"\*?(?:\[[^\[\]\n]{0,40}+\])?")
_DOTLESS = {r"\i": "i", r"\j": "j"}


class _Inserted(Source):
    """The text of another file, all of which counts as standing on the line that inputs it."""

    def line(self) -> int:
        return self._latest_line


class Walker:
    def __init__(self, loader: Loader, place: Place, *, is_nested: bool = False) -> None:
        self.warnings: list[str] = []
        self._loader = loader
        self._place = place
        self._is_nested = is_nested
        self._macros = loader.macros
        self._cursor = cursor = Cursor(loader.macros, self._walk)
        self._formulas = Formulas(cursor)
        self._phrases = Phrases(cursor)
        self._environments = Environments(cursor, self._formulas, self._plain)
        self._titles = self._environments.layout.titles
        self._handlers: Handlers = {
            **self._formulas.handlers,
            **self._phrases.handlers,
            **self._environments.handlers,
            r"\par": cursor.passages.end,
            "\\\\": self._line_break,
            r"\tabularnewline": self._line_break,
            r"\end{document}": self._stop,
        }
        if typography.is_kept():
            self._handlers |= {name: partial(self._mark, name) for name in commands.TYPOGRAPHY}
            self._handlers[r"\textsuperscript"] = partial(self._script, typography.RAISED)
            self._handlers[r"\textsubscript"] = partial(self._script, typography.LOWERED)

    def document(self, text: str) -> Document:
        """Reads a text whose comments have already been removed."""
        self._cursor.start(Source(text))
        self._read()
        self._loader.read_text = None
        title = self._plain(self._titles[min(self._titles)]) if self._titles else None
        macros = saved(self._loader.macros)
        return Document(self._finish(), title=title or None, macros=macros)

    def _finish(self) -> tuple[Passage, ...]:
        """Returns the passages, and frees the large objects that reference cycles would keep."""
        cursor = self._cursor
        passages = cursor.passages.finish()
        del self._loader, self._macros, self._handlers
        del cursor.passages, cursor.macros, cursor.source, cursor.text, cursor.scopes
        return passages

    def _read(self) -> None:
        self._macros.allow_for(self._cursor.source.text)
        if BEGIN_DOCUMENT.search(self._cursor.source.text):
            self._loader.read_text = None
            self._preamble()
        self._loader.read_text = self._insert
        self._walk()

    def _insert(self, place: Place, text: str) -> None:
        outer, self._place = self._place, place
        with self._cursor.reading(_Inserted(text, self._cursor.source.line()), has_lines=False):
            self._read()
        self._place = outer

    def _preamble(self) -> None:
        source = self._cursor.source
        while command := source.scan(COMMAND):
            name = self._macros.name_at(command, source)
            macro = self._macros.known.get(name)
            if name == r"\begin{document}" or (macro and r"\begin{document}" in macro.body):
                return
            with suppress(RunawayError):
                if name.lower().endswith("title") and source.peek() in ("{", "["):
                    self._preamble_title(name)
                else:
                    self._loader.execute(name, source, self._place)

    def _preamble_title(self, command: str) -> None:
        """Reads a title in the preamble.

        Many classes have their own command, like `\\icmltitle`.
        """
        cursor = self._cursor
        if command == r"\title":
            self._handlers[command]()
            return
        cursor.source.option()
        title = cursor.source.argument()
        self._titles.setdefault(1, title)
        cursor.read(title)
        cursor.passages.end()

    def _walk(self) -> None:
        cursor, source = self._cursor, self._cursor.source
        while True:
            is_plain = source.text is cursor.text and not cursor.drawings
            token = self._running_text() if is_plain else self._step()
            if token:
                try:
                    self._handle_token(token)
                except RunawayError:
                    self.warnings.append("a macro expands without end, and was left out")
            elif not source.resume():
                return

    def _running_text(self) -> str:
        """Reads words and simple formulas of the file's own text, and returns the next token."""
        cursor, source = self._cursor, self._cursor.source
        passages, line, column, previous = cursor.passages, source.line(), None, 0
        for step in _STEP.finditer(source.text, source.position):
            words, formula, token = step.groups()
            if not formula or ("{" in formula and formula.count("{") != formula.count("}")):
                if words:
                    passages.words(words, line + (words[0] == "\n"))
                source.position = step.end(1) + 1 if formula else step.end()
                return "$" if formula else token
            start, first_line = step.end(1), line
            if "\n" in words:
                line, column = line + words.count("\n"), len(words) - words.rfind("\n")
            else:
                column = column + start - previous if column else cursor.column(start)
            if not passages.inline(words, formula, line, column):
                passages.words(words, first_line + words.startswith("\n"))
                passages.latex(formula, line, column=column)
            previous = start
            if "\n" in formula:
                line, column = line + formula.count("\n"), None
        return ""

    def _step(self) -> str:
        """Reads words, and returns the next token, in an expansion or a drawing."""
        cursor, source = self._cursor, self._cursor.source
        line, step = source.line(), source.take(_STEP)
        if not step:
            return ""
        words, formula, token = step.groups()
        if words and not cursor.drawings:
            cursor.passages.words(words, line + (words[0] == "\n" and cursor.has_lines))
        source.position -= len(formula) + 1 if formula else 0
        return "$" if formula else token

    def _handle_token(self, token: str) -> None:
        cursor, source = self._cursor, self._cursor.source
        if token in CLOSERS:
            self._formulas.read(token, CLOSERS[token])
        elif token[0] == "\\":
            self._command(self._macros.name_at(token, source))
        elif token[0] == "\n":
            cursor.passages.end()
        elif token[0] == "%":
            if source.text.startswith("\n", source.position):
                cursor.passages.end()
        elif token == "{":
            cursor.braces += 1
        elif token == "}":
            self._phrases.close_brace()
            if _NEXT_ARGUMENT.match(source.text, source.position):
                cursor.words(" ")  # Two arguments of an unknown command are not one word.
        elif token == "&":
            self._environments.layout.next_cell()
        elif token in commands.PUNCTUATION:
            cursor.words(commands.PUNCTUATION[token])

    def _command(self, name: str) -> None:
        cursor, source, macros = self._cursor, self._cursor.source, self._macros
        if name in commands.WITHOUT_EFFECT:
            return
        if name in ITEMS and self._environments.lists.item(name):
            pass
        elif name in self._handlers:
            self._handlers[name]()
        elif name in commands.STRUCTURE:
            macros.use(name, commands.STRUCTURE[name], source)
        elif name.endswith("}") and name != r"\}":
            self._environments.edge(name)
        elif self._loader.run(name, source, self._place):
            pass
        elif (macro := macros.known.get(name)) and not (macro.final and macro.body == name):
            macros.use_in_text(name, macro, source)
        elif name in self._phrases.defaults:
            self._phrases.defaults[name]()
        elif name in commands.QUANTITIES:
            macros.use(name, commands.QUANTITIES[name], source)
        elif name.partition("@")[0] == r"\xymatrix":
            self._formulas.diagram(name)
        elif name in CHOICES:
            macros.choose(CHOICES[name], source)
        elif name in ACCENTS:
            self._accent(ACCENTS[name])
        elif name in LETTERS:
            cursor.words(LETTERS[name])
            source.skip_spaces()
        elif name in commands.SIGNS:
            cursor.words(commands.SIGNS[name])
        elif not macros.define(name, source):
            self._unknown(name)

    def _unknown(self, name: str) -> None:
        source = self._cursor.source
        if name.endswith(commands.FORMULA_ENDINGS) and source.peek() == "{":
            self._formulas.argument(display=True)
        elif name[-1].isalpha() and not source.take(commands.OVERLAY):
            source.take(_UNBRACED_VALUE)

    def _accent(self, mark: str) -> None:
        base = self._cursor.source.argument().strip()
        base = _DOTLESS.get(base) or LETTERS.get(base, base)
        if base.isalpha():
            self._cursor.words(unicodedata.normalize("NFC", base[0] + mark + base[1:]))
        else:
            self._cursor.push(base)

    def _line_break(self) -> None:
        self._cursor.source.take(_ROW_OPTIONS)
        self._environments.layout.next_row()

    def _mark(self, name: str) -> None:
        arguments, character = commands.TYPOGRAPHY[name]
        if self._cursor.source.take(arguments):
            self._cursor.words(character)

    def _script(self, place: str) -> None:
        self._cursor.push(place, self._cursor.source.argument(), typography.LEVEL)

    def _stop(self) -> None:
        while self._cursor.source.resume():
            pass

    def _plain(self, text: str) -> str:
        """Converts a piece of LaTeX to one line of text, with its formulas between dollars."""
        if self._is_nested:  # A statement's word could otherwise begin that statement for ever.
            return ""
        walker = Walker(self._loader, self._place, is_nested=True)
        walker._cursor.start(Source(text))
        walker._walk()
        passages = walker._finish()
        return " ".join(as_title(passage.parts) for passage in passages)
