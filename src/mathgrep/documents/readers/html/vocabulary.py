"""What the elements of HTML, and of the XML formats for documents, mean for reading."""

from collections.abc import Mapping
from enum import IntEnum, auto
from typing import NamedTuple


class Role(IntEnum):
    INLINE = auto()
    """Its text runs on, even within a word."""
    SPACED = auto()
    """It stands apart from the words around it."""
    BLOCK = auto()
    """A paragraph, through which a sentence with a displayed formula may run."""
    ITEM = auto()
    """A heading or a list's item: no sentence runs into it or out of it."""
    SKIPPED = auto()
    """Code, navigation, or data about the document."""

    # The rest hold formulas. One that turns out to hold none is read as running text.
    MATHML = auto()
    SCRIPT = auto()
    IMAGE = auto()
    TEX = auto()
    """Its text is a formula, in TeX or set with italics and scripts."""
    RENDERED = auto()
    """What a renderer made of one formula, in several forms."""
    FORMS = auto()
    """It may give one formula as both MathML and TeX."""
    ROW = auto()
    """A row of an equation, with a part in each cell."""


class Vocabulary(NamedTuple):
    names: Mapping[str, Role]
    classes: Mapping[str, Role]
    """A class or an ARIA role says more than the element's name."""
    titles: tuple[str, ...]
    """The first of these elements that has words is the title."""
    unknown: Role | None
    """None if that depends on whether the element stands in running text."""


def _roles(**names: str) -> dict[str, Role]:
    return {name: Role[role] for role, listed in names.items() for name in listed.split()}


# `head` is not skipped: libxml2 leaves content there on a page without a `body` tag.
_HTML_NAMES = _roles(
    INLINE="a abbr b big cite del dfn em font i ins mark q s small span strong sub sup u var",
    SPACED="br td th",
    BLOCK="""address article aside blockquote body center dd details div dl figure header main ol
        p section table tr ul""",
    ITEM="caption dt figcaption h1 h2 h3 h4 h5 h6 hr legend li summary",
    SKIPPED="""annotation-xml audio button canvas code dialog footer iframe kbd label nav
        noscript pre rp rt samp select style svg template textarea title video""",
    MATHML="math",
    SCRIPT="script",
    IMAGE="img",
    TEX="d-math math-renderer",
    RENDERED="mjx-container",
    FORMS="switch",
)
_HTML_CLASSES = _roles(
    SKIPPED="""banner contentinfo navigation search
        breadcrumb breadcrumbs eqno headerlink navbar sphinxsidebar toc
        MathJax_Preview
        ltx_ERROR ltx_listing ltx_note_mark ltx_page_footer ltx_page_header ltx_page_logo
        ltx_page_navbar ltx_tag_equation ltx_tag_item ltx_tag_note
        catlinks mw-cite-backlink mw-editsection mw-jump-link navbox noprint printfooter
        js-post-menu js-voting-container left-sidebar post-signature
        md-dialog md-header md-skip md-source-file""",
    TEX="arithmatex katex-error language-math latex math math-container math-tex tex texhtml",
    RENDERED="""katex mwe-math-element
        MathJax MathJax_CHTML MathJax_Display MathJax_MathML MathJax_PHTML MathJax_SVG
        MathJax_SVG_Display MJXc-display""",
    ROW="ltx_eqn_row",
)
HTML = Vocabulary(_HTML_NAMES, _HTML_CLASSES, ("title", "h1"), Role.INLINE)

# JATS, CNXML, DocBook and TEI, whose names seldom clash, and which borrow from HTML.
_XML_NAMES = _HTML_NAMES | _roles(
    INLINE="""bold emph emphasis ext-link foreign hi italic link named-content phrase quote ref sc
        styled-content subscript superscript term underline xref""",
    SPACED="break cell entry lb meaning newline",
    BLOCK="para row simpara",
    ITEM="article-title def-item definition head item list-item listitem title",
    SKIPPED="""aff alt alt-text alt-title article-categories article-id author-notes content-id
        contrib-group counts custom-meta-group elocation-id fpage funding-group history indexterm
        issue journal-meta literallayout lpage object-id permissions preformat programlisting
        pub-date ref-list screen teiHeader uuid volume""",
    TEX="mathphrase tex-math",
    FORMS="""alternatives disp-formula equation formula informalequation inline-formula
        inlineequation""",
)
XML = Vocabulary(_XML_NAMES, {}, ("title", "article-title"), None)
