"""Gathers what a reader finds, in reading order, into passages."""

import re
import unicodedata

from mathgrep.documents.document import Math, Notation, Passage
from mathgrep.documents.readers.alignments import rows
from mathgrep.documents.readers.delimiters import formulas_in
from mathgrep.formula.tex import Macros, RunawayError

_BLANK_LINES = re.compile(r"\n\s*\n")
_HAS_ROWS_OR_LABELS = re.compile(r"\\(?:begin|label|no(?:number|tag))")


class Passages:
    """Builds the passages of one document.

    In each method, `line` is where the given text begins, or None if the format has no lines.
    """

    def __init__(self, macros: Macros | None = None) -> None:
        self.macros = macros or Macros()
        """The macros that have been defined so far."""
        self.cell: int | None = None
        """The notebook's cell that is being read."""
        self._passages: list[Passage] = []
        self._parts: list[str | Math] = []
        self._words: list[str] = []
        self._line: int | None = None

    def words(self, text: str, line: int | None) -> None:
        """Adds plain text without markup. It must include the spaces around it."""
        self._words.append(text)
        if self._line is None and text and not text.isspace():
            self._line = line

    def latex(self, source: str, line: int | None) -> None:
        """Adds a formula as the author wrote it, without its delimiters.

        Each row of an alignment becomes a formula, and any definitions apply from here on.
        """
        if _HAS_ROWS_OR_LABELS.search(source):
            counted = 0
            for start, row in rows(source):
                line, counted = line and line + source.count("\n", counted, start), start
                self._add_latex(row, line)
        else:
            if line and "\n" in source:
                line += source.count("\n", 0, len(source) - len(source.lstrip()))
            self._add_latex(source.strip(), line)

    def define(self, text: str) -> None:
        """Records the definitions in a piece of TeX, for the formulas that follow."""
        self.macros.learn(text)

    def formula(self, source: str, notation: Notation, line: int | None) -> None:
        if notation == "latex":
            self.latex(source, line)
        else:
            self._add(Math(source, notation, line))

    def converted(self, tex: str, mathml: str, line: int | None) -> None:
        """Adds a formula whose TeX uses unknown macros, so that its MathML is parsed instead."""
        self._add(Math(tex, "mathml", line, mathml))

    def add(self, math: Math) -> None:
        """Adds a formula that was found elsewhere. Its macros are expanded, unless they were."""
        if math.expanded is None:
            self.formula(math.source, math.notation, math.line)
        else:
            self._add(math)

    def prose(self, text: str, line: int | None) -> None:
        """Adds plain text that has delimited formulas in it. A blank line ends a passage."""
        position = 0
        for span in [*formulas_in(text), None]:
            end = span.start if span else len(text)
            for gap in _BLANK_LINES.finditer(text, position, end):
                self.words(text[position : gap.start()], line)
                self.end()
                line, position = line and line + text.count("\n", position, gap.end()), gap.end()
            self.words(text[position:end], line)
            if span:
                line = line and line + text.count("\n", position, end)
                self.formula(span.source, span.notation, line)
                line, position = line and line + text.count("\n", end, span.end), span.end

    def end(self) -> None:
        """Ends the current passage, such as a paragraph, heading, list item or table row."""
        self._flush_words()
        if any(isinstance(part, Math) or not part.isspace() for part in self._parts):
            self._passages.append(Passage(tuple(self._parts), self._line, self.cell))
        self._parts, self._line = [], None

    def finish(self) -> tuple[Passage, ...]:
        self.end()
        return tuple(self._passages)

    def _add_latex(self, source: str, line: int | None) -> None:
        try:
            expanded = self.macros.expand(source) if "\\" in source else source
        except RunawayError:
            expanded = source
        if expanded == source:
            self._add(Math(source, "latex", line))
        elif expanded.strip("{} \n"):
            self._add(Math(source, "latex", line, expanded))

    def _add(self, math: Math) -> None:
        if math.source:
            self._flush_words()
            self._parts.append(math)
            self._line = self._line or math.line

    def _flush_words(self) -> None:
        if text := unicodedata.normalize("NFC", "".join(self._words)):
            # The bars preserve a space at either end while the whitespace is collapsed.
            self._parts.append(" ".join(f"|{text}|".split())[1:-1])
        self._words.clear()
