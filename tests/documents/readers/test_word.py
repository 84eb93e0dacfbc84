import io
import zipfile

import pytest
from reading import outline, texts

from mathgrep.documents.readers import word
from mathgrep.formula import parse
from mathgrep.runtime.errors import Error

TRANSITIONAL = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)
STRICT = (
    'xmlns:w="http://purl.oclc.org/ooxml/wordprocessingml/main" '
    'xmlns:m="http://purl.oclc.org/ooxml/officeDocument/math"'
)


def relationships(targets):
    rows = (f'<Relationship Type="x/{kind}" Target="{to}"/>' for kind, to in targets.items())
    return f"<Relationships>{''.join(rows)}</Relationships>"


@pytest.fixture
def read(write):
    def read(body, namespaces=TRANSITIONAL, title="", **parts):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as archive:
            package = {"officeDocument": "/word/main.xml", "core-properties": "core.xml"}
            archive.writestr("_rels/.rels", relationships(package))
            archive.writestr("core.xml", f"<core><title>{title}</title></core>")
            archive.writestr("word/_rels/main.xml.rels", relationships({p: p for p in parts}))
            archive.writestr("word/main.xml", f"<w:document {namespaces}>{body}</w:document>")
            for name, content in parts.items():
                archive.writestr(f"word/{name}", f"<w:{name} {namespaces}>{content}</w:{name}>")
        path = write("paper.docx", data.getvalue())
        return word.read(path, path.parent)

    return read


def sources(reading):
    return [math.source for _, math in reading.documents[0].formulas()]


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def paragraph(*content, style=""):
    content = "".join(part if part.startswith("<") else run(part) for part in content)
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{content}</w:p>'


def settings(values):
    return "".join(f'<m:{name} m:val="{value}"/>' for name, value in values.items())


def r(text, **values):
    return f"<m:r><m:rPr>{settings(values)}</m:rPr><w:rPr/><m:t>{text}</m:t></m:r>"


def tag(name, *content):
    return f"<m:{name}>{''.join(c if c.startswith('<') else r(c) for c in content)}</m:{name}>"


def m(name, values=None, /, *entries, **arguments):
    """A structure with its settings, its `e` arguments and its other arguments."""
    properties = f"<m:{name}Pr>{settings(values or {})}</m:{name}Pr>"
    return tag(
        name, properties, *map(tag, arguments, arguments.values()), *(tag("e", e) for e in entries)
    )


def math(*content):
    return tag("oMath", *content)


def matrix(*rows):
    return tag("m", *(tag("mr", *(tag("e", cell) for cell in row)) for row in rows))


