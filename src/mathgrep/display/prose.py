"""Prepares passages for the templates: their runs of words, and the boxes and lists around them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from mathgrep.documents.document import CELL_BREAK, LINE_BREAK, Block, Box, Math, Passage, Span
from mathgrep.text.words import WORD

_PIECE = re.compile(rf"{WORD.pattern}|.", re.DOTALL)
_PUNCTUATION = re.compile(r" *([.,;:!?。，；]*) *")
_MARGIN = 1.5
_DEEPEST = 12
"""Boxes and lists are not nested more deeply than this."""


class Run(NamedTuple):
    """A formula, or words that look alike. The run of something that was left out is empty."""

    content: str | Math
    is_marked: bool = False
    spans: tuple[Span, ...] = ()
    punctuation: str = ""
    """What follows a displayed formula on its line."""


class Group(NamedTuple):
    """What holds passages, each of which is given by its index."""

    kind: Literal["box", "list", "item", "table"]
    members: "list[Group | int]"
    block: Block | None = None
    marker: str = ""


def cells(passage: Passage, is_marked: Callable[[str | Math], bool]) -> list[list[Run]]:
    """The runs in each cell of a passage. One that is no row of a table has a single cell."""
    found: list[list[Run]] = [[]]
    for run in _runs(passage, is_marked):
        if run.content == CELL_BREAK:
            found.append([])
        else:
            found[-1].append(run)
    return list(map(punctuated, found))


def punctuated(runs: Iterable[Run]) -> list[Run]:
    """Moves the punctuation after each displayed formula onto that formula's line."""
    found: list[Run] = []
    for run in runs:
        last = found[-1].content if found else None
        if isinstance(last, Math) and last.display and isinstance(run.content, str) and run.content:
            opening = _PUNCTUATION.match(run.content)
            assert opening
            found[-1] = found[-1]._replace(punctuation=found[-1].punctuation + opening[1])
            if rest := run.content[opening.end() :].removeprefix(LINE_BREAK):
                found.append(run._replace(content=rest))
        else:
            found.append(run)
    return found


def padded(box: Box) -> Box:
    """A box on a page, with a little of the paper around it."""
    left, top, right, bottom = box
    return left - _MARGIN, top - _MARGIN, right + _MARGIN, bottom + _MARGIN


def snippet(fragments: Iterable[tuple[str | Math, bool]]) -> list[Run]:
    return punctuated(Run(content, is_marked) for content, is_marked in fragments)


def _runs(passage: Passage, is_marked: Callable[[str | Math], bool]) -> Iterator[Run]:
    starting: dict[int, list[Span]] = {}
    for span in passage.spans:
        starting.setdefault(span.start, []).append(span)
    edges = {edge for span in passage.spans for edge in (span.start, span.end)}
    at, spans = 0, tuple[Span, ...]()
    for content, marked in [*_stretches(passage, is_marked), ("", False)]:
        end = at + (len(content) if isinstance(content, str) else 1)
        cuts = [at, *(edge for edge in range(at + 1, end) if edge in edges), end]
        for start, stop in pairwise(cuts):
            opened = starting.pop(start, [])
            yield from (Run("", spans=(one,)) for one in opened if one.role == "omitted")
            spans = tuple(one for one in (*spans, *opened) if one.end > start)
            piece = content[start - at : stop - at] if isinstance(content, str) else content
            if piece:
                yield Run(piece, marked, spans)
        at = end


def _stretches(
    passage: Passage, is_marked: Callable[[str | Math], bool]
) -> Iterator[tuple[str | Math, bool]]:
    """Each formula, each break, and the longest stretches of words that are marked or are not."""
    for part in passage.parts:
        if isinstance(part, Math):
            yield part, is_marked(part)
            continue
        for text in re.split(f"([{CELL_BREAK}{LINE_BREAK}])", part):
            pieces = (one[0] for one in _PIECE.finditer(text))
            yield from (("".join(run), marked) for marked, run in groupby(pieces, is_marked))


def grouped(
    passages: Sequence[Passage], indexes: Iterable[int], depth: int = 0
) -> list[Group | int]:
    """These passages, within their boxes, tables and lists."""

    def box_of(index: int) -> Block | None:
        boxes = [one for one in passages[index].blocks if one.kind not in ("heading", "table")]
        return boxes[depth] if depth < min(len(boxes), _DEEPEST) else None

    def table_of(index: int) -> int | None:
        blocks = passages[index].blocks
        return blocks[-1].first if blocks and blocks[-1].kind == "table" else None

    found: list[Group | int] = []
    for box, inside in groupby(indexes, box_of):
        if box:
            found.append(Group("box", grouped(passages, inside, depth + 1), box))
            continue
        for table, rows in groupby(inside, table_of):
            own = list(rows)
            found += _listed(passages, own, 1) if table is None else [Group("table", [*own])]
    return found


def _listed(passages: Sequence[Passage], indexes: Iterable[int], depth: int) -> list[Group | int]:
    def depth_of(index: int) -> int:
        item = passages[index].item
        return min(item.depth, _DEEPEST) if item else 0

    found: list[Group | int] = []
    for is_list, run in groupby(indexes, lambda index: depth_of(index) >= depth):
        if not is_list:
            found += run
            continue
        items: list[tuple[str, list[int]]] = []
        for index in run:
            item = passages[index].item
            marker = item.marker if item and depth_of(index) == depth else ""
            if marker or not items:
                items.append((marker, []))
            items[-1][1].append(index)
        members = (Group("item", _listed(passages, own, depth + 1), None, by) for by, own in items)
        found.append(Group("list", [*members]))
    return found
