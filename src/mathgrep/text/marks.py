"""Marks the words that tell what a passage is about, by where they stand.

A marked token is a stem followed by a mark. It lets a query weigh each place differently.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from mathgrep.documents.document import Document
from mathgrep.text import wording
from mathgrep.text.bm25 import repeat_token
from mathgrep.text.context import DocumentWords, ParsedMath
from mathgrep.text.naming import namings_of, without_formulas

MARKS = {
    "word": "",
    "repeated": repeat_token(""),
    "opening": "×o",  # It is among the passage's first words.
    "name": "×n",  # It is in the statement's name, or in a term that is defined.
    "label": "×b",
    "above": "×a",  # It is in the title or in any heading above.
    "nearest_heading": "×h",
    "lent": "×l",  # It is above, and not in the passage.
    "around": "×r",  # It is near a stating formula, and neither above nor in the passage.
    "lead": "×f",  # It leads up to a display.
    "described": "×d",
    "inherited": "×i",
    "subject": "×s",
    "whole_name": "×N",
    "whole_heading": "×H",
}
WHOLES = "whole_name", "whole_heading"
"""These marks follow the token of a whole name, and the others a stem."""

LEAD, CLOSE = 14, 5
"""How many words before a formula count as leading up to it, and how many as close to it."""
_BEFORE, _AFTER, _OPENING = 50, 25, 8
_MOST_ABBREVIATIONS = 50


class Statement(NamedTuple):
    """A formula that states something, with the stems of its own and its inherited descriptions."""

    formula: ParsedMath
    described: Sequence[str]
    inherited: Sequence[str]
    subject: Sequence[str]
    """The words within it, and those that introduced the symbol on its left side."""


def kind_token(kind: str) -> str:
    return "×" + kind


class Marker:
    """Makes the marked tokens of one document's passages."""

    def __init__(
        self,
        document: Document,
        title: list[str],
        prose: DocumentWords,
        stems_of: Callable[[str], list[str]],
    ) -> None:
        self._passages, self._title, self._prose = document.passages, title, prose
        self._stems_of = cache(stems_of)
        self._headings: dict[tuple[str, ...], tuple[set[str], set[str], set[str]]] = {}
        self._namings = namings_of(document.passages)
        text = " ".join([p for one in self._passages for p in one.parts if isinstance(p, str)])
        self._long_forms = {
            "".join(stems_of(short)): set(wording.content(stems_of(long)))
            for short, long in [*wording.abbreviations(text).items()][:_MOST_ABBREVIATIONS]
        }

    def tokens(self, index: int, stems: list[str], statements: Sequence[Statement]) -> list[str]:
        """The kind token and the marked tokens of a passage, whose own words are `stems`."""
        passage, stems_of, prose = self._passages[index], self._stems_of, self._prose
        nearest, above, whole_heading = self._of_headings(passage.section)
        naming, times = self._namings.get(index), Counter(stems)
        names = list(map(stems_of, naming.names)) if naming else []
        places = {
            "name": self._words(names),
            "label": self._words(map(stems_of, naming.labels if naming else ())),
            "nearest_heading": nearest,
            "above": above,
            "opening": self._words([stems[:_OPENING]]),
        }
        near: set[str] = set()
        if statements:
            displays = [one.formula for one in statements if one.formula.math.display]
            places |= {
                "lead": self._words(prose.before(one, LEAD) for one in displays),
                "described": self._words(one.described for one in statements),
                "subject": self._words(one.subject for one in statements),
                "inherited": self._words(one.inherited for one in statements),
            }
            first, last = statements[0].formula, statements[-1].formula
            near = self._words([prose.before(first, _BEFORE), prose.after(last, _AFTER)])
        own = self._with_other_forms(set(times)) | places["name"] | places["label"]
        places |= {
            "word": own.difference(times),
            "lent": places["above"] - own,
            "around": near - places["above"] - own,
            "repeated": {stem for stem, count in times.items() if count > 1},
            "whole_name": _wholes(names),
            "whole_heading": whole_heading,
        }
        marked = [
            stem + MARKS[place] for place, some in places.items() if some for stem in sorted(some)
        ]
        # The kind comes first, so that no phrase runs on from the passage's words into these.
        return [kind_token(passage.kind), *marked]

    def _of_headings(self, section: tuple[str, ...]) -> tuple[set[str], set[str], set[str]]:
        """The words of the nearest heading, those of all, and the nearest one's whole names."""
        if section not in self._headings:
            headings = [self._title, *(self._stems_of(without_formulas(one)) for one in section)]
            wholes = _wholes(_topics(headings[-1]))
            self._headings[section] = self._words(headings[-1:]), self._words(headings), wholes
        return self._headings[section]

    def _words(self, texts: Iterable[Sequence[str]]) -> set[str]:
        return self._with_other_forms({stem for one in texts for stem in wording.content(one)})

    def _with_other_forms(self, stems: set[str]) -> set[str]:
        """Adds the long form of each abbreviation among the stems, and the other way round."""
        for short, long in self._long_forms.items() if stems else ():
            if short in stems or (long and long <= stems):
                stems |= {short, *long}
        return stems


def _topics(heading: list[str]) -> list[list[str]]:
    """A heading such as "Work and kinetic energy" also names each of its two topics."""
    runs = groupby(heading, "and".__eq__)
    return [heading, *(list(run) for is_joint, run in runs if not is_joint)]


def _wholes(names: Iterable[Sequence[str]]) -> set[str]:
    tokens = map(wording.whole, names)
    return {one for one in tokens if one and one.count("_") < wording.LONGEST_NAME}
