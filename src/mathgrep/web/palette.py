"""The keys of the palette.

A key types in the notation that is already in use, so it never changes how the rest is read.
In what it types, □ is a slot to be filled, and ■ is the slot that takes the selected text.
"""

from typing import NamedTuple


class Key(NamedTuple):
    name: str
    face: str
    """The formula that is typeset on the key."""
    plain: str
    latex: str


def _signs(table: str) -> list[Key]:
    entries = (entry.strip().rsplit(" ", 1) for entry in table.split(";"))
    return [Key(name, sign, sign, sign) for name, sign in entries]


ROWS = {
    "Templates": [
        Key("fraction", r"\frac{a}{b}", "frac(■,□)", r"\frac{■}{□}"),
        Key("power", "x^n", "■^(□)", "■^{□}"),
        Key("index", "x_i", "■_(□)", "■_{□}"),
        Key("square root", r"\sqrt{x}", "sqrt(■)", r"\sqrt{■}"),
        Key("nth root", r"\sqrt[n]{x}", "root(□,■)", r"\sqrt[□]{■}"),
        Key("brackets", "(x)", "(■)", "(■)"),
        Key("absolute value", "|x|", "abs(■)", "|■|"),
        Key("binomial coefficient", r"\binom{n}{k}", "binom(■,□)", r"\binom{■}{□}"),
        Key("sum", r"\sum_{i=1}^{n}", "sum_(□)^(□) ■", r"\sum_{□}^{□} ■"),
        Key("product", r"\prod_{i=1}^{n}", "prod_(□)^(□) ■", r"\prod_{□}^{□} ■"),
        Key("integral", r"\int_{a}^{b}", "int_(□)^(□) ■ d□", r"\int_{□}^{□} ■ d□"),
        Key("limit", r"\lim_{x\to0}", "lim_(□→□) ■", r"\lim_{□\to □} ■"),
        Key("derivative", r"\frac{dy}{dx}", "frac(d■,d□)", r"\frac{d■}{d□}"),
        Key("vector", r"\vec{v}", "arrow(■)", r"\vec{■}"),
        Key("mean", r"\bar{x}", "bar(■)", r"\bar{■}"),
        Key("sine", r"\sin x", "sin(■)", r"\sin(■)"),
        Key("cosine", r"\cos x", "cos(■)", r"\cos(■)"),
        Key("logarithm", r"\log_b x", "log_(□)(■)", r"\log_{□}(■)"),
        *_signs("anything ?a"),
    ],
    "Signs": _signs(
        """plus or minus ±; times ×; dot ·; divided by ÷; at most ≤; at least ≥; not equal ≠;
        about ≈; tends to →; infinity ∞; partial ∂; nabla ∇; element of ∈; subset ⊂; union ∪;
        intersection ∩; real numbers ℝ; natural numbers ℕ"""
    ),
    "Greek": _signs(
        """alpha α; beta β; gamma γ; delta δ; epsilon ε; eta η; theta θ; lambda λ; mu μ; pi π;
        rho ρ; sigma σ; tau τ; phi φ; omega ω; capital gamma Γ; capital delta Δ; capital omega Ω"""
    ),
}
