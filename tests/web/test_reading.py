"""Documents, snippets and the pages of PDFs, as a reader sees them."""

import os
import shutil
import struct
from pathlib import Path

import pytest
from lxml import html
from playwright.sync_api import expect

import mathgrep
from mathgrep.display import links
from mathgrep.display.typesetting import as_written
from mathgrep.formula import parse

PDF = Path(__file__).parents[2] / "examples" / "stirling.pdf"
LONG = "+".join(f"a_{{{n}}}" for n in range(30))
BOOK = rf"""# Systems

## Elimination

Solve the *linear* system by [the lemma](#flat):

$$\begin{{aligned}}x+y&=3 \\ 2x-y&=0\end{{aligned}}$$

$$\frac{{p}}{{q}}=r \tag{{7}}$$

:::{{prf:lemma}} Nakayama
:label: flat
Every module is flat.

- one
  1. inner
:::

| left | right |
|---|---|
| $1$ | $2$ |

```python
x = 1
```

## Uses

Twice $z^2+1$ and $z^2+1$, then $\sqrt{{z^2+1}}$ in modules.

The sum ${LONG}+\sqrt{{59}}$ is long.
"""


@pytest.fixture(scope="module")
def shelf(tmp_path_factory, served):
    folder = tmp_path_factory.mktemp("shelf")
    (folder / "book.md").write_text(BOOK)
    shutil.copy(PDF, folder)
    mathgrep.Index(folder / ".mathgrep").add(folder)
    with served(folder) as running:
        yield running


def shown(source, notation="latex"):
    return html.fromstring(as_written(parse(source, notation)))


def opened(server, url):
    return html.fromstring(
        server.send("GET", url.partition("#")[0], None, {"accept": "text/html"}).text
    )


def first_hit(server, query):
    return html.fromstring(server.get("/", q=query).text).get_element_by_id("hit-1")


@pytest.mark.parametrize(
    ("latex", "path", "texts"),
    [
        (r"x+y=3 \\ 2x-y=0", "//mtr", ["x+y=3", "2x−y=0"]),
        (r"(1\ 2\ 3)", "/*", ["(1\xa02\xa03)"]),
        (r"\phi+\varphi", "//mi", ["ϕ", "φ"]),
        (r"5\,\mathrm{m\,s^{-1}}", "//mi[@mathvariant='normal']", ["m", "s"]),
        (r"\cancel{x}+\cancelto{0}{y}", "//*[@class='struck-up']", ["x", "y"]),
        (r"\boxed{x}\color{teal}y", "//*[@class='boxed']", ["x"]),
        (r"\begin{array}{c|c}1&2\\3&4\end{array}", "//*[@class='rule-right']", ["1", "3"]),
        (r"\begin{array}{cc}1&2\\\hline 3&4\end{array}", "//*[@class='rule-top']", ["3", "4"]),
        (r"\underbrace{a+b}_n+\lim_k\bigcup_i x", "//munder/mi", ["n", "k", "i"]),
        (r"2\sin x+\operatorname{tr}A+\cos(y)", "//mo[@rspace='0.1667em']", ["sin", "tr"]),
        (r"a\not\equiv b≤c", "//mo", ["≢", "≤"]),
        (r"\frac{a+b}{c^{d-e}}", "//mo[@lspace='0']", ["−"]),
        (r"1\pmod p", "//mspace[@width]/following-sibling::*[1]", ["(", "p"]),
        (r"\Big(x\Big)", "//mo[@minsize]", ["(", ")"]),
    ],
)
def test_latex_is_shown_as_written(latex, path, texts):
    assert [one.text_content() for one in shown(latex).xpath(path)] == texts


@pytest.mark.parametrize(
    ("mathml", "text"),
    [
        ("<m:mfenced><m:mi mathvariant='bold'>a</m:mi><m:mi>&phi;</m:mi></m:mfenced>", "(𝐚,φ)"),
        ("<semantics><mi>a</mi><annotation>TeX</annotation></semantics>", "a"),
        ("<apply><plus/><ci>a</ci><cn>1</cn></apply>", "a+1"),
        ("<mi>a</mi><mo>+<mn>1", "a+1"),
        ("<mi id='here' class='notice' style='x' href='y' onclick='z'>a</mi>", "a"),
        ("<mtext><img src='x' onerror='y'/>&lt;b&gt;</mtext>", "<b>"),
    ],
)
def test_mathml_is_written_anew(mathml, text):
    markup = shown(f"<math>{mathml}</math>", "mathml")
    assert markup.text_content() == text
    assert not markup.xpath("//img | //b | //@*[name() != 'xmlns']")


def test_a_match_is_highlighted_in_the_authors_layout(index):
    index.add({"id": "one", "latex": r"\varphi=\cancel{2}\,\sqrt{\phi^2\ -\ 4\mathrm{m}}."})
    markup = html.fromstring(index.search(r"\phi^2-4m")[0]._repr_html_())
    (match,) = markup.find_class("match")
    assert match.text_content() == "ϕ2\xa0−\xa04m"


