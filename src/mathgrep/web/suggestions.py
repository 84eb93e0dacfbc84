"""The page's aids for someone who does not know what to type: a palette, labels and examples."""

from typing import NamedTuple

from mathgrep.search.choices import By, Match


class Key(NamedTuple):
    """A key of the palette. It shows its text typeset, and inserts that text when pressed."""

    name: str
    text: str


def _keys(table: str) -> list[Key]:
    return [Key(*entry.strip().rsplit(" ", 1)) for entry in table.split(";")]


# After an insertion, the first letter in braces is selected, ready to be replaced.
PALETTE = {
    "Templates": _keys(
        r"""fraction \frac{a}{b}; power {x}^{n}; index {x}_{i}; square root \sqrt{x};
        nth root \sqrt[n]{x}; absolute value |{x}|; binomial coefficient \binom{n}{k};
        sum \sum_{i=1}^{n}; product \prod_{i=1}^{n}; integral \int_{a}^{b};
        limit \lim_{x\to0}; derivative \frac{dy}{dx}; vector \vec{v}; mean \bar{x};
        sine \sin{x}; cosine \cos{x}; logarithm \log_{b}{x}; anything ?a"""
    ),
    "Signs": _keys(
        """plus or minus ±; times ×; dot ·; divided by ÷; at most ≤; at least ≥; not equal ≠;
        about ≈; tends to →; infinity ∞; partial ∂; nabla ∇; element of ∈; subset ⊂; union ∪;
        intersection ∩; real numbers ℝ; natural numbers ℕ"""
    ),
    "Greek": _keys(
        """alpha α; beta β; gamma γ; delta δ; epsilon ε; eta η; theta θ; lambda λ; mu μ; pi π;
        rho ρ; sigma σ; tau τ; phi φ; omega ω; capital gamma Γ; capital delta Δ; capital omega Ω"""
    ),
}

MATCHES: dict[Match, str] = {
    "similar": "anything similar",
    "identical": "exactly this formula",
    "same-form": "the same form, any letters or numbers",
    "equivalent": "anything equal in value",
    "contains": "formulas that contain it",
}

UNITS: dict[By, str] = {"formula": "formulas", "passage": "passages", "document": "documents"}

SEARCHES = {
    "p^2 + q^2 = s^2": "The shape is enough, whatever the letters",
    "sqrt(b^2 - 4ac)": "A part finds the whole; type as on a calculator",
    r"\int e^{-x^2} dx": "LaTeX works too",
    r"\frac{?a}{?b - 1}": "A question mark and a letter stand for anything",
    r"variance $\sum (x_i - \mu)^2$": "With words, put the formula between dollars",
    "learning rate": "Words alone find passages",
}

COMPARISONS = [
    ("x^2 + y^2 = r^2", "a^2 + b^2 = c^2"),
    ("(x + 1)^2", "x^2 + 2x + 1"),
    ("1/sin(x) + 2", "sqrt(5/sin(t))"),
]

EXERCISES = """\
x^2 - 5x + 6 = 0
sqrt(x + 3) = 5
2^(x + 1) = 32
2x^2 + 7x - 4 = 0
sqrt(2x - 1) = 7
3t^2 - 2t - 8 = 0
5^(2x - 1) = 125
sqrt(4y + 9) = 1
3^(t - 2) = 81
5y^2 + y + 2 = 0"""
