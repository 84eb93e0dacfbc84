"""Building a formula with the palette, in headless Chromium."""

import pytest
from playwright.sync_api import expect

from mathgrep.formula import read
from mathgrep.search.query import read_query
from mathgrep.web import palette

NAMES = {key.name for row in palette.ROWS.values() for key in row}
PRESSED = {"Tab", "Shift+Tab", "ArrowLeft", "ArrowRight", "Control+a", "Control+z"}
ENTRIES = [
    ("square root|2*pi*sigma^2", r"\sqrt{2\pi\sigma^2}"),
    ("fraction|x^10|Tab|2|Tab|y", r"\frac{x^{10}}{2}y"),
    ("y = alpha |times|beta", r"y=\alpha\times\beta"),
    ("x|power|2", "x^2"),
    ("power|e|Tab|n+1|ArrowRight|+1", "e^{n+1}+1"),
    ("a+b|Control+a|power|2", "(a+b)^2"),
    ("a+b|Control+a|fraction|c", r"\frac{a+b}{c}"),
    ("a|square root|x", r"a\sqrt{x}"),
    ("sum|i=1|Tab|n|Tab|i", r"\sum_{i=1}^n i"),
    ("fraction|Tab|2|Shift+Tab|1", r"\frac12"),
    ("x+1|Control+a|square root|Control+z", "x+1"),
    (r"\alpha+|nth root|3|Tab|x", r"\alpha+\sqrt[3]{x}"),
    ("$a$ or |square root|x", r"\sqrt{x}"),
    ("ratio |fraction|7|Next slot|b", r"\frac7b"),
]


def enter(page, steps):
    for step in steps.split("|"):
        if step in PRESSED:
            page.keyboard.press(step)
        elif step in NAMES or step == "Next slot":
            page.locator(".palette").get_by_role("button", name=step, exact=True).click()
        else:
            page.keyboard.type(step)


def test_typing_and_keys_mix(page, server):
    page.goto(server.url())
    page.get_by_text("Symbols and templates").click()
    for steps, latex in ENTRIES:
        page.locator("#q").fill("")
        enter(page, steps)
        typed = page.locator("#q").input_value()
        assert read_query(typed).formulas[-1].tree == read(latex).tree, (steps, typed)


def test_the_quadratic_formula_is_built_and_the_form_survives_the_search(page, server):
    page.goto(server.url())
    page.get_by_text("Symbols and templates").click()
    key = page.get_by_role("button", name="fraction")
    place = key.bounding_box()
    enter(page, "x=|fraction|-b|plus or minus|square root|b|power|2|Tab|-4ac|Tab|2a")
    expect(page.locator(".preview mfrac")).to_have_text("−b±b2−4ac2a")
    assert key.bounding_box() == place
    page.keyboard.press("Enter")
    expect(page.locator("#hit-1 .score")).to_contain_text("1.00")
    page.wait_for_load_state()
    assert key.bounding_box() == place
    enter(page, "c")
    assert page.locator("#q").input_value().endswith(",2ac)")


def test_the_palette_by_keyboard(page, server):
    page.goto(server.url())
    page.get_by_text("Symbols and templates").press("Enter")
    for key in "Tab", "ArrowRight", "ArrowLeft", "Enter", "7", "Tab", "b", "Tab", "Tab":
        page.keyboard.press(key)
    expect(page.locator(".preview mfrac")).to_have_text("7b")
    expect(page.get_by_role("button", name="Search")).to_be_focused()


@pytest.mark.parametrize("key", palette.ROWS["Templates"], ids=lambda key: key.name)
def test_a_template_means_the_same_in_both_notations(key):
    plain, latex = (one.replace("■", "x").replace("□", "n") for one in (key.plain, key.latex))
    query = read_query(plain)
    assert (query.words, query.repairs) == ((), ())
    assert [one.tree for one in query.formulas] == [read(f"${latex}$", wildcards=True).tree]


def test_every_key_is_typeset():
    assert all(read(key.face).parsed for row in palette.ROWS.values() for key in row)


@pytest.mark.parametrize(
    ("plain", "latex"),
    [
        ("frac(1,200)", r"\frac{1}{200}"),
        ("frac([a,b],max(c,d))", r"\frac{[a,b]}{\max(c,d)}"),
        ("e^frac(x,2)", r"e^{\frac{x}{2}}"),
        ("root(n+1,bar(x))", r"\sqrt[n+1]{\bar x}"),
        ("frac(x)", "$frac(x)$"),
    ],
)
def test_templates_in_plain_notation(plain, latex):
    assert read(plain).tree == read(latex).tree


def test_the_name_of_a_template_is_still_a_word():
    assert read_query("root").formulas == read_query("bar chart").formulas == ()
