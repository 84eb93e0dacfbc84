"""Parses XML and HTML safely: entities cannot reach files or the network, or grow without limit."""

import io
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from html import escape
from html.entities import html5
from typing import Any, NamedTuple

from lxml import etree

from mathgrep.documents.readers.decoding import decode
from mathgrep.documents.readers.encodings import in_markup
from mathgrep.runtime.errors import Error

Element = etree._Element

_COUNTED_LINES = 65_000
"""libxml2 keeps an element's line in 16 bits, so it can count only about this many lines."""

_DECLARED = re.compile(r"""<!ENTITY\s++([\w.:-]++)\s++["']""")
_PARAMETER = re.compile(r"%[\w.:-]++;")
_INTERNAL_DTD = re.compile(r"<!DOCTYPE[^\[<>]*+\[.*?(?:\]\s*+>|\Z)", re.DOTALL)
_REFERENCE = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|&(?!#|(?:amp|lt|gt);)([\w.:-]++);"
    r"|<\?CDATA(?P<text>\s.*?)(?:\?>|\Z)",
    re.DOTALL,
)


class Tree(NamedTuple):
    """A parsed file with line numbers. Comments stay in the tree, since they take up lines."""

    root: Element
    lines: Mapping[Element, int]
    """The line of each element. It is empty unless the file is too long for libxml2 to count."""

    def line(self, element: Element) -> int:
        """Returns the line on which the element's start tag ends."""
        return self.lines.get(element) or element.sourceline or 1


def parse_xml(data: bytes) -> Element:
    """Returns the root of a part in an archive, without comments and processing instructions.

    A prefix need not be declared: some versions of pandoc leave one out of the slides they write.
    """
    text = decode(data, in_markup)
    try:
        root = xml_tree(text).root
    except Error:
        parser = _xml_parser(recover=True)
        with suppress(etree.XMLSyntaxError):
            root = etree.fromstring(_self_contained(text).encode(errors="replace"), parser)
        if {entry.type_name for entry in parser.error_log} != {"NS_ERR_UNDEFINED_NAMESPACE"}:
            raise
    etree.strip_tags(root, etree.Comment, etree.ProcessingInstruction)
    return root


def xml_tree(text: str) -> Tree:
    data = _self_contained(text).encode(errors="replace")
    try:
        return _with_lines(etree.fromstring(data, _xml_parser()), data, _xml_parser)
    except etree.XMLSyntaxError as problem:
        raise Error(f"damaged XML: {' '.join(problem.msg.split())}") from None


def html_tree(text: str) -> Tree:
    """Parses HTML as forgivingly as a browser does."""
    # The added tag gives a root even to a text that has no elements.
    data, parser = b"<html>" + text.encode(errors="replace"), _html_parser()
    root = etree.fromstring(data, parser)
    if any(entry.type_name == "ERR_RESOURCE_LIMIT" for entry in parser.error_log):
        raise Error("its elements are nested too deeply")
    return _with_lines(root, data, _html_parser)


def roots(root: Element) -> list[Element]:
    """Returns the root and its siblings: content after `</html>` gets a root of its own."""
    return [root, *root.itersiblings(etree.Element)]


def name_of(element: Element) -> str:
    """Returns the element's name without namespace or prefix, or "" for a comment."""
    tag = element.tag
    return _local_name(tag) if isinstance(tag, str) else ""


@lru_cache(maxsize=1024)
def _local_name(tag: str) -> str:
    return tag.rpartition("}")[2].rpartition(":")[2]


def text_of(element: Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def _xml_parser(**options: Any) -> Any:
    # `collect_ids` stays on, since turning it off makes libxml2 load the external DTD.
    return etree.XMLParser(
        encoding="utf-8", resolve_entities="internal", no_network=True, **options
    )


def _html_parser(**options: Any) -> Any:
    # Tags left open nest deeply on ordinary pages; `huge_tree` allows 2,048 levels instead of 256.
    return etree.HTMLParser(encoding="utf-8", huge_tree=True, **options)


class _StartLines:
    """A parser's target that notes on which line each element starts."""

    def __init__(self) -> None:
        self.line = 0
        self.lines: list[int] = []

    def start(self, tag: str, attributes: object) -> None:
        self.lines.append(self.line)

    def close(self) -> list[int]:
        return self.lines


def _with_lines(root: Element, data: bytes, new_parser: Callable[..., Any]) -> Tree:
    """Adds line numbers to a tree.

    A long file is parsed again, a line at a time, only to count. Building the tree itself that way
    would take quadratic time.
    """
    if data.count(b"\n") < _COUNTED_LINES:
        return Tree(root, {})
    starts = _StartLines()
    parser = new_parser(target=starts)
    for line in io.BytesIO(data):
        starts.line += 1
        parser.feed(line)
    elements = (element for top in roots(root) for element in top.iter(etree.Element))
    return Tree(root, dict(zip(elements, parser.close(), strict=False)))


def _self_contained(text: str) -> str:
    """Resolves the entities that need another file: HTML's are spelt out, and others dropped.

    Some publishers write a CDATA section as a processing instruction, which becomes text too.
    """
    text = _INTERNAL_DTD.sub(lambda dtd: _PARAMETER.sub("", dtd[0]), text, count=1)
    declared = set(_DECLARED.findall(text)) if "<!ENTITY" in text else set()

    def spelled(match: re.Match[str]) -> str:
        if match["text"]:
            return escape(match["text"].removeprefix(" "))
        if not match[1] or match[1] in declared:
            return match[0]
        return "".join(f"&#{ord(character)};" for character in html5.get(f"{match[1]};", " "))

    return _REFERENCE.sub(spelled, text)
