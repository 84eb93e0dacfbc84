"""The teacher's job in headless Chromium: paste, correct, sort, find more and print."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

import mathgrep
from mathgrep.exercises.lists import MAX_FILE_BYTES

expect.set_options(timeout=20_000)

LIST = """\
Solve each equation.
1. x^2 - 5x + 6 = 0
2. 2x^2 + 7x - 4 = 0
3. sqrt(x + 3) = 5
4. (x + 1)/(x - 2) = 4"""
EXERCISE = r"\begin{exercise}Solve $%s$.\end{exercise}\begin{solution}%s\end{solution}"
SOLVED = [
    ("x^2-5x+6=0", "$x=2$ or $x=3$"),
    ("x^2-7x+12=0", "$x=3$ or $x=4$"),
    ("x^2-7x+12=0", "$x=3$ or $x=4$"),
]
BOOK = r"\documentclass{book}\title{Algebra}\begin{document}%s\end{document}"
PASTE = """(box, html) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/html", html);
    clipboardData.setData("text/plain", "x\\n2\\n=\\n4");
    box.focus();
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
}"""
OVERHANG = """() => Math.max(...[...document.querySelectorAll(".sheet math")].map((one) =>
    one.getBoundingClientRect().right - one.closest(".wording").getBoundingClientRect().right))"""


@pytest.fixture(scope="module")
def school(tmp_path_factory, served):
    folder = tmp_path_factory.mktemp("school")
    (folder / "book.tex").write_text(BOOK % "\n\n".join(EXERCISE % one for one in SOLVED))
    mathgrep.Index(folder / ".mathgrep").add(folder / "book.tex")
    with served(folder) as running:
        yield running


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def family(page, name):
    return page.locator(f".family[data-name='{name}']")


def test_from_a_list_to_a_printed_worksheet_with_its_key(page, school, faults):
    page.goto(school.url("/families"))
    page.locator("#list").fill(LIST)
    press(page, "Sort into families")
    quadratics = family(page, "Quadratic equations")
    press(quadratics, "Pick all")
    press(quadratics, "More like these")
    hit = page.locator(".similar li")
    expect(hit.locator(".pick")).to_have_text(["Solve x2−7x+12=0."])
    expect(hit.get_by_role("link")).to_have_text("Algebra")
    expect(hit.locator("details .wording")).to_be_hidden()
    hit.get_by_role("checkbox").check()
    family(page, "Rational equations").get_by_role("checkbox").check()
    assert not faults()

    page.get_by_role("link", name="Make a worksheet").click()
    page.get_by_label("Title").fill("Test 50% & more")
    press(page, "Move 4 up")
    expect(page.get_by_role("button", name="Move 3 up")).to_be_focused()
    press(page, "Remove 1")
    sheet = page.locator(".sheet:not(.key)")
    expect(sheet.locator("li")).to_have_count(3)
    page.reload()
    texts = ["Solve each equation.", "2x2+7x−4=0", "Solve x2−7x+12=0."]
    texts += ["Solve each equation.", "x+1x−2=4"]
    expect(sheet.locator(".wording")).to_have_text(texts)
    expect(sheet.locator("mfrac")).to_have_count(1)
    expect(sheet.get_by_role("heading")).to_have_text("Test 50% & more")
    expect(page.locator(".key li")).to_have_text(["2. x=3 or x=4"])
    expect(page.locator(".credits p")).to_have_text(["2: Algebra (book.tex)"])
    assert not faults()

    with page.expect_download() as saving:
        press(page, "Save as LaTeX")
    assert r"\section*{Test 50\% \& more}" in Path(saving.value.path()).read_text()
    page.evaluate("() => { window.print = () => (document.title = 'printed') }")
    press(page, "Print")
    expect(page).to_have_title("printed")
    page.go_back()
    expect(page.locator("#picked")).to_have_text("3 on the worksheet")
    expect(page.locator(".entry input:checked")).to_have_count(2)


def test_corrections_moves_and_picks_survive_sorting_again_reload_and_back(page, school, faults):
    page.goto(school.url("/families", list=LIST))
    family(page, "Radical equations").get_by_role("checkbox").check()
    press(page, "Edit line 4")
    page.locator("#line").fill("sqrt(x + 4) = 5")
    assert not faults()
    press(page, "Save")
    expect(page.locator(".entry:has(:checked) msqrt")).to_have_text("x+4")
    press(page, "Edit line 2")
    page.get_by_label("Leave it out").check()
    press(page, "Save")
    expect(page.locator(".entry")).to_have_count(3)
    press(family(page, "Rational equations"), "Move")
    press(page.locator("#moving"), "Radical equations")
    moved = family(page, "Radical equations").locator(".entry")
    expect(moved).to_have_count(2)

    too_long_for_a_url = "Unit 3" + " and so on" * 900 + f"\n{LIST}\n5. 3^x = 81"
    page.locator("#list").fill(too_long_for_a_url)
    press(page, "Sort into families")
    for step, count in (lambda: None, 4), (page.reload, 4), (page.go_back, 3):
        step()
        expect(page.locator(".entry")).to_have_count(count)
        expect(moved).to_have_count(2)
        expect(page.locator(".entry:has(:checked) msqrt")).to_have_text("x+4")
    expect(page.locator("#list")).to_have_value(LIST)


def test_the_clipboards_html_and_a_file_are_read(page, school):
    page.goto(school.url("/families"))
    square = "<math><msup><mi>x</mi><mn>2</mn></msup><mo>=</mo><mn>%d</mn></math>"
    page.locator("#list").evaluate(PASTE, f"<ol><li>{square % 4}<li>{square % 9}</ol>")
    expect(page.locator("#list")).not_to_have_value("")
    press(page, "Sort into families")
    expect(page.locator(".entry math")).to_have_text(["x2=4", "x2=9"])

    items = r"\begin{enumerate}\item $2x=6$\item $3x=9$\item $4x=8$\end{enumerate}"
    content = rf"\documentclass{{article}}\begin{{document}}{items}\end{{document}}".encode()
    file = {"name": "quiz.tex", "mimeType": "text/plain", "buffer": content}
    page.locator("#file").set_input_files(file)
    expect(page.locator(".entry math")).to_have_text(["2x=6", "3x=9", "4x=8"])
    page.locator("#file").set_input_files(file | {"name": "quiz.docx"})
    expect(page.get_by_role("alert")).to_contain_text("That did not work")
    expect(page.locator(".entry")).to_have_count(3)


def test_long_formulas_fit_a_phone_and_the_paper(page, school):
    terms = "+".join(f"{n}x^{n}" for n in range(2, 10))
    matrix = r"\begin{pmatrix}" + "&".join(["123456789"] * 10) + r"\end{pmatrix}"
    formulas = [f"({terms})-({terms})", f"({terms}+{terms})/({terms})", matrix]
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(school.url("/worksheet", list="\n".join(f"${one}=17$" for one in formulas)))
    expect(page.locator(".sheet li math:has-text('17')")).to_have_count(3)
    for media, width in ("screen", 390), ("print", 658):
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 800})
        page.locator(".stretch[style]").first.wait_for()
        page.evaluate("document.fonts.ready")
        assert page.evaluate(OVERHANG) < 1
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    expect(page.get_by_role("navigation")).to_be_hidden()
    expect(page.get_by_role("button")).to_have_count(0)


def test_too_much_is_refused_with_its_limit(school):
    headers = {"content-length": str(MAX_FILE_BYTES + 1)}
    answer = school.send("POST", "/upload?name=a.pdf", headers=headers)
    assert (answer.status, f"{MAX_FILE_BYTES:,}" in answer.json["error"]) == (413, True)
    body = json.dumps({"sheet": {"problems": [{"text": "a"}] * 1001}})
    answer = school.send("POST", "/worksheet.tex", body)
    assert (answer.status, "1,000" in answer.json["error"]) == (400, True)