def test_a_link_outlasts_edits_and_the_servers_folder(tmp_path, serve):
    note, index = tmp_path / "notes" / "note.md", mathgrep.Index(tmp_path / ".mathgrep")
    note.parent.mkdir()

    def save(text):
        note.write_text(text)
        index.add(note.parent)

    save("First $u+1$.\n\nSecond $u+1$.")
    hit = index.search("u+1", by="occurrence")[1]
    url, server = links.document("elsewhere/note.md", hit.bookmark), serve(tmp_path)
    save("New $v$.\n\nFirst $u+1$.\n\nSecond $u+1$.")
    assert opened(server, url).get_element_by_id("here").text_content() == "Second u+1."
    save("New $v$ and $w$.\n\nReworded $u + 1$.")
    assert opened(server, url).xpath("string(//mark)") == "u+1"
    save("New $v$ and $w$.")
    assert not opened(server, url).xpath("//mark")
    assert "no longer in the document" in opened(server, url).text_content()
    index.remove(note)
    assert "elsewhere/note.md: the index has no such" in opened(server, url).text_content()


def test_only_the_content_words_of_a_question_are_marked(shelf):
    first = opened(shelf, "/?q=what+is+the+linear+system").xpath("//*[@id='hit-1']//a/@href")[0]
    marked = opened(shelf, first).xpath("//mark/text()")
    assert {word.lower() for word in marked} == {"linear", "system", "systems"}


def test_each_of_two_like_formulas_has_their_use(index):
    index.add({"id": "d", "text": r"Take $x^2+1$ and $x^2+1$, then $\sqrt{x^2+1}$."})
    view = index.view("d")
    assert [[one.id for one in view.uses(entry)] for entry in view.entries] == [
        ["d#3"],
        ["d#3"],
        [],
    ]


def test_a_document_reads_like_its_book(page, shelf):
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(shelf.url(q="modules"))
    page.locator(".hit", has_text="flat").locator("h2 a").click()
    expect(page.locator(".text h2")).to_have_text(["Elimination", "Uses"])
    expect(page.locator(".outline a")).to_have_text(["Elimination", "Uses"])
    expect(page.locator(".theorem-kind strong")).to_have_text("Lemma (Nakayama).")
    expect(page.locator(".theorem-kind li li")).to_have_text("1. inner", use_inner_text=True)
    expect(page.locator("td")).to_have_text(["left", "right", "1", "2code left out"])
    expect(page.locator(".equation .number")).to_have_text("(7)")
    expect(page.get_by_role("link", name="the lemma")).to_have_attribute("href", "#here")
    expect(page.locator(".equation math").last).to_have_css("math-style", "normal")
    tops = [one.bounding_box()["y"] for one in page.locator(".equation math").all()]
    assert len(set(tops)) == 3
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    expect(page.locator("#here mark")).to_have_text("module")
    page.get_by_role("link", name="Next match").click()
    expect(page.locator("#here mark")).to_have_text("modules")
    expect(page.get_by_text("Match 2 of 2")).to_be_in_viewport()
    page.get_by_label("Words and formulas").fill("sqrt(59)")
    page.keyboard.press("Enter")
    expect(page.locator("#hit-1 .display .match")).to_be_in_viewport(ratio=0.9)
    expect(page.locator("#hit-1 .display")).to_have_attribute("data-more", "left")


def test_a_pdfs_formula_is_cut_from_its_page(page, shelf):
    page.goto(shelf.url(q=r"\sqrt{2\pi k} (k/e)^k", k=1))
    cutting = page.get_by_alt_text("The formula as it is printed")
    expect(cutting).not_to_have_js_property("naturalWidth", 0)
    with page.expect_response("**/picture?*") as whole:
        cutting.click()
    assert whole.value.ok
    expect(page.locator("svg #box")).to_be_in_viewport()


def test_only_an_unchanged_indexed_pdf_is_drawn(shelf):
    (cutting,) = first_hit(shelf, r"\sqrt{2\pi k} (k/e)^k").find_class("cutting")
    url, key = cutting.find("img").get("src"), shelf.index.search("factorial")[0].bookmark.key
    png = shelf.index._pdf(int(key, 16)).picture(1, (10, 20, 60, 30))
    assert struct.unpack(">II", png[16:24]) == (200, 40)
    assert shelf.send("GET", url).headers["content-type"] == "image/png"
    markdown = shelf.index.search("Nakayama")[0].bookmark.key
    for doc, at in (key, 99), (markdown, 1), ("0" * 16, 1):
        assert shelf.get("/picture", doc=doc, at=at).status == 404
    assert shelf.get("/picture", doc=key, at=1, cut="9,9,1,1").status == 404
    assert shelf.get("/picture", doc="stirling.pdf", at=1).status == 400

    os.utime(shelf.folder / PDF.name, (1, 1))
    try:
        assert shelf.send("GET", url).status == 404
        assert "not as it was indexed" in opened(shelf, cutting.get("href")).text_content()
    finally:
        shelf.index.add(shelf.folder)
