"""Reads a query: which of it is words, and which is formulas."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from mathgrep import formula
from mathgrep.documents.readers.delimiters import formulas_in
from mathgrep.formula import Formula
from mathgrep.formula.parsing.escapes import refuse_swallowed_backslashes
from mathgrep.formula.tex.letters import with_letters
from mathgrep.runtime.errors import Error
from mathgrep.search.bare import read_bare
from mathgrep.text.accents import without_loose_accents

Source = TypeVar("Source")

LONGEST_QUERY = 100_000
MOST_FORMULAS = 1000
"""The longest of 3,400 answers from Mathematics Stack Exchange has 647."""

_WORD = re.compile(r"[^\W_]+")
_PHRASE = re.compile(r'["“„]([^"“”„]+)["”“]')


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


def read_query(text: str) -> Query:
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
            formula.parse(span.source, span.notation, wildcards=True) for span in _few(spans)
        ]
    else:
        prose, sources, is_either = read_bare(with_letters(text))
        formulas = [formula.read(source, wildcards=True) for source in _few(sources)]
    prose = without_loose_accents(with_letters(prose))
    formulas = [found for found in formulas if found.code]
    # A text that can be read as words need not be a sound formula.
    mended = dict.fromkeys(repair for one in formulas if not is_either for repair in one.repairs)
    repairs = tuple(f"In the query, {repair}." for repair in mended)
    words, phrases = tuple(_WORD.findall(prose)), tuple(_PHRASE.findall(prose))
    query = Query(words, tuple(formulas), repairs, phrases, is_either)
    if not (query.words or query.formulas):
        raise Error("the query is empty")
    return query


def _few(formulas: Sequence[Source]) -> Sequence[Source]:
    """Refuse too many formulas before any is parsed."""
    if len(formulas) > MOST_FORMULAS:
        raise Error(f"the query has {len(formulas):,} formulas; the limit is {MOST_FORMULAS:,}")
    return formulas
