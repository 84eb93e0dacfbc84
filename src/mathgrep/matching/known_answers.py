"""Results that the kernels of this package must give before their machine code is cached."""

import numpy as np

from mathgrep.formula import parse
from mathgrep.matching import terms
from mathgrep.matching.algebra.analysis import analyse
from mathgrep.matching.algebra.traits import Trait
from mathgrep.matching.alignment import Credits, Fit, align
from mathgrep.matching.forest import Forest
from mathgrep.matching.overlap import overlaps
from mathgrep.matching.patterns import Freedom, fitting
from mathgrep.matching.plain import spelt_plainly
from mathgrep.runtime.compiled import known_answer


def _forest(*formulas: str) -> Forest:
    return Forest.decode([parse(latex, wildcards=True).code for latex in formulas])


@known_answer(([0, 5, 6], [-1, 0, 1, 1, 0, -1], [5, 3, 1, 1, 1, 1]))
def decoded_trees() -> object:
    nodes, starts = _forest("x^2+1", "y")
    return starts.tolist(), nodes["parent"].tolist(), nodes["size"].tolist()


@known_answer(([0, 11, 13], 26_266_220_371))
def hashed_terms() -> object:
    found = terms.extract(_forest("x+x", "2"))
    return found.starts.tolist(), sum(found.distinct().tolist())


@known_answer([0, 12, 14])
def united_terms() -> object:
    first, second = (terms.extract(_forest(one, "2")) for one in ("x+x", "x"))
    return terms.united(first, second).starts.tolist()


@known_answer(True)
def plain_spellings() -> object:
    written = _forest(r"\vec{\mathbf a}b^{-1/2}", r"\exp(\dot x)", "relu(x)")
    plain = _forest(r"\frac{a}{\sqrt b}", "e^{dx/dt}", r"\mathrm{relu}(x)")
    return spelt_plainly(written).nodes.tolist() == spelt_plainly(plain).nodes.tolist()


@known_answer([22, 12, 2, 0])
def shared_terms() -> object:
    query = terms.extract(_forest("x+x")).distinct()
    others = terms.extract(_forest("x+x", "y+y", "x", "2"))
    others = others._replace(hashes=others.distinct())
    return terms.shared(query, np.full(len(query), 2), others).tolist()


@known_answer([(Fit.EXACTLY, 5), (Fit.RENAMED, 4.9), (Fit.PARTLY, 4.4), (Fit.EXACTLY, 5)])
def aligned_trees() -> object:
    others = _forest("x^2+1", "y^2+1", "x^3+1", r"\sqrt{x^2+1}")
    credits = Credits(renamed=0.9, unlike=0.4, skipped=0.7, reordered=0.8)
    found = align(_forest("x^2+1"), np.ones(5), others, credits)
    return list(zip(found.fits.tolist(), found.matched.round(5).tolist(), strict=True))


@known_answer([[True, False, False, False], [True, True, False, False], [True, False, True, False]])
def fitted_patterns() -> object:
    pattern = _forest(r"\frac{?a}{?a+x}")
    others = _forest(r"\frac{b+c}{b+c+x}", r"1-\frac{2}{2+x}", r"\frac{2}{2+y}", r"\frac{2}{3+x}")
    freedoms = Freedom.NONE, Freedom.SURROUND, Freedom.RENAME
    return [fitting(pattern, others, freedom).tolist() for freedom in freedoms]


@known_answer([[5, 5, 5, 5, 2], [4, 0, 3, 3, 1], [3, 3, 1, 3, 1]])
def overlapping_trees() -> object:
    return overlaps(_forest("x^2+1"), _forest("y^3+2", r"\sqrt{x^2}", "x^y+1")).common.tolist()


@known_answer([Trait.EQUATION, Trait.QUADRATIC | Trait.IRREDUCIBLE, Trait.IN_ROOT])
def analysed_trees() -> object:
    codes = [parse(one).code for one in ("x(x+12)=x^2", "x^2-10.5", r"\sqrt x")]
    asked = Trait.EQUATION | Trait.QUADRATIC | Trait.IRREDUCIBLE | Trait.IN_ROOT
    return (analyse(codes, Forest.decode(codes)).traits & asked).tolist()
