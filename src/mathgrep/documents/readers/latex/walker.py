"""Walks through a LaTeX text, and separates its words from its formulas."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress

from mathgrep.documents.document import Document, Math
from mathgrep.documents.readers.latex import commands
from mathgrep.documents.readers.latex.finding import Place
from mathgrep.documents.readers.latex.formulas import read_formula
from mathgrep.documents.readers.latex.inclusion import Loader
from mathgrep.documents.readers.passages import Passages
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
_DIAGRAM_OPTIONS = re.compile(r"[^{}$]{0,80}+")
_COMMENT_LEFT = re.compile(r"(\\.)|%")
_FORMULA_EDGE = re.compile(rf"\$\$|\\[\[\]]|\{{(?:{'|'.join(sorted(commands.FORMULAS))})\*?\}}")
_DOTLESS = {r"\i": "i", r"\j": "j"}


class Walker:
    def __init__(self, loader: Loader, place: Place) -> None:
        self.warnings: list[str] = []
        self._loader = loader
        self._place = place
        self._macros = loader.macros
        self._passages = Passages(loader.macros)
        self._source = Source("")
        self._titles: dict[int, str] = {}
        """The candidate titles by rank. The lowest rank wins."""
        self._drawings = self._tables = 0
        self._interrupted: tuple[str, str] | None = None
        self._handlers: dict[str, Callable[[], object]] = {
            r"\par": self._passages.end,
            "\\\\": self._line_break,
            r"\ensuremath": self._ensure_math,
            r"\title": self._title,
            r"\end@intertext": self._resume_formula,
            r"\begin{comment}": self._skip_comment,
            r"\end{document}": self._stop,
        }

    def document(self, text: str, has_preamble: bool) -> Document:
        """Reads a text whose comments have already been removed."""
        self._macros.allow_for(text)
        self._source = Source(text)
        if has_preamble:
            self._preamble()
        self._walk()
        title = self._plain(self._titles[min(self._titles)]) if self._titles else None
        return Document(self._passages.finish(), title=title or None)

    def _preamble(self) -> None:
        source = self._source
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
        source = self._source
        source.option()
        line, title = source.line(), source.argument()
        self._titles.setdefault(0 if command == r"\title" else 1, title)
        self._source = Source(title, line)
        self._walk()
        self._passages.end()
        self._source = source

    def _walk(self) -> None:
        source, passages = self._source, self._passages
        while True:
            line = source.line()
            step = source.take(_STEP)
            words, formula, token = step.groups() if step else ("", None, "")
            if words and not self._drawings:
                passages.words(words, line + (words[0] == "\n"))
            if formula:
                if formula.count("{") == formula.count("}") and not self._drawings:
                    passages.latex(formula, line + words.count("\n"))
                    continue
                source.position -= len(formula) + 1
                token = "$"
            if token:
                try:
                    self._handle_token(token)
                except RunawayError:
                    self.warnings.append("a macro expands without end, and was left out")
            elif not source.resume():
                return

    def _handle_token(self, token: str) -> None:
        if token in CLOSERS:
            self._formula(token, CLOSERS[token])
        elif token[0] == "\\":
            self._command(self._macros.name_at(token, self._source))
        elif token[0] == "\n":
            self._passages.end()
        elif token[0] == "%":
            if self._source.text.startswith("\n", self._source.position):
                self._passages.end()
        elif token == "}" and self._source.take(_NEXT_ARGUMENT):
            self._add_words(" ")  # Two arguments of an unknown command are not one word.
        elif token in commands.PUNCTUATION:
            self._add_words(commands.PUNCTUATION[token])

    def _command(self, name: str) -> None:
        source, macros = self._source, self._macros
        if name in self._handlers:
            self._handlers[name]()
        elif name in commands.STRUCTURE:
            if name == r"\chapter":
                self._note_chapter()
            macros.use(name, commands.STRUCTURE[name], source)
        elif name.endswith("}") and name != r"\}":
            self._environment(name)
        elif self._loader.run(name, source, self._place):
            pass
        elif (macro := macros.known.get(name)) and not (macro.final and macro.body == name):
            macros.use_in_text(name, macro, source)
        elif name in commands.QUANTITIES:
            macros.use(name, commands.QUANTITIES[name], source)
        elif name.partition("@")[0] == r"\xymatrix":
            self._diagram(name)
        elif name in CHOICES:
            macros.choose(CHOICES[name], source)
        elif name in ACCENTS:
            self._accent(ACCENTS[name])
        elif name in LETTERS:
            self._add_words(LETTERS[name])
            source.skip_spaces()
        elif name in commands.SIGNS:
            self._add_words(commands.SIGNS[name])
        elif not macros.define(name, source):
            self._unknown(name)

    def _unknown(self, name: str) -> None:
        if name.endswith(commands.FORMULA_ENDINGS) and self._source.peek() == "{":
            self._ensure_math()
        elif name[-1].isalpha():
            self._source.take(_UNBRACED_VALUE)

    def _environment(self, edge: str) -> None:
        begins = edge.startswith(r"\begin")
        name = edge[edge.index("{") + 1 : -1]
        kind = name.removesuffix("*")
        macro = None if kind in commands.FORMULAS else self._macros.known.get(edge)
        if macro:
            self._macros.use_in_text(edge, macro, self._source)
            if not _FORMULA_EDGE.search(macro.body):
                self._passages.end()
        elif kind in commands.FORMULAS or kind.endswith(commands.FORMULA_ENDINGS):
            if begins:
                self._formula(edge, rf"\end{{{name}}}")
        elif kind != "subequations":
            self._passages.end()
            change = 1 if begins else -1
            self._drawings = max(0, self._drawings + change * (kind in commands.DRAWINGS))
            self._tables = max(0, self._tables + change * (kind in commands.TABLES))
            if begins:
                self._environment_arguments(edge)

    def _environment_arguments(self, edge: str) -> None:
        if edge in commands.ENVIRONMENT_ARGUMENTS:
            self._macros.use(edge, commands.ENVIRONMENT_ARGUMENTS[edge], self._source)
        elif title := self._source.option():
            self._push(title, ". ")

    def _formula(self, opener: str, closer: str) -> None:
        source = self._source
        is_coordinate = self._drawings and source.text.endswith("($", 0, source.position)
        line = source.line()
        text, ending = read_formula(opener, closer, source, self._macros)
        if opener not in CLOSERS:
            name = opener[len(r"\begin{") : -1].removesuffix("*")
            if name not in commands.FORMULAS:
                name = next(filter(name.endswith, commands.FORMULA_ENDINGS))
            text = rf"\begin{{{name}}}{text}\end{{{name}}}"
        if not is_coordinate:
            self._latex(text, line)
        if ending != closer:
            self._interrupted = opener, closer
            self._push(" ", source.argument(), r" \end@intertext")

    def _resume_formula(self) -> None:
        if delimiters := self._interrupted:
            self._interrupted = None
            self._formula(*delimiters)

    def _ensure_math(self) -> None:
        line = self._source.line()
        self._latex(self._source.argument(), line)

    def _diagram(self, command: str) -> None:
        line, options = self._source.line(), self._source.take(_DIAGRAM_OPTIONS)
        self._latex(f"{command}{options[0] if options else ''}{{{self._source.argument()}}}", line)

    def _latex(self, text: str, line: int) -> None:
        self._passages.latex(_COMMENT_LEFT.sub(r"\1", text) if "%" in text else text, line)

    def _push(self, *pieces: str) -> None:
        self._macros.insert(pieces, self._source, self._source.depth)

    def _add_words(self, words: str) -> None:
        if not self._drawings:
            self._passages.words(words, self._source.line())

    def _accent(self, mark: str) -> None:
        base = self._source.argument().strip()
        base = _DOTLESS.get(base) or LETTERS.get(base, base)
        if base.isalpha():
            self._add_words(unicodedata.normalize("NFC", base[0] + mark + base[1:]))
        else:
            self._push(base)

    def _line_break(self) -> None:
        self._source.take(_ROW_OPTIONS)
        self._add_words(" ")
        if self._tables:
            self._passages.end()

    def _title(self) -> None:
        self._source.option()
        title = self._source.argument()
        self._titles.setdefault(0, title)
        self._push(r"\par", title, r"\par ")

    def _note_chapter(self) -> None:
        self._source.accept("*")
        self._source.option()
        title = self._source.argument()
        self._titles.setdefault(2, title)
        self._push("{", title, "}")

    def _skip_comment(self) -> None:
        """Skips a comment environment that one of the author's own environments began."""
        source, closer = self._source, r"\end{comment}"
        while (name := self._macros.name_at(source.scan(COMMAND), source)) not in ("", closer):
            if (macro := self._macros.known.get(name)) and closer in macro.body:
                return

    def _stop(self) -> None:
        while self._source.resume():
            pass

    def _plain(self, text: str) -> str:
        """Converts a piece of LaTeX to one line of text, with its formulas between dollars."""
        walker = Walker(self._loader, self._place)
        walker._source = Source(text)
        walker._walk()
        parts = [
            f"${part.expanded or part.source}$" if isinstance(part, Math) else part
            for passage in walker._passages.finish()
            for part in (*passage.parts, " ")
        ]
        return " ".join("".join(parts).split())
