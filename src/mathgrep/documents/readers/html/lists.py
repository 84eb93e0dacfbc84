"""Works out the marker that is printed before each item of a list."""

from collections.abc import Iterator
from itertools import count, repeat

from mathgrep.documents.readers.html.elements import classes_of, leading
from mathgrep.documents.readers.markers import BULLET, count_of, numeral
from mathgrep.documents.readers.markup import Element, name_of

LISTS = ("ul", "ol", "list", "itemizedlist", "orderedlist", "procedure")
ITEMS = ("li", "item", "list-item", "listitem", "step")

_NUMBERED = frozenset(["ol", "orderedlist", "procedure", "enumerated", "order", "ordered"])
_STYLE_ATTRIBUTES = ("number-style", "numeration", "list-type", "type")
_STYLES = {
    name: style
    for style, names in {
        "a": "a lower-alpha alpha-lower loweralpha",
        "A": "A upper-alpha alpha-upper upperalpha",
        "i": "i lower-roman roman-lower lowerroman",
        "I": "I upper-roman roman-upper upperroman",
    }.items()
    for name in names.split()
}
_HIGHEST = {"a": 26, "i": 39}
"""The highest number that each style writes in letters. Higher ones are written in digits."""
_MARKER_CLASSES = frozenset(["token", "ltx_tag"])


def markers(element: Element, name: str) -> Iterator[str]:
    stated = [element.get(attribute, "") for attribute in _STYLE_ATTRIBUTES]
    style = next(filter(None, map(_STYLES.get, [*stated, *classes_of(element)])), None)
    if not style and _NUMBERED.isdisjoint([name, *stated]):
        return repeat(BULLET)
    start = element.get("start") or element.get("start-value") or element.get("startingnumber", "")
    first = count_of(start, 1)
    return (f"{_numeral(number, style or '1')}." for number in count(first))


def _numeral(number: int, style: str) -> str:
    return numeral(number, style) if number <= _HIGHEST.get(style.lower(), 0) else str(number)


def stated_marker(item: Element) -> Element | None:
    """The element in which an item gives its own marker, such as "ⓐ" or "(ii)"."""
    first = next(leading(item), None)
    if first is not None and name_of(first) == "para":
        first = next(leading(first), None)
    if first is None or len(first) > 1:
        return None
    is_marker = name_of(first) == "label" or not _MARKER_CLASSES.isdisjoint(classes_of(first))
    return first if is_marker and first.find("{*}math") is None else None
