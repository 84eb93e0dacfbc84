import pytest

from mathgrep.documents.document import Math
from mathgrep.documents.readers import html
from mathgrep.runtime.errors import Error

X = "<math><mi>x</mi></math>"


@pytest.fixture
def read(write, tmp_path):
    return lambda page: html.read(write("page.html", page), tmp_path)


@pytest.fixture
def formulas(read):
    return lambda page: [math for _, math in read(page).documents[0].formulas()]


@pytest.fixture
def passages(read):
    def shown(passage):
        parts = (part if isinstance(part, str) else f"[{part.source}]" for part in passage.parts)
        return " ".join("".join(parts).split())

    return lambda page: [shown(passage) for passage in read(page).documents[0].passages]


def annotated(tex):
    annotation = f'<annotation encoding="application/x-tex">{tex}</annotation>'
    return f"<math><semantics><mi>y</mi>{annotation}</semantics></math>"


@pytest.mark.parametrize(
    "markup",
    [
        "$x^2$",
        r"\(x^2\)",
        "$$x<em>^</em>2<br>$$",
        r'<span class="math inline">\(x^2\)</span>',
        '<span class="math-container">$x^2$</span>',
        '<span class="math">x^2</span>',
        '<code class="language-math">x^2</code>',
        '<script type="math/tex; mode=display">% <![CDATA[\nx^2 %]]></script>',
        '<span class="MathJax_Preview">x2</span>'
        f'<span class="MathJax"><nobr>x2</nobr>{X}</span><script type="math/tex">x^2</script>',
        f'<span class="katex"><span class="katex-mathml">{annotated("x^2")}</span>'
        '<span class="katex-html">x2</span></span>',
        '<span class="mwe-math-element">'
        + annotated(r"{\displaystyle x^2}")
        + '<img class="tex" alt="x^2"></span>',
        r'<span class="mwe-math-element"><img alt="{\displaystyle x^2}"></span>',
        '<math class="ltx_Math" alttext="x^%\n2"><mi>y</mi></math>',
        annotated("x^% 2"),
        '<img class="latex" alt="x^2">',
        '<img src="https://example.org/latex.php?x" alt="x^2">',
        '<mjx-container><mjx-math data-latex="x^2"></mjx-math></mjx-container>',
    ],
)
def test_a_formula_counts_once_and_as_its_tex(passages, markup):
    assert passages(f"<p>Let {markup} grow.") == ["Let [x^2] grow."]


@pytest.mark.parametrize(
    "markup",
    [
        '<math id="a" alttext="the letter x">\n  <mi>x</mi><!-- x -->\n</math>',
        '<m:math xmlns:m="http://www.w3.org/1998/Math/MathML"><m:mi>x</m:mi></m:math>',
        f'<script type="math/mml">{X}</script>',
        f'<span class="MathJax" data-mathml="{X}">x</span>',
        f"<mjx-container><mjx-math>x</mjx-math><mjx-assistive-mml>{X}</mjx-container>",
        '<mjx-container><mjx-math><mjx-mi><mjx-c class="mjx-c1D465"></mjx-container>',
    ],
)
def test_mathml_is_read_where_there_is_no_tex(formulas, markup):
    assert formulas(f"Let {markup}") == [Math(X, "mathml", 1)]


def test_tex_with_lost_macros_is_shown_and_its_mathml_parsed(formulas):
    mathml = "<math><semantics><mi>y</mi></semantics></math>"
    assert formulas(annotated(r"\Hom")) == [Math(r"\Hom", "mathml", 1, mathml, display=True)]


def test_only_a_style_around_the_whole_formula_is_dropped(passages):
    assert passages(annotated(r"{\displaystyle a}+{b}")) == [r"[{\displaystyle a}+{b}]"]


def test_an_environment_needs_no_delimiters(formulas):
    found = formulas("<p>So\n\\begin{align}\na &amp;= b \\\\\nc &amp;= d\n\\end{align}")
    assert [(math.source[0], math.line) for math in found] == [("a", 3), ("c", 4)]


def test_drawn_scripts_come_in_mathml_order(formulas):
    def glyphs(*codes):
        return "".join(f'<g data-mml-node="mn"><use data-c="{code}"></use></g>' for code in codes)

    svg = f'<g data-mml-node="math"><g data-mml-node="msubsup">{glyphs(31, 33, 32)}</g></g>'
    chtml = (
        "<mjx-math><mjx-munderover><mjx-over><mjx-mn>3</mjx-mn></mjx-over>"
        "<mjx-box><mjx-mn>1</mjx-mn><mjx-under><mjx-mn>2</mjx-mn></mjx-under></mjx-box>"
    )
    for drawing, name in [(f"<svg>{svg}</svg>", "msubsup"), (chtml, "munderover")]:
        (math,) = formulas(f"<mjx-container>{drawing}</mjx-container>")
        assert math.source == f"<math><{name}><mn>1</mn><mn>2</mn><mn>3</mn></{name}></math>"


def test_a_formula_with_no_source_is_reported(read):
    reading = read('<span class="katex"><span class="katex-html">x2</span></span>')
    assert not reading.documents[0].passages
    assert "left out" in reading.warnings[0]


