"""Recognises a heading, and finds its label and its stated number."""

import re
from itertools import islice
from typing import NamedTuple

from mathgrep.documents.readers.html.elements import (
    NUMBER,
    classes_of,
    id_of,
    label_of,
    leading,
    parent_name,
    words_of,
)
from mathgrep.documents.readers.markup import Element, name_of

LEVELS = {f"h{level}": level for level in range(1, 7)}
TITLES = ("title", "head", "article-title")
SECTIONS = frozenset(
    """
    abstract ack app appendix article book chapter div div1 div2 div3 div4 document glossary part
    preface sec sect1 sect2 sect3 sect4 sect5 section simplesect sub-article subsection
    """.split()  # noqa: SIM905
)
"""The elements of XML whose title is a heading, at the level of their nesting."""

_NUMBER_CLASSES = frozenset(
    """
    chapter-number codenumber header-section-number ltx_tag mw-headline-number section-number
    titlemark
    """.split()  # noqa: SIM905
)
_STATED = re.compile(rf"§?\s*({NUMBER}|[A-Z]|[IVX]+)\.?")
_NEARBY = 8


class Heading(NamedTuple):
    label: str | None
    number: str | None
    taken: list[Element]
    """The elements that hold its number, and so are no part of its name."""


def is_of_a_section(title: Element, name: str) -> bool:
    if name == "article-title":
        return parent_name(title) in ("title-group", "front")
    section = _section_of(title)
    return section is not None and name_of(section) in SECTIONS


def heading_of(element: Element, name: str) -> Heading:
    if name in TITLES:
        section = _section_of(element)
        stated = _STATED.fullmatch(label_of(section))
        return Heading(id_of(section) or id_of(element), stated and stated[1], [])
    within = list(islice(element.iterdescendants("{*}span", "{*}a"), _NEARBY))
    anchors = (id_of(one) or one.get("name") for one in within if _is_anchor(one))
    label = id_of(element) or _label_around(element) or next(filter(None, anchors), None)
    for one in within:
        is_number = not _NUMBER_CLASSES.isdisjoint(classes_of(one))
        if is_number and (stated := _STATED.fullmatch(words_of(one))):
            # PreTeXt puts a hidden "Section" before the number.
            hidden = [word for word in within if classes_of(word) == ["type"]]
            has_name = len(words_of(element)) > sum(len(words_of(e)) + 1 for e in [one, *hidden])
            return Heading(label, stated[1], [one, *hidden] if has_name else [])
    return Heading(label, None, [])


def _section_of(title: Element) -> Element | None:
    parent = title.getparent()
    return parent.getparent() if parent is not None and name_of(parent) == "info" else parent


def _is_anchor(element: Element) -> bool:
    return name_of(element) == "a" or "mw-headline" in classes_of(element)


def _label_around(heading: Element) -> str | None:
    """Sphinx, Quarto, LaTeXML and PreTeXt label the section that the heading opens."""
    parent = heading.getparent()
    if parent is None or not (name_of(parent) == "section" or "section" in classes_of(parent)):
        return None
    first = next((child for child in leading(parent) if name_of(child) in LEVELS), None)
    return id_of(parent) if first is heading else None
