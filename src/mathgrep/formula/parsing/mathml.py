"""Parses MathML into a layout.

A regular expression splits the markup into pieces, in place of an XML parser. That is several times
as fast, because the result for a repeated piece such as `<mi>x</mi>` is cached. It also tolerates
the mistakes of web pages, such as undeclared prefixes, and cannot reach a file or the network.
"""

import re
from collections.abc import Iterator
from functools import cache
from html import escape, unescape
from itertools import chain

from msgspec import Struct

from mathgrep.formula.layout import Box, Role, Row
from mathgrep.formula.limits import MAX_DEPTH, UnreadableError
from mathgrep.formula.notation.fonts import font_named
from mathgrep.formula.parsing import content, presentation
from mathgrep.formula.parsing.presentation import Attributes, Builder
from mathgrep.formula.parsing.rows import finish
from mathgrep.formula.parsing.tokens import CACHE_SIZE, GAP, NEW_LINE, SPACE, as_function, tokens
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
_HTML_VARIANTS = {"b": "bold", "code": "monospace", "math-core-sans-serif-font": "sans-serif"}
_MAX_OPEN_TAGS = 2 * MAX_DEPTH
_UNPAIRED_TAG = "a tag had no partner, so the end of its element was guessed"
_WIDE_SPACES = frozenset("\N{EM SPACE}\N{EM QUAD}")


class _Start(Struct, frozen=True, gc=False):
    """A start tag."""

    build: Builder | None
    attributes: Attributes
    parsed_pieces: "_PieceCache"
    """The cache of parsed pieces for the font that applies inside this element."""


_PieceCache = Cache[str, Row | Box | _Start | bool]


@cache
def _piece_cache(variant: str, is_cut: bool) -> _PieceCache:
    """Returns the cache for one `mathvariant`. Pieces that are cut lack their outer `<` and `>`."""
    return Cache(
        lambda piece: _parse_piece(f"<{piece}>" if is_cut else piece, variant, is_cut), CACHE_SIZE
    )


def read_mathml(source: str, *, is_converted: bool) -> Row:
    """The layout of Presentation or Content MathML."""
    if not is_converted and "<!" in source:
        source = _DECLARATION.sub(lambda match: escape(match[1] or ""), source)
    # math-core puts nothing between elements, so a plain split is enough for its output.
    pieces = source[1:-1].split("><") if is_converted else _PIECE.findall(source)
    # All elements append to one row. An element with a builder replaces its children there.
    boxes: list[Box] = []
    ends: list[int] = []
    stack: list[tuple[_Start, list[int], _PieceCache]] = []
    parsed_pieces = _piece_cache("", is_converted)
    # The second part supplies the end tags that truncated markup lacks.
    for piece in pieces if is_converted else chain(pieces, iter(lambda: "</>" * bool(stack), "")):
        parsed = parsed_pieces[piece]
        if type(parsed) is tuple:
            boxes += parsed
            ends.append(len(boxes))
        elif parsed is True:
            if not stack:
                continue
            bounds = ends
            start, ends, parsed_pieces = stack.pop()
            if build := start.build:
                first = at = bounds.pop(0)
                children = []
                for end in bounds:
                    children.append(boxes[at:end])
                    at = end
                boxes[first:] = build(children, start.attributes)
            ends.append(len(boxes))
        elif type(parsed) is _Start:
            stack.append((parsed, ends, parsed_pieces))
            ends, parsed_pieces = [len(boxes)], parsed.parsed_pieces
            if len(stack) > _MAX_OPEN_TAGS:
                raise UnreadableError
        elif parsed is SPACE:
            if ends and len(boxes) > ends[0] and boxes[-1].role == Role.NUMBER:
                boxes.append(SPACE)
            ends.append(len(boxes))
    return finish(boxes)


def mathml_faults(source: str) -> Iterator[str]:
    """Describes the tags that lack a partner, and the elements with too few or many children."""
    names: list[str] = []
    counts = [0]
    for piece in _PIECE.findall(_DECLARATION.sub("", source)):
        if piece.startswith("</"):
            if not names or piece[2:-1].strip().rpartition(":")[2] != names[-1]:
                yield _UNPAIRED_TAG
                return
            name, count = names.pop(), counts.pop()
            if (wanted := presentation.ARITIES.get(name, count)) != count:
                yield f"<{name}> takes {wanted} children and had {count}, so they were made to fit"
        elif parts := _PARTS.fullmatch(piece):
            counts[-1] += 1
            if not parts[4] and not parts[2].endswith("/>"):
                names.append(parts[1])
                counts.append(0)
    if names:
        yield _UNPAIRED_TAG


def text_of(source: str) -> str:
    """The characters of MathML, without its tags."""
    return unescape(re.sub(_TAG, " ", source))


def _parse_piece(piece: str, variant: str, is_cut: bool) -> Row | Box | _Start | bool:
    """Parses one piece of markup.

    The result is the boxes of a whole element, `SPACE` for a narrow space, a `_Start` for a start
    tag, True for an end tag, or False for a piece to ignore.
    """
    if piece.startswith("</"):
        return True
    parts = _PARTS.fullmatch(piece)
    if not parts:
        ignored = piece.isspace() or piece.startswith("<?")
        return not ignored and tokens(unescape(piece), variant, prose=True)
    name, tag, text, end_tag = parts.groups()
    attributes = {key: unescape(value) for key, _, value in _ATTRIBUTE.findall(tag)}
    style = attributes.get("class", "") if name == "span" else name
    variant = attributes.get("mathvariant") or _HTML_VARIANTS.get(style, variant)
    build = _ELEMENTS.get(name) or content.unknown_element(name)
    if not end_tag and not tag.endswith("/>"):
        return _Start(build, attributes, _piece_cache(font_named(variant), is_cut))
    text = unescape(text)
    boxes = tokens(text, variant, prose=name not in ("mi", "ci"))
    if build:
        boxes = tuple(build([list(boxes)] if boxes else [], attributes))
    elif name == "mo":
        boxes = tuple(map(as_function, boxes))
    if boxes:
        return SPACE if boxes == (SPACE,) else boxes
    if presentation.breaks_line(attributes):
        return (NEW_LINE,)
    return (GAP,) if _WIDE_SPACES.intersection(text) else SPACE if text.isspace() else ()
