"""MathML to layout.

The markup is cut into tags by a pattern, not by an XML parser. That is several times as fast,
since what a repeated piece such as `<mi>x</mi>` means is remembered; it forgives what web pages
get wrong, such as undeclared prefixes; and it has no way to reach a file or the network.
"""

import re
from functools import cache
from html import escape, unescape
from itertools import chain, pairwise

from msgspec import Struct

from mathgrep.formula.layout import Box, Row
from mathgrep.formula.limits import MAX_DEPTH, UnreadableError
from mathgrep.formula.notation.fonts import font_named
from mathgrep.formula.parsing import content, presentation
from mathgrep.formula.parsing.presentation import Attributes, Builder
from mathgrep.formula.parsing.rows import finish
from mathgrep.formula.parsing.tokens import CACHE_SIZE, GAP, as_function, tokens
from mathgrep.runtime.caches import Cache

_TAG = r"""<[^<>"']*+(?:(?:"[^"]*+"|'[^']*+')[^<>"']*+)*+>"""
_END_TAG = r"</[^<>]*+>"
_PIECE = re.compile(rf"{_END_TAG}|{_TAG}(?:(?<!/>)[^<]++{_END_TAG})?|[^<]++|<")
"""An end tag, an element that holds only text, another tag, or loose text."""
_PARTS = re.compile(rf"(?=<(?:[\w.-]+:)?([\w.-]+))({_TAG})([^<]*)(<.*)?", re.DOTALL)
_ATTRIBUTE = re.compile(r"""\s([\w:-]+)\s*=\s*(["'])(.*?)\2""", re.DOTALL)
_DECLARATION = re.compile(
    r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<![^\[>]*(?:\[.*?(?:\]|\Z))?[^>]*>?", re.DOTALL
)
_ELEMENTS = presentation.ELEMENTS | content.ELEMENTS
_HTML_VARIANTS = {"b": "bold", "code": "monospace"}
_WIDE_SPACES = frozenset("\N{EM SPACE}\N{EM QUAD}")


class _Start(Struct, frozen=True, gc=False):
    """A start tag."""

    build: Builder | None
    attributes: Attributes
    meanings: "_Meanings"
    """Of the pieces within it."""


_Meanings = Cache[str, Row | _Start | bool]


@cache
def _meanings_in(variant: str) -> _Meanings:
    """What each piece means in one `mathvariant`."""
    return Cache(lambda piece: _meaning(piece, variant), CACHE_SIZE)


def read_mathml(source: str, *, is_converted: bool) -> Row:
    """The layout of Presentation or Content MathML."""
    if "<!" in source:
        source = _DECLARATION.sub(lambda match: escape(match[1] or ""), source)
    # math-core puts nothing between elements, so there the pattern can be spared.
    pieces = source.replace("><", ">\0<").split("\0") if is_converted else _PIECE.findall(source)
    # All elements add to one row, from which those with a builder take their children back.
    boxes: list[Box] = []
    ends: list[int] = []
    stack: list[tuple[_Start, list[int], _Meanings]] = []
    meanings = _meanings_in("")
    unclosed = iter(lambda: "</>" if stack else "", "")  # The end tags that a cut-off text lacks.
    for piece in chain(pieces, unclosed):
        meaning = meanings[piece]
        if meaning is True:
            if not stack:
                continue
            bounds = ends
            start, ends, meanings = stack.pop()
            if start.build:
                first = bounds[0]
                children = [boxes[a:b] for a, b in pairwise(bounds)]
                boxes[first:] = start.build(children, start.attributes)
            ends.append(len(boxes))
        elif type(meaning) is tuple:
            boxes += meaning
            ends.append(len(boxes))
        elif type(meaning) is _Start:
            stack.append((meaning, ends, meanings))
            ends, meanings = [len(boxes)], meaning.meanings
            if len(stack) > 2 * MAX_DEPTH:
                raise UnreadableError
    return finish(boxes)


def text_of(source: str) -> str:
    """The characters of MathML, without its tags."""
    return unescape(re.sub(_TAG, " ", source))


def _meaning(piece: str, variant: str) -> Row | _Start | bool:
    """The boxes of a whole element, or a start tag, or True for an end tag, or else False."""
    if piece.startswith("</"):
        return True
    parts = _PARTS.fullmatch(piece)
    if not parts:
        ignored = piece.isspace() or piece.startswith("<?")
        return not ignored and tokens(unescape(piece), variant, prose=True)
    name, tag, text, end_tag = parts.groups()
    attributes = {key: unescape(value) for key, _, value in _ATTRIBUTE.findall(tag)}
    variant = attributes.get("mathvariant") or _HTML_VARIANTS.get(name, variant)
    build = _ELEMENTS.get(name)
    if not end_tag and not tag.endswith("/>"):
        return _Start(build, attributes, _meanings_in(font_named(variant)))
    text = unescape(text)
    boxes = tokens(text, variant, prose=name not in ("mi", "ci"))
    if build:
        return tuple(build([list(boxes)] if boxes else [], attributes))
    if name == "mo":
        boxes = tuple(map(as_function, boxes))
    return boxes or ((GAP,) if _WIDE_SPACES.intersection(text) else ())
