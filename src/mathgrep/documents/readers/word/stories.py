"""Turns Word's paragraphs, tables and text boxes into passages."""

import re
from collections import deque
from collections.abc import Mapping

from mathgrep.documents.document import Math, Passage
from mathgrep.documents.readers.markup import Element, name_of
from mathgrep.documents.readers.paragraphs import Paragraphs, Part, as_title
from mathgrep.documents.readers.word.characters import CHARACTER_NAMES, characters_of
from mathgrep.documents.readers.word.elements import value_of
from mathgrep.documents.readers.word.omml import equations_in

_LEFT_OUT_STYLES = re.compile(
    r"(toc|index) ?(\d|heading)|table ?of ?figures|source ?code|html ?preformatted", re.IGNORECASE
)


class Stories:
    """Gathers stories, which is Word's name for the body, the notes and each text box.

    PowerPoint's paragraphs, runs and tables have the same local names, so each shape is a story.

    Its recursion is as deep as the XML, which the parser bounds.
    """

    def __init__(self, style_names: Mapping[str, str]) -> None:
        self.title = ""
        self._style_names = style_names
        self._paragraphs = Paragraphs()
        self._waiting: deque[Element] = deque()

    def add(self, story: Element) -> None:
        self._waiting.append(story)
        while self._waiting:
            self._blocks(self._waiting.popleft())
            self._paragraphs.end()

    def add_title(self, story: Element) -> None:
        """Adds a slide's title. The first of them is the title of the whole."""
        parts: list[Part] = []
        self._gather(story, parts)
        self._paragraphs.add_heading(parts)
        self.title = self.title or as_title(parts)

    def finish(self) -> tuple[Passage, ...]:
        return self._paragraphs.passages.finish()

    def _blocks(self, container: Element) -> None:
        for block in container:
            name = name_of(block)
            if name in ("p", "tr", "oMathPara", "oMath"):
                self._paragraph(block)
                continue
            if name in ("footnote", "endnote"):
                self._paragraphs.end()
            self._blocks(block)

    def _paragraph(self, paragraph: Element) -> None:
        """Adds a paragraph or table row.

        A displayed equation stays with its sentence, even if it is in a table beside its number.
        """
        parts: list[Part] = []
        self._gather(paragraph, parts)
        if name_of(paragraph) == "tr" and _follows_row(paragraph):
            self._paragraphs.end()
        self._paragraphs.add(parts)
        if not self.title and self._style(paragraph).lower() == "title":
            self.title = as_title(parts)

    def _gather(self, element: Element, parts: list[Part]) -> None:
        name = name_of(element)
        if name in CHARACTER_NAMES:
            parts.append(characters_of(element))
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


def _follows_row(row: Element) -> bool:
    previous = row.getprevious()
    return previous is not None and name_of(previous) == "tr"