LIM = m("limLow", {}, r("lim", sty="p"), lim="n→∞")
MEANINGS = {
    r"\frac{a+1}{2}": m("f", num="a+1", den="2"),
    "a/b": m("f", {"type": "lin"}, num="a", den="b"),
    r"\binom{n}{k}": m("d", {}, m("f", {"type": "noBar"}, num="n", den="k")),
    r"\sqrt{x}": m("rad", {"degHide": "on"}, "x", deg="3"),
    r"\sqrt[3]{x}": m("rad", {"degHide": "0"}, "x", deg="3"),
    "x_i": m("sSub", {}, "x", sub="i"),
    "x_i^{2n}": m("sSubSup", {}, "x", sub="i", sup="2n"),
    "(a+b)^2": m("sSup", {}, m("d", {}, "a+b"), sup="2"),
    "f''(x)": m("sSup", {}, "f", sup="''") + m("d", {}, "x"),
    "{}_a^b X": m("sPre", {}, "X", sub="a", sup="b"),
    r"\int_0^1 x\,dx": m("nary", {}, "xⅆx", sub="0", sup="1"),
    r"\sum_k a": m("nary", {"chr": "∑", "supHide": "1"}, "a", sub="k", sup="n"),
    r"\oiint f": m("nary", {"chr": "∯"}, "f"),
    r"\sin x": m("func", {}, "x", fName=r("s", sty="p") + r("in", sty="p")),
    r"\cos^2 x": m("func", {}, "x", fName=m("sSup", {}, r("cos", sty="p"), sup="2")),
    r"\operatorname{foo} x": m("func", {}, "x", fName="foo"),
    r"\lim_{n\to\infty} a": m("func", {}, "a", fName=LIM),
    r"a \overset{?}{=} b": r("a") + m("limUpp", {}, "=", lim="?") + r("b"),
    r"\langle a|b\rangle": m("d", {"begChr": "⟨", "endChr": "⟩"}, "a", "b"),
    "[0,1)": m("d", {"begChr": "[", "sepChr": ","}, "0", "1"),
    "⟦x⟧": m("d", {"begChr": "⟦", "endChr": "⟧"}, "x"),
    r"\hat x": m("acc", {}, "x"),
    r"\vec v": m("acc", {"chr": "\u20d7"}, "v"),
    r"\bar z": m("bar", {"pos": "top"}, "z"),
    r"\underline z": m("bar", {}, "z"),
    r"\underbrace{a+b}_n": m("limLow", {}, m("groupChr", {}, "a+b"), lim="n"),
    r"\overbrace{a+b}": m("groupChr", {"chr": "⏞", "pos": "top", "vertJc": "bot"}, "a+b"),
    r"A\xrightarrow{f}B": r("A") + m("groupChr", {"chr": "→", "vertJc": "bot"}, "f") + r("B"),
    "a=b": m("borderBox", {}, r("a") + m("box", {}, "=") + m("phant", {}, "b")),
    "a": r("a") + m("phant", {"show": "0"}, "b"),
    r"\begin{pmatrix}a&b\\c&d\end{pmatrix}": m("d", {}, matrix("ab", "cd")),
    r"\begin{cases}1,&x>0\\0,&x\le0\end{cases}": m(
        "d", {"begChr": "{", "endChr": ""}, m("eqArr", {}, "1,&amp;x&gt;0", "0,&amp;x≤0")
    ),
    r"\sum_{\substack{i>0\\j>0}} a": m("nary", {"chr": "∑"}, "a", sub=m("eqArr", {}, "i>0", "j>0")),
    "E=mc": m("eqArr", {}, r("E=mc#") + m("d", {}, "1.2")),
    r"n=\#A": m("eqArr", {}, "n=#A"),
    r"\mathbf{v}+\mathbb{R}": r("v+", sty="b") + r("R", scr="double-struck", sty="p"),
    r"x \text{ if } y": r("x") + r(" if ", nor="1") + r("y"),
    "p-q^3": r("p–q^3"),
    "x^{10}y+e^{-(a_i)}+z^{n+1}": r("x^") + r("10y+e^(-(a_i))+z^") + m("d", {}, "n+1"),
    r"p\wedge q\wedge r+\_\_": r("p ^ q") + r("^", lit="1") + r("r+__"),
    "u=5v": r("u=5v\u2001\u2001") + m("d", {}, "3"),
    "u=6v": r("u=6v") + r("      (2.1a)", nor="1"),
    "u=7v": r("u=7v") + r("    ", nor="1") + r("[A.2]"),
    "u=8v": r("u=8v#(4)"),
    "u=f(3)": r("u=f ") + m("d", {}, "3"),
    "u=(3)": r("u=    (3)"),
    r"\alpha\le a-b": '<m:r><w:sym w:font="Symbol" w:char="F061"/><m:t>≤a</m:t>'
    "<w:noBreakHyphen/><m:t>b</m:t></m:r>",
    r"\{5\%\}\setminus A\&B": r("{5%}\\A&amp;B"),
}


@pytest.mark.parametrize("latex", MEANINGS)
def test_an_equation_is_the_formula_that_it_shows(read, latex):
    [source] = sources(read(paragraph(math(MEANINGS[latex]))))
    assert parse(source).parsed
    assert parse(source).code == parse(latex).code


def test_each_row_of_an_equation_array_is_a_formula(read):
    found = sources(read(paragraph(math(m("eqArr", {}, "a&amp;=b#(1)", "[c]&amp;=d")))))
    assert {parse("a=b").code, parse("[c]=d").code} <= {parse(source).code for source in found}


