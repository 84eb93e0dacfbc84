"""Signs that are printed as several glyphs, and how signs are written in LaTeX."""

from mathgrep.documents.readers.pdf.tables.encodings import (
    DOUBLE_BAR_PART,
    HOOK,
    MAPS_FROM,
    ROOT_PART,
)
from mathgrep.formula.notation.tables import pairs, words

TALL_SIGNS = {
    "(": "⎛⎝",
    ")": "⎞⎠",
    "[": "⎡⎣",
    "]": "⎤⎦",
    "{": "⎧⎩",
    "}": "⎫⎭",
    "∫": "⌠⌡",
    "⌈": "⎡",
    "⌉": "⎤",
    "⌊": "⎣",
    "⌋": "⎦",
    "√": "⎷",
    "‖": DOUBLE_BAR_PART,
    "|": "",
}
"""A stack of parts is the first of these signs whose parts it has."""
PARTS = frozenset(f"⎛⎜⎝⎞⎟⎠⎡⎢⎣⎤⎥⎦⎧⎨⎩⎪⎫⎬⎭⌠⎮⌡⏐⎷{ROOT_PART}{DOUBLE_BAR_PART}")

JOINED = {
    "=⇒": "⟹",
    "⇐=": "⟸",
    "⇐⇒": "⟺",
    "⟸⇒": "⟺",
    "−→": "⟶",
    "←−": "⟵",
    "⟵−": "⟵",
    "←→": "⟷",
    "⟵→": "⟷",
    "−−": "−",
    "==": "=",
    f"{MAPS_FROM}→": "↦",
    f"→{MAPS_FROM}": "↦",
    f"{MAPS_FROM}−": MAPS_FROM,
    f"−{MAPS_FROM}": MAPS_FROM,
    "↦→": "↦",
    "→↦": "↦",
    "↦−": MAPS_FROM,
    f"{HOOK}→": "↪",
    f"{HOOK}−": HOOK,
    f"←{HOOK}": "↩",
    "|=": "⊨",
    "▷◁": "⋈",
    "∼=": "≅",
    "=∼": "≅",
    "→→": "↠",
    "⇀↽": "⇌",
    "↽⇀": "⇌",
    "¯h": "ℏ",
    "ℏh": "ℏ",
    "/∈": "∉",
    "∈/": "∉",
    "⊥⊥": "⫫",
    "∫∫": "∬",
    "∬∫": "∭",
    "∭∫": "⨌",
    "⏟⏞": "⏟",
    "⏟⏟": "⏟",
    "⏞⏞": "⏞",
}
"""Pairs of glyphs that are one sign where they overlap."""
BRACES = {"╰╮╭╯": "⏟", "╭╯╰╮": "⏞"}

ACCENTS = {
    "hat": "ˆ^\u0302",
    "tilde": "˜\u0303",
    "bar": "¯ˉ\u0304\u0305",
    "dot": "˙\u0307",
    "ddot": "¨\u0308",
    "dddot": "\u20db",
    "vec": "\u20d7\u20d1",
    "check": "ˇ\u030c",
    "breve": "˘\u0306",
    "acute": "´\u0301",
    "grave": "`\u0300",
    "mathring": "˚\u030a",
}
ACCENT_NAMES = {mark: name for name, marks in ACCENTS.items() for mark in marks}
WIDE_ACCENTS = {"hat": "widehat", "tilde": "widetilde", "vec": "overrightarrow", "bar": "overline"}
COMBINING = {mark: marks[-1] for marks in ACCENTS.values() for mark in marks if marks[0] < "\u0300"}
COMBINING |= {"¯": "\u0304", "ˉ": "\u0304", "\u0304": "\u0304", "˝": "\u030b", "¸": "\u0327"}
"""The combining form of each accent that can stand on a letter of a word."""

