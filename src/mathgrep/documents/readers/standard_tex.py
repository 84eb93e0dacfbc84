"""Tells whether TeX uses only standard commands, so that it can be read without any macros."""

import re

_COMMAND = re.compile(r"\\(?:begin\s*+\{(\w++)\*?\}|([a-zA-Z@]++)|.)")
_STANDARD = """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi
    varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega
    Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
    aleph angle bot ell emptyset exists forall hbar infty lnot nabla neg partial prime top triangle
    varnothing wp Im Re cdots ddots dots dotsb dotsc ldots vdots

    arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf
    limsup ln log max min Pr sec sin sinh sup tan tanh bmod mod pmod operatorname
    bigcap bigcup bigoplus bigotimes bigvee bigwedge coprod iiint iint int oint prod sum

    ast backslash bullet cap cdot circ cup dagger div land lor mp odot ominus oplus otimes pm
    setminus sqcup star times vee wedge
    approx colon cong equiv ge geq geqslant gg gt in le leq leqslant ll lt mid models ne neq ni nmid
    not notin parallel perp prec preceq propto sim simeq subset subseteq subsetneq succ succeq
    supset supseteq vdash
    downarrow gets hookrightarrow iff implies leftarrow leftrightarrow longleftrightarrow longmapsto
    longrightarrow mapsto rightarrow to uparrow xrightarrow
    Leftarrow Leftrightarrow Longleftrightarrow Longrightarrow Rightarrow

    langle rangle lbrace rbrace lceil rceil lfloor rfloor lvert rvert lVert rVert vert Vert
    left middle right big bigl bigr Big Bigl Bigr bigg biggl biggr Bigg Biggl Biggr
    binom cfrac choose dbinom dfrac frac over sqrt tbinom tfrac overset stackrel substack underset
    bar check ddot dot hat overbrace overline overrightarrow tilde underbrace underline vec widehat
    widetilde
    boldsymbol mathbb mathbf mathcal mathfrak mathit mathrm mathscr mathsf mathtt mathop
    mbox text textbf textit textrm displaystyle scriptstyle textstyle limits nolimits qquad quad

    align aligned alignat alignedat array bmatrix cases equation gather gathered matrix pmatrix
    smallmatrix split vmatrix Bmatrix Vmatrix end hline
"""
_KNOWN = frozenset(["", *_STANDARD.split()])


def is_self_contained(tex: str) -> bool:
    """Whether the TeX uses only standard commands. A wrong "no" just means its MathML is read."""
    return all((environment or name) in _KNOWN for environment, name in _COMMAND.findall(tex))
