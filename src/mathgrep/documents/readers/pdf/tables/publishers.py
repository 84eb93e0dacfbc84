"""The symbol fonts of publishers and equation editors, whose PDFs seldom give the right Unicode."""

from mathgrep.documents.readers.pdf.tables.encodings import ENCODINGS, ROOT_PART
from mathgrep.formula.notation.tables import pairs

CATALOGUE = {
    **{f"H{9001 + at}": letter for at, letter in enumerate("ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ")},
    **{f"H{9251 + at}": letter for at, letter in enumerate("αβγδεζηθικλμνξοπρσςτυφχψω")},
    **pairs("""
        H9278 ϕ H9280 ϵ H11001 + H11002 − H11003 × H11004 ÷ H11005 = H11006 ± H11008 ∝ H11009 ∞
        H11011 ∼ H11013 ≡ H11015 ≈ H11021 < H11022 > H11032 ′ H11033 ″ H11034 ° H11080 ⋅ H11128 ∂
        H11341 | H11349 ≤ H11350 ≥ H11541 ′ H11542 ″ H11545 + H11546 − H11549 = H11554 ⋅ H11569 ∗
        H17188 ∇ HS11005 ≠ H20648 ‖ H20678 ∈ H20841 | H20844 √ H20848 ∫ H20849 ( H20850 ) H20851 [
        H20852 ] H20853 { H20854 } H20855 ⟨ H20856 ⟩ H20858 ∑ H20862 / H20873 ( H20874 ) H20875 [
        H20876 ] H20881 √ H20885 ∫ H20888 ∑ H20900 [ H33527 =
    """),
}
"""Linotype's numbers, which name the glyphs of Mathematical Pi and Universal Greek with Math Pi."""

_PI_SIGNS = pairs("1 + 2 − 3 × 4 ÷ 5 = 6 ± 7 ∓ 8 ° 9 ′ 0 ″ , < . > ` ∞")
_PI_GREEK = pairs("""
    a α b β g γ d δ e ϵ z ζ h η u θ i ι k κ l λ m μ n ν j ξ p π r ρ s σ t τ y υ f ϕ w φ x χ c ψ v ω
    G Γ D Δ U Θ L Λ J Ξ P Π S Σ F Φ C Ψ V Ω
""")


def _by_code(encoding: str) -> dict[str, str]:
    return dict(zip(map(chr, range(128)), ENCODINGS[encoding], strict=True))


DISGUISES = {
    "pi-one": {**_PI_SIGNS, **_PI_GREEK, "#": "≤", "$": "≥"},
    "universal": {**_PI_SIGNS, **_PI_GREEK, **pairs("~ ( ! ) @ [ # ] $ { % } ^ ⟨ & ⟩ ; ∼ = √")},
    "pi-three": pairs(", ∼ S ( D ) F [ G ] i ‖ Î √"),
    "pi-four": {"[": "∈"},
    "chemical": {"3": "→"},
    "unknown": {},
    "advent-symbols": {**_by_code("symbols"), **pairs("ð ( Þ ) ¼ = þ + ½ [ \x8a ]")},
    "advent-letters": _by_code("letters"),
    "advent-extension": {**_by_code("extension"), "ﬃ": ROOT_PART},
    "mt-extra": pairs("K … L ⋯ M ⋮ O ⋱ l ℓ h ℏ o ∘ m ∓ a ↦ I ⋂ U ⋃ r \u20d7 % ˜ & ˙"),
}
"""What a font shows in place of each character that a PDF gives for it. All others are unknown."""
