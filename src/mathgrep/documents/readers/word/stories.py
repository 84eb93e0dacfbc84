"""Turns Word's paragraphs, tables and text boxes into passages."""

import re
from collections.abc import Iterator
from functools import partial

from mathgrep.documents.document import Passage
from mathgrep.documents.readers import typography
from mathgrep.documents.readers.markup import Element, name_of
from mathgrep.documents.readers.paragraphs import Paragraphs, bookmark
from mathgrep.documents.readers.parts import Label, Omitted, Part, as_title, extend_styled, is_shown
from mathgrep.documents.readers.structure.drafts import Edge
from mathgrep.documents.readers.word.characters import CHARACTER_NAMES, LINE_BREAK, characters_of
from mathgrep.documents.readers.word.elements import attribute_of
from mathgrep.documents.readers.word.lists import SlideLists, WordLists
from mathgrep.documents.readers.word.omml import equations_in
from mathgrep.documents.readers.word.styles import Styles, is_underlined

_REFERENCE_FIELD = re.compile(r"\s*+REF\s++(\S++)")
_BREAKS = str.maketrans({LINE_BREAK: typography.NEW_LINE, "\t": typography.TAB})
_SPACES = " \N{NO-BREAK SPACE}" + typography.TAB


class Stories:
    """Gathers stories, which is Word's name for the body, the notes and each text box.

    PowerPoint's paragraphs, runs and tables have the same local names, so each shape is a story.

    Its recursion is as deep as the XML, which the parser bounds.
    """

    def __init__(self, styles: Element | None = None, numbering: Element | None = None) -> None:
        self.title = ""
        self.paragraphs = Paragraphs()
        self.lists: WordLists | SlideLists = WordLists(numbering)
        self.notes: dict[tuple[str, str], Element] = {}
        """The footnotes and endnotes that have not been referred to yet, by kind and id."""
        self._styles = Styles(styles)
        self._bookmarks: list[Part] = []
        """The bookmarks between paragraphs, which lead to the next one."""

    def add(self, story: Element) -> None:
        self._blocks(story)
        self.paragraphs.add_asides()

    def add_title(self, story: Element) -> None:
        """Adds a slide's title. The first of them is the title of the whole."""
        parts = self._parts(story)
        self.paragraphs.add_heading(parts, 1)
        self.title = self.title or as_title(parts)

    def finish(self) -> tuple[Passage, ...]:
        self.paragraphs.passages.leave_section(0)
        for note in self.notes.values():
            self.paragraphs.set_aside(partial(self._blocks, note))
        self.notes = {}
        self.paragraphs.add_asides()
        return self.paragraphs.passages.finish()

    def _blocks(self, container: Element) -> None:
        for block in container:
            name = name_of(block)
            if name in ("p", "oMathPara", "oMath"):
                self._paragraph(block)
            elif name == "tbl":
                rows = (_outermost(row, "tc") for row in _outermost(block, "tr"))
                self.paragraphs.add_table([list(map(self._parts, cells)) for cells in rows])
            elif name == "bookmarkStart":
                self._gather(block, self._bookmarks)
            else:
                self._blocks(block)

    def _paragraph(self, paragraph: Element) -> None:
        style = self._styles.of_paragraph(paragraph)
        level = style.heading_level(paragraph)
        bookmarks, self._bookmarks = self._bookmarks, []
        if level is not None:
            self.paragraphs.add_asides()  # Those of the heading itself belong to its own section.
        parts = self._parts(paragraph) + bookmarks
        if not any(map(is_shown, parts)):
            for part in parts:
                if isinstance(part, Omitted):
                    self.paragraphs.passages.omitted(part.what)
                elif isinstance(part, Label):
                    self._bookmarks.append(part)
            return
        marker, depth = self.lists.place(paragraph, style)
        if level is not None:
            self.paragraphs.add_heading(parts, level)
        elif style.is_caption:
            self.paragraphs.add_caption(parts)
        else:
            self.paragraphs.add(parts, marker, depth)
        if level == 0 and not self.title:
            self.title = as_title(parts)

    def _parts(self, element: Element) -> list[Part]:
        parts: list[Part] = []
        self._gather(element, parts)
        return parts

    def _gather(self, element: Element, parts: list[Part]) -> None:
        match name := name_of(element):
            case _ if name in CHARACTER_NAMES:
                text = characters_of(element)
                parts.append(text.translate(_BREAKS) if typography.is_kept() else text)
            case "r":
                run = [part for child in element for part in self._parts(child)]
                has_text = any(isinstance(part, str) for part in run)
                if has_text and typography.is_kept():
                    run = self._with_typography(element, run)
                extend_styled(parts, self._styles.roles_of(element) if has_text else (), run)
            case "oMath":
                holder = element.getparent()
                is_display = holder is not None and name_of(holder) == "oMathPara"
                parts += equations_in(element, display=is_display)
            case "txbxContent":
                self.paragraphs.set_aside(partial(self._blocks, element))
            case "footnoteReference" | "endnoteReference":
                key = name.removesuffix("Reference"), attribute_of(element, "id")
                if (note := self.notes.pop(key, None)) is not None:
                    self.paragraphs.set_aside(partial(self._blocks, note))
            case "p":
                style = self._styles.of_paragraph(element)
                if style.is_code:
                    parts.append(Omitted("code"))
                elif not style.is_contents:
                    self._gather_children(element, parts)
                    parts.append(typography.mark(typography.NEW_LINE, " "))
            case "pic" | "imagedata" if typography.is_kept():
                parts.append(typography.PICTURE)
            case "pic":
                parts.append(Omitted("figure"))
            case "bookmarkStart":
                parts += bookmark(attribute_of(element, "name"))
            case "instrText" if field := _REFERENCE_FIELD.match(element.text or ""):
                parts.append(Edge("reference", True, field[1]))
            case "fldChar" if attribute_of(element, "fldCharType") == "end":
                parts.append(Edge("reference", False))
            case "hyperlink" | "fldSimple" if target := _target(element):
                parts.append(Edge("reference", True, target))
                self._gather_children(element, parts)
                parts.append(Edge("reference", False))
            case _ if not name.endswith("Pr"):
                self._gather_children(element, parts)

    def _with_typography(self, run: Element, parts: list[Part]) -> list[Part]:
        if script := self._styles.script_of(run):
            return [script, *parts, typography.LEVEL]
        is_empty = all(isinstance(one, str) and not one.strip(_SPACES) for one in parts)
        is_long = parts != [" "]
        return [typography.RULE] if is_empty and is_long and is_underlined(run) else parts

    def _gather_children(self, element: Element, parts: list[Part]) -> None:
        for child in element:
            self._gather(child, parts)


def _target(link: Element) -> str:
    field = _REFERENCE_FIELD.match(attribute_of(link, "instr"))
    return field[1] if field else "" if attribute_of(link, "}id") else attribute_of(link, "anchor")


def _outermost(holder: Element, name: str) -> Iterator[Element]:
    """The rows of a table or the cells of a row, which may stand in controls or insertions."""
    for child in holder:
        if name_of(child) == name:
            yield child
        else:
            yield from _outermost(child, name)
