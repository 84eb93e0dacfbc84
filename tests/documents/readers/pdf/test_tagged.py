"""A PDF's own MathML or TeX is preferred to its glyphs, which here always print x² = y."""

import io

import pypdf
import pytest
from pdfs import pdf_of, shown, stream

from mathgrep.documents.readers.pdf.reading import read_whole
from mathgrep.formula import parse

PRINTED = "/F1 10 Tf (x) Tj /F0 7 Tf 4 Ts (2) Tj 0 Ts /F0 10 Tf ( = ) Tj /F1 10 Tf (y) Tj"
MATHML = "<math><mfrac><mi>a</mi><mi>b</mi></mfrac></math>"
FILE = "/AF[<</Type/Filespec/AFRelationship/Supplement/EF<</F {} 0 R>>>>]"
GIVEN, SEEN = r"\frac{a}{b}", "x^2=y"


def sentence(formula):
    return f"BT /F0 10 Tf 72 700 Td (We know that ) Tj {formula} /F0 10 Tf ( holds here.) Tj ET"


def marked(content, identifier=0):
    return f"/Formula<</MCID {identifier}>>BDC {content} EMC "


def tagged(entries, *extras, pages=None, parents="0[11 0 R]", kids="0"):
    """The formula is object 11, and the extra objects follow it."""
    root = f"<</Type/StructTreeRoot/K 11 0 R/ParentTree<</Nums[{parents}]>>>>"
    formula = f"<</S/Formula/P 10 0 R/Pg 100 0 R/K {kids}{entries}>>"
    pages = pages or [sentence(marked(PRINTED))]
    return pdf_of(*pages, catalog="/StructTreeRoot 10 0 R", extras=[root, formula, *extras])


def text(value):
    return f"<feff{value.encode('utf-16-be').hex()}>"


def document(data):
    (one,) = read_whole(data).documents
    return one


def assert_reads(data, latex):
    (passage,) = document(data).passages
    before, math, after = passage.parts
    assert (before, after, math.page, math.display) == ("We know that ", " holds here.", 1, False)
    assert parse(math.source, math.notation).code == parse(latex).code


@pytest.mark.parametrize("key", ["Alt", "ActualText"])
@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (GIVEN, GIVEN),
        ("$a+b$", "a+b"),
        (r"LaTeX formula starts \begin {math} \frac {a}{b} \end {math} LaTeX formula ends ", GIVEN),
        (r"\sin t \text{ for all } t", r"\sin t \text{ for all } t"),
        ("x squared equals y", SEEN),
        ("formula", SEEN),
        ("x2=y", SEEN),
        ("{a} over {b}", SEEN),
        (r"the square of \alpha is y", SEEN),
        (r"C:\pictures\one.png", SEEN),
        (r"$\mysquare{x}=y$", SEEN),
    ],
)
def test_only_a_text_that_is_standard_tex_is_taken(key, value, expected):
    assert_reads(tagged(f"/{key}{text(value)}"), expected)


@pytest.mark.parametrize(
    ("content", "kind", "expected"),
    [
        (MATHML, "application#2Fmathml+xml", GIVEN),
        (f"${GIVEN}$", "application#2Fx-tex", GIVEN),
        ("a+b", "text#2Fx-tex", "a+b"),
        ("a+b", "text#2Fplain", SEEN),
        ("<math><mi>", "application#2Fmathml+xml", SEEN),
        ("<math/>", "application#2Fmathml+xml", SEEN),
    ],
)
def test_an_associated_file_is_taken(content, kind, expected):
    assert_reads(tagged(FILE.format(12), stream(content, f"/Subtype/{kind}")), expected)


def test_the_mathml_that_word_writes_is_taken():
    assert_reads(tagged(f"/Alt(a over b)/A<</O/MSFT_Office/MSFT_MathML{text(MATHML)}>>"), GIVEN)


def test_mathml_elements_take_their_text_from_the_glyphs():
    content = marked("/F1 10 Tf (x) Tj") + marked("/F0 10 Tf (2) Tj", 1)
    elements = [
        "<</S/math/P 11 0 R/K 13 0 R>>",
        "<</S/mroot/P 12 0 R/K[14 0 R 15 0 R]>>",
        "<</S/mi/P 13 0 R/K 0/A<</O/NSO/mathvariant(bold)>>>>",
        "<</S/mn/P 13 0 R/K<</Type/MCR/MCID 1>>>>",
    ]
    data = tagged(
        "", *elements, pages=[sentence(content)], parents="0[14 0 R 15 0 R]", kids="12 0 R"
    )
    assert_reads(data, r"\sqrt[2]{\mathbf{x}}")


def test_tex_in_marked_content_needs_no_tree_and_is_not_code():
    replaced = f"/Span<</ActualText{text(GIVEN)}>>BDC %s EMC"
    assert_reads(pdf_of(sentence(replaced % PRINTED)), GIVEN)
    listing = pdf_of(sentence(replaced % "/F3 10 Tf (frac{a}{b}) Tj"))
    assert list(document(listing).formulas()) == []


def test_a_formula_that_is_a_picture_stands_where_it_is_printed():
    page = (
        shown("We know that") + shown("holds here.", 155) + marked("q 20 0 0 12 131 697 cm /I Do Q")
    )
    assert_reads(tagged(f"/Alt{text(GIVEN)}", pages=[page]), GIVEN)


def test_the_rows_of_a_display_get_their_printed_numbers():
    rows = "".join(
        f"BT 280 {y} Td {PRINTED} ET " + shown(f"\\({number}\\)", 520, y)
        for number, y in ((4, 675), (5, 660))
    )
    line = (
        "The lines before and after it are long enough to show where the margins of the page are, "
    )
    page = shown(line + "and so we have") + marked(rows) + shown(line + "as was said.", y=635)
    source = r"\begin{align} a &= b \label{first} \\ c &= d \end{align}"
    found = document(tagged(f"/Alt{text(source)}", pages=[page]))
    assert [(m.source, m.display, m.number, m.label) for _, m in found.formulas()] == [
        ("a &= b", True, "4", "first"),
        ("c &= d", True, "5", None),
    ]


def test_a_formula_over_two_pages_counts_once():
    pages, kids = [sentence(marked(PRINTED))] * 2, "[0<</Type/MCR/Pg 102 0 R/MCID 0>>]"
    pages[1] = pages[1].replace("We know", "They say").replace("700", "500")
    data = tagged(f"/Alt{text(GIVEN)}", pages=pages, kids=kids, parents="0[11 0 R]1[11 0 R]")
    assert [(m.source, m.page) for _, m in document(data).formulas()] == [(GIVEN, 1)]


def test_the_tags_of_an_encrypted_file_are_read():
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(tagged(f"/Alt{text(GIVEN)}")))
    writer.encrypt("", "owner", algorithm="RC4-128")
    writer.write(data := io.BytesIO())
    assert_reads(data.getvalue(), GIVEN)


@pytest.mark.parametrize(
    "fault", [{"kids": "[11 0 R 11 0 R]"}, {"parents": "0 7"}, {"parents": ""}]
)
def test_a_damaged_tree_leaves_the_glyphs(fault):
    assert_reads(tagged(f"/Alt{text(GIVEN)}", **fault), SEEN)
