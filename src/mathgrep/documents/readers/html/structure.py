"""Reports the headings, boxes, captions, tables, lists and equations that the walk comes to."""

import re
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from itertools import islice

from mathgrep.documents.readers.html import boxes, equations, headings, inline, lists
from mathgrep.documents.readers.html.elements import (
    Visit,
    has_text,
    id_of,
    label_of,
    parent_name,
    words_of,
)
from mathgrep.documents.readers.html.flow import Flow
from mathgrep.documents.readers.html.instructions import is_instruction
from mathgrep.documents.readers.html.vocabulary import PICTURES
from mathgrep.documents.readers.markers import BULLET
from mathgrep.documents.readers.markup import Element, text_of

Visitor = Callable[[Element, str, list[str], int], Visit]
"""A function that visits an element, given with its name, its classes and its line."""

_FIGURES = ("figure", "fig", "table-wrap", "informalfigure", "supplementary-material")
_ROWS, _CELLS = ("{*}tr", "{*}row"), ("{*}td", "{*}th", "{*}entry", "{*}cell")
_NOT_IN_DATA = ("{*}table", "{*}h1", "{*}h2", "{*}h3", "{*}pre", "{*}form")
_REFINED_BY_CLASS = ("em", "table")
"""A class may make such an element a term or an equation."""
_MOST_PARAGRAPHS = 4
"""A table that has more paragraphs than this in one cell only lays out the page."""
_LONGEST_TITLE = 2000
"""A heading with more characters than this has lost its end tag."""
_ENDS_A_TITLE = re.compile(r"[.:?!]\s*$")
_OF_EQUATIONS = re.compile("eqn|equation")


