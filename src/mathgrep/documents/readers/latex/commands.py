"""These tables say what LaTeX's commands and environments do to the words of a text.

Any other command is dropped, and the text in its braces is kept.
"""

import re

from mathgrep.documents.readers import typography
from mathgrep.documents.readers.alignments import ALIGNMENTS, WRAPPERS
from mathgrep.formula.notation.tables import pairs, words
from mathgrep.formula.tex import macro_table

STRUCTURE = macro_table(
    {
        "framesubtitle subtitle": ("s o m", r"\par#3\par "),
        "item": ("O{}", r"\par#1 "),
        "bibitem": ("o m", r"\par "),
        "footnote footnotetext marginpar": ("o m", " (#2)"),
        """nocite index glossary path bibliography bibliographystyle addbibresource author address
        email date thanks affiliation institute subjclass pagestyle thispagestyle pagenumbering
        color pagecolor rowcolor cellcolor hspace vspace phantom hphantom vphantom cline cmidrule
        theoremstyle stepcounter refstepcounter arabic roman Roman alph Alph value newlength
        markright hypersetup geometry tikzset psset lstset usetikzlibrary graphicspath includeonly
        externaldocument xyoption linespread hyphenation enlargethispage ProvidesFile SweaveOpts
        fillwithlines fillwithdottedlines fillwithgrid makeemptybox""": ("s o m", ""),
        """setlength addtolength addtocounter numberwithin markboth rule fontsize crefformat
        Crefformat addtocontents""": ("o m m", ""),
        "inputminted": ("o m m", r"\@code{}"),
        "addcontentsline definecolor crefname Crefname @setfontsize": ("m m m", ""),
        "DeclareMathSymbol": ("m m m m", ""),
        "string meaning": ("m", ""),
        # Code is removed before a text is read, unless it follows one of the author's own commands.
        "verb Verb lstinline": ("s o v", r"\@code{}"),
        "mintinline": ("o m v", r"\@code{}"),
        "newcounter": ("m o", ""),
        "maketitle tableofcontents listoffigures listoftables printindex": ("", ""),
        "linebreak pagebreak nopagebreak footnotemark printbibliography addlinespace": ("o", " "),
        """href hyperlink hypertarget textcolor colorbox foreignlanguage scalebox rotatebox""": (
            "o m",
            "",
        ),
        "raisebox": ("m o o", ""),
        "makebox framebox": ("o o", ""),
        "parbox": ("o o o m", ""),
        "multicolumn multirow resizebox fcolorbox": ("s m m", ""),
        "texorpdfstring": ("m m", "#1"),
    }
)
"""Commands whose redefinitions are ignored, since authors change only their appearance."""

FIXED_COMMANDS = frozenset(STRUCTURE) | {
    f"\\{name}"
    for name in words(
        """part chapter section subsection subsubsection paragraph subparagraph caption frametitle
        label ref eqref cref Cref cite citep citet includegraphics url setcounter"""
    )
}
"""The commands whose redefinitions are not run while a file is read for its macros."""

WITHOUT_EFFECT = frozenset((r"\noindent", r"\smallskip", r"\medskip", r"\bigskip"))
"""The commonest commands that do nothing to the words, and so are passed over first."""

QUANTITIES = macro_table(
    {
        "ce": ("m", r"\ensuremath{\ce{#1}}"),
        **{
            name: ("o m", rf"\ensuremath{{\{name}{{#2}}}}") for name in ("si", "unit", "num", "ang")
        },
        **{name: ("o m m", rf"\ensuremath{{\{name}{{#2}}{{#3}}}}") for name in ("SI", "qty")},
    }
)
"""Commands that are formulas even in running text, unless the author has redefined them."""

ENVIRONMENT_ARGUMENTS = macro_table(
    {
        """begin{tabular} begin{longtable} begin{array} begin{supertabular} begin{tblr}
        begin{NiceTabular}""": ("o m", ""),
        """begin{tabular*} begin{tabularx} begin{tabulary} begin{wrapfigure}
        begin{wraptable}""": ("o m o m", ""),
        "begin{minipage} begin{subfigure} begin{subtable} begin{column}": ("o o o m", ""),
        "begin{multicols} begin{spacing} begin{otherlanguage}": ("m o", ""),
        "begin{figure} begin{columns} begin{algorithmic}": ("o", ""),
    }
)
"""Environments whose arguments are not text. Any other may have a title in square brackets."""

FORMULAS = (ALIGNMENTS | WRAPPERS | words("tikzcd xy CD mathpar numcases subnumcases")) - {
    "subequations"
}
FORMULA_ENDINGS = ("equation", "eqnarray", "multline", "align", "gather")
"""An undefined command or environment whose name ends in one of these holds a formula."""
DRAWINGS = words("tikzpicture pspicture picture pgfpicture circuitikz")
"""The drawing environments, of which only the formulas are read."""
FIXED_ENVIRONMENTS = words(
    """enumerate itemize description thebibliography figure table tabular abstract frame questions
    parts subparts choices"""
)
"""The environments whose redefinitions are ignored, since they change only their appearance."""
OVERLAY = re.compile(r"<(?:[a-z]{0,12}+[:@])?[\d+.,()| -]{1,40}+>")
"""Matches the slides on which beamer shows something, as in `\\item<2->`."""

SIGNS = {
    **pairs(
        """$ $ % % & & # # _ _ { { } } S § P ¶ dag † ddag ‡ dots … ldots … textellipsis …
        textendash – textemdash — textbackslash \\ slash / copyright © pounds £ euro € textdollar $
        textdegree ° textless < textgreater > textquoteleft ‘ textquoteright ’ TeX TeX
        LaTeX LaTeX""",
        prefix="\\",
    ),
    **dict.fromkeys(["\\ ", "\\\n", "\\\t", *(f"\\{name}" for name in ",;:")], " "),
    **dict.fromkeys((r"\quad", r"\qquad", r"\newline", r"\space", r"\hfill", r"\and"), " "),
}
_NOTHING = re.compile("")
_ARGUMENTS = re.compile(r"(?:\[[^\]]*\])*+(?:\{[^{}]*\})*+")
_ONLY_SPACE = re.compile(r"\s*+\{(?:\\(?:hspace\*?|phantom)\{[^{}]*\}|\\q?quad|\\ |[~\s])*+\}")
TYPOGRAPHY = {
    r"\newline": (_NOTHING, typography.NEW_LINE),
    r"\underline": (_ONLY_SPACE, typography.RULE),
    **dict.fromkeys((r"\qquad", r"\hfill"), (_NOTHING, typography.TAB)),
    **dict.fromkeys((r"\dotfill", r"\hrulefill"), (_NOTHING, typography.RULE)),
    **dict.fromkeys((r"\rule", r"\fillin", r"\answerline"), (_ARGUMENTS, typography.RULE)),
}
"""The commands that set a worksheet's lines and blanks, each with its arguments and its mark."""
PUNCTUATION = {"~": " ", "``": "“", "''": "”", "`": "‘", "--": "–", "---": "—"}

KNOWN_PACKAGES = words(
    """amsmath amssymb amsfonts amsbsy amsopn amstext amsgen bm mathtools cases physics braket
    siunitx mhchem hyperref etoolbox ifthen xparse import subfiles"""
)
"""The packages whose commands are built in, so that a project's own copy of one is not loaded."""
