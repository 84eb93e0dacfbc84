"""Reads formulas. One may end within one of the author's macros, or pause for an `\\intertext`."""

import re

from mathgrep.documents.readers.latex import commands
from mathgrep.documents.readers.latex.comments import CODE
from mathgrep.documents.readers.latex.cursor import Cursor, Handlers
from mathgrep.formula.tex import CLOSERS, COMMAND, Macros, Source

INTERRUPTIONS = (r"\intertext", r"\shortintertext")

_TOKEN = re.compile(rf"{COMMAND.pattern}|[{{}}$]|\n[ \t]*+\n", re.DOTALL)
_LOOK_AHEAD = 4_000
"""A blank line ends a formula, as in TeX, unless the closer follows within this many characters."""
_MAY_END_EARLY = re.compile(r"\$|\n[ \t]*+\n|\\(?:end|(?:short)?intertext|\Z)")
_DIAGRAM_OPTIONS = re.compile(r"[^{}$]{0,80}+")
_LEFTOVER = re.compile(rf"{re.escape(CODE)}\{{ *+\}}|(\\.)|%")
"""Matches what the removal of comments and code leaves behind."""
_IN_LINE = ("$", r"\(", r"\begin{math}")


class Formulas:
    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self._interrupted: tuple[str, str] | None = None
        self.handlers: Handlers = {r"\ensuremath": self.argument, r"\end@intertext": self._resume}

    def read(self, opener: str, closer: str) -> None:
        """Reads the formula whose opening delimiter has just been passed."""
        cursor, source = self._cursor, self._cursor.source
        is_coordinate = cursor.drawings and source.text.endswith("($", 0, source.position)
        line, column = source.line(), cursor.column(source.position - len(opener))
        text, ending = _formula(opener, closer, source, cursor.macros)
        if opener not in CLOSERS:
            name = opener[len(r"\begin{") : -1].removesuffix("*")
            if name not in commands.FORMULAS:
                name = next(filter(name.endswith, commands.FORMULA_ENDINGS))
            text = rf"\begin{{{name}}}{text}\end{{{name}}}"
        if not is_coordinate:
            self._add(text, line, column, display=opener not in _IN_LINE)
        if ending != closer:
            self._interrupted = opener, closer
            cursor.push(" ", source.argument(), r" \end@intertext")

    def argument(self, *, display: bool = False) -> None:
        """Reads a command's argument as a formula."""
        source = self._cursor.source
        line, column = source.line(), self._cursor.column(source.position)
        self._add(source.argument(), line, column, display=display)

    def diagram(self, command: str) -> None:
        source = self._cursor.source
        line, column = source.line(), self._cursor.column(source.position - len(command))
        options = source.take(_DIAGRAM_OPTIONS)
        text = f"{command}{options[0] if options else ''}{{{source.argument()}}}"
        self._add(text, line, column, display=True)

    def _resume(self) -> None:
        if delimiters := self._interrupted:
            self._interrupted = None
            self.read(*delimiters)

    def _add(self, text: str, line: int, column: int | None, *, display: bool) -> None:
        if "%" in text or CODE in text:
            text = _LEFTOVER.sub(r"\1", text)
        if not self._cursor.has_lines:
            text = text.replace("\n", " ")
        self._cursor.passages.latex(text, line, display=display, column=column)


def _formula(opener: str, closer: str, source: Source, macros: Macros) -> tuple[str, str]:
    """Reads up to the closer or an `\\intertext`. Returns the text and whichever ended it."""
    if (text := _simple_formula(opener, closer, source, macros)) is not None:
        return text, closer
    taken: list[str] = []
    braces = nested = 0
    while token := source.scan(_TOKEN, taken):
        name = macros.name_at(token, source)
        if name == "$" and closer == "$$" and source.text.startswith("$", source.position):
            name, source.position = "$$", source.position + 1
        # A dollar within braces belongs to a nested formula in `\text`.
        if name == closer and not nested and (braces <= 0 or closer != "$"):
            break
        if name in INTERRUPTIONS and not braces:
            return "".join(taken), name
        if name == r"\end{document}" or (name[0] == "\n" and not _closes_soon(closer, source)):
            break
        macro = macros.known.get(name)
        if macro and braces <= 0 and _closes(macro.body, opener, closer, macros):
            macros.use(name, macro, source)
            continue
        braces += (name == "{") - (name == "}")
        if opener.startswith(r"\begin"):
            nested += (name == opener) - (name == closer)
        taken.append(name)
    return "".join(taken), closer


def _simple_formula(opener: str, closer: str, source: Source, macros: Macros) -> str | None:
    """Reads a display at once, if nothing before the next closer could end it sooner."""
    here = source.position
    end = source.text.find(closer, here, here + _LOOK_AHEAD) if closer != "$" else -1
    if end < 0 or _MAY_END_EARLY.search(text := source.text[here:end]) or opener in text:
        return None
    for name in macros.known.keys() & COMMAND.findall(text):
        if _closes(macros.known[name].body, opener, closer, macros):
            return None
    source.position = end + len(closer)
    return text


def _closes_soon(closer: str, source: Source) -> bool:
    here = source.position
    return closer[0] != "$" and source.text.find(closer, here, here + _LOOK_AHEAD) >= 0


def _closes(body: str, opener: str, closer: str, macros: Macros) -> bool:
    if alias := macros.known.get(body.strip()):
        body = alias.body
    if opener == closer:
        return (body.count(closer) - body.count("\\" + closer)) % 2 == 1
    return body.count(closer) > body.count(opener)
