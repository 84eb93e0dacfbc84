"""Writes and reads the texts of a worksheet, which are Markdown with LaTeX between dollars.

That is the form of a hit's `text`. Each dollar of a price is escaped there, so nothing is guessed.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from mathgrep.display.markdown import escaped
from mathgrep.exercises.exercise import Piece

BLANK = "_" * 8
GAP = "\N{EM SPACE}"
"""A wide space. It keeps `x = 7` from running into a formula that follows."""

_WIDE_SPACE = re.compile(r"(?: {3}| *+\t)[ \t]*+")
_TEXT = r"\\(?:text[a-z]*+|[mh]box)\{(?:[^{}\\]|\\.)*+\}"
_TOKEN = re.compile(
    rf"""
    \\(?P<sign>[!-/:-@\[-`{{-~])
    | (?P<dollars>\$\$?) (?P<formula>(?:{_TEXT}|[^$\\]|\\.)++) (?P=dollars)
      (?: (?P<gap>[ ]++(?=\$)) | (?P<ending>[.,;:?!)]{{0,3}}) )
    | `(?P<code>[^`]++)` | (?P<stars>\*\*?) | (?P<line>[ ]*+\n\s*+) | [^\\$`*\n]++ | .
    """,
    re.VERBOSE | re.DOTALL,
)
_STYLES: dict[str, Literal["words", "strong", "emphasis"]] = {
    "": "words",
    "*": "emphasis",
    "**": "strong",
}


class Run(NamedTuple):
    """Words in one style, a formula's LaTeX, or the end of a line."""

    kind: Literal["words", "strong", "emphasis", "formula", "break"]
    text: str = ""
    ending: str = ""
    """The punctuation after a formula, which stays on that formula's line."""


def markdown_of(pieces: Iterable[Piece]) -> str:
    """A teacher's text as Markdown."""
    parts = [_markdown(piece) for piece in pieces]
    # Two formulas in a row need a space, or their dollars would open a display.
    return "".join(
        part + " " * (part.endswith("$") and following.startswith("$"))
        for part, following in zip(parts, [*parts[1:], ""], strict=False)
    )


def _markdown(piece: Piece) -> str:
    if piece.formula and (latex := " ".join(piece.formula.latex.split())):
        # A blank within a formula is sorted as a box, but printed as the teacher's line.
        is_ruled = not ("□" in piece.text or r"\square" in piece.text)
        return "$" + (latex.replace(r"\square", r"\_\_") if is_ruled else latex) + "$"
    return escaped(BLANK if piece.kind == "blank" else _WIDE_SPACE.sub(GAP, piece.text))


def runs_of(markdown: str) -> Iterator[Run]:
    stars, words = "", list[str]()

    def finished() -> Iterator[Run]:
        if words:
            yield Run(_STYLES[stars], "".join(words))
            words.clear()

    for token in _TOKEN.finditer(markdown.strip()):
        if token["formula"]:
            yield from finished()
            yield Run("formula", token["formula"], token["ending"] or "")
            words += [GAP] * bool(token["gap"])
        elif token["line"]:
            yield from finished()
            yield Run("break")
        elif token["stars"]:
            yield from finished()
            stars = "" if stars else token["stars"]
        else:
            words.append(token["sign"] or token["code"] or token[0])
    yield from finished()
