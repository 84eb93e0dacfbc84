import pytest

from mathgrep.documents.readers.html import read_page


def passages_of(page):
    return read_page(page).documents[0].passages


def formulas_of(page):
    return [math for _, math in read_page(page).documents[0].formulas()]


def flat(passage):
    return "".join(part if isinstance(part, str) else "§" for part in passage.parts)


@pytest.mark.parametrize(
    "page",
    [
        '<h2 id="s"><span class="header-section-number">1.2</span> Rings</h2>',
        '<section id="s"><span id="old"></span><h2><span class="section-number">1.2. </span>Rings'
        '<a class="headerlink" href="#s">¶</a></h2></section>',
        '<section id="s"><h2><span class="ltx_tag ltx_tag_section">1.2 </span>Rings</h2></section>',
        '<section id="s"><h2 class="heading"><span class="type">Section</span> '
        '<span class="codenumber">1.2</span> <span class="title">Rings</span></h2></section>',
        '<h2><span class="mw-headline" id="s"><span class="mw-headline-number">1.2</span> Rings'
        "</span></h2>",
    ],
    ids=["pandoc", "sphinx", "latexml", "pretext", "wikipedia"],
)
def test_a_heading_has_its_label_and_number(page):
    *_, heading, text = passages_of(f"<h1>Algebra</h1><h2>Groups</h2>{page}<p>Text.")
    (block,) = heading.blocks
    assert (block.kind, block.label, block.number) == ("heading", "s", "1.2")
    assert text.section == ("Algebra", "Rings")


@pytest.mark.parametrize(
    "box",
    [
        '<div id="t" class="ltx_theorem ltx_theorem_x"><h6 class="ltx_title">'
        '<span class="ltx_tag">Lemma 2.1</span> (Zorn).</h6><div><p>Body.</p></div></div>',
        '<div id="t" class="proof lemma admonition"><p class="admonition-title">'
        '<span class="caption-number">Lemma 2.1 </span> (Zorn)</p><p>Body.</p></div>',
        '<div id="t" class="theorem lemma"><p><span class="theorem-title">'
        "<strong>Lemma&nbsp;2.1 (Zorn)</strong></span> Body.</p></div>",
        '<article id="t" class="lemma theorem-like"><h3 class="heading"><span class="type">Lemma'
        '</span> <span class="codenumber">2.1</span>. <span class="title">Zorn.</span></h3>'
        '<div class="para">Body.</div></article>',
        '<details id="t" class="note"><summary>Lemma 2.1: Zorn</summary><p>Body.</p></details>',
    ],
    ids=["latexml", "sphinx", "quarto", "pretext", "mkdocs"],
)
def test_a_statement_has_its_kind_word_number_name_and_label(box):
    statement, after = passages_of(f"{box}<p>After.")
    (block,) = statement.blocks
    assert (block.kind, block.word, block.number) == ("theorem", "Lemma", "2.1")
    assert (block.name, block.label) == ("Zorn", "t")
    assert flat(statement).startswith("Lemma 2.1")
    assert flat(statement).endswith(". Body.")
    assert (after.kind, after.section) == ("text", ())


@pytest.mark.parametrize(
    "display",
    [
        r'<div class="math" id="e"><span class="eqno">(3)<a class="headerlink">¶</a></span>'
        r'\[x\]</div>',
        r'<p><span id="e"><span class="math display">\[x \tag{3}\]</span></span></p>',
        '<table id="e" class="ltx_equation ltx_eqn_table"><tr class="ltx_equation ltx_eqn_row">'
        '<td><math><mi>x</mi></math><td class="ltx_eqn_eqno">'
        '<span class="ltx_tag ltx_tag_equation">(3)</span></table>',
        '<table id="e" class="numblk"><tr><td><math><mi>x</mi></math><td><td>(<b>Eq.3</b>)</table>',
    ],
    ids=["sphinx", "quarto", "latexml", "wikipedia"],
)  # fmt: skip
def test_an_equation_has_its_label_and_number(display):
    found = formulas_of(f"<p>For $a$ we have</p>{display}<p>where $b$ is even.")
    assert [(one.display, one.label, one.number) for one in found] == [
        (False, None, None),
        (True, "e", "3"),
        (False, None, None),
    ]


def test_a_lone_formula_is_displayed_except_in_an_item_or_a_cell():
    page = "<dl><dd>$a$, (4)</dl><ul><li><p>$b$</ul><table><tr><td>$c$<td>1<tr><td>2<td>3</table>"
    found = [(one.display, one.number) for one in formulas_of(page)]
    assert found == [(True, "4"), (False, None), (False, None)]


def test_items_have_their_markers():
    page = '<ol start="3"><li>A<ol type="i"><li>B<li>C</ol>D</li><li>E</ol><ul><li>F</ul><p>G'
    items = [one.item and (one.item.marker, one.item.depth) for one in passages_of(page)]
    assert items == [("3.", 1), ("i.", 2), ("ii.", 2), ("", 1), ("4.", 1), ("•", 1), None]


def test_a_table_of_data_has_rows_and_one_for_layout_has_not():
    rows = passages_of("<table><tr><th>n<th>Sum<tr><td><p>1<p>or 2<td>$x$</table>")
    assert [(row.kind, flat(row)) for row in rows] == [("table", "n\tSum"), ("table", "1 or 2\t§")]
    page = "<table><tr><td>Menu<td><h1>Rings</h1><p>Text.<tr><td>End</table>"
    assert [one.kind for one in passages_of(page)] == ["text", "heading", "text", "text"]


def test_a_caption_has_the_label_of_its_figure():
    page = '<figure id="f"><img src="a.png"><figcaption>Figure 2: A ring</figcaption></figure>'
    (caption,) = passages_of(page)
    assert (caption.kind, caption.blocks[0].label, caption.blocks[0].number) == (
        "caption",
        "f",
        "2",
    )


def test_spans():
    page = """<p>A <dfn>ring</dfn> <em>has $1$</em>, by <a href="a.html#t">Lemma 2</a> and
        <a href="https://example.org/#x">this</a>; <b>run</b> <code>f($x$)</code></p><pre>f</pre>"""
    (passage,) = passages_of(page)
    assert [(s.role, flat(passage)[s.start : s.end], s.target) for s in passage.spans] == [
        ("term", "ring", None),
        ("emphasis", "has §", None),
        ("reference", "Lemma 2", "t"),
        ("strong", "run", None),
        ("code", "f($x$)", None),
        ("omitted", "", "code"),
    ]
