"""Each view, in headless Chromium."""

import re

from playwright.sync_api import expect

from mathgrep.formula import read
from mathgrep.web import suggestions

expect.set_options(timeout=20_000)

VIEWS = [
    ("/", {}),
    ("/", {"q": "hypotenuse $" + "+".join("a^2" * 20) + "$"}),
    ("/document", {"id": "notes/triangles.md", "at": "notes/triangles.md#3"}),
    ("/compare", {"a": "+".join("abcdefghijklmnop"), "b": "a+b"}),
    ("/families", {"list": suggestions.EXERCISES}),
    ("/worksheet", {"list": suggestions.EXERCISES}),
]


def test_typing_searching_and_going_back(page, server):
    page.goto(server.url())
    expect(page.locator("#q")).to_be_focused()
    page.keyboard.type("sqrt(b^2-4ac)")
    expect(page.locator(".preview msqrt")).to_have_text("b2−4ac")
    page.keyboard.press("Enter")
    expect(page.locator("#hit-1 .display .match")).to_have_text("b2−4ac")
    assert page.url == server.url(q="sqrt(b^2-4ac)")
    assert page.evaluate("document.fonts.ready.then(fonts => [...fonts][0].status)") == "loaded"

    page.locator("#hit-1 .display a").click()
    expect(page.locator("#hit-1 .score")).to_contain_text("1.00")
    page.go_back()
    expect(page.get_by_label("Words and formulas")).to_have_value("sqrt(b^2-4ac)")
    expect(page.locator("#results")).to_have_attribute("aria-busy", "false")


def test_options_and_more_hits(page, server):
    page.goto(server.url(q="y=2t+1"))
    expect(page.locator(".hit")).to_have_count(10)
    page.get_by_role("link", name="Show more").click()
    expect(page.locator("#hit-14")).to_be_visible()
    page.get_by_label("Find").select_option(label="exactly this formula")
    page.get_by_role("button", name="Search").click()
    expect(page.locator(".hit")).to_have_count(1)

    page.goto(server.url(q="y=2s+1"))
    page.get_by_label("Lowest score").fill("1")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Nothing was found")).to_be_visible()
    page.get_by_role("link", name="Search for anything similar").click()
    expect(page.locator(".hit")).to_have_count(10)


def test_a_hit_is_copied(page, server):
    page.goto(server.url(q="x^2+y^2", k=1))
    for name in "LaTeX", "MathML":
        page.get_by_role("button", name=f"Copy {name}").click()
        expect(page.get_by_role("button", name=f"Copy {name}")).to_have_count(0)
        copied = page.evaluate("navigator.clipboard.readText()")
        assert (read(copied).code, "<math" in copied) == (read("x^2+y^2=r^2").code, name != "LaTeX")


def test_a_hit_opens_its_document(page, server):
    page.goto(server.url(q="a^2+b^2=c^2", k=1))
    page.get_by_text("Also in 1 other place").click()
    page.get_by_role("link", name=re.compile("triangles", re.IGNORECASE)).click()
    expect(page.locator("#here mark")).to_have_text("a2+b2=c2")
    page.locator(".graph").get_by_text("hypotenuse").click()
    expect(page.locator("#here mark")).to_have_text("c")


def test_comparing(page, server):
    page.goto(server.url("/compare"))
    page.get_by_label("First formula").fill("(x+1)^2")
    page.get_by_label("Second formula").fill("x^2+2x+1")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".figure")).to_contain_text(["No", "No", "Yes", "%", "%", "%"])
    ratio = server.get("/api/compare", a="(x+1)^2", b="x^2+2x+1").json["ratios"]["overlap"]
    assert f"{page.locator('.node.common').count()}/{page.locator('.node').count()}" == ratio


def test_an_error_keeps_the_query_and_says_why(page, server):
    assert page.goto(server.url(q="just words", match="identical")).status == 400
    expect(page.get_by_role("alert")).to_contain_text("put dollars around it")
    expect(page.locator("#q")).to_have_value("just words")
    assert page.goto(server.url("/nowhere")).status == 404
    expect(page.get_by_role("link", name="Start a new search")).to_be_visible()


def test_documents_and_queries_stay_text(page, server, script):
    page.goto(server.url(q="hostile", by="document"))
    documents = [link.evaluate("link => link.href") for link in page.locator(".hit h2 a").all()]
    assert len(documents) == 2
    formula = rf'"$\text{{{script}}}$'
    for url in (
        *documents,
        server.url(q="hostile $w$"),
        server.url(q=formula, **{"in": script}),
        server.url("/compare", a=formula, b=f"<math><mtext>x</mtext>{script}</math>", raw=1),
        server.url("/compare", a=formula[1:], b=formula[1:]),
        server.url("/families", list=f"</textarea>{script} {formula}"),
        server.url("/worksheet", list=f"{script} {formula}"),
        server.url("/typeset", text=formula, query=1),
    ):
        page.goto(url)
        assert "&lt;" in page.content()
        strangers = "body script, img[src=x], b, [onclick], [onerror], [href^=javascript]"
        assert page.locator(strangers).count() == 0
        assert page.evaluate("window.ran") is None


def test_every_view_fits_a_phone_and_names_its_controls(page, server):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    for path, parameters in VIEWS:
        assert page.goto(server.url(path, **parameters)).ok
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        expect(page.locator("body")).to_have_css("background-color", "rgb(20, 24, 27)")
        outline = page.locator("body").aria_snapshot()
        assert not re.search(
            r"- (link|button|textbox|combobox|slider|checkbox)(:|$)", outline, re.M
        )


def test_axe_finds_no_fault_in_any_view(page, server, faults):
    found = []
    for path, parameters in [*VIEWS, ("/", {"q": "words", "match": "contains"}), ("/nowhere", {})]:
        page.goto(server.url(path, **parameters))
        found += [(path, *fault) for fault in faults()]
    assert not found, "\n".join(map(str, found))
