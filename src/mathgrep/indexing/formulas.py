"""Parses, prints and fingerprints the formulas of several documents, each distinct source once."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from mathgrep.documents.document import Document, Math, Notation
from mathgrep.formula import Formula, parse_all
from mathgrep.matching import equivalence, terms
from mathgrep.matching.forest import Forest
from mathgrep.matching.plain import spelt_plainly
from mathgrep.runtime.caches import cached_property
from mathgrep.store.terms import FormulaTerms
from mathgrep.store.values import key_of
from mathgrep.text.context import ParsedMath

AT_ONCE = 128
"""So many formulas take each step together. Many more would not fit in the processor's caches."""

_Source = tuple[str, Notation]


class AnalysedFormula(Struct, frozen=True, gc=False):
    """What the index needs of a formula, wherever it stands."""

    formula: Formula
    printed: str
    """The value of `Math.printed`."""
    key: int
    fingerprints: list[int]


class Formulas:
    """The formulas of some documents."""

    def __init__(self, documents: Iterable[Document]) -> None:
        sources = list({_source(math): None for one in documents for _, math in one.formulas()})
        self._analysed: dict[_Source, AnalysedFormula] = {}
        for start in range(0, len(sources), AT_ONCE):
            some = sources[start : start + AT_ONCE]
            self._analysed.update(zip(some, _analyse(some), strict=True))

    @cached_property
    def terms(self) -> dict[bytes, list[str]]:
        """The terms of each formula as tokens, by its code."""
        return terms_by_code(filter(None, (one.formula.code for one in self._analysed.values())))

    def of(self, document: Document) -> tuple[Document, list[ParsedMath], list[AnalysedFormula]]:
        """One of the documents with `Math.printed` filled in, and its non-empty formulas."""
        passages, placed, analysed, position = [], [], [], 0
        for index, passage in enumerate(document.passages):
            parts = list(passage.parts)
            for at, part in enumerate(parts):
                if isinstance(part, Math):
                    one = self._analysed[_source(part)]
                    if one.formula.code:
                        parts[at] = math = replace(part, printed=one.printed)
                        placed.append(ParsedMath(math, index, one.formula, position))
                        analysed.append(one)
                    position += 1
            passages.append(replace(passage, parts=tuple(parts)))
        return replace(document, passages=tuple(passages)), placed, analysed


def terms_of(codes: Sequence[bytes]) -> FormulaTerms:
    forest = Forest.decode(codes)
    found = terms.united(terms.extract(spelt_plainly(forest)), terms.extract(forest))
    return FormulaTerms(found.distinct(), found.starts, forest.sizes)


def terms_by_code(codes: Iterable[bytes]) -> dict[bytes, list[str]]:
    distinct = list(set(codes))
    return dict(zip(distinct, map(str.split, terms_of(distinct).as_text()), strict=True))


def _source(math: Math) -> _Source:
    return math.expanded or math.source, math.notation


def _analyse(sources: list[_Source]) -> Iterable[AnalysedFormula]:
    formulas = parse_all(sources)
    printed = [
        "" if (latex := formula.latex) == source.strip() else latex
        for formula, (source, _) in zip(formulas, sources, strict=True)
    ]
    keys = [key_of(formula.code) for formula in formulas]
    fingerprints = [equivalence.index_terms(formula.tree) for formula in formulas]
    return map(AnalysedFormula, formulas, printed, keys, fingerprints)
