"""Looks up what Word's styles say of a paragraph or a run, through the styles that they extend."""

import re
from functools import cache
from typing import NamedTuple

from mathgrep.documents.document import SpanRole
from mathgrep.documents.readers import typography
from mathgrep.documents.readers.markers import count_of
from mathgrep.documents.readers.markup import Element
from mathgrep.documents.readers.word.elements import OFF, attribute_of, child_of, value_of

_HEADING = re.compile(r"heading ?([1-9])")
_BODY_TEXT = 9
"""The outline level of a paragraph that is no heading."""
_LONGEST_CHAIN = 10
_CODE = re.compile(r"source ?code|html ?preformatted")
_CONTENTS = re.compile(r"(toc|index) ?(\d|heading)|table ?of ?figures")
_CODE_RUNS = ("verbatim char", "html code", "source text")

_SCRIPTS = {"superscript": typography.RAISED, "subscript": typography.LOWERED}


def is_underlined(run: Element) -> bool:
    return value_of(run, "rPr", "u") not in (None, "none")


class Style(NamedTuple):
    names: tuple[str, ...]
    """Its own name and those of the styles that it extends, in lower case.

    Word translates the ids of its own styles, but not their names.
    """
    definitions: tuple[Element, ...]

    @property
    def is_code(self) -> bool:
        return bool(_CODE.fullmatch(self.names[0]))

    @property
    def is_contents(self) -> bool:
        return bool(_CONTENTS.fullmatch(self.names[0]))

    @property
    def is_caption(self) -> bool:
        return any(name.endswith("caption") for name in self.names)

    def value(self, element: Element, *path: str) -> str | None:
        """A property of an element in this style. The element's own goes first."""
        values = (value_of(holder, *path) for holder in (element, *self.definitions))
        return next((value for value in values if value is not None), None)

    def heading_level(self, paragraph: Element) -> int | None:
        if self.names[0] == "title":
            return 0
        if (outline := self.value(paragraph, "pPr", "outlineLvl")) is not None:
            level = count_of(outline, _BODY_TEXT)
            return level + 1 if level < _BODY_TEXT else None
        found = next(filter(None, map(_HEADING.fullmatch, self.names)), None)
        return int(found[1]) if found else None


class Styles:
    def __init__(self, styles: Element | None) -> None:
        found = () if styles is None else styles.iterchildren("{*}style")
        self._definitions = {attribute_of(style, "styleId"): style for style in found}
        self._style = cache(self._resolved)

    def of_paragraph(self, paragraph: Element) -> Style:
        return self._style(value_of(paragraph, "pPr", "pStyle") or "")

    def roles_of(self, run: Element) -> list[SpanRole]:
        """Whether a run is bold, italic or code. PowerPoint tells that by attributes."""
        properties = child_of(run, "rPr")
        if properties is None:
            return []
        style = self._style(value_of(properties, "rStyle") or "")
        if style.names[0] in _CODE_RUNS:
            return ["code"]
        stresses: list[tuple[SpanRole, str]] = [("strong", "b"), ("emphasis", "i")]
        return [
            role
            for role, name in stresses
            if (properties.get(name) or style.value(run, "rPr", name)) not in OFF
        ]

    def script_of(self, run: Element) -> str | None:
        """The mark for a run that is raised or lowered."""
        style = self._style(value_of(run, "rPr", "rStyle") or "")
        return _SCRIPTS.get(style.value(run, "rPr", "vertAlign") or "")

    def _resolved(self, key: str) -> Style:
        chain: list[Element] = []
        own = key
        while key in self._definitions and len(chain) < _LONGEST_CHAIN:
            chain.append(self._definitions[key])
            key = value_of(chain[-1], "basedOn") or ""
        names = [value_of(style, "name") or "" for style in chain] or [own]
        return Style(tuple(map(str.lower, names)), tuple(chain))
