"""These tables give the role of each element of HTML and of the XML formats for documents."""

from collections.abc import Mapping
from enum import IntEnum, auto
from typing import NamedTuple


class Role(IntEnum):
    INLINE = auto()
    """The element's text joins the text around it, even within a word."""
    SPACED = auto()
    """The element is separated by spaces from the words around it."""
    BLOCK = auto()
    """The element ends the passage before it, and its own."""
    SKIPPED = auto()
    """The element is not read: it is code, navigation or metadata."""

    # The roles below hold formulas. An element that turns out to hold none is read as text.
    MATHML = auto()
    SCRIPT = auto()
    IMAGE = auto()
    PICTURE = auto()
    """The element is a picture in XML, which may be all that there is of a formula."""
    ATTRIBUTE = auto()
    """The element has a formula's TeX in one of the `TEX_ATTRIBUTES`."""
    TEX = auto()
    """The element's text is a formula, in TeX or set with italics and scripts."""
    RENDERED = auto()
    """The element is a renderer's output for one formula, in several forms."""
    FORMS = auto()
    """The element may give one formula as both MathML and TeX."""
    ROW = auto()
    """The element is a row of an equation, with a part of the formula in each cell."""


class Vocabulary(NamedTuple):
    names: Mapping[str, Role]
    classes: Mapping[str, Role]
    """The roles by class or ARIA role, which take precedence over those by element name."""
    titles: tuple[str, ...]
    """The first of these elements that has words is the title."""
    unknown: Role | None
    """The role of an unlisted element, or None to decide by whether it is in running text."""


def _roles(**names: str) -> dict[str, Role]:
    return {name: Role[role] for role, listed in names.items() for name in listed.split()}


TEX_ATTRIBUTES = frozenset(
    ["data-math", "data-latex", "data-tex", "data-formula", "data-equation-content"]
)
PICTURES = ("graphic", "inline-graphic", "imagedata", "image")
FORMULAS = (
    "disp-formula",
    "inline-formula",
    "formula",
    "equation",
    "informalequation",
    "inlineequation",
)

# `head` is not skipped: libxml2 leaves content there on a page without a `body` tag.
_HTML_NAMES = _roles(
    INLINE="a abbr b big cite del dfn em font i ins mark q s small span strong sub sup u var",
    SPACED="br td th",
    BLOCK="""address article aside blockquote body center dd details div dl figure header main ol
        p section table tr ul caption dt figcaption h1 h2 h3 h4 h5 h6 hr legend li summary""",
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

# JATS, CNXML, DocBook and TEI share one table, as their names seldom clash. They borrow from HTML.
_XML_NAMES = _HTML_NAMES | _roles(
    INLINE="""bold emph emphasis ext-link firstterm foreign hi italic link named-content phrase
        quote ref sc styled-content subscript superscript term underline xref""",
    SPACED="break cell entry lb meaning newline",
    BLOCK="article-title def-item definition head item list-item listitem para row simpara title",
    SKIPPED="""aff alt alt-text alt-title article-categories article-id author-notes content-id
        contrib-group counts custom-meta-group elocation-id fpage funding-group history indexterm
        issue journal-meta literallayout lpage object-id permissions preformat programlisting
        pub-date ref-list screen teiHeader uuid volume""",
    PICTURE=" ".join(PICTURES),
    TEX="mathphrase tex-math",
    FORMS=" ".join(["alternatives", *FORMULAS]),
)
XML = Vocabulary(_XML_NAMES, {}, ("title", "article-title"), None)
