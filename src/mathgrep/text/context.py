"""Finds a document's formula trees, its language, and what its words say of each formula."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from mathgrep.documents.document import Document, Math
from mathgrep.formula import Formula, reading
from mathgrep.text import glosses, words
from mathgrep.text.graph import Graph, paragraph_numbers

WINDOW = 10
"""MCAT's context window: this many words before a formula, and as many after it."""

_SHORT = 100
_cached_parse = lru_cache(1 << 12)(reading.parse)
"""Caches short formulas, which recur. A larger cache costs more in cold memory than it saves."""


class ParsedMath(NamedTuple):
    """A parsed formula, with its place in its document."""

    math: Math
    passage: int
    formula: Formula
    position: int
    """The formula's index among all those of the document, counting empty ones too."""


class Meaning(NamedTuple):
    """What the text says of a formula."""

    descriptions: tuple[str, ...]
    children: list[int]
    """The indexes of the described formulas that this one contains, the nearest first."""
    gloss: str | None = None
    """The description that is shown, if any is confident enough."""
    legend: tuple[int, ...] = ()
    """The children whose glosses still hold for their symbols at this formula."""


def parse(math: Math) -> Formula:
    source = math.expanded or math.source
    return (_cached_parse if len(source) <= _SHORT else reading.parse)(source, math.notation)


def language_of(document: Document) -> str:
    sample = [document.title or ""]
    room = words.SAMPLE_CHARACTERS
    for part in chain.from_iterable(passage.parts for passage in document.passages):
        if isinstance(part, str):
            sample.append(part[:room])
            room -= len(part)
            if room <= 0:
                break
    return words.language_of(" ".join(sample))


def parsed_formulas(document: Document) -> list[ParsedMath]:
    """Parses the document's formulas in reading order, and leaves out the empty ones."""
    return [
        ParsedMath(math, passage, formula, position)
        for position, (passage, math) in enumerate(document.formulas())
        if (formula := parse(math)).code
    ]


def meanings(document: Document, formulas: Sequence[ParsedMath], language: str) -> list[Meaning]:
    if language != words.ENGLISH or document.kind == "formula" or not formulas:
        return [Meaning((), [])] * len(formulas)
    from mathgrep.text.descriptions import describe

    all_descriptions = describe(document.passages)
    descriptions = [all_descriptions[one.position] for one in formulas]
    described = [at for at, own in enumerate(descriptions) if own]
    numbers = paragraph_numbers(document.passages)
    graph = Graph(
        [one.formula for one in formulas], described, [numbers[one.passage] for one in formulas]
    )
    shown = {at: glosses.gloss(formulas[at].formula, descriptions[at]) for at in described}

    def holds(child: int, at: int) -> bool:
        gloss = shown[child]
        if gloss is None or not gloss.names_symbol:
            return False
        return glosses.is_in_scope(document.passages, formulas[child].passage, formulas[at].passage)

    found = []
    for at, own in enumerate(descriptions):
        children, gloss = graph.children(at), shown.get(at)
        legend = tuple([child for child in children if holds(child, at)])
        texts = tuple([one.text for one in own])
        found.append(Meaning(texts, children, gloss.text if gloss else None, legend))
    return found


class DocumentWords:
    """A document's words as one list, with the positions of its passages and formulas."""

    def __init__(self, document: Document, split: Callable[[str], list[str]]) -> None:
        self._words = split(document.title or "") if document.kind == "formula" else []
        self._formulas: list[int] = []
        self._passages = [len(self._words)]
        for passage in document.passages:
            for part in passage.parts:
                if isinstance(part, str):
                    self._words += split(part)
                else:
                    self._formulas.append(len(self._words))
            self._passages.append(len(self._words))

    def of_passage(self, index: int) -> list[str]:
        return self._words[self._passages[index] : self._passages[index + 1]]

    def before(self, formula: ParsedMath, count: int) -> list[str]:
        at = self._formulas[formula.position]
        return self._words[max(0, at - count) : at]

    def after(self, formula: ParsedMath, count: int) -> list[str]:
        at = self._formulas[formula.position]
        return self._words[at : at + count]

    def window(self, formula: ParsedMath) -> list[str]:
        """Returns the words around a formula.

        For a formula record, that is the end of its title.
        """
        at = self._formulas[formula.position]
        return self._words[max(0, at - WINDOW) : at + WINDOW]