def test_a_line_break_divides_equations(read):
    broken = math("x=1   (1)", "<m:r><w:br/><m:t>y=2</m:t><w:br/></m:r>")
    assert sources(read(paragraph(broken))) == ["x=1", "y=2"]


def test_symbols_and_breaks_in_words(read):
    content = (
        '<w:r><w:sym w:font="Symbol" w:char="F062"/><w:noBreakHyphen/><w:t>decay</w:t><w:br/>'
        '<w:sym w:font="Wingdings" w:char="F0E0"/><w:sym w:font="Webdings" w:char="F021"/></w:r>'
        '<w:r><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr><w:t>g</w:t></w:r>'
    )
    assert texts(read(paragraph(content))) == ["β-decay → γ"]


def test_a_display_may_hold_several_equations(read):
    assert sources(read(paragraph(tag("oMathPara", math("a=b"), math("x=y"))))) == ["a=b", "x=y"]


@pytest.mark.parametrize("namespaces", [TRANSITIONAL, STRICT])
def test_a_sentence_stays_whole_across_a_display(read, namespaces):
    body = paragraph("We ha", "ve") + paragraph(math("x=1"), "(1)") + paragraph("for all.")
    assert texts(read(body + paragraph("Next."), namespaces)) == [
        "We have $x=1$ for all.",
        "Next.",
    ]


def test_a_row_of_a_table_is_a_passage(read):
    def row(*cells):
        return f"<w:tr>{''.join(f'<w:tc>{paragraph(cell)}</w:tc>' for cell in cells)}</w:tr>"

    table = f"<w:tbl>{row('Area', math('ab'))}{row('2', math('c'))}</w:tbl>"
    assert texts(read(table)) == ["Area\t$ab$", "2\t$c$"]


def test_a_text_box_counts_once_and_notes_follow(read):
    box = f"<w:txbxContent>{paragraph('Boxed ', math('b'))}</w:txbxContent>"
    both = f"<AlternateContent><Choice>{box}</Choice><Fallback>{box}</Fallback></AlternateContent>"
    reading = read(
        paragraph("One ", f"<w:r>{both}</w:r>", "sentence."),
        footnotes=f"<w:footnote>{paragraph(math('f'))}</w:footnote>",
        endnotes=f"<w:endnote>{paragraph('End')}</w:endnote>",
    )
    assert texts(reading) == ["One sentence.", "Boxed $b$", "$f$", "End"]


def test_tracked_changes_are_accepted_and_hidden_text_is_left_out(read):
    fraction = m("f", num="n", den=f"<w:del>{r('2')}</w:del>")
    fraction = fraction.replace("<m:fPr>", "<m:fPr><m:ctrlPr><w:del/></m:ctrlPr>")
    body = paragraph(
        f"<w:del>{math('old')}</w:del><w:moveFrom>{run('moved')}</w:moveFrom>",
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>",
        f"<w:ins>{run('new ')}</w:ins>",
        math(f"<w:ins>{r('x=')}</w:ins>", fraction),
    )
    row = f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph('row')}</w:tc></w:tr></w:tbl>"
    assert texts(read(body + row)) == ["new $x=n$"]


def test_styles_tell_the_title_and_the_contents_in_any_language(read):
    styles = "".join(
        f'<w:style w:styleId="{key}"><w:name w:val="{name}"/></w:style>'
        for key, name in [("Titel", "Title"), ("Verzeichnis1", "toc 1")]
    )
    body = paragraph("Wellen", style="Titel") + paragraph("Anfang 1", style="Verzeichnis1")
    reading = read(body, title="Stale", styles=styles)
    assert (reading.documents[0].title, texts(reading)) == ("Wellen", ["Wellen"])
    assert read(paragraph("Text"), title="Waves").documents[0].title == "Waves"


def test_old_equation_objects_are_reported(read):
    programs = "Equation.3", "Equation.DSMT4", "Excel.Sheet.12"
    reading = read(paragraph(*(f'<w:r><OLEObject ProgID="{name}"/></w:r>' for name in programs)))
    [warning] = reading.warnings
    assert warning.startswith("2 Equation Editor or MathType objects")


