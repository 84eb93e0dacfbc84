"""Works out the markers of lists, of which Word and PowerPoint store only the patterns."""

import re

from mathgrep.documents.readers.markers import BULLET, count_of, numeral
from mathgrep.documents.readers.markup import Element
from mathgrep.documents.readers.word.elements import attribute_of, child_of, value_of
from mathgrep.documents.readers.word.styles import Style

_LEVELS = 9
_LONGEST_PATTERN = 60
_COUNTER = re.compile("%([1-9])")
_FIRST = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_FIRST_IN_SLIDES = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_BRACKETS_IN_SLIDES = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}


class WordLists:
    """Lists that share a definition share their counters, unless one restarts them."""

    def __init__(self, numbering: Element | None) -> None:
        self._lists = _by(numbering, "num", "numId")
        definitions = _by(numbering, "abstractNum", "abstractNumId")
        self._levels = {key: _by(one, "lvl", "ilvl") for key, one in definitions.items()}
        self._counters: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def place(self, paragraph: Element, style: Style) -> tuple[str, int]:
        """A paragraph's marker and depth, which is 0 outside lists."""
        key = style.value(paragraph, "pPr", "numPr", "numId") or ""
        if key not in self._lists:
            return "", 0
        level = min(count_of(style.value(paragraph, "pPr", "numPr", "ilvl"), 0), _LEVELS - 1)
        shared = value_of(self._lists[key], "abstractNumId") or ""
        levels, counters = self._levels.get(shared, {}), self._counters.setdefault(shared, {})
        if (own := levels.get(str(level))) is None:
            return BULLET, level + 1
        pattern = (value_of(own, "lvlText") or "")[:_LONGEST_PATTERN].strip()
        if value_of(own, "numFmt") == "bullet":
            return BULLET if pattern else "", level + 1
        count = counters[level] + 1 if level in counters else count_of(value_of(own, "start"), 1)
        if (key, level) not in self._begun:
            self._begun.add((key, level))
            override = _by(self._lists[key], "lvlOverride", "ilvl").get(str(level))
            if override is not None:
                count = count_of(value_of(override, "startOverride"), count)
        counters = {at: one for at, one in counters.items() if at < level} | {level: count}
        self._counters[shared] = counters

        def written(counter: re.Match[str]) -> str:
            at = int(counter[1]) - 1
            form = value_of(levels.get(str(at), own), "numFmt") or ""
            return numeral(counters.get(at, 1), _FIRST.get(form, "1"))

        return _COUNTER.sub(written, pattern), level + 1


class SlideLists:
    """The lists of one shape. In a slide's body, a paragraph has a bullet unless it says not."""

    def __init__(self, *, has_bullets: bool) -> None:
        self._has_bullets = has_bullets
        self._counters: dict[int, int] = {}

    def place(self, paragraph: Element, style: Style) -> tuple[str, int]:
        found = child_of(paragraph, "pPr")
        properties = paragraph if found is None else found
        depth = min(count_of(properties.get("lvl"), 0) + 1, _LEVELS)
        last = self._counters.get(depth)
        self._counters = {at: count for at, count in self._counters.items() if at < depth}
        if (numbering := child_of(properties, "buAutoNum")) is not None:
            count = last + 1 if last else count_of(numbering.get("startAt"), 1)
            self._counters[depth], scheme = count, numbering.get("type", "")
            around = (form for end, form in _BRACKETS_IN_SLIDES.items() if scheme.endswith(end))
            first = _FIRST_IN_SLIDES.get(scheme[: len("alphaLc")], "1")
            return next(around, "{}.").format(numeral(count, first)), depth
        has_bullet = self._has_bullets or child_of(properties, "buChar") is not None
        return (BULLET, depth) if has_bullet and child_of(properties, "buNone") is None else ("", 0)


def _by(holder: Element | None, name: str, key: str) -> dict[str, Element]:
    children = () if holder is None else holder.iterchildren(f"{{*}}{name}")
    return {attribute_of(child, key): child for child in children}
