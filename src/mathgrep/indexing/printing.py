"""Notes each formula's LaTeX in its document, so that a hit can show it without parsing."""

from collections.abc import Sequence

from msgspec.structs import replace

from mathgrep.documents.document import Document, Math
from mathgrep.text.context import ParsedMath


def printed(
    document: Document, formulas: Sequence[ParsedMath]
) -> tuple[Document, list[ParsedMath]]:
    """The document and its formulas again, with `Math.printed` filled in."""
    by_source: dict[str, str] = {}
    by_math: dict[int, Math] = {}
    noted = []
    for math, passage, formula, position in formulas:
        source = math.expanded or math.source
        if (latex := by_source.get(source)) is None:
            latex = formula.latex
            latex = by_source[source] = "" if latex == source.strip() else latex
        by_math[id(math)] = new = replace(math, printed=latex)
        noted.append(ParsedMath(new, passage, formula, position))
    passages = [
        replace(one, parts=tuple([by_math.get(id(part), part) for part in one.parts]))
        for one in document.passages
    ]
    return replace(document, passages=tuple(passages)), noted
