"""Finds the words that name a passage: a statement's name, its label, and the terms it defines."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mathgrep.documents.document import Passage
from mathgrep.runtime.regexes import regex

_LABEL_WORD = regex(r"[A-Z]{2,}(?![a-z])|[^\W\d_][^\W\d_A-Z]+")
"""A label's words are parted by signs or by capitals, as in `thm:EckmannHilton`."""
_GENERATED = regex(r"\d{4}")
_FORMULA = regex(r"\$[^$]*\$|<math.*?</math>", re.DOTALL)


class Naming(NamedTuple):
    """The text that names a passage, or that tells what it is about."""

    names: list[str]
    """The title of its statement, and the terms that it defines."""
    labels: list[str]
    """The words of its labels."""


def namings_of(passages: Sequence[Passage]) -> dict[int, Naming]:
    """Maps the index of each passage that has names or labels to its `Naming`.

    A statement's first passage stands for it, and so has the terms of all its passages. Any passage
    of it that defines a term stands for it too.
    """
    found: dict[int, Naming] = {}
    for index, passage in enumerate(passages):
        if passage.kind == "heading":
            continue
        terms = _terms(passage)
        blocks = [block for block in passage.blocks if block.first == index]
        names = terms + [without_formulas(block.name) for block in blocks if block.name]
        labels = [_words_of(one.label) for one in blocks]
        labels += [_words_of(one.label) for one in passage.formulas if one.label]
        if terms and passage.blocks and not blocks:
            inner = passage.blocks[-1]
            labels += inner.word or "", _words_of(inner.label)
            found.setdefault(inner.first, Naming([], [])).names.extend(terms)
        if names or any(labels):
            found[index] = Naming(names, labels)
    return found


def without_formulas(title: str) -> str:
    return _FORMULA.sub(" ", title)


def _terms(passage: Passage) -> list[str]:
    spans = [span for span in passage.spans if span.role == "term"]
    if not spans:
        return []
    text = "".join([part if isinstance(part, str) else " " for part in passage.parts])
    return [text[span.start : span.end] for span in spans]


def _words_of(label: str | None) -> str:
    """A label's words. A generated label, which has four digits in a row, gives none."""
    return " ".join(_LABEL_WORD.findall(label)) if label and not _GENERATED.search(label) else ""
