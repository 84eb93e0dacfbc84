"""Unwraps a displayed formula from its environment, and splits an alignment into its rows."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence

ALIGNMENTS = frozenset(
    {"align", "alignat", "xalignat", "xxalignat", "flalign", "eqnarray", "IEEEeqnarray", "gather"}
    | {"aligned", "alignedat", "split", "gathered", "IEEEeqnarraybox", "IEEEeqnarrayboxm"}
)
"""The environments in which each row is a formula of its own."""
WRAPPERS = frozenset(
    ["equation", "displaymath", "math", "multline", "dmath", "subequations", "empheq"]
)
"""The environments that hold one formula, even if they break it into lines as `multline` does."""

_MAX_WRAPPERS = 4
_WITH_ARGUMENT = (
    "alignat",
    "alignedat",
    "IEEEeqnarray",
    "IEEEeqnarraybox",
    "IEEEeqnarrayboxm",
    "empheq",
)
_ANNOTATION = (
    r"\\label\s*+\{[^{}]*+\}|\\(?:nonumber|notag|displaybreak|IEEEeqnarraynumspace)(?![a-zA-Z])"
    r"|\\IEEE(?:yes|no)(?:sub)?number(?![a-zA-Z])\*?"
)
_LABEL_OR_TAG = re.compile(
    r"\\label\s*+\{(?P<label>[^{}]*+)\}|\\tag\*?\s*+\{(?P<tag>[^{}]*+)\}|\\.|%.*+"
)
_NEARBY = 200
_LEADING = re.compile(rf"(?:\s++|{_ANNOTATION}|%.*+\n)*+")
_TRAILING = re.compile(_ANNOTATION)
_NOTHING = re.compile(rf"(?:[\s&.,;]++|{_ANNOTATION}|\\tag\*?\{{[^{{}}]*+\}}|\\\\|%.*+)*+")
_BEGIN = re.compile(r"(?:\\displaystyle\s*+)?\\begin\s*+\{([a-zA-Z]++)\*?\}(?:\[[tbc]\])?")
_ARGUMENT = re.compile(
    r"\s*+(?:\[(?:[^\[\]{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\]\s*+){0,3}\{(?:[^{}]|\{[^{}]*+\})*+\}"
)
_SETTINGS = re.compile(r"\[(?:label|number|style|compact|spread|frame)[^\[\]]*+\]")
_STRUCTURE = re.compile(
    r"(?P<open>\{|\\begin\s*+\{[^{}]*+\})|(?P<close>\})|(?P<end>\\end\s*+\{[^{}]*+\})"
    r"|(?P<row>\\\\\*?(?:\[\s*+-?[\d.]*+\s*+(?:[a-z]{2}|\\[a-zA-Z]++)\s*+\])?)|\\.|%.*+"
)


AnnotatedRow = tuple[int, str, Sequence[str], str | None]
"""A row's offset, its text, its labels, and the number that its `\\tag` states."""


def annotated_rows(source: str) -> list[AnnotatedRow]:
    """A label that stands outside the rows, in an environment around them, goes to the first."""
    found = list(rows(source))
    starts = [start for start, _ in found]
    labels: list[list[str]] = [[] for _ in found]
    tags: list[str | None] = [None] * len(found)
    for mark in _LABEL_OR_TAG.finditer(source) if found else ():
        at = max(0, bisect(starts, mark.start()) - 1)
        end = starts[at] + len(found[at][1])
        between = source[end : min(mark.start(), end + _NEARBY)]
        if "\\\\" in between and at + 1 < len(found):
            at += 1
        elif r"\end" in between:
            at = 0
        if mark["label"]:
            labels[at].append(mark["label"].strip())
        elif mark["tag"]:
            tags[at] = mark["tag"].strip("()$ ")
    return [(*row, own, tag) for row, own, tag in zip(found, labels, tags, strict=True)]


def rows(source: str, wrappers: int = 0) -> Iterator[tuple[int, str]]:
    """Yields the offset and text of each formula in a source, without labels at its ends."""
    start = _end_of(_LEADING, source, 0)
    spans = _spans(source, start) if wrappers < _MAX_WRAPPERS else None
    if spans is None:
        yield start, _without_trailing_annotations(source[start:])
        return
    for start, end in spans:
        if _end_of(_NOTHING, row := source[start:end], 0) < len(row):
            yield from ((start + offset, formula) for offset, formula in rows(row, wrappers + 1))


def _spans(source: str, start: int) -> list[tuple[int, int]] | None:
    """Returns the spans of the rows, or None unless the source is one alignment or wrapper."""
    opening = _BEGIN.match(source, start)
    if not opening or not (opening[1] in ALIGNMENTS or opening[1] in WRAPPERS):
        return None
    name, start = opening[1], opening.end()
    if name.endswith(_WITH_ARGUMENT):
        start = _end_of(_ARGUMENT, source, start)
    elif name == "dmath":
        start = _end_of(_SETTINGS, source, start)
    spans: list[tuple[int, int]] = []
    depth = 0
    for token in _STRUCTURE.finditer(source, start):
        kind = token.lastgroup
        if kind == "end" and not depth:
            is_all = _end_of(_NOTHING, source, token.end()) == len(source)
            return [*spans, (start, token.start())] if is_all else None
        if kind == "row" and not depth and name in ALIGNMENTS:
            spans.append((start, token.start()))
            start = token.end()
        depth = max(0, depth + (kind == "open") - (kind in ("close", "end")))
    return None


def _without_trailing_annotations(row: str) -> str:
    end = len(row)
    for annotation in reversed(list(_TRAILING.finditer(row))):
        if row[annotation.end() : end].strip():
            break
        end = annotation.start()
    return row[:end].rstrip()


def _end_of(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position