class Structure:
    def __init__(self, root: Element, flow: Flow, *, is_html: bool) -> None:
        self._flow, self._passages = flow, flow.passages
        self.inline = inline.Inline(root, flow)
        self.taken: set[Element] = set()
        """The elements that are reported as a number or a marker, or that repeat the title."""
        if root.find("{*}title") is not None:
            self.taken.update(root.iterfind("{*}metadata/{*}title"))
        self._title: Element | None = None
        """The title of the box that has just begun."""
        self._lists: list[Iterator[str]] = []
        self._level = 0
        self._is_table = False
        self._box_of = boxes.html_box if is_html else boxes.xml_box
        self._by_name: dict[str, Visitor] = {
            **dict.fromkeys(inline.NAMES, self.inline.stress),
            **dict.fromkeys(inline.LINKS, self.inline.link),
            **dict.fromkeys(["img", *PICTURES], self.inline.picture),
            **dict.fromkeys(lists.LISTS, self._list),
            **dict.fromkeys(lists.ITEMS, self._item),
            **dict.fromkeys(headings.LEVELS, self._heading),
            **dict.fromkeys(["caption", "figcaption"], self._caption),
            **dict.fromkeys(["table", "informaltable"], self._table),
            **dict.fromkeys([name.removeprefix("{*}") for name in _CELLS], self._cell),
        }
        self._by_class: dict[str, Visitor] = {}
        if is_html:
            self._by_name["details"] = self._box
            self._by_class |= dict.fromkeys(inline.CLASSES, self.inline.stress)
            self._by_class |= dict.fromkeys(boxes.CLASSES, self._box)
            self._by_class |= dict.fromkeys(equations.CLASSES, self._equation)
        else:
            self._by_name |= dict.fromkeys(headings.SECTIONS, self._section)
            self._by_name |= dict.fromkeys(headings.TITLES, self._xml_title)
            self._by_name |= dict.fromkeys(boxes.NAMES, self._box)
            self._by_name |= dict.fromkeys(equations.NAMES, self._equation)
            self._by_name["para"] = self._paragraph

    def enter(self, element: Element, name: str, classes: list[str], line: int) -> Visit | None:
        """Reports an element's start. Advancing the result reports its end."""
        visitor = self._name if element is self._title else self._by_name.get(name)
        if classes and (not visitor or name in _REFINED_BY_CLASS) and element is not self._title:
            visitor = next(filter(None, map(self._by_class.get, classes)), visitor)
        if not visitor:
            return None
        visit = visitor(element, name, classes, line)
        next(visit, None)
        return visit

    def _in_line(self) -> Visit:
        was_in_line, self._flow.is_in_line = self._flow.is_in_line, True
        yield
        self._flow.flush()
        self._flow.is_in_line = was_in_line

    def _section(self, element: Element, name: str, classes: list[str], line: int) -> Visit:
        if not self._flow.is_in_line:
            self._level += 1
            yield
            self._flow.end_block()
            self._passages.leave_section(self._level)
            self._level -= 1

    def _heading(self, element: Element, name: str, classes: list[str], line: int) -> Visit:
        if self._flow.is_in_line or len(text_of(element)) > _LONGEST_TITLE:
            return
        heading = headings.heading_of(element, name)
        self.taken.update(heading.taken)
        self._flow.end_block()
        self._passages.begin_heading(label=heading.label, number=heading.number)
        yield from self._in_line()
        level = 0 if name == "article-title" else headings.LEVELS.get(name, self._level)
        self._passages.end_heading(level)

    def _xml_title(self, element: Element, name: str, classes: list[str], line: int) -> Visit:
        if headings.is_of_a_section(element, name):
            yield from self._heading(element, name, classes, line)
        elif parent_name(element) in _FIGURES:
            yield from self._caption(element, name, classes, line)
        elif parent_name(element) == "para" and has_text(element):
            # The title runs into its paragraph, so that "Solution." is recognised as an opener.
            self._flow.flush()
            with self._passages.span("strong"):
                yield from self._in_line()
                self._passages.words("" if _ENDS_A_TITLE.search(text_of(element)) else ".", line)
            self._passages.words(" ", line)

    def _box(self, element: Element, name: str, classes: list[str], line: int) -> Visit:
        box = None if self._flow.is_in_line else self._box_of(element, name, classes)
        if not box:
            if name in boxes.NAMES and (label := id_of(element)):
                self._flow.later(partial(self._passages.anchor, label))
            return
        self._flow.end_block()
        self._passages.open(box.kind, box.word, label=id_of(element), number=box.number)
        self._title, describes = box.title, self.inline.describes_pictures
        if box.kind in ("exercise", "solution"):
            self._flow.is_opening = True
            problem = element.find("{*}problem")
            self.inline.describes_pictures = not has_text(element if problem is None else problem)
        yield
        self._flow.end_block()
        self._passages.close()
        self._flow.is_opening, self.inline.describes_pictures = False, describes

    def _name(self, element: Element, name: str, classes: list[str], line: int) -> Visit:
        self._flow.flush()
        self._passages.begin_name(line)
        with self._passages.span("term") if name in boxes.TERMS else nullcontext():
            yield from self._in_line()
        self._passages.end_name()
        if (block := self._passages.block) and name not in boxes.TERMS:
            boxes.interpret_title(block)

    def _paragraph(self, element: Element, name: str, classes: list[str], line: int) -> Visit:
        if is_instruction(element):
            self._flow.end_block()
            self._flow.is_instruction = True
            yield
            self._flow.is_instruction = False

    def _caption(self, element: Element, name: str, classes: list[str], line: int) -> Visit:
        if self._flow.is_in_line or not has_text(element):
            return
        figure = element.getparent() if parent_name(element) in _FIGURES else None
        word, number, _ = boxes.split_title(label_of(figure))
        self._flow.end_block()
        self._passages.open("caption", word, label=id_of(figure), number=number)
        self._title, block = boxes.title_in(element, 0), self._passages.block
        yield
        self._flow.end_block()
        if block and not block.word:  # A web page has the word and the number in the text.
            block.word, block.number, _ = boxes.split_title(words_of(element))
            block.word = block.word or ("Table" if "table" in parent_name(element) else "Figure")
        self._passages.close()

    def _table(self, element: Element, name: str, classes: list[str], line: int) -> Visit:
        if self._flow.is_in_line:
            return
        was_table, self._is_table = self._is_table, _holds_data(element, classes)
        if self._is_table:
            self._flow.end_block()
            self._passages.open("table", label=id_of(element))
            self._title = boxes.title_in(element, 0)
        yield
        if self._is_table:
            self._flow.end_block()
            self._passages.close()
        self._is_table = was_table

    def _cell(self, element: Element, name: str, classes: list[str], line: int) -> Visit:
        if self._is_table and not self._flow.is_in_line:
            if next(element.itersiblings(*_CELLS, preceding=True), None) is None:
                self._passages.end_title()
            else:
                self._passages.next_cell()
            yield from self._in_line()

    def _list(self, element: Element, name: str, classes: list[str], line: int) -> Visit:
        if not self._flow.is_in_line:
            self._flow.end_block()
            self._lists.append(lists.markers(element, name))
            yield
            self._flow.end_block()
            self._lists.pop()
            self._passages.item("", len(self._lists))

    def _item(self, element: Element, name: str, classes: list[str], line: int) -> Visit:
        if self._flow.is_in_line:
            return
        marker = next(self._lists[-1]) if self._lists else BULLET
        if (stated := lists.stated_marker(element)) is not None and (words := words_of(stated)):
            # A marker with only a picture after it is all the text that its item has.
            marker = "" if words == words_of(element) else words
            self.taken.update([stated] if marker else [])
        self._flow.end_block()
        self._passages.item(marker, len(self._lists) or 1)
        self._flow.is_opening = True
        yield
        self._flow.is_opening = False
        if not self._lists:
            self._passages.item("", 0)

    def _equation(self, element: Element, name: str, classes: list[str], line: int) -> Visit:
        equation = None if self._flow.equation else equations.equation_of(element, name, classes)
        if not equation:
            return
        self._flow.text(" ", line)
        self._flow.flush()
        self._flow.equation = equation
        yield
        self._flow.text(" ", line)
        self._flow.flush()
        if self._flow.equation and (label := self._flow.equation.label):
            self._passages.anchor(label)  # The equation is in words, or is a picture.
        self._flow.equation = None


def _holds_data(table: Element, classes: list[str]) -> bool:
    """Web pages also use tables to lay out their text, and to set a number beside an equation."""
    if table.find("{*}tgroup") is not None:
        return True
    if table.get("role") == "presentation" or any(map(_OF_EQUATIONS.search, classes)):
        return False
    if next(table.iterdescendants(*_NOT_IN_DATA), None) is not None:
        return False
    paragraphs = (islice(cell.iter("{*}p"), _MOST_PARAGRAPHS, None) for cell in table.iter(*_CELLS))
    rows = list(table.iter(*_ROWS))
    return len(rows) > 1 and any(len(row) > 1 for row in rows) and not any(map(list, paragraphs))
