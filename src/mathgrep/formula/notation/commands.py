"""Defines the LaTeX commands and environments that math-core lacks, using those that it has."""

from mathgrep.formula.notation import symbols
from mathgrep.formula.notation.symbols import NOT
from mathgrep.formula.notation.tables import each, pairs, words


def _between(opener: str, inside: str, closer: str) -> str:
    """Wraps `inside` in brackets written as text, since unpaired brackets make math-core slow."""
    return rf"\text{{{opener}}}{inside}\text{{{closer}}}"


def _signs(table: str) -> dict[str, str]:
    """Defines commands for one character each, as text, where math-core accepts any character."""
    return {name: rf"\text{{{sign}}}" for name, sign in pairs(table).items()}


OPERATORS = words(
    """arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg
    lim liminf limsup ln log max min Pr sec sin sinh sup tan tanh"""
)
"""The function names that LaTeX itself has commands for."""

_OTHER_NAMES = (
    (symbols.FUNCTIONS | symbols.LIMITS) - OPERATORS - {"div", "grad", "Re", "Im", "span"}
)

SIGN_NAMES = words(
    """varpi varrho varsigma varkappa digamma aleph beth gimel daleth ell hbar imath jmath
    wp infty partial nabla emptyset prime dots vdots ddots angle measuredangle triangle
    square top dagger ddagger sharp flat natural neg forall exists nexists therefore
    because surd pm mp cdot times div circ star bullet otimes oplus ominus odot oslash
    boxplus boxminus boxtimes ltimes rtimes wr diamond amalg smile frown cup cap
    setminus sqcup sqcap uplus wedge vee veebar le ge ne ll gg lesssim gtrsim equiv
    approx simeq cong sim asymp doteq triangleq propto prec succ preceq succeq in notin
    ni subset supset subseteq supseteq subsetneq supsetneq sqsubset sqsupset sqsubseteq
    sqsupseteq triangleleft triangleright trianglelefteq trianglerighteq perp nmid
    nparallel bowtie vdash dashv models Vdash to leftarrow leftrightarrow mapsto
    Rightarrow Leftarrow Leftrightarrow hookrightarrow hookleftarrow twoheadrightarrow
    rightharpoonup rightleftharpoons rightrightarrows rightsquigarrow uparrow downarrow
    Uparrow Downarrow nearrow searrow nwarrow swarrow langle rangle lfloor rfloor lceil
    rceil sum prod coprod bigcup bigcap bigvee bigwedge bigoplus bigotimes bigodot
    biguplus bigsqcup int iint iiint oint"""
)
"""The commands that the LaTeX printer uses for signs. It prints any other sign as itself."""

MEANINGLESS = words(
    """displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits displaylimits
    nonumber notag hline hdashline hfil hfill strut mathstrut allowbreak nobreak relax
    protect par tiny scriptsize footnotesize small normalsize large Large LARGE huge
    Huge middle begingroup endgroup bgroup egroup big Big bigg Bigg bigl Bigl biggl
    Biggl bigr Bigr biggr Biggr bigm Bigm biggm Biggm qedhere sc em sl mit boldmath unboldmath
    upshape itshape scshape normalfont enskip smallskip medskip bigskip noindent centering hss
    omit xspace"""
)
"""Commands without arguments that change only how a formula looks."""

STANDARD = {
    **{name: rf"\text{{{name}}}" for name in OPERATORS},
    "operatorname": r"\mathrm{#1}",
    **each("mathop mathbin mathrel mathord mathopen mathclose mathpunct mathinner", "{#1}"),
    **each("smash mathclap mathllap mathrlap boxed vcenter ensuremath lefteqn mathnormal", "{#1}"),
    **each(
        "mbox hbox fbox textnormal textrm textup textit textsl textmd emph",
        r"\text{#1}",
    ),
    **each("intertext shortintertext", r"\text{#1}"),
    **each("dots ldots cdots dotsb dotsc dotsi dotsm dotso", r"\text{…}"),
    **_signs(
        """smallsetminus ∖ centerdot ⋅ varpropto ∝ thicksim ∼ thickapprox ≈ shortmid | nshortmid ∤
        shortparallel ‖ smallfrown ⌢ smallsmile ⌣ trianglelefteqslant ⊴ surd √ qed ∎
        nshortparallel ∦ AA Å O ∅"""
    ),
    "not": rf"\text{{{NOT}}}",
    "pmod": _between("(", r"\bmod{#1}", ")"),
    "pod": _between("(", "{#1}", ")"),
    # math-core nests a run of these through their scripts, and the nesting check in `converter`
    # cannot see that.
    **{
        side + shape: rf"{{\{side}set{{\text{{{accents[side + shape][0]}}}}}{{#1}}}}"
        for side, accents in (("over", symbols.OVER_ACCENTS), ("under", symbols.UNDER_ACCENTS))
        for shape in ("brace", "bracket", "paren")
    },
    "cr": r"\\",
    "substack": r"\begin{matrix}#1\end{matrix}",
    "multicolumn": "{#3}",
    "cancelto": r"{#2}",
    "varlimsup": r"\limsup",
    "varliminf": r"\liminf",
    "varprojlim": r"\underset{\leftarrow}{\lim}",
    "varinjlim": r"\underset{\rightarrow}{\lim}",
}
"""Commands that any LaTeX renderer knows."""


