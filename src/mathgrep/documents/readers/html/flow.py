"""Passes the text and formulas of a page on to the builder of passages.

Text is held back until its block ends, for two reasons. A delimited formula may span several
elements, and many pages display a formula only by setting it in a block of its own.
"""

import re
from collections import deque
from collections.abc import Callable

from mathgrep.documents.document import Math
from mathgrep.documents.readers.delimiters import Delimited, formulas_in
from mathgrep.documents.readers.html.equations import Equation
from mathgrep.documents.readers.html.formulas import Forms
from mathgrep.documents.readers.passages import Passages
from mathgrep.documents.readers.standard_tex import is_self_contained

_PRICE = re.compile(r"\$\s?[\d.,][^\\^_]*")
_AFTER_A_DISPLAY = re.compile(r"[\s.,;:]*+(?:\((?P<number>[A-Z]?[\d.]++[a-z]?)\)[\s.,;]*+)?")

Report = Callable[[], None]
_Part = tuple[str | Forms | Report, int]
"""Words, a formula or a report, with its line."""


class Flow:
    def __init__(self, *, has_mathml: bool) -> None:
        self.passages = Passages()
        """The builder. Call it directly only after `flush`, and otherwise through `later`."""
        self.equation: Equation | None = None
        """The displayed equation that is being read."""
        self.is_in_line = False
        """Whether a cell or a title is being read, within which no block ends the passage."""
        self.is_opening = False
        """Whether an item or an exercise has no text yet. A formula there follows its marker."""
        self.is_instruction = False
        """Whether the next text tells what to do with the exercises after it."""
        self._has_mathml = has_mathml
        self._texts: list[tuple[str, int]] = []
        """The texts since the last formula or block."""
        self._length = 0
        self._reports: deque[tuple[int, Report]] = deque()
        """What is to be reported at each position in those texts."""
        self._block: list[_Part] = []
        self._has_content = False
        self._has_gap = False
        """Whether a block has ended within a line, so that a space is due before more text."""
        self._may_be_alone = True

    def text(self, text: str, line: int) -> None:
        if self._has_content or not text.isspace():
            if self._has_gap and self._has_content:
                self._texts.append((" ", line))
                self._length += 1
            self._has_content, self._has_gap = True, False
            self._texts.append((text, line))
            self._length += len(text)

    def formula(self, forms: Forms, line: int) -> None:
        if self._has_gap:
            self.text(" ", line)
        self._take_texts()
        self._has_content = True
        self._block.append((forms, line))

    def later(self, report: Report, *, adds_words: bool = False) -> None:
        """Calls the builder once the text up to here has been passed on."""
        self._reports.append((self._length, report))
        if adds_words:
            self._has_content, self._may_be_alone = True, False

    def flush(self) -> None:
        """Passes on all that is held back, without ending the passage."""
        self._take_texts()
        for content, line in self._block:
            if isinstance(content, str):
                self.passages.words(content, line)
            elif isinstance(content, Forms):
                self._add(content, line)
            else:
                content()
        self._block.clear()
        self._has_gap = False
        if self._has_content:
            if self.is_instruction:
                self.passages.instruction()
            self._may_be_alone = self.is_opening = self.is_instruction = False

    def end_block(self) -> None:
        if self.is_in_line:
            self._has_gap = True
        elif self._has_content or self._reports:
            self._take_texts()
            if self._may_be_alone and not (self.is_opening or self.equation):
                self.equation = self._lone_formula()
                self.flush()
                self.equation = None
            else:
                self.flush()
            self.passages.end()
            self._has_content, self._may_be_alone = False, True

    def _lone_formula(self) -> Equation | None:
        """A formula is displayed if its block has nothing else but punctuation and a number."""
        formulas, after = 0, []
        for content, _ in self._block:
            if isinstance(content, Forms):
                formulas += 1
            elif isinstance(content, str):
                if not formulas and not content.isspace():
                    return None
                after.append(content)
        found = _AFTER_A_DISPLAY.fullmatch("".join(after)) if formulas == 1 else None
        return Equation(None, found["number"]) if found else None

    def _add(self, forms: Forms, line: int) -> None:
        tex, mathml, display = forms.tex, forms.mathml, forms.display or bool(self.equation)
        label, number = self.equation or (None, None)
        if self.equation:
            self.equation = Equation(None, None)
        if tex and (not mathml or "<merror" in mathml or is_self_contained(tex)):
            self.passages.latex(tex, line, display=display, label=label, number=number)
        else:
            # TeX that uses unknown macros is only shown, and its MathML is parsed.
            source, parsed = (tex.strip(), mathml) if tex else (mathml, None)
            self.passages.add(Math(source, "mathml", line, parsed, None, display, label, number))

    def _take_texts(self) -> None:
        """Moves the pending texts into the block, split into words and delimited formulas."""
        if len(self._texts) == 1 and not self._reports and _is_plain(self._texts[0][0]):
            ((text, line),), self._texts, self._length = self._texts, [], 0
            self._block.append((text, line + text.count("\n", 0, len(text) - len(text.lstrip()))))
        elif self._texts:
            text = "".join([text for text, _ in self._texts])
            lines = _Lines(self._texts)
            position = 0
            for span in formulas_in(text):
                if self._is_formula(span, text):
                    self._take_stretch(text, position, span.start, lines)
                    line = lines.at(text.find(span.source, span.start))
                    self._block.append((Forms(span.source, display=span.display), line))
                    position = span.end
            self._take_stretch(text, position, len(text), lines)
            self._texts, self._length = [], 0
        while self._reports:
            self._block.append((self._reports.popleft()[1], 0))

    def _take_stretch(self, text: str, start: int, end: int, lines: "_Lines") -> None:
        """Takes the words between two formulas, with the reports that fall among them."""
        while self._reports and self._reports[0][0] <= end:
            position, report = self._reports.popleft()
            self._take_words(text, start, position, lines)
            self._block.append((report, 0))
            start = max(start, position)
        self._take_words(text, start, end, lines)

    def _take_words(self, text: str, start: int, end: int, lines: "_Lines") -> None:
        if words := text[start:end]:
            self._block.append((words, lines.at(end - len(words.lstrip() or words))))

    def _is_formula(self, span: Delimited, text: str) -> bool:
        """Whether a span is a TeX formula. On a page with MathML, a possible price is a price."""
        is_price = self._has_mathml and _PRICE.fullmatch(text, span.start, span.end)
        return span.notation == "latex" and not is_price


def _is_plain(text: str) -> bool:
    return next(formulas_in(text), None) is None


class _Lines:
    """Finds the line of a position in joined texts. Positions must be asked for in order."""

    def __init__(self, texts: list[tuple[str, int]]) -> None:
        self._rest = iter(texts)
        self._text, self._line = next(self._rest)
        self._start = self._counted = 0

    def at(self, position: int) -> int:
        while position >= self._start + len(self._text):
            self._start += len(self._text)
            self._text, self._line = next(self._rest)
            self._counted = 0
        self._line += self._text.count("\n", self._counted, position - self._start)
        self._counted = position - self._start
        return self._line
