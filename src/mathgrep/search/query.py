"""Reads a query: which of it is words, and which is formulas."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from mathgrep import formula
from mathgrep.documents.readers.delimiters import formulas_in
from mathgrep.formula import Formula
from mathgrep.formula.parsing.escapes import refuse_swallowed_backslashes
from mathgrep.formula.parsing.plain import typed_to_latex
from mathgrep.formula.tex import COMMAND, Macros, RunawayError
from mathgrep.formula.tex.letters import with_letters
from mathgrep.runtime.errors import Error
from mathgrep.runtime.regexes import regex
from mathgrep.search.bare import read_bare
from mathgrep.text.accents import without_loose_accents

Source = TypeVar("Source")

LONGEST_QUERY = 100_000
MOST_FORMULAS = 1000
"""The longest of 3,400 answers from Mathematics Stack Exchange has 647."""

_WORD = regex(r"[^\W_]+")
_PHRASE = regex(r'["“„]([^"“”„]+)["”“]')


class Reading(NamedTuple):
    """A query's formulas with the macros of one document expanded."""

    formulas: list[str]
    document: str | None
    """A document that defines the macros so, or None for the commands' standard meaning."""


@dataclass(frozen=True)
class Query:
    """The query as it was read."""

    words: tuple[str, ...]
    formulas: tuple[Formula, ...]
    repairs: tuple[str, ...]
    """What had to be mended to read its formulas, each as a sentence."""
    phrases: tuple[str, ...] = field(repr=False)
    is_either: bool = field(repr=False)
    """Whether its words and its formula are two readings of one text, such as `log n`."""
    readings: tuple[Reading, ...] = ()
    """If the query uses documents' macros, each way in which it was read and searched for."""


class EmptyQueryError(Error):
    """A query has neither words nor formulas."""


def read_query(text: str, macros: Macros | None = None) -> Query:
    if not isinstance(text, str):
        raise Error(f"the query must be text, not {type(text).__name__}")
    if len(text) > LONGEST_QUERY:
        raise Error(f"the query is longer than {LONGEST_QUERY:,} characters")
    refuse_swallowed_backslashes(text)
    text = unicodedata.normalize("NFC", text.encode(errors="replace").decode().strip())
    spans, is_either = list(formulas_in(text)), False
    if spans:
        edges = [0, *(edge for span in spans for edge in (span.start, span.end)), len(text)]
        prose = " ".join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
        formulas = [
            _with_macros(span.source, macros if span.notation == "latex" else None)
            or formula.parse(span.source, span.notation, wildcards=True)
            for span in _few(spans)
        ]
    else:
        prose, sources, is_either = read_bare(_with_letters(text, macros))
        formulas = [
            _with_macros(typed_to_latex(source), macros) or formula.read(source, wildcards=True)
            for source in _few(sources)
        ]
    prose = without_loose_accents(with_letters(prose))
    formulas = [found for found in formulas if found.code]
    # A text that can be read as words need not be a sound formula.
    mended = dict.fromkeys(repair for one in formulas if not is_either for repair in one.repairs)
    repairs = tuple(f"In the query, {repair}." for repair in mended)
    words, phrases = tuple(_WORD.findall(prose)), tuple(_PHRASE.findall(prose))
    query = Query(words, tuple(formulas), repairs, phrases, is_either)
    if not (query.words or query.formulas):
        raise EmptyQueryError("the query is empty")
    return query


def _with_macros(latex: str, macros: Macros | None) -> Formula | None:
    """The formula with these macros expanded, or None if it uses none of them."""
    if macros is None or "\\" not in latex:
        return None
    try:
        expanded = macros.expand(latex)
    except RunawayError:
        raise Error("a macro in the query expands without end") from None
    return None if expanded == latex else formula.parse(expanded, wildcards=True)


def _with_letters(text: str, macros: Macros | None) -> str:
    """An author's `\\L` or `\\v` is a macro, and no longer spells a letter."""
    if macros and any(name in macros.known and name[1].isalpha() for name in COMMAND.findall(text)):
        return text
    return with_letters(text)


def _few(formulas: Sequence[Source]) -> Sequence[Source]:
    """Refuse too many formulas before any is parsed."""
    if len(formulas) > MOST_FORMULAS:
        raise Error(f"the query has {len(formulas):,} formulas; the limit is {MOST_FORMULAS:,}")
    return formulas