_LATEX = r"""
    ϵ \epsilon ε \varepsilon ϕ \phi φ \varphi ϑ \vartheta ϱ \varrho ϖ \varpi ϰ \varkappa
    ⟹ \Longrightarrow ⟸ \Longleftarrow ⟺ \Longleftrightarrow ⟶ \longrightarrow ⟵ \longleftarrow
    ⟷ \longleftrightarrow ⩽ \leqslant ⩾ \geqslant ⋯ \cdots … \ldots ⋮ \vdots ⋱ \ddots ′ \prime
    ″ \prime\prime ‴ \prime\prime\prime ’ \prime ' \prime ‖ \| ⫫ \perp\!\!\!\perp ℜ \Re ℑ \Im
    √ \surd – - ° ^{\circ} ⌀ \emptyset ı \imath ȷ \jmath ~ \sim \ \backslash _ \_
    { \{ } \} ⟨ \langle ⟩ \rangle ⌊ \lfloor ⌋ \rfloor ⌈ \lceil ⌉ \rceil
    ⊺ \intercal ⨌ \iiiint ⋖ \lessdot ⋗ \gtrdot ⊚ \circledcirc ⊝ \circleddash ⊪ \Vvdash ℧ \mho
    ∁ \complement ⋔ \pitchfork ⊼ \barwedge ⋋ \leftthreetimes ⋌ \rightthreetimes ≼ \preccurlyeq
    ≽ \succcurlyeq ↾ \upharpoonright ↿ \upharpoonleft ⇂ \downharpoonright ⇃ \downharpoonleft
    ¬ \neg ± \pm × \times ÷ \div ̸ \not Γ \Gamma Δ \Delta Θ \Theta Λ \Lambda Ξ \Xi Π \Pi
    Σ \Sigma Υ \Upsilon Φ \Phi Ψ \Psi Ω \Omega α \alpha β \beta γ \gamma δ \delta ζ \zeta η \eta
    θ \theta ι \iota κ \kappa λ \lambda μ \mu ν \nu ξ \xi π \pi ρ \rho ς \varsigma σ \sigma
    τ \tau υ \upsilon χ \chi ψ \psi ω \omega ϝ \digamma † \dagger ‡ \ddagger ℏ \hbar ℓ \ell
    ℘ \wp ℵ \aleph ℶ \beth ℷ \gimel ℸ \daleth ← \leftarrow ↑ \uparrow → \to ↓ \downarrow
    ↔ \leftrightarrow ↖ \nwarrow ↗ \nearrow ↘ \searrow ↙ \swarrow ↚ \not\leftarrow ↛ \not\to
    ↠ \twoheadrightarrow ↦ \mapsto ↩ \hookleftarrow ↪ \hookrightarrow ↮ \not\leftrightarrow
    ⇀ \rightharpoonup ⇉ \rightrightarrows ⇌ \rightleftharpoons ⇍ \not\Leftarrow
    ⇎ \not\Leftrightarrow ⇏ \not\Rightarrow ⇐ \Leftarrow ⇑ \Uparrow ⇒ \Rightarrow ⇓ \Downarrow
    ⇔ \Leftrightarrow ⇝ \rightsquigarrow ∀ \forall ∂ \partial ∃ \exists ∄ \nexists ∅ \emptyset
    ∇ \nabla ∈ \in ∉ \notin ∋ \ni ∏ \prod ∐ \coprod ∑ \sum − - ∓ \mp ∖ \setminus ∗ * ∘ \circ
    ∙ \bullet ∝ \propto ∞ \infty ∠ \angle ∡ \measuredangle ∣ | ∤ \nmid ∥ \| ∦ \nparallel
    ∧ \wedge ∨ \vee ∩ \cap ∪ \cup ∫ \int ∬ \iint ∭ \iiint ∮ \oint ∴ \therefore ∵ \because ∼ \sim
    ≀ \wr ≁ \not\sim ≃ \simeq ≅ \cong ≇ \not\cong ≈ \approx ≍ \asymp ≔ := ≕ =: ≜ \triangleq
    ≠ \ne ≡ \equiv ≢ \not\equiv ≤ \le ≥ \ge ≦ \le ≧ \ge ≪ \ll ≫ \gg ≮ \not< ≯ \not> ≰ \not\le
    ≱ \not\ge ≲ \lesssim ≳ \gtrsim ≺ \prec ≻ \succ ⊀ \not\prec ⊁ \not\succ ⊂ \subset ⊃ \supset
    ⊆ \subseteq ⊇ \supseteq ⊈ \not\subseteq ⊉ \not\supseteq ⊊ \subsetneq ⊋ \supsetneq ⊎ \uplus
    ⊏ \sqsubset ⊐ \sqsupset ⊑ \sqsubseteq ⊒ \sqsupseteq ⊓ \sqcap ⊔ \sqcup ⊕ \oplus ⊖ \ominus
    ⊗ \otimes ⊘ \oslash ⊙ \odot ⊞ \boxplus ⊟ \boxminus ⊠ \boxtimes ⊢ \vdash ⊣ \dashv ⊤ \top
    ⊥ \perp ⊨ \models ⊩ \Vdash ⊬ \not\vdash ⊭ \not\models ⊮ \not\Vdash ⊲ \triangleleft
    ⊳ \triangleright ⊴ \trianglelefteq ⊵ \trianglerighteq ⊻ \veebar ⋀ \bigwedge ⋁ \bigvee
    ⋂ \bigcap ⋃ \bigcup ⋄ \diamond ⋅ \cdot ⋆ \star ⋈ \bowtie ⋉ \ltimes ⋊ \rtimes
    ⋪ \not\triangleleft ⋫ \not\triangleright ⋬ \not\trianglelefteq ⋭ \not\trianglerighteq
    ⌢ \frown ⌣ \smile □ \square △ \triangle ▷ \triangleright ◁ \triangleleft ♭ \flat ♮ \natural
    ♯ \sharp ⨀ \bigodot ⨁ \bigoplus ⨂ \bigotimes ⨄ \biguplus ⨆ \bigsqcup ⨿ \amalg ⪯ \preceq
    ⪰ \succeq % \% & \& # \# $ \$
"""
LATEX = pairs(_LATEX)
"""Any other sign is written as its character, which the grammar reads as well."""
UNKNOWN_COMMAND = r"\unknownglyph"
"""No parser knows this command, so a formula that has it counts as unparsed."""

OPERATOR_COMMANDS = words(
    """arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf
    limsup ln log max min Pr sec sin sinh sup tan tanh"""
)
ACCENTED_NAMES = {"lím": "lim", "máx": "max", "mín": "min", "ínf": "inf"}
MATRICES = {"()": "pmatrix", "[]": "bmatrix", "||": "vmatrix", "‖‖": "Vmatrix", "{}": "Bmatrix"}
BULLETS = frozenset("•◦▪■▶▸►‣–∙∗⋆·●○✓➢")
