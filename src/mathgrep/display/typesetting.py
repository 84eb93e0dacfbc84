"""Typesets formulas as MathML that templates can insert without escaping."""

from collections.abc import Iterable

from markupsafe import Markup

from mathgrep.documents.document import Math
from mathgrep.documents.readers.delimiters import formulas_in
from mathgrep.formula import Formula, Row, read, to_mathml
from mathgrep.formula.parts import Part, edited, marked
from mathgrep.text.context import parse


def mathml(layout: Row, highlights: Iterable[Part] = ()) -> Markup:
    edits = [(part, marked) for part in highlights]
    return Markup(to_mathml(edited(layout, edits) if edits else layout))


def formula(source: str | Math) -> Formula:
    """Parses a formula from a document, or a string as it would be typed in a query."""
    return parse(source) if isinstance(source, Math) else read(source, wildcards=True)


def title(text: str) -> Markup:
    """Typesets the formulas that stand between delimiters in a heading or a name."""
    markup, end = Markup(), 0
    for span in formulas_in(text):
        markup += text[end : span.start] + mathml(formula(Math(span.source, span.notation)).layout)
        end = span.end
    return markup + text[end:]