def test_italics_and_scripts_become_tex(passages):
    page = '<span class="texhtml">sin<i>x</i><sub>n</sub><sup>2</sup></span>'
    assert passages(page) == [r"[\sin x_{n}^{2}]"]


def test_the_cells_of_an_equation_are_joined_row_by_row(formulas):
    def row(*cells):
        tds = (f'\n<td><math alttext="\\displaystyle {tex}"><mi>y</mi></math>' for tex in cells)
        return f'<tr class="ltx_eqn_row">{"".join(tds)}<td>(1)</tr>'

    found = formulas(f"<table>{row('a', '=b')}{row('=', 'c')}</table>")
    assert found == [Math("a =b", line=2, display=True), Math("= c", line=4, display=True)]


def test_macros_come_from_the_configuration_and_from_formulas(formulas):
    page = r"""<script>MathJax = {tex: {macros: {
        RR: "\\mathbb{R}", // The reals.
        abs: ['|#1|', 1], "\\half": "#1/2"}}}</script>
        <div hidden>\(\newcommand{\e}{q}\)</div> \(\RR\) \(\abs{x}\) \(\half{y}\) \(\e\)"""
    expansions = [math.expanded.strip() for math in formulas(page)]
    assert expansions == [r"\mathbb{R}", "|x|", "y/2", "q"]


def test_a_sentence_stays_whole_across_a_displayed_formula(passages):
    page = "<h2>Sums</h2><p>We have</p><div>$$a$$</div><p>where all is well.</p><p>Next.</p>"
    assert passages(page) == ["Sums", "We have [a] where all is well.", "Next."]


def test_items_rows_and_double_breaks_end_passages(passages):
    page = "<li>$a$<li>$b$</li><table><tr><td>one<td>two<tr><td>three</table>up<br><br>down"
    assert passages(page) == ["[a]", "[b]", "one two", "three", "up", "down"]


def test_code_navigation_and_prices_hold_no_formula(passages):
    page = """<body class="toc"><nav>$a$</nav><div role="navigation">Home</div><pre>$b$</pre>
        <p>It costs $400, or $300 <code>$c$</code> used.<script>$d$</script>
        <p><a class="math">Algebra</a><div class="math"><p>More words."""
    assert passages(page) == ["It costs $400, or $300 $c$ used.", "Algebra", "More words."]


@pytest.mark.parametrize("opening", ["<html>", '<html xmlns="http://www.w3.org/1999/xhtml">'])
@pytest.mark.parametrize("padding", [0, 70_000])
def test_lines(formulas, opening, padding):
    filler = "<p>words</p>\n" * padding
    page = f"""{opening}<body>{filler}<p
        class="a">$a$ <!-- two
        lines --> $b$ <math
        id="c"><mi>c</mi>
        </math> $d$ <code>
        <b
        >code</b></code> $e$ <span class="math">$$
        f$$</span> $$
        g$$</p></body></html>"""
    assert [math.line - padding for math in formulas(page)] == [2, 3, 3, 5, 7, 8, 9]


def test_title_and_address(read):
    page = '<title> On\n rings</title><link rel="canonical" href="https://example.org/a"><h1>No'
    (document,) = read(page).documents
    assert (document.title, document.url) == ("On rings", "https://example.org/a")
    (document,) = read('<link rel="canonical" href="javascript:a"><h1>Fields</h1>').documents
    assert (document.title, document.url) == ("Fields", None)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_the_declared_encoding_may_be_wrong(passages, encoding):
    page = '<meta charset="utf-8">\r\n<p>Poincaré $x$'
    assert passages(page.encode(encoding)) == ["Poincaré [x]"]


@pytest.mark.parametrize("page", ["", " ", "<!-- nothing -->"])
def test_an_empty_page_is_no_error(passages, page):
    assert passages(page) == []


def test_sloppy_pages_are_read_to_their_end(passages):
    assert passages("<?xml version='1.0'?><p>one<br>two") == ["one two"]
    assert passages("<div>" * 1000 + "$x$") == ["[x]"]
    assert passages("<html><body>one</body></html><p>two") == ["one", "two"]


@pytest.mark.parametrize(("page", "cause"), [("<div>" * 3000, "nested"), (b"\1\0\0\2" * 9, "text")])
def test_refusals(read, page, cause):
    with pytest.raises(Error, match=cause):
        read(page)


@pytest.mark.parametrize(
    "markup",
    [
        '<span data-math="x^2"><span class="katex"><i class="katex-html">x2</i></span></span>',
        '<span data-type="inline-math" data-latex="x^2"></span>',
        '<span data-tex="$x^2$">$x^2$</span>',
        '<span data-math="true">$x^2$</span>',
        '<span data-math="lesson-1"><b>$x^2$</b></span>',
        '<img data-equation-content="x^2" alt="LaTeX: x^2">',
        '<img src="https://www.zhihu.com/equation?tex=x%5E2" alt="[formula]">',
    ],
)
def test_tex_in_an_attribute_or_an_address(passages, markup):
    assert passages(f"<p>So {markup} holds.</p>") == ["So [x^2] holds."]
