"""Typesets formulas as MathML that templates can insert without escaping."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from lxml import etree
from markupsafe import Markup

from mathgrep.display.highlighting import highlight
from mathgrep.display.written import written
from mathgrep.documents.document import Math
from mathgrep.documents.readers.delimiters import formulas_in
from mathgrep.formula import Formula, Row, read, to_mathml
from mathgrep.formula.parsing.grammar import SYMBOLS
from mathgrep.formula.parts import Part, edited, marked
from mathgrep.text.context import parse

_SHORT = 2000
"""The markup of a formula with no more characters than this is cached."""


def mathml(layout: Row, highlights: Iterable[Part] = ()) -> Markup:
    edits = [(part, marked) for part in highlights]
    return Markup(to_mathml(edited(layout, edits) if edits else layout))


def as_written(formula: Formula, highlights: Sequence[Part] = ()) -> Markup:
    """A document's formula with its author's layout, whatever its tree makes of that."""
    if formula.tree.label == SYMBOLS:
        return mathml(formula.layout, highlights)
    model = str(mathml(formula.layout, highlights)) if highlights else None
    typeset = _cached_typeset if len(formula.source) <= _SHORT else _typeset
    return typeset(formula.source, formula.notation, model) or mathml(formula.layout, highlights)


def _typeset(source: str, notation: str, model: str | None) -> Markup | None:
    root = written(source, notation)
    if root is None:
        return None
    if model:
        without_namespace = "<math>" + model.partition(">")[2]
        highlight(root, etree.fromstring(without_namespace, etree.XMLParser(recover=True)))
    return Markup(etree.tostring(root, encoding="unicode"))


_cached_typeset = lru_cache(4096)(_typeset)


def formula(source: str | Math) -> Formula:
    """Parses a formula from a document, or a string as it would be typed in a query."""
    return parse(source) if isinstance(source, Math) else read(source, wildcards=True)


def title(text: str) -> Markup:
    """Typesets the formulas that stand between delimiters in a heading or a name."""
    markup, end = Markup(), 0
    for span in formulas_in(text):
        markup += text[end : span.start] + as_written(formula(Math(span.source, span.notation)))
        end = span.end
    return markup + text[end:]
