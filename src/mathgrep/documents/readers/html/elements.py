"""Small questions about an element, which the readers of a page's structure have in common."""

import re
from collections.abc import Iterator
from itertools import islice

from lxml import etree

from mathgrep.documents.readers.markup import Element, name_of, text_of

Visit = Iterator[None]
"""Reports an element's start, yields while its content is read, and then reports its end."""

NUMBER = r"(?:[A-Z]\.?)?\d{1,4}+(?:[.-]\d{1,4}+)*+[a-z']?"
"""Matches a number that a document states, such as "2.1", "A.3" or "4b"."""

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_LEADING = 4
_SOME_TEXT = re.compile(r"\S")


def id_of(element: Element | None) -> str | None:
    return None if element is None else element.get("id") or element.get(_XML_ID) or None


def classes_of(element: Element) -> list[str]:
    return element.get("class", "").split()


def words_of(element: Element | None) -> str:
    return "" if element is None else " ".join(text_of(element).split())


def has_text(element: Element) -> bool:
    return any(map(_SOME_TEXT.search, element.itertext(etree.Element)))


def parent_name(element: Element) -> str:
    parent = element.getparent()
    return "" if parent is None else name_of(parent)


def leading(element: Element) -> Iterator[Element]:
    """Yields the first few children, as long as none of the element's own text comes before."""
    text = element.text
    for child in islice(element, _LEADING):
        if text and not text.isspace():
            return
        if name_of(child):
            yield child
        text = child.tail


def label_of(element: Element | None) -> str:
    """The text of the `<label>` in which JATS and CNXML state a number, as in "Fig 1"."""
    return "" if element is None else words_of(next(element.iterchildren("{*}label"), None))
