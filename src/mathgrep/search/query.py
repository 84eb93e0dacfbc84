"""Reads a query: which of it is words, and which is formulas."""

import re
import unicodedata
from typing import NamedTuple

from mathgrep import formula
from mathgrep.context.words import without_tex_accents
from mathgrep.errors import Error
from mathgrep.formula import Formula
from mathgrep.readers.delimiters import formulas_in

LONGEST_QUERY = 100_000

_WORD = re.compile(r"[^\W_]+")
_NAME = re.compile(r"[^\W\d_⁰-₟²³¹¼-¾]+")
# Commands, their textual arguments, and scripts: letters there say nothing about prose.
_MARKUP = re.compile(r"\\(?:text\w*|mbox|mathrm|operatorname|begin|end|qvar)\s*\{[^{}]*\}|\\\w+")
_PHRASE = re.compile(r'["“„]([^"“”„]+)["”“]')
_SIGNS = re.compile(r"""[^\w\s.,;:!?'’"“”()\-–]|_|[⁰-₟²³¹¼-¾]|\w\(""")


class Query(NamedTuple):
    words: tuple[str, ...]
    formulas: tuple[Formula, ...]
    phrases: tuple[str, ...]
    is_either: bool
    """Whether its words and its formula are two readings of one text, such as `log n`."""


def read_query(text: str) -> Query:
    if not isinstance(text, str):
        raise Error(f"the query must be text, not {type(text).__name__}")
    if len(text) > LONGEST_QUERY:
        raise Error(f"the query is longer than {LONGEST_QUERY:,} characters")
    text = unicodedata.normalize("NFC", text.encode(errors="replace").decode().strip())
    spans = list(formulas_in(text))
    if spans:
        edges = [0, *(edge for span in spans for edge in (span.start, span.end)), len(text)]
        prose = " ".join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
        formulas = [formula.parse(span.source, span.notation, wildcards=True) for span in spans]
    else:
        is_formula, is_prose = _readings_of_bare(text)
        prose = text if is_prose else ""
        formulas = [formula.read(text, wildcards=True)] if is_formula else []
    prose = without_tex_accents(prose)
    formulas = [found for found in formulas if found.code]
    words, phrases = tuple(_WORD.findall(prose)), tuple(_PHRASE.findall(prose))
    query = Query(words, tuple(formulas), phrases, is_either=bool(words and formulas and not spans))
    if not (query.words or query.formulas):
        raise Error("the query is empty")
    return query


def _readings_of_bare(text: str) -> tuple[bool, bool]:
    """Whether text without delimiters can be a formula, and whether it can be words."""
    text = without_tex_accents(text)
    names = _NAME.findall(_MARKUP.sub(" ", text))
    strangers = [name for name in names if _could_be_word(name)]
    if _SIGNS.search(text):
        # `E=mc^2` and `F = G*mass/r^2` are formulas; `proof of a+b` has words that stand alone.
        alone = [
            name for name in strangers if re.search(rf"(?:^|\w\s+){name}(?:\s+[\w\\]|$)", text)
        ]
        return True, bool(alone)
    if strangers:
        return not any(len(name) > 2 or not name.isascii() for name in strangers), True
    return True, any(len(name) > 1 for name in names)


def _could_be_word(name: str) -> bool:
    return (len(name) > 1 or name >= "\u3000") and not formula.is_known_name(name)
