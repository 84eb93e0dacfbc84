"""One article, printed by several engines in several fonts, must always be read the same."""

from pathlib import Path

import pypdfium2
import pytest

from mathgrep.documents.readers import pdf
from mathgrep.documents.readers.pdf import reading
from mathgrep.formula import parse
from mathgrep.runtime.errors import Error

SAMPLES = Path(__file__).with_name("samples")
INLINE = [
    r"a_1 + a_2 + \dots + a_n",
    r"x_i^2 \le y_{i+1}",
    r"f \colon X \to \mathbb{R}",
    r"\alpha \ne \beta",
    r"u \notin \mathcal{F}",
    "p + q + r = s + t + w",
    "a^2 + b^2 = c^2",
    r"\hat{x} + \bar{y} = \tilde{z}",
    r"\overline{u + v} \in \mathfrak{g}",
    r"\mathbf{v} \cdot \mathbf{w} = 0",
    r"x \mapsto \sqrt[3]{x + 1}",
    r"P \Longrightarrow Q",
]
DISPLAYS = [
    (r"\sum_{k=1}^{n} k^2 = \frac{n(n+1)(2n+1)}{6}", "1"),
    (r"\lim_{x \to 0} \frac{\sin x}{x} = 1", None),
    (r"\int_0^\infty e^{-x^2} \, dx = \frac{\sqrt{\pi}}{2}", None),
    (r"\left( \frac{1}{1 + \frac{1}{t}} \right)^{2} < \binom{n}{k}", None),
    (r"A = \begin{pmatrix} a & -b \\ c & d \end{pmatrix}", None),
    (r"|x| = \begin{cases} x & \text{if } x > 0 \\ -x & \text{otherwise} \end{cases}", "2"),
    ("g(x) = (x + 1)^2", "3"),
    (r"h(x) = \log_2 x - 1", "4"),
]


def read(path):
    (document,) = pdf.read(path, path.parent).documents
    return document


def words_of(passage):
    return "".join(part for part in passage.parts if isinstance(part, str))


@pytest.fixture(
    scope="module", params=["pdftex", "times-columns", "dvips", "bitmaps", "xetex", "luatex"]
)
def article(request):
    return read(SAMPLES / f"{request.param}.pdf")


def test_the_inline_formulas_are_those_of_the_source(article):
    inline = [math.source for _, math in article.formulas() if not math.display]
    assert [parse(one).code for one in inline if one not in ("a", "b")] == [
        parse(one).code for one in INLINE
    ]


def test_the_displays_and_their_numbers_are_those_of_the_source(article):
    found = [(parse(m.source).code, m.number) for _, m in article.formulas() if m.display]
    assert found == [(parse(source).code, number) for source, number in DISPLAYS]


def test_words_are_mended_and_keep_their_order(article):
    text = " ".join(map(words_of, article.passages))
    phrases = [
        "The first finding is that a difficult sum",
        "holds for every index. We write",
        "we suppose throughout that",
        "Accents and alphabets come next, and they are printed in the middle of an ordinary",
        "made in 2019, costs 3.50 (or less), and is written in C++ by hand.",
    ]
    places = [text.index(phrase) for phrase in phrases]
    assert places == sorted(places)
    assert "running head" not in text
    assert "price" not in text


def test_the_title_the_headings_and_the_theorem_are_recognised(article):
    assert article.title == "Notes on Sums and Roots"
    (theorem,) = [one for one in article.passages if one.kind == "theorem"]
    assert (theorem.blocks[-1].name, theorem.blocks[-1].number) == ("Pythagoras", "1.1")
    (limits,) = [one for one in article.passages if words_of(one).startswith("These two")]
    assert limits.section[-2:] == ("Sums", "Limits and integrals")


def test_a_table_is_rows_of_cells(article):
    rows = [one.parts for one in article.passages if one.kind == "table"]
    assert rows == [("Town\t1990\t2020",), ("North\t12\t34",), ("South\t56\t78",)]


def test_a_formula_has_its_page_and_a_box_around_its_glyphs():
    path = SAMPLES / "pdftex.pdf"
    (math,) = [one for _, one in read(path).formulas() if one.number == "3"]
    page = pypdfium2.PdfDocument(path)[math.page - 1]
    (left, top, right, bottom), height = math.box, page.get_height()
    inside = page.get_textpage().get_text_bounded(left, height - bottom, right, height - top)
    assert (math.page, "".join(inside.split())) == (2, "g(x)=(x+1)2")


def test_pages_are_read_the_same_in_any_ranges():
    path = SAMPLES / "dvips.pdf"
    parts = [reading.read_part(path, one).content for one in (range(1), range(1, 3))]
    assert reading.join(parts, "").documents == [read(path)]


def test_a_page_in_a_form_that_is_turned_and_shown_upright_is_read_the_same(tmp_path):
    source, turned = pypdfium2.PdfDocument(SAMPLES / "pdftex.pdf"), pypdfium2.PdfDocument.new()
    width, height = source[1].get_size()
    form = source.page_as_xobject(1, turned).as_pageobject()
    form.transform(pypdfium2.PdfMatrix().rotate(90, ccw=True).translate(height, 0))
    page = turned.new_page(height, width)
    page.insert_obj(form)
    page.gen_content()
    page.set_rotation(90)
    turned.save(tmp_path / "turned.pdf")
    expected = [m.source for _, m in read(SAMPLES / "pdftex.pdf").formulas() if m.page == 2]
    assert [m.source for _, m in read(tmp_path / "turned.pdf").formulas()] == expected


def test_a_blank_page_has_no_passages(tmp_path):
    blank = pypdfium2.PdfDocument.new()
    blank.new_page(100, 100)
    blank.save(tmp_path / "blank.pdf")
    assert read(tmp_path / "blank.pdf").passages == ()


def test_a_file_that_is_no_pdf_is_refused(tmp_path):
    (tmp_path / "a.pdf").write_text("%PDF-1.4 and nothing more")
    with pytest.raises(Error, match="damaged"):
        read(tmp_path / "a.pdf")
