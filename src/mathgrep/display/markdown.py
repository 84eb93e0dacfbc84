"""Writes passages as Markdown, with their formulas as LaTeX between dollars."""

import re
from collections.abc import Iterable, Iterator

from mathgrep.documents.document import CELL_BREAK, LINE_BREAK, Math, Passage, Span
from mathgrep.documents.readers.delimiters import formulas_in
from mathgrep.formula.notation.symbols import SENTENCE_PUNCTUATION
from mathgrep.formula.parsing.mathml import text_of
from mathgrep.runtime.regexes import regex
from mathgrep.text.context import parse

_MARKS = {"title": "**", "strong": "**", "term": "**", "emphasis": "*", "code": "`"}
_SPECIAL = regex(r"[\\`*\[\]<$|~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_OPENS_A_BLOCK = regex(r"^ *(?:\d{1,9}(?=[.)](?:\s|$))|(?=[#>]|[-+=](?:[-= ]|$)))", re.MULTILINE)
_TAG_OR_LINK = regex(r"<(?=[a-zA-Z/!?][^<>]*+>)|\](?=\([^()\s]*[:/][^()\s]*\))")
_FORMULA = "\ufffc"


def pasteable(math: Math) -> str:
    """A formula's LaTeX, which can be pasted anywhere."""
    if math.printed is None:
        return parse(math).latex
    return math.printed or (math.expanded or math.source).strip()


def latex_of(math: Math) -> str:
    """A formula's LaTeX on one line."""
    return " ".join(pasteable(math).split())


def markdown(passages: Iterable[Passage]) -> str:
    return "\n\n".join(map(_passage, passages))


def with_latex(title: str) -> str:
    """A heading or a name, with any MathML in it written as LaTeX between dollars."""
    for span in reversed([*formulas_in(title)]) if "<" in title else ():
        if span.notation == "mathml":
            latex = latex_of(Math(span.source, "mathml"))
            title = f"{title[: span.start]}${latex}${title[span.end :]}"
    return title


def _passage(passage: Passage) -> str:
    if len(passage.parts) == 1 and isinstance(math := passage.parts[0], Math) and not passage.spans:
        return _delimited(math)
    parts = (
        one.replace(_FORMULA, "\ufffd") if isinstance(one, str) else _FORMULA
        for one in passage.parts
    )
    flat, pieces, end = "".join(parts), list[str](), 0
    for span in _markable(flat, passage.spans):
        inner, mark = flat[span.start : span.end], _MARKS[span.role]
        pieces += (
            escaped(flat[end : span.start]),
            mark,
            inner if mark == "`" else escaped(inner),
            mark,
        )
        end = span.end
    text = _OPENS_A_BLOCK.sub(r"\g<0>\\", "".join([*pieces, escaped(flat[end:])]))
    text = text.strip().replace(LINE_BREAK, "\n\n").replace(CELL_BREAK, " | ")
    formulas = map(_delimited, passage.formulas)
    # Two formulas in a row need a space, or their dollars would open a display.
    return re.sub(
        f"{_FORMULA}(?=({_FORMULA})?)", lambda at: next(formulas) + " " * bool(at[1]), text
    )


def _markable(flat: str, spans: Iterable[Span]) -> Iterator[Span]:
    """The outermost spans that Markdown can mark. Its marks do not work within a word."""
    end = -1
    for span in spans:
        inner, after = flat[span.start : span.end], flat[span.end : span.end + 1]
        if span.role not in _MARKS or span.start <= end or not inner or inner != inner.strip():
            continue
        stands_apart = flat[span.start - 1 : span.start] in " \n\t(" and after in " \n\t.,;:!?)"
        unfit = (LINE_BREAK, CELL_BREAK, *(("`", _FORMULA) if span.role == "code" else ()))
        if stands_apart and not any(one in inner for one in unfit):
            end = span.end
            yield span


def escaped(text: str) -> str:
    """Markdown that shows this text as it is."""
    return _SPECIAL.sub(r"\\\g<0>", text)


def _delimited(math: Math) -> str:
    """A space changes no formula, but keeps a reader without mathematics from seeing markup."""
    latex, dollars = _TAG_OR_LINK.sub(r"\g<0> ", latex_of(math)), "$$" if math.display else "$"
    return f"{dollars}{latex}{dollars}{_punctuation(math, latex)}" if latex else ""


def _punctuation(math: Math, latex: str) -> str:
    """The comma or full stop that ends a formula's MathML, and that its LaTeX has dropped."""
    last = text_of(math.source).rstrip()[-1:] if math.notation == "mathml" else ""
    is_dropped = last in SENTENCE_PUNCTUATION and last not in latex[-1:]
    return last if is_dropped and not latex.endswith(("dots", "matrix}", "cases}")) else ""
