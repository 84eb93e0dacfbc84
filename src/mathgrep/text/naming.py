"""Finds the words that name a passage: a statement's name, its label, and the terms it defines."""

import re
from collections.abc import Sequence

from mathgrep.documents.document import Passage

_LABEL_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[^\W\d_][^\W\d_A-Z]+")
"""A label's words are parted by signs or by capitals, as in `thm:EckmannHilton`."""
_GENERATED = re.compile(r"\d{4}")
_FORMULA = re.compile(r"\$[^$]*\$|<math.*?</math>", re.DOTALL)


def names_of(passages: Sequence[Passage]) -> list[str]:
    """The words that name each passage.

    A block's first passage stands for it, and so has the terms of all its passages. A passage that
    defines a term stands for it too.
    """
    names: list[list[str]] = [[] for _ in passages]
    for index, passage in enumerate(passages):
        terms = _terms(passage)
        names[index] += terms
        for block in passage.blocks:
            if block.first == index:
                names[index] += _FORMULA.sub(" ", block.name or ""), _words_of(block.label)
        if terms and passage.blocks and (block := passage.blocks[-1]).first != index:
            names[block.first] += terms
            names[index] += block.word or "", _words_of(block.label)
        names[index] += [_words_of(math.label) for math in passage.formulas if math.label]
    return [" ".join(some) for some in names]


def _terms(passage: Passage) -> list[str]:
    spans = [span for span in passage.spans if span.role == "term"]
    if not spans:
        return []
    text = "".join([part if isinstance(part, str) else " " for part in passage.parts])
    return [text[span.start : span.end] for span in spans]


def _words_of(label: str | None) -> str:
    """A label that a program made up has none."""
    return " ".join(_LABEL_WORD.findall(label)) if label and not _GENERATED.search(label) else ""


def name_token(stem: str) -> str:
    """The further token that a passage has for each word that names it."""
    return stem + "×name"