@pytest.mark.parametrize(("name", "argument"), [("sSup", "sup"), ("d", "e"), ("eqArr", "e")])
@pytest.mark.parametrize("depth", [49, 124])
def test_a_deep_equation_is_read(read, name, argument, depth):
    nested = r("x")
    for _ in range(depth):
        nested = tag(name, tag(argument, nested))
    assert "x" in sources(read(paragraph(math(nested))))[0]


@pytest.mark.parametrize(
    ("content", "cause"), [(b"PK not a zip", "damaged"), (b"\xd0\xcf\x11\xe0", "password")]
)
def test_an_unreadable_file_is_refused(write, content, cause):
    path = write("paper.docx", content)
    with pytest.raises(Error, match=cause):
        word.read(path, path.parent)


def test_styles_tell_headings_and_captions_and_notes_stay_in_their_section(read):
    styles = """<w:style w:styleId="U1"><w:name w:val="heading 1"/></w:style>
        <w:style w:styleId="Own"><w:name w:val="Eigen"/><w:basedOn w:val="U1"/>
        <w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>
        <w:style w:styleId="B"><w:name w:val="caption"/><w:basedOn w:val="B"/></w:style>"""
    bold = "<w:r><w:rPr><w:b/></w:rPr><w:t>{}</w:t></w:r>".format
    body = (
        paragraph('<w:bookmarkStart w:name="_Toc1"/><w:bookmarkStart w:name="a"/>', "A", style="U1")
        + paragraph("B", style="Own")
        + paragraph(
            bold("Sa"), bold("tz 2"), " Gilt.", '<w:r><w:footnoteReference w:id="1"/></w:r>'
        )
        + '<w:bookmarkStart w:name="c"/>'
        + paragraph("C", style="U1")
        + paragraph("Abbildung 3 Kreis", style="B")
        + paragraph(f'<w:fldSimple w:instr=" REF a ">{run("Oben")}</w:fldSimple>')
    )
    note = f'<w:footnote w:id="1">{paragraph("Note this")}</w:footnote>'
    passages = read(body, styles=styles, footnotes=note).documents[0].passages
    assert outline(passages) == [
        "[heading #a] A",
        "[heading] B",
        "[theorem 2] <strong>Satz 2</> Gilt.",
        "[text] Note this",
        "[heading #c] C",
        "[caption 3] Abbildung 3 Kreis",
        "<a>Oben</>",
    ]
    assert (passages[3].section, passages[-1].section) == (("A", "B"), ("C",))


def test_a_list_has_the_markers_that_word_prints(read):
    levels = "".join(
        f'<w:lvl w:ilvl="{at}"><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for at, (form, text) in enumerate([("decimal", "%1."), ("lowerRoman", "(%2)")])
    )
    numbering = f"""<w:abstractNum w:abstractNumId="7">{levels}</w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num>"""
    item = '<w:pPr><w:numPr><w:ilvl w:val="{}"/><w:numId w:val="1"/></w:numPr></w:pPr>'.format
    body = "".join(paragraph(item(level), "A") for level in (0, 1, 1, 0, 1))
    passages = read(body, numbering=numbering).documents[0].passages
    assert outline(passages) == [">1. A", ">>(i) A", ">>(ii) A", ">2. A", ">>(i) A"]


@pytest.mark.parametrize(
    "body",
    [
        paragraph(math("x=1"), "\t(2.1)"),
        paragraph(math("x=1#(2.1)")),
        paragraph(math(m("eqArr", None, "x=1#(2.1)"))),
        f"<w:tbl><w:tr><w:tc>{paragraph(math('x=1'))}</w:tc>"
        f"<w:tc>{paragraph('(2.1)')}</w:tc></w:tr></w:tbl>",
    ],
)
def test_an_equation_keeps_its_number(read, body):
    assert outline(read(paragraph("So") + body).documents[0].passages) == ["So $$x=1$$(2.1)"]
