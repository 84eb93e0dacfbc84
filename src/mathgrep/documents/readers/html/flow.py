"""Groups the text and formulas of a page into passages.

Pages set a displayed formula as a block of its own. A sentence that contains one is therefore three
blocks, which are joined into one passage.
"""

import re
from typing import NamedTuple

from mathgrep.documents.document import Passage
from mathgrep.documents.readers.delimiters import Delimited, formulas_in
from mathgrep.documents.readers.html.formulas import Forms
from mathgrep.documents.readers.passages import Passages
from mathgrep.documents.readers.standard_tex import is_self_contained

_MAX_JOINED = 64
"""The most blocks in one passage, so that a page of only formulas does not become one passage."""
_SPACES = re.compile(r"\s{2,}|[^\S ]")
_LETTERS = re.compile(r"[^\W\d]{2}")
_PRICE = re.compile(r"\$\s?[\d.,][^\\^_]*")


class _Part(NamedTuple):
    content: str | Forms
    line: int


class Flow:
    def __init__(self, *, has_mathml: bool) -> None:
        self._has_mathml = has_mathml
        self._passages = Passages()
        self._texts: list[tuple[str, int]] = []
        """The texts since the last formula or block. A delimited formula may span several."""
        self._block: list[_Part] = []
        self._joined = 0
        self._after_display = False

    def define(self, tex: str) -> None:
        self._passages.define(tex)

    def text(self, text: str, line: int) -> None:
        if self._texts or self._block or not text.isspace():
            self._texts.append((text, line))

    def formula(self, forms: Forms, line: int) -> None:
        self._take_texts()
        self._block.append(_Part(forms, line))

    def end_block(self) -> None:
        self._take_texts()
        if not self._block:
            return
        words = [part.content for part in self._block if isinstance(part.content, str)]
        is_display = len(self._block) == len(words) + 1 and not any(map(_LETTERS.search, words))
        first = self._block[0].content
        resumes = self._after_display and isinstance(first, str) and first.lstrip()[:1].islower()
        if (is_display or resumes) and 0 < self._joined < _MAX_JOINED:
            self._passages.words(" ", None)
        else:
            self._end_passage()
        for content, line in self._block:
            self._add(content, line)
        self._block.clear()
        self._joined += 1
        self._after_display = is_display

    def end_item(self) -> None:
        self.end_block()
        self._end_passage()

    def finish(self) -> tuple[Passage, ...]:
        self.end_block()
        return self._passages.finish()

    def _end_passage(self) -> None:
        if self._joined:
            self._passages.end()
            self._joined = 0

    def _add(self, content: str | Forms, line: int) -> None:
        if isinstance(content, str):
            self._passages.words(_SPACES.sub(" ", content), line)
        elif not content.tex:
            self._passages.formula(content.mathml, "mathml", line)
        elif not content.mathml or "<merror" in content.mathml or is_self_contained(content.tex):
            self._passages.latex(content.tex, line)
        else:
            self._passages.converted(content.tex.strip(), content.mathml, line)

    def _take_texts(self) -> None:
        """Moves the pending texts into the block, split into words and delimited formulas."""
        if not self._texts:
            return
        text = "".join([text for text, _ in self._texts])
        lines = _Lines(self._texts)
        position = 0
        for span in formulas_in(text):
            if self._is_formula(span, text):
                self._take_words(text, position, span.start, lines)
                line = lines.at(text.find(span.source, span.start))
                self._block.append(_Part(Forms(span.source), line))
                position = span.end
        self._take_words(text, position, len(text), lines)
        self._texts = []

    def _take_words(self, text: str, start: int, end: int, lines: "_Lines") -> None:
        if words := text[start:end]:
            self._block.append(_Part(words, lines.at(end - len(words.lstrip() or words))))

    def _is_formula(self, span: Delimited, text: str) -> bool:
        """Whether a span is a TeX formula. On a page with MathML, a possible price is a price."""
        is_price = self._has_mathml and _PRICE.fullmatch(text, span.start, span.end)
        return span.notation == "latex" and not is_price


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