NONSTANDARD = {
    **{name: rf"\text{{{name}}}" for name in _OTHER_NAMES},
    # Wikipedia's texvc.
    **_signs(
        """and ∧ or ∨ part ∂ sdot ⋅ ang ∠ euro € lang ⟨ rang ⟩ infin ∞ exist ∃ empty ∅ isin ∈ sub ⊂
        sube ⊆ supe ⊇ bull ∙ plusmn ± rarr → larr ← harr ↔ lrarr ↔ uarr ↑ darr ↓ Rarr ⇒ rArr ⇒
        Larr ⇐ lArr ⇐ Harr ⇔ hArr ⇔ Lrarr ⇔ lrArr ⇔ alef ℵ alefsym ℵ weierp ℘ real ℜ image ℑ
        thetasym ϑ stigma ϛ sampi ϡ koppa ϟ R ℝ reals ℝ Reals ℝ N ℕ natnums ℕ Z ℤ Q ℚ C ℂ cnums ℂ
        Complex ℂ"""
    ),
    **_signs("Alpha A Beta B Epsilon E Zeta Z Eta H Iota I Kappa K Mu M Nu N Omicron O Rho P"),
    **_signs("Tau T Chi X"),
    "bold": r"\mathbf",
    "Bbb": r"\mathbb{#1}",
    "frak": r"\mathfrak{#1}",
    "scr": r"\mathcal{#1}",
    # Plain TeX.
    "eqalign": r"\begin{aligned}#1\end{aligned}",
    "pmatrix": r"\begin{pmatrix}#1\end{pmatrix}",
    "matrix": r"\begin{matrix}#1\end{matrix}",
    "cases": r"\begin{cases}#1\end{cases}",
    "bordermatrix": r"\begin{pmatrix}#1\end{pmatrix}",
    **_signs(r"arrowvert | Arrowvert ‖ hdots … slash / i ı j ȷ ss ß L Ł l ł textbackslash ∖"),
    # bm, bbm, dsfont, euscript and nicefrac.
    "EuScript": r"\mathcal{#1}",
    **each("bm pmb vb vectorbold", r"\boldsymbol{#1}"),
    **each("mathbbm mathbbmss mathbbmtt mathds", r"\mathbb{#1}"),
    **each("nicefrac sfrac", r"\frac{#1}{#2}"),
    # upgreek.
    **{f"up{name}": f"\\{name}" for name in symbols.GREEK},
    # mathtools.
    **each("splitfrac splitdfrac", "{#1}{#2}"),
    **each("mathmbox mathmakebox cramped shoveleft shoveright Aboxed", "{#1}"),
    "prescript": "{}^{#1}_{#2}#3",
    **_signs("vcentcolon : Coloneqq ≔ eqqcolon ≕"),
    # physics, and what many authors define in the same way.
    "floor": _between("⌊", "{#1}", "⌋"),
    "ceil": _between("⌈", "{#1}", "⌉"),
    "abs": "|#1|",
    "norm": r"\|#1\|",
    **each("comm commutator", _between("[", "#1,#2", "]")),
    **each("acomm anticommutator pb poissonbracket", _between(r"\{", "#1,#2", r"\}")),
    "pqty": _between("(", "{#1}", ")"),
    "bqty": _between("[", "{#1}", "]"),
    **each("vqty absolutevalue", "|#1|"),
    **each("eval evaluated", "{#1}|"),
    "order": r"\mathcal{O}" + _between("(", "{#1}", ")"),
    "flatfrac": "{#1}/{#2}",
    "curl": r"\nabla\times",
    "divergence": r"\nabla\cdot",
    "laplacian": r"\nabla^2",
    "va": r"\vec{#1}",
    "vu": r"\hat{\boldsymbol{#1}}",
    **_signs("cross × crossproduct × cp × vdot ⋅ dotproduct ⋅ grad ∇ gradient ∇"),
    # braket.
    **each("bra Bra", _between("⟨", "{#1}", "|")),
    **each("ket Ket", _between("|", "{#1}", "⟩")),
    **each("set Set Bqty", _between(r"\{", "{#1}", r"\}")),
    # stmaryrd, wasysym and textcomp.
    **_signs("ocircle ○ sslash ⫽ mapsfrom ↤ mathsection § textvisiblespace ␣ qedsymbol ∎"),
}
"""Commands that need a package or a particular site. A source that uses one is not portable."""

ENVIRONMENTS = {
    **each(
        """align aligned alignat alignedat flalign eqnarray split gather gathered multline multlined
        equation displaymath math xalignat IEEEeqnarray dmath mathpar""",
        "aligned",
    ),
    **each("array subarray darray tabular smallmatrix", "matrix"),
    **each("dcases", "cases"),
    **{f"{kind}smallmatrix": f"{kind}matrix" for kind in "pbBvV"},
}
"""Maps each environment to the one that math-core is given in its place."""

ENVIRONMENTS_WITH_ARGUMENT = words(
    "array subarray darray tabular alignat alignedat xalignat IEEEeqnarray"
)
