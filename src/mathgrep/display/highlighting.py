"""Carries the highlights of a formula's layout over to the formula as its author wrote it.

The two have nearly the same characters in the same order, so those are aligned as in a diff.
"""

import unicodedata
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby

from lxml import etree

from mathgrep.display.operators import Element
from mathgrep.display.written import ROWS, TOKENS

_MOST_COMPARED = 1000
"""Aligning takes quadratic time, so no more characters than this are aligned unless all agree."""
_SAME = str.maketrans({"-": "−", "∣": "|", "∥": "‖", "⋅": "·", "∗": "*", "'": "′"})


def highlight(root: Element, model: Element) -> None:
    """Gives the class `match` to the parts of `root` that have it in `model`."""
    chosen = {one for match in model.iterfind(".//*[@class='match']") for one in match.iter()}
    theirs, ours = list(_characters(model)), list(_characters(root))
    pairs = _aligned("".join(one for one, _ in theirs), "".join(one for one, _ in ours))
    marks: dict[Element, bool] = {}
    for there, here in pairs:
        marks[ours[here][1]] = marks.get(ours[here][1], False) or theirs[there][1] in chosen
    _mark(root, marks)


def _characters(root: Element) -> Iterator[tuple[str, Element]]:
    for one in root.iter():
        if one.tag in ("msqrt", "mroot"):
            yield "√", one
        elif one.tag in TOKENS:
            for character in unicodedata.normalize("NFKC", one.text or "").translate(_SAME):
                if unicodedata.category(character) not in ("Zs", "Cf", "Cc", "Mn"):
                    yield character, one


def _aligned(theirs: str, ours: str) -> Iterator[tuple[int, int]]:
    if ours.startswith(theirs):  # A layout has no punctuation at its end.
        yield from ((at, at) for at in range(len(theirs)))
        return
    matcher = SequenceMatcher(None, theirs[:_MOST_COMPARED], ours[:_MOST_COMPARED], autojunk=False)
    for change, start, end, own_start, own_end in matcher.get_opcodes():
        if change in ("equal", "replace"):
            yield from zip(range(start, end), range(own_start, own_end), strict=False)


def _mark(parent: Element, marks: dict[Element, bool]) -> bool | None:
    """Highlights the children that match, unless all of `parent` does, which is then returned.

    It is None for a space or the like, which is highlighted only between two matches.
    """
    children = [(child, _mark(child, marks)) for child in parent]
    states = {marks.get(parent), *(state for _, state in children)} - {None}
    if True not in states:
        return False if states else None
    if states == {True} and parent.tag != "math":
        return True
    for is_open, run in groupby(children, lambda child: child[1] is not False):
        members = list(run)
        matches = [at for at, (_, state) in enumerate(members) if state]
        if is_open and matches:
            _wrap(parent, [child for child, _ in members[matches[0] : matches[-1] + 1]])
    return False


def _wrap(parent: Element, run: list[Element]) -> None:
    if parent.tag not in ROWS:
        for one in run:
            one.set("class", f"{one.get('class', '')} match".strip())
        return
    # A browser infers a sign's form from its place in the row, which is about to change.
    for sign, outside in (run[0], run[0].getprevious()), (run[-1], run[-1].getnext()):
        if sign.text in ("+", "−", "±") and outside is not None and outside.tag != "mo":
            sign.set("form", "infix")
    match = etree.Element("mrow", {"class": "match"})
    run[0].addprevious(match)
    match.extend(run)
