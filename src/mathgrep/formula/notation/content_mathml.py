"""These tables map the element names of Content MathML to the signs that they are written as."""

from mathgrep.formula.notation import symbols
from mathgrep.formula.notation.tables import pairs, words

INFIX = pairs(
    """plus + minus − times ⋅ eq = neq ≠ lt < gt > leq ≤ geq ≥ approx ≈ equivalent ≡ and ∧ or ∨
    xor ⊻ implies ⇒ in ∈ notin ∉ subset ⊆ prsubset ⊂ notsubset ⊈ notprsubset ⊄ union ∪
    intersect ∩ setdiff ∖ cartesianproduct × vectorproduct × scalarproduct ⋅ outerproduct ⊗
    compose ∘ tendsto → factorof | rem mod"""
)
CONSTANTS = pairs(
    """pi π exponentiale e imaginaryi i infinity ∞ emptyset ∅ eulergamma γ integers ℤ reals ℝ
    rationals ℚ naturalnumbers ℕ complexes ℂ primes ℙ true true false false notanumber NaN"""
)
FUNCTIONS = pairs("determinant det real Re imaginary Im divergence div variance Var")
# A `span` is HTML's element, in which math-core sets the text of `\textsf`.
FUNCTIONS |= {name: name for name in (symbols.FUNCTIONS | symbols.LIMITS) - {"span"}}
FUNCTIONS |= {
    name: name
    for name in words(
        "arcsech arccsch arccoth mean median mode sdev moment quotient domain codomain image"
    )
}
FUNCTIONS |= pairs("ident id laplacian Δ")
BRACKETS = pairs("abs || card || floor ⌊⌋ ceiling ⌈⌉")
LARGE = pairs("sum ∑ product ∏ int ∫ limit lim")
ITERATED = pairs("+ ∑ ⋅ ∏ ∪ ⋃ ∩ ⋂ ∧ ⋀ ∨ ⋁ × ∏")
"""The large operator that an infix one becomes when it has a bound variable or a domain."""
QUANTIFIERS = pairs("forall ∀ exists ∃")
CLOSURES = pairs("closed [] open () open-closed (] closed-open [)")
NO_OPERATORS = words(
    """math mi mn mo ms mtext mrow mstyle mpadded merror mtd mglyph maligngroup malignmark msline
    none semantics ci cs sep share a b i em span code div p br wbr img"""
)
"""Elements of MathML and HTML that have no builder, and stand for nothing when they are empty."""
QUALIFIERS = words("bvar lowlimit uplimit degree logbase momentabout condition domainofapplication")
