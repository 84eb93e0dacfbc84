"""Builds the boxes for each element of Presentation MathML from those of its children."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain

from mathgrep.formula.layout import Box, Role, compound
from mathgrep.formula.notation import symbols
from mathgrep.formula.notation.symbols import Level
from mathgrep.formula.notation.tables import each
from mathgrep.formula.parsing.lines import aligned, unpadded, without_punctuation
from mathgrep.formula.parsing.rows import finish, fraction
from mathgrep.formula.parsing.tokens import GAP, NEW_LINE, SPACE, token, tokens

Children = list[list[Box]]
"""The boxes of each child of an element, as rows that are not yet finished."""
Attributes = Mapping[str, str]
Builder = Callable[[Children, Attributes], Sequence[Box]]

ARITIES = each("msub msup munder mover mfrac mroot", 2) | each("msubsup munderover", 3)
"""How many children these elements must have."""

_ENCLOSURES = {"radical": "√", "top": "bar", "bottom": "underline"}
_LARGE = {"Σ": "∑", "Π": "∏"}
"""Greek capitals that stand for large operators when their subscript is a range."""
_PRESCRIPTS_FOLLOW = compound(Role.CONTENT, "mprescripts")
_WIDE_SPACE = 0.9
"""The narrowest space, in ems, that separates two things and is not merely cosmetic."""


def padded(children: Children, count: int) -> Children:
    """Returns exactly `count` children, padding with empty ones or merging any surplus."""
    if len(children) == count:
        return children
    children = children + [[] for _ in range(count - len(children))]
    return [*children[: count - 1], joined(children[count - 1 :])]


def joined(children: Sequence[Sequence[Box]]) -> list[Box]:
    """The children as one row."""
    return list(chain.from_iterable(children))


def scripted(base: list[Box], below: list[Box], above: list[Box]) -> list[Box]:
    """A base followed by its scripts. Scripts on nothing are taken for prescripts."""
    if not (base or below) and all(box.key == "′" for box in above):
        return above  # The prime of f{}' is that of what precedes it.
    sub, sup = (Role.SUB, Role.SUP) if base else (Role.PRE_SUB, Role.PRE_SUP)
    if below and (row := finish(below)):
        if len(base) == 1 and base[0].text in _LARGE and any(one.text in ("=", "∈") for one in row):
            base = [token(_LARGE[base[0].text])]
        base.append(Box(sub, sub, "", (row,)))
    if len(above) > 1 and above[0].key == "′":  # f'^2 is the square of f'.
        primes = next((i for i, box in enumerate(above) if box.key != "′"), len(above))
        base.append(Box(sup, sup, "", (tuple(above[:primes]),)))
        above = above[primes:]
    if above and (row := finish(above)):
        base.append(Box(sup, sup, "", (row,)))
    return base


def _sub(children: Children, _: Attributes) -> list[Box]:
    base, below = padded(children, 2)
    return scripted(base, below, [])


def _sup(children: Children, _: Attributes) -> list[Box]:
    base, above = padded(children, 2)
    return scripted(base, [], above)


def _stacked(base: list[Box], below: list[Box], above: list[Box]) -> list[Box]:
    """Reads what stands under or over a base as an accent if possible, or else as a script."""
    if not (len(base) == 1 and 0 < base[0].level <= Level.ARROW):
        if len(below) == 1 and below[0].text in symbols.UNDER_MARKS:
            base, below = (
                [compound(Role.SCHEMA, symbols.UNDER_MARKS[below[0].text], finish(base))],
                [],
            )
        if len(above) == 1 and above[0].text in symbols.OVER_MARKS:
            base, above = (
                [compound(Role.SCHEMA, symbols.OVER_MARKS[above[0].text], finish(base))],
                [],
            )
    return scripted(base, below, above) if base else below + above


def _under(children: Children, _: Attributes) -> list[Box]:
    base, below = padded(children, 2)
    return _stacked(base, below, [])


def _over(children: Children, _: Attributes) -> list[Box]:
    base, above = padded(children, 2)
    return _stacked(base, [], above)


def _multiscripts(children: Children, _: Attributes) -> list[Box]:
    base, *scripts = children or [[]]
    before: list[Box] = []
    split = scripts.index([_PRESCRIPTS_FOLLOW]) if [_PRESCRIPTS_FOLLOW] in scripts else len(scripts)
    for i in range(0, split, 2):
        base = scripted(base, *padded(scripts[i : min(i + 2, split)], 2))
    for i in range(split + 1, len(scripts), 2):
        before += scripted([], *padded(scripts[i : i + 2], 2))
    return before + base


def _fraction(children: Children, attributes: Attributes) -> list[Box]:
    above, below = padded(children, 2)
    if attributes and _length(attributes.get("linethickness", "1")) == 0:
        return [compound(Role.SCHEMA, "atop", finish(above), finish(below))]
    return [fraction(finish(above), finish(below))]


def root(radicand: list[Box], index: list[Box]) -> list[Box]:
    """A root, whose index may be empty."""
    rows = (finish(radicand), finish(index)) if index else (finish(radicand),)
    return [compound(Role.SCHEMA, "√", *rows)]


def _fenced(children: Children, attributes: Attributes) -> list[Box]:
    separators = "".join(attributes.get("separators", ",").split())
    boxes = list(tokens(attributes.get("open", "(")))
    for i, child in enumerate(children):
        if i and separators:
            boxes += tokens(separators[min(i, len(separators)) - 1])
        boxes += child
    return [*boxes, *tokens(attributes.get("close", ")"))]


def _enclosed(children: Children, attributes: Attributes) -> list[Box]:
    if label := _ENCLOSURES.get(attributes.get("notation", "")):
        return [compound(Role.SCHEMA, label, finish(joined(children)))]
    return joined(children)


def _length(text: str) -> float | None:
    try:
        return float(text.rstrip("abcdefghijklmnopqrstuvwxyz% "))
    except ValueError:
        return None


def breaks_line(attributes: Attributes) -> bool:
    return attributes.get("linebreak", "").endswith("newline")


def _space(_: Children, attributes: Attributes) -> list[Box]:
    if breaks_line(attributes):
        return [NEW_LINE]
    width = attributes.get("width", "")
    length = _length(width)
    if width.endswith("em") and (length or 0) >= _WIDE_SPACE:
        return [GAP]
    is_named = length is None and width.endswith("space") and not width.startswith("negative")
    return [SPACE] if is_named or (length or 0) > 0 else []


def _cells(children: Children, _: Attributes) -> list[Box]:
    """Builds a table row. `table` finishes the cells, once it knows they are not an alignment."""
    return [compound(Role.CELLS, "", *map(tuple, children))]


def table(children: Children, attributes: Attributes) -> list[Box]:
    """Builds a matrix or, if the table only aligns lines or has one cell, the formula in it."""
    rows = [
        child[0].rows if child[0].role == Role.CELLS else [child] for child in children if child
    ]
    lines = [[unpadded(cell) for cell in cells] for cells in rows]
    lines = [cells for cells in lines if any(cells)]
    if _is_alignment(lines, attributes) or (len(lines) == 1 and sum(map(bool, lines[0])) == 1):
        return aligned(lines)
    while lines and not any(cells[0] for cells in lines):  # An empty first column prints nothing.
        lines = [cells[1:] for cells in lines]
    finished = tuple([box for box in map(_table_row, lines) if box.rows])
    return [compound(Role.TABLE, "", finished)] if finished else []


def _table_row(line: Children) -> Box:
    cells = [without_punctuation(finish(cell)) for cell in line]
    while cells and not cells[-1]:
        cells.pop()
    return compound(Role.CELLS, "", *cells)


def _is_alignment(lines: list[Children], attributes: Attributes) -> bool:
    # The first test is how math-core marks an alignment, the second how LaTeXML and MathJax do.
    if attributes.get("displaystyle") == "true" and attributes.get("scriptlevel") == "0":
        return True
    if attributes.get("columnspacing", "").startswith(("0pt", "0em")):
        return True
    return bool(lines) and all(
        any(cell and cell[0].level == Level.RELATION for cell in cells[1:]) for cells in lines
    )


ELEMENTS: dict[str, Builder] = {
    "msub": _sub,
    "msup": _sup,
    "msubsup": lambda children, _: scripted(*padded(children, 3)),
    "munder": _under,
    "mover": _over,
    "munderover": lambda children, _: _stacked(*padded(children, 3)),
    "mmultiscripts": _multiscripts,
    "mprescripts": lambda *_: [_PRESCRIPTS_FOLLOW],
    "mfrac": _fraction,
    "msqrt": lambda children, _: root(joined(children), []),
    "mroot": lambda children, _: root(*padded(children, 2)),
    "mfenced": _fenced,
    "menclose": _enclosed,
    "mspace": _space,
    "mtable": table,
    "mtr": _cells,
    "mlabeledtr": lambda children, attributes: _cells(children[1:], attributes),
    "maction": lambda children, _: joined(children[:1]),
    "mphantom": lambda *_: [],
    "annotation": lambda *_: [],
    "annotation-xml": lambda *_: [],
}
"""The builder for each element. Any other, such as `mrow`, is replaced by its children."""
