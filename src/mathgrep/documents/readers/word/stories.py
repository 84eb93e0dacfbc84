"""Turns Word's paragraphs, tables and text boxes into passages."""

import re
from collections import deque
from collections.abc import Mapping

from mathgrep.documents.document import Math, Passage
from mathgrep.documents.readers.markup import Element, name_of
from mathgrep.documents.readers.passages import Passages
from mathgrep.documents.readers.word.elements import value_of
from mathgrep.documents.readers.word.omml import equations_in

_LEFT_OUT_STYLES = re.compile(
    r"(toc|index) ?(\d|heading)|table ?of ?figures|source ?code|html ?preformatted", re.IGNORECASE
)
_CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}


class Stories:
    """Gathers stories, which is Word's name for the body, the notes and each text box.

    Its recursion is as deep as the XML, which the parser bounds.
    """

    def __init__(self, style_names: Mapping[str, str]) -> None:
        self.title = ""
        self._style_names = style_names
        self._passages = Passages()
        self._waiting: deque[Element] = deque()
        self._after_display = False

    def add(self, story: Element) -> None:
        self._waiting.append(story)
        while self._waiting:
            self._blocks(self._waiting.popleft())
            self._end()

    def finish(self) -> tuple[Passage, ...]:
        return self._passages.finish()

    def _blocks(self, container: Element) -> None:
        for block in container:
            name = name_of(block)
            if name in ("p", "tr", "oMathPara", "oMath"):
                self._paragraph(block)
                continue
            if name in ("footnote", "endnote"):
                self._end()
            self._blocks(block)

    def _paragraph(self, paragraph: Element) -> None:
        """Adds a paragraph or table row.

        A displayed equation stays with its sentence, even if it is in a table beside its number.
        """
        parts: list[str | Math] = []
        self._gather(paragraph, parts)
        words = "".join([part for part in parts if isinstance(part, str)]).strip()
        has_math = any(isinstance(part, Math) for part in parts)
        if not (words or has_math):
            return
        is_display = has_math and not any(map(str.isalpha, words))
        is_later_row = name_of(paragraph) == "tr" and _follows_row(paragraph)
        if is_later_row or not (is_display or (self._after_display and words[:1].islower())):
            self._end()
        for part in parts:
            if isinstance(part, str):
                self._passages.words(part, None)
            else:
                self._passages.latex(part.source, None)
        self._after_display = is_display
        if not self.title and self._style(paragraph).lower() == "title":
            self.title = "".join([part if isinstance(part, str) else part.source for part in parts])

    def _gather(self, element: Element, parts: list[str | Math]) -> None:
        name = name_of(element)
        if name == "t":
            parts.append(element.text or "")
        elif name in _CHARACTERS:
            parts.append(_CHARACTERS[name])
        elif name == "oMath":
            parts += [Math(latex) for latex in equations_in(element)]
        elif name == "txbxContent":
            self._waiting.append(element)
        elif name == "p":
            if not _LEFT_OUT_STYLES.fullmatch(self._style(element)):
                for child in element:
                    self._gather(child, parts)
                parts.append(" ")
        elif not name.endswith("Pr"):
            for child in element:
                self._gather(child, parts)

    def _style(self, paragraph: Element) -> str:
        style = value_of(paragraph, "pPr", "pStyle") or ""
        return self._style_names.get(style, style)

    def _end(self) -> None:
        self._passages.end()
        self._after_display = False


def _follows_row(row: Element) -> bool:
    previous = row.getprevious()
    return previous is not None and name_of(previous) == "tr"
