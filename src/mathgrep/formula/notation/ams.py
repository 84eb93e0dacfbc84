"""What LaTeX knows in a formula with no packages but amsmath and amssymb."""

from mathgrep.formula.notation import symbols
from mathgrep.formula.notation.commands import OPERATORS, SIGN_NAMES
from mathgrep.formula.notation.tables import pairs, words

OTHER_SIGN_NAMES = words(
    """And Bbbk Box Bumpeq Cap Cup Diamond Doteq Finv Game Im Join Lleftarrow Longleftarrow
    Longleftrightarrow Longrightarrow Lsh P Re Rrightarrow Rsh S Subset Supset Updownarrow
    Vert Vvdash approxeq ast backepsilon backprime backsim backsimeq backslash barwedge
    between bigcirc bigstar bigtriangledown bigtriangleup blacklozenge blacksquare
    blacktriangle blacktriangledown blacktriangleleft blacktriangleright bot boxdot bumpeq
    cdotp cdots centerdot checkmark circeq circlearrowleft circlearrowright circledR circledS
    circledast circledcirc circleddash clubsuit colon complement copyright curlyeqprec
    curlyeqsucc curlyvee curlywedge curvearrowleft curvearrowright dag dashleftarrow
    dashrightarrow ddag diagdown diagup diamondsuit divideontimes doteqdot dotplus dotsb
    dotsc dotsi dotsm dotso doublebarwedge doublecap doublecup downdownarrows downharpoonleft
    downharpoonright eqcirc eqsim eqslantgtr eqslantless eth fallingdotseq geq geqq geqslant
    gets ggg gggtr gnapprox gneq gneqq gnsim gtrapprox gtrdot gtreqless gtreqqless gtrless
    gvertneqq heartsuit hslash iff iiiint impliedby implies intercal lVert land lbrace lbrack
    ldotp ldots leadsto leftarrowtail leftharpoondown leftharpoonup leftleftarrows
    leftrightarrows leftrightharpoons leftrightsquigarrow leftthreetimes leq leqq leqslant
    lessapprox lessdot lesseqgtr lesseqqgtr lessgtr lgroup lhd llcorner lll llless lmoustache
    lnapprox lneq lneqq lnot lnsim longleftarrow longleftrightarrow longmapsto longrightarrow
    looparrowleft looparrowright lor lozenge lrcorner lvert lvertneqq maltese mho mid
    multimap nLeftarrow nLeftrightarrow nRightarrow nVDash nVdash ncong neq ngeq ngeqq
    ngeqslant ngtr nleftarrow nleftrightarrow nleq nleqq nleqslant nless nprec npreceq
    nrightarrow nshortmid nshortparallel nsim nsubseteq nsubseteqq nsucc nsucceq nsupseteq
    nsupseteqq ntriangleleft ntrianglelefteq ntriangleright ntrianglerighteq nvDash nvdash
    owns parallel pitchfork pounds precapprox preccurlyeq precnapprox precneqq precnsim
    precsim rVert rbrace rbrack restriction rgroup rhd rightarrow rightarrowtail
    rightharpoondown rightleftarrows rightthreetimes risingdotseq rmoustache rvert shortmid
    shortparallel smallfrown smallsetminus smallsmile spadesuit sphericalangle subseteqq
    subsetneqq succapprox succcurlyeq succnapprox succneqq succnsim succsim supseteqq
    supsetneqq thickapprox thicksim triangledown twoheadleftarrow ulcorner unlhd unrhd
    updownarrow upharpoonleft upharpoonright upuparrows urcorner vDash varDelta varGamma
    varLambda varOmega varPhi varPi varPsi varSigma varTheta varUpsilon varXi varnothing
    varpropto varsubsetneq varsubsetneqq varsupsetneq varsupsetneqq vartriangle
    vartriangleleft vartriangleright vert yen"""
)
"""The commands for signs that are rare, or that also have a command in `SIGN_NAMES`."""

_CONSTRUCTS = words(
    """Big Bigg Biggl Biggm Biggr Bigl Bigm Bigr acute allowbreak atop bar begin bf big bigg
    biggl biggm biggr bigl bigm bigr binom bmod boldsymbol boxed brace brack breve cal cfrac
    check choose cline dbinom ddddot dddot ddot dfrac displaylimits displaystyle dot emph end
    enskip enspace ensuremath eqref fbox frac grave hat hbox hfil hfill hline hphantom hspace
    idotsint injlim it label left lefteqn limits mathbb mathbf mathbin mathcal mathchoice
    mathclose mathfrak mathinner mathit mathnormal mathop mathopen mathord mathpunct mathrel
    mathring mathrm mathsf mathstrut mathtt mbox medspace middle mod multicolumn negmedspace
    negthickspace negthinspace nolimits nonumber not notag operatorname over overbrace
    overleftarrow overleftrightarrow overline overrightarrow overset phantom pmod pod projlim
    qquad quad ref right rm scriptscriptstyle scriptstyle sf smash sqrt stackrel strut
    substack tbinom text textbf textit textnormal textrm textsc textsf textsl textstyle
    texttt textup tfrac thickspace thinspace tilde tt underbrace underleftarrow
    underleftrightarrow underline underrightarrow underset varinjlim varliminf varlimsup
    varprojlim vec vphantom widehat widetilde xleftarrow xrightarrow"""
)

COMMANDS = symbols.GREEK | OPERATORS | SIGN_NAMES | OTHER_SIGN_NAMES | _CONSTRUCTS

ENVIRONMENTS = words(
    """aligned alignedat gathered array subarray cases matrix pmatrix bmatrix Bmatrix vmatrix
    Vmatrix smallmatrix"""
)
"""The environments that may stand within any formula."""

INNER_ENVIRONMENTS = pairs("align aligned split aligned alignat alignedat gather gathered")
"""Maps an environment that needs a display of its own to one that looks the same and does not."""

MOST_MATRIX_COLUMNS = 10

SUBSTITUTES = pairs(
    r"""○ \bigcirc ♢ \diamondsuit ♦ \blacklozenge ♥ \heartsuit ■ \blacksquare ∎ \blacksquare
    ● \bullet ⫽ /\!/ ↤ \leftarrow\!\shortmid ⟦ [\![ ⟧ ]\!] ∯ \oint\!\!\oint
    ≝ \overset{\text{def}}{=}
    ≟ \overset{?}{=} ≙ \overset{\wedge}{=} ∷ :: ⩴ ::= ° ^\circ ∛ \sqrt[3]{} ∜ \sqrt[4]{}
    ⨉ \mathop{\times} ⨅ \sqcap ‘ \text{`} ˆ \hat{} ˇ \check{} ˙ \dot{} ¯ \bar{} ˜ \tilde{}"""
)
"""How the signs that have no command are drawn."""
