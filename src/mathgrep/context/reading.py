"""Reads a document: its formulas' trees, its words, and what the words say about each formula."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from mathgrep.context import words
from mathgrep.document import Document, Math
from mathgrep.formula import Formula, parsing

WINDOW = 10
"""MCAT's context window: this many words before a formula, and as many after it."""

_SHORT = 200
_remembered = lru_cache(1 << 13)(parsing.parse)
"""Short formulas recur."""


class Sighting(NamedTuple):
    """A formula in its document."""

    math: Math
    position: int
    """Among all the document's formulas, empty ones too."""
    number: int
    passage: int
    formula: Formula


def parse(math: Math) -> Formula:
    source = math.expanded or math.source
    return (_remembered if len(source) <= _SHORT else parsing.parse)(source, math.notation)


def language_of(document: Document) -> str:
    sample = [document.title or ""]
    room = words.SAMPLE_CHARACTERS
    for passage in document.passages:
        for part in passage.parts:
            if isinstance(part, str):
                sample.append(part[:room])
                room -= len(part)
                if room <= 0:
                    return words.language_of(" ".join(sample))
    return words.language_of(" ".join(sample))


def sightings(document: Document) -> Iterator[Sighting]:
    """The formulas in reading order, but for those that are empty."""
    number = 0
    for index, (passage, math) in enumerate(document.formulas()):
        formula = parse(math)
        if formula.code:
            number += 1
            yield Sighting(math, index, number, passage, formula)


def windows(document: Document, split: Callable[[str], list[str]]) -> list[list[str]]:
    """For each formula, the words around it. A formula record has its title."""
    if document.kind == "formula":
        return [split(document.title or "")]
    running: list[str] = []
    positions = []
    for passage in document.passages:
        for part in passage.parts:
            if isinstance(part, str):
                running += split(part)
            else:
                positions.append(len(running))
    return [running[max(0, at - WINDOW) : at + WINDOW] for at in positions]
